//! Lets the player choose a move on a board: with the cursor, a click, a digit or by typing it.
//! The game, the analysis board and the puzzles each have a [`MovePicker`].

mod cells;
mod prompt;

use ratatui::layout::Rect;

use super::board::Viewport;
use super::keymap::BoardKey;
use super::widgets::{GameLayout, KeyHint, TextField};
use super::{Canvas, Direction, Key};
use crate::engine::{Cell, Game, Move, Seat};
use crate::text::Phrase;
use cells::CellChoice;

/// What the next key is for.
enum Mode {
    MovingCursor,
    /// A piece has been picked up from this cell.
    HoldingPiece(Cell),
    /// The player is choosing what a pawn becomes. There is one move for each kind of piece.
    Promoting {
        moves: Vec<Move>,
        selected: usize,
    },
    TypingMove(TextField),
}

/// What the player has picked with a key.
pub(crate) enum Picked {
    Nothing,
    /// A piece was picked up, or put back.
    Piece,
    /// A move, which may still be illegal.
    Move(Move),
    /// A typed line: a move, a list of them, or a word.
    Text(String),
    /// The chosen cell makes no move, for this reason.
    Refused(Phrase),
}

pub(crate) struct MovePicker {
    pub(crate) cursor: Cell,
    /// The seat whose mark is to be placed, in a game where the mover chooses between X and O.
    pub(crate) chosen_mark: Option<Seat>,
    mode: Mode,
    /// The cell of the last move, which a board too large for the window keeps in view until the
    /// next key. With `None`, the board keeps the cursor in view.
    scroll_to: Option<Cell>,
    /// The bottom left cell that was in view at the last key. The board scrolls away from there
    /// only as far as it must.
    scroll_corner: Option<Cell>,
    /// Whether the player has turned a chessboard round from the way that it faces by default.
    is_flipped: bool,
}

