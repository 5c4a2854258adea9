//! The game screen's own state: the cursor, an open prompt, the last message. With a
//! [`TableView`], it is all that the renderer needs.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::picker;
use crate::bot::Advice;
use crate::engine::{Action, Cell, Event, Game, Move, Seat, Size};
use crate::session::Update;
use crate::table::{Request, TableEvent, TableUpdate, TableView};
use crate::text::{Naming, opening, words};
use crate::tui::board::{Look, Motion, Viewport};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::widgets::{Beside, GameLayout, Notice, TextField};
use crate::tui::{Context, Direction, Key};

/// For this long after a game ends on time, Enter is taken for a move that came too late.
const LATE_MOVE: Duration = Duration::from_millis(700);

/// What the next key is for.
pub(crate) enum Mode {
    MovingCursor,
    /// A piece has been picked up from this cell.
    HoldingPiece(Cell),
    /// A pawn could become several things, by these moves.
    Promoting {
        moves: Vec<Move>,
        selected: usize,
    },
    TypingMove(TextField),
    /// This request ends a game early, so its key must be pressed again.
    Confirming(Request),
}

pub(crate) struct GameScreenState {
    pub(crate) cursor: Cell,
    pub(crate) mode: Mode,
    /// The mark to place, in a game where that is chosen.
    pub(crate) letter: Option<Seat>,
    /// Where the cursor was at the last action. A hint moves it only if it is still there.
    pub(crate) acted_at: Cell,
    /// A large board scrolls to this move, and not to the cursor, until the next key.
    scroll_to: Option<Cell>,
    /// The bottom left cell that a large board had in view at the last key.
    scroll_corner: Option<Cell>,
    /// When the game ended, if the last event was the time-out that ended it.
    timed_out_at: Option<Instant>,
    pub(crate) motion: Motion,
    /// Whether the player has asked for more: on 3×3 the coordinates and the list of moves, and
    /// elsewhere a number on each mark.
    pub(crate) has_details: bool,
    /// Whether the player has turned the board round from how it would face.
    pub(crate) is_flipped: bool,
    pub(crate) coach: Option<CoachNotes>,
    pub(crate) notice: Notice,
    /// Unlike a notice, it stays until its cause is gone.
    pub(crate) warning: Option<String>,
}

impl GameScreenState {
    pub(crate) fn new(game: &Game) -> Self {
        let cursor = picker::follow_play(game, game.rules().size().centre());
        Self {
            cursor,
            mode: Mode::MovingCursor,
            letter: game.rules().has_choice_of_mark().then_some(Seat::FIRST),
            acted_at: cursor,
            scroll_to: None,
            scroll_corner: None,
            timed_out_at: None,
            motion: Motion::STILL,
            has_details: false,
            is_flipped: false,
            coach: None,
            notice: Notice::None,
            warning: None,
        }
    }

    pub(crate) fn layout(&self, view: &TableView, window: Rect) -> GameLayout {
        let viewport = Viewport {
            focus: self.scroll_to.unwrap_or(self.cursor),
            corner: self.scroll_corner,
            is_turned: self.is_turned(view),
        };
        let beside = if self.is_bare(view.game()) { Beside::Cards } else { Beside::Panel };
        GameLayout::new(window, view.game(), viewport, beside)
    }

    fn is_turned(&self, view: &TableView) -> bool {
        Viewport::turns_for(view.game().rules(), view.status.own_seats.iter().copied())
            != self.is_flipped
    }

    /// Whether the screen shows the board and the score, and no more.
    fn is_bare(&self, game: &Game) -> bool {
        is_simple(game) && !self.has_details
    }

    /// A bare board gets coordinates while a move is being typed.
    pub(crate) fn has_labels(&self, game: &Game) -> bool {
        !self.is_bare(game) || self.is_typing()
    }

    /// How messages name the places on the board.
    pub(crate) fn naming(&self, game: &Game) -> Naming {
        if self.is_bare(game) { Naming::Sides } else { Look::of(game).naming() }
    }

    /// Keeps the board scrolled as it is, and clears what is shown only until the next key.
    pub(crate) fn before_key(&mut self, key: Key, view: &TableView, window: Rect) {
        self.scroll_corner = self.layout(view, window).board.map(|board| board.corner());
        // A click is aimed at the board as it stands, so that must not scroll back first.
        if !matches!(key, Key::Click(_)) {
            self.scroll_to = None;
        }
        // Online, a problem is shown in place of the headline.
        if view.status.online.is_some() && matches!(self.notice, Notice::Problem(_)) {
            self.notice = Notice::None;
        }
    }