impl MovePicker {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            cursor: cells::cursor_in_playable_region(game, game.rules().size().centre()),
            chosen_mark: game.rules().has_choice_of_mark().then_some(Seat::FIRST),
            mode: Mode::MovingCursor,
            scroll_to: game.last_move().map(Move::cell),
            scroll_corner: None,
            is_flipped: false,
        }
    }

    /// Starts afresh for another game under the same rules. The chosen mark and the way that the
    /// board faces stay.
    pub(crate) fn restart(&mut self, game: &Game) {
        *self =
            Self { chosen_mark: self.chosen_mark, is_flipped: self.is_flipped, ..Self::new(game) };
    }

    /// Catches up with a changed position: scrolls to the last move, puts back a piece in hand, and
    /// moves the cursor into a region in which a move may be made.
    pub(crate) fn follow(&mut self, game: &Game) {
        self.scroll_to = game.last_move().map(Move::cell);
        if self.held_piece().is_some() {
            self.cancel();
        }
        self.cursor = cells::cursor_in_playable_region(game, self.cursor);
        // Where discs are dropped, the cursor's row only decides what is in view. Keeping it at the
        // last disc makes a tall board scroll to where the discs are.
        if game.rules().has_gravity()
            && let Some(cell) = self.scroll_to
        {
            self.cursor = Cell::new(self.cursor.column(), cell.row());
        }
    }

    /// Sets the cursor, the mark and the piece in hand so that Enter would make `mv`.
    pub(crate) fn aim_at(&mut self, mv: Move) {
        (self.cursor, self.chosen_mark) = (mv.cell(), mv.mark());
        self.mode = mv.origin().map_or(Mode::MovingCursor, Mode::HoldingPiece);
    }

    /// Puts a piece back, and closes a prompt.
    pub(crate) fn cancel(&mut self) {
        self.mode = Mode::MovingCursor;
    }

    /// Scrolls back to the cursor.
    pub(crate) fn show_cursor(&mut self) {
        self.scroll_to = None;
    }

    /// Which part of the board is in view, and which way it faces, for a player of these `seats`.
    pub(crate) fn viewport(&self, game: &Game, seats: impl Iterator<Item = Seat>) -> Viewport {
        Viewport {
            focus: self.scroll_to.unwrap_or(self.cursor),
            corner: self.scroll_corner,
            is_turned: Viewport::turns_for(game.rules(), seats) != self.is_flipped,
        }
    }

    pub(crate) fn held_piece(&self) -> Option<Cell> {
        match &self.mode {
            Mode::HoldingPiece(cell) => Some(*cell),
            Mode::Promoting { moves, .. } => moves[0].origin(),
            _ => None,
        }
    }

    /// Whether every character is text for the picker. That includes the choice of a promotion, so
    /// that `q` chooses a queen there and doesn't quit.
    pub(crate) fn is_typing(&self) -> bool {
        matches!(self.mode, Mode::TypingMove(_) | Mode::Promoting { .. })
    }

    /// The legal move that Enter would make.
    pub(crate) fn move_under_cursor(&self, game: &Game) -> Option<Move> {
        let CellChoice::Move(mv) =
            cells::pick(game, self.held_piece(), self.chosen_mark, self.cursor)
        else {
            return None;
        };
        game.legal_moves().contains(&mv).then_some(mv)
    }

    /// Notes how the board is scrolled, and has it follow the cursor from there. Call this for every
    /// key, before the key is handled.
    pub(crate) fn anchor_scrolling(&mut self, key: Key, layout: &GameLayout) {
        self.scroll_corner = layout.board.as_ref().map(|board| board.corner());
        // A click is aimed at the cells that are in view, so the board must not scroll first.
        if !matches!(key, Key::Click(_)) {
            self.show_cursor();
        }
    }

    /// Handles any key while a prompt is open, and Esc while a piece is in hand. Returns `None` if
    /// the key is not for the picker, and so is for the screen to handle.
    pub(crate) fn on_prompt_key(
        &mut self,
        key: Key,
        game: &Game,
        layout: &GameLayout,
    ) -> Option<Picked> {
        let picked = match (&mut self.mode, key) {
            (Mode::MovingCursor, _) => return None,
            (_, Key::Back) => Picked::Nothing,
            (Mode::HoldingPiece(_), _) => return None,
            (Mode::Promoting { moves, selected }, _) => {
                let chosen = prompt::choose_promotion(key, moves, selected, layout.message);
                return Some(chosen.map_or(Picked::Nothing, Picked::Move));
            }
            (Mode::TypingMove(field), Key::Confirm) => {
                // Where the mover chooses the mark, `b2` becomes `b2=O` if O has been picked.
                let text = field.text().trim();
                let is_a_cell = game.rules().size().parse_cell(text).is_ok();
                Picked::Text(match self.chosen_mark {
                    Some(chosen_mark) if is_a_cell => format!("{text}={chosen_mark}"),
                    _ => text.into(),
                })
            }
            (Mode::TypingMove(field), _) => {
                field.on_key(key);
                return Some(Picked::Nothing);
            }
        };
        self.cancel();
        Some(picked)
    }

    /// Handles one of the board's keys. If `may_move` is false, a chosen cell is returned as a move
    /// unchecked, so that the caller's controller refuses it with the right reason.
    pub(crate) fn on_key(
        &mut self,
        key: BoardKey,
        game: &Game,
        may_move: bool,
        layout: &GameLayout,
    ) -> Picked {
        let (rules, mut chosen) = (game.rules(), None);
        match key {
            BoardKey::MoveCursor(direction, cells) => {
                self.move_cursor(game, direction, cells, layout.is_turned)
            }
            BoardKey::ChooseCursorCell => chosen = Some(self.cursor),
            BoardKey::ChooseClickedCell(position) => {
                chosen = layout.board.as_ref().and_then(|board| match rules.has_gravity() {
                    true => board.column_at(position),
                    false => board.cell_at(position),
                });
            }
            BoardKey::ChooseNumberedCell(digit) => {
                chosen = cells::numbered_cell(rules, digit, self.cursor)
            }
            BoardKey::PickMark(mark) => self.chosen_mark = Some(mark),
            BoardKey::OpenPrompt => self.mode = Mode::TypingMove(TextField::for_moves("")),
            BoardKey::StartTyping(symbol) => {
                self.mode = Mode::TypingMove(TextField::for_moves(&symbol.to_string()));
            }
            BoardKey::TurnBoard => self.is_flipped = !self.is_flipped,
        }
        chosen.map_or(Picked::Nothing, |cell| self.choose(cell, game, may_move))
    }

    fn move_cursor(&mut self, game: &Game, direction: Direction, cells: u8, is_turned: bool) {
        let forwards = if is_turned { -1 } else { 1 };
        let offset = match direction {
            Direction::Left => (-forwards, 0),
            Direction::Right => (forwards, 0),
            Direction::Up => (0, forwards),
            Direction::Down => (0, -forwards),
        };
        for _ in 0..cells {
            self.cursor = cells::step(game.rules().size(), self.cursor, offset);
        }
    }

    fn choose(&mut self, cell: Cell, game: &Game, may_move: bool) -> Picked {
        self.cursor = cell;
        let pick = match may_move {
            true => cells::pick(game, self.held_piece(), self.chosen_mark, cell),
            false => CellChoice::Move(Move::at(cell)),
        };
        match pick {
            CellChoice::Move(mv) => {
                // In ultimate, choosing a cell of the wrong board brings the cursor to the right one.
                self.cursor = cells::cursor_in_playable_region(game, cell);
                Picked::Move(mv)
            }
            CellChoice::Promotions(moves) => {
                self.mode = Mode::Promoting { moves, selected: 0 };
                Picked::Nothing
            }
            CellChoice::PickUp(origin) => {
                self.mode = Mode::HoldingPiece(origin);
                Picked::Piece
            }
            CellChoice::PutBack => {
                self.mode = Mode::MovingCursor;
                Picked::Piece
            }
            CellChoice::Refused(reason) => Picked::Refused(reason),
        }
    }

    /// Draws the prompt in `row`, if one is open. Returns whether it is.
    pub(crate) fn draw_prompt(&self, canvas: &mut Canvas, row: Rect, game: &Game) -> bool {
        match &self.mode {
            Mode::TypingMove(field) => prompt::draw_field(canvas, row, field),
            Mode::Promoting { moves, selected } => {
                let seat = game.status().turn().unwrap_or(Seat::FIRST);
                prompt::draw_promotion(canvas, row, seat, moves, *selected);
            }
            Mode::MovingCursor | Mode::HoldingPiece(_) => {}
        }
        self.is_typing()
    }

    /// The keys for the bottom row while a move is half made. They replace the screen's own.
    pub(crate) fn key_hints(&self) -> Option<&'static [KeyHint]> {
        Some(match self.mode {
            Mode::MovingCursor => return None,
            Mode::TypingMove(_) => &[("Enter", "play"), ("Esc", "cancel")],
            Mode::Promoting { .. } => {
                &[("←→, q r b n", "choose"), ("Enter", "promote"), ("Esc", "cancel")]
            }
            Mode::HoldingPiece(_) => {
                &[("arrows", "move"), ("Enter", "put down"), ("Esc", "put back")]
            }
        })
    }
}