    /// Whether this key was meant as a move, and must not start the rematch.
    pub(crate) fn is_late_move(&self, key: Key, now: Instant) -> bool {
        matches!(key, Key::Confirm) && self.timed_out_at.is_some_and(|at| now < at + LATE_MOVE)
    }

    pub(crate) fn held_piece(&self) -> Option<Cell> {
        match &self.mode {
            Mode::HoldingPiece(cell) => Some(*cell),
            Mode::Promoting { moves, .. } => moves[0].origin(),
            _ => None,
        }
    }

    /// A promotion counts, so that `q` is a queen there and doesn't quit.
    pub(crate) fn is_typing(&self) -> bool {
        matches!(self.mode, Mode::TypingMove(_) | Mode::Promoting { .. })
    }

    pub(crate) fn move_cursor(&mut self, view: &TableView, direction: Direction, cells: u8) {
        let forwards = if self.is_turned(view) { -1 } else { 1 };
        let offset = match direction {
            Direction::Left => (-forwards, 0),
            Direction::Right => (forwards, 0),
            Direction::Up => (0, forwards),
            Direction::Down => (0, -forwards),
        };
        for _ in 0..cells {
            self.cursor = picker::step(view.game().rules().size(), self.cursor, offset);
        }
    }

    pub(crate) fn on_table_update(
        &mut self,
        TableUpdate { event, view }: &TableUpdate,
        context: &Context,
    ) {
        match event {
            TableEvent::Session(update) => {
                self.on_game_update(update, view.game(), context);
                if let Update::Started | Update::Applied(_) | Update::Chosen = update
                    && let Some(note) = opening::note(&view.snapshot)
                {
                    self.notice = Notice::Advice(note);
                }
            }
            TableEvent::Refused(reason) => self.notice = Notice::Problem(reason.clone()),
            TableEvent::Hint(advice) => self.show_hint(advice, view.game()),
            TableEvent::Notice(text) => self.notice = Notice::Report(text.clone()),
            TableEvent::Warning(text) => self.warning = Some(text.clone()),
            TableEvent::Recovered => self.warning = None,
            TableEvent::StatusChanged => {}
        }
    }

    fn on_game_update(&mut self, update: &Update, game: &Game, context: &Context) {
        if matches!(update, Update::Started | Update::Applied(_)) {
            self.scroll_to = game.last_move().map(Move::cell);
            let is_time_out = matches!(update, Update::Applied(Event::Done(step)) if step.action() == Action::TimeOut);
            self.timed_out_at = (is_time_out && game.status().is_over()).then_some(context.now);
        }
        match update {
            Update::Started => {
                self.cursor = picker::follow_play(game, game.rules().size().centre());
                self.scroll_corner = None;
                (self.mode, self.notice) = (Mode::MovingCursor, Notice::None);
                self.motion = Motion::STILL;
            }
            Update::Applied(event) => self.show_event(*event, game, context),
            Update::Rejected(_, reason) => {
                (self.scroll_to, self.notice) = (None, Notice::Problem(reason.to_string()));
            }
            Update::Reseated | Update::TimePassed | Update::Chosen => {}
        }
    }

    fn show_event(&mut self, event: Event, game: &Game, context: &Context) {
        self.notice = Notice::Report(words::event(event, game));
        if self.held_piece().is_some() {
            self.mode = Mode::MovingCursor;
        }
        self.cursor = picker::follow_play(game, self.cursor);
        match event {
            Event::Done(step) if context.has_motion() => self.motion.start(step, game, context.now),
            _ => self.motion = Motion::STILL,
        }
        // A tall rack scrolls to where the discs are.
        if let Some(mv) = game.last_move().filter(|_| game.rules().has_gravity()) {
            self.cursor = Cell::new(self.cursor.column(), mv.cell().row());
        }
    }

    fn show_hint(&mut self, advice: &Advice, game: &Game) {
        if self.acted_at == self.cursor && !self.is_typing() {
            (self.cursor, self.letter) = (advice.suggestion().cell(), advice.suggestion().mark());
            self.mode = advice.suggestion().origin().map_or(Mode::MovingCursor, Mode::HoldingPiece);
        }
        let (name, reason) = (game.label_for(advice.suggestion()), advice.reason());
        self.notice = Notice::Advice(format!("Hint: {name} {reason}"));
    }
}

/// Whether this is the plain game of nine cells, which needs no coordinates and no list of moves.
pub(crate) fn is_simple(game: &Game) -> bool {
    let rules = game.rules();
    rules.size() == Size::CLASSIC && rules.players() == 2 && !rules.has_gravity()
}
