//! The game screen. Keys go to the [`Controller`]; the table's updates come back, and the
//! [`Renderer`] draws them.

pub(crate) mod picker;
pub(crate) mod state;

use std::time::{Duration, Instant};

use ratatui::layout::Rect;
use tui_input::InputRequest;

use super::help::Help;
use super::{ReplayScreen, main_menu};
use crate::controller::{Controller, GameAction, Response, TableSource};
use crate::engine::{BoardKind, Cell, Move, Rules};
use crate::table::{Request, TableUpdate};
use crate::text::words;
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::game_keys;
use crate::tui::keymap::{self, GameKey};
use crate::tui::renderer::{Renderer, promotion_places};
use crate::tui::widgets::{Notice, TextField};
use crate::tui::{Canvas, Context, Key, Navigation, Screen};
use picker::Pick;
use state::{GameScreenState, Mode};

/// Two letters that come within this time are taken to be of one word.
const ONE_WORD: Duration = Duration::from_secs(1);

pub(crate) struct GameScreen {
    controller: Controller,
    state: GameScreenState,
}

impl GameScreen {
    pub(crate) fn new(source: TableSource, context: &Context) -> Self {
        let Context { services, events, now, .. } = context;
        let controller = Controller::open(source, services, events, Renderer::new, *now);
        Self { state: GameScreenState::new(controller.view().game()), controller }
    }

    /// Goes to a new game, and leaves whichever was being played.
    pub(super) fn open(source: impl Into<TableSource>, context: &Context) -> Navigation {
        Navigation::ReplaceAll(Box::new(Self::new(source.into(), context)))
    }

    fn on_game_key(&mut self, key: Option<GameKey>, context: &mut Context) -> Navigation {
        let Some(key) = key else { return Navigation::Stay };
        let (view, state) = (self.controller.view(), &mut self.state);
        let mut chosen = None;
        match key {
            GameKey::MoveCursor(direction, cells) => state.move_cursor(view, direction, cells),
            GameKey::ChooseCursorCell => chosen = Some(state.cursor),
            GameKey::ChooseClickedCell(position) => {
                let board = state.layout(view, context.window).board;
                chosen = board.and_then(|board| match view.game().rules().has_gravity() {
                    true => board.column_at(position),
                    false => board.cell_at(position),
                });
            }
            GameKey::ChooseNumberedCell(digit) => {
                chosen = picker::numbered_cell(view.game().rules(), digit, state.cursor);
            }
            GameKey::PickLetter(letter) => state.letter = Some(letter),
            GameKey::OpenPrompt => state.mode = Mode::TypingMove(TextField::for_moves("")),
            GameKey::StartTyping(symbol) => {
                let start = typed_so_far(symbol, view.game().rules(), context);
                state.mode = Mode::TypingMove(TextField::for_moves(&start));
            }
            GameKey::ToggleDetails => state.has_details = !state.has_details,
            GameKey::TurnBoard => state.is_flipped = !state.is_flipped,
            GameKey::OpenMenu => return Navigation::push(main_menu(context, Some(view.game()))),
            GameKey::Act(GameAction::Request(request))
                if self.controller.needs_confirming(request)
                    // The `n` of `n5` or `nf3` must not start another game.
                    || (request == Request::NextGame
                        && !view.game().status().is_over()
                        && keymap::may_begin_a_move('n', view.game().rules())) =>
            {
                state.mode = Mode::Confirming(request);
            }
            GameKey::Act(action) => return self.act(action, context),
        }
        chosen.map_or(Navigation::Stay, |cell| self.choose_cell(cell, context))
    }

    fn choose_cell(&mut self, cell: Cell, context: &mut Context) -> Navigation {
        let (view, state) = (self.controller.view(), &mut self.state);
        state.cursor = cell;
        let pick = match view.own_turn() {
            Some(_) => picker::pick(view.game(), state.held_piece(), state.letter, cell),
            // The table will refuse it, and say whose turn it is.
            None => Pick::Move(Move::at(cell)),
        };
        match pick {
            Pick::Move(mv) => {
                // In ultimate, choosing a cell of the wrong board brings the cursor to the right one.
                state.cursor = picker::follow_play(view.game(), cell);
                return self.play(mv, context);
            }
            Pick::Several(moves) => state.mode = Mode::Promoting { moves, selected: 0 },
            Pick::Hold(piece) => {
                state.mode = piece.map_or(Mode::MovingCursor, Mode::HoldingPiece);
                state.notice = Notice::None;
            }
            Pick::Refused(reason) => state.notice = Notice::Problem(reason),
        }
        Navigation::Stay
    }

    fn play(&mut self, mv: Move, context: &mut Context) -> Navigation {
        self.act(GameAction::Request(Request::Play(mv)), context)
    }

    fn act(&mut self, action: GameAction, context: &mut Context) -> Navigation {
        let response = self.controller.act(action, context.now);
        self.show(response, context)
    }

    fn show(&mut self, response: Response, context: &mut Context) -> Navigation {
        self.state.acted_at = self.state.cursor;
        match response {
            Response::None | Response::Board => {}
            Response::Refused(reason) => self.state.notice = Notice::Problem(reason),
            Response::CoachToggled => self.update_coach(context),
            Response::Review { replay, .. } => {
                return Navigation::push(ReplayScreen::new(*replay, context));
            }
            Response::Help => {
                let view = self.controller.view();
                return Help::open(view.game().rules(), game_keys(view));
            }
            Response::Share(command) => {
                context.parting_words = Some(command);
                self.state.notice =
                    Notice::Advice("A command for this position is printed when you quit".into());
            }
            Response::Quit => return Navigation::Quit,
        }
        Navigation::Stay
    }

    fn update_coach(&mut self, context: &Context) {
        let view = self.controller.view();
        if !self.controller.is_coach_on() {
            return self.state.coach = None;
        }
        let coach = self.state.coach.get_or_insert_with(|| CoachNotes::new(context.events.waker()));
        coach.analyse(view.game(), view.own_turn().is_some() || view.status.pause.is_some());
    }
}

/// What the prompt opens with. The `j` of `j9` has been taken for a command by the time that the `9`
/// shows it to be a column, and so has the `nx` of `nxe5`.
fn typed_so_far(symbol: char, rules: &Rules, context: &Context) -> String {
    let is_chess = rules.board_kind() == BoardKind::Pieces;
    // After an undo, the move that is being typed is for another position.
    let begins = |letter| keymap::may_begin_a_move(letter, rules) && letter != 'u';
    let is_recent = |at| is_chess && context.now - at < ONE_WORD;
    match context.last_typed {
        [Some((piece, at)), Some(('x', _))] if begins(piece) && is_recent(at) => {
            format!("{piece}x{symbol}")
        }
        [_, Some((letter, at))] if begins(letter) && (symbol.is_ascii_digit() || is_recent(at)) => {
            format!("{letter}{symbol}")
        }
        _ => symbol.to_string(),
    }
}

/// Moves the selection among a promotion's moves. Returns the one that the key chooses, if any.
fn choose_promotion(key: Key, moves: &[Move], selected: &mut usize, row: Rect) -> Option<Move> {
    match key {
        Key::Edit(InputRequest::GoToPrevChar) => {
            *selected = (*selected + moves.len() - 1) % moves.len()
        }
        Key::Edit(InputRequest::GoToNextChar) => *selected = (*selected + 1) % moves.len(),
        Key::Confirm | Key::Edit(InputRequest::InsertChar(' ')) => return Some(moves[*selected]),
        Key::Edit(InputRequest::InsertChar(letter)) => {
            return moves.iter().copied().find(|mv| {
                mv.promotion().is_some_and(|piece| piece.letter().eq_ignore_ascii_case(&letter))
            });
        }
        Key::Click(position) => {
            let mut places = promotion_places(row, moves.len());
            return places.position(|place| place.contains(position)).map(|index| moves[index]);
        }
        _ => {}
    }
    None
}

impl Screen for GameScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let (view, state) = (self.controller.view(), &mut self.state);
        state.before_key(key, view, context.window);
        let game_key = keymap::game(key, view).filter(|_| !state.is_late_move(key, context.now));
        let prompt_row = state.layout(view, context.window).message;
        match (&mut state.mode, key) {
            (Mode::MovingCursor, _) => return self.on_game_key(game_key, context),
            (_, Key::Back) => state.mode = Mode::MovingCursor,
            (Mode::HoldingPiece(_), _) => return self.on_game_key(game_key, context),
            (Mode::Promoting { moves, selected }, _) => {
                if let Some(mv) = choose_promotion(key, moves, selected, prompt_row) {
                    return self.play(mv, context);
                }
            }
            (Mode::TypingMove(field), Key::Confirm) => {
                // A cell alone gets the mark that has been picked.
                let is_a_cell = view.game().rules().size().parse_cell(field.text().trim()).is_ok();
                let letter = state.letter.filter(|_| is_a_cell).map(|letter| format!("={letter}"));
                let text = format!("{}{}", field.text().trim(), letter.unwrap_or_default());
                let response = self.controller.enter(&text, context.now);
                state.mode = Mode::MovingCursor;
                return self.show(response, context);
            }
            (Mode::TypingMove(field), _) => field.on_key(key),
            (&mut Mode::Confirming(request), _) => {
                let action = GameAction::Request(request);
                state.mode = Mode::MovingCursor;
                return match game_key == Some(GameKey::Act(action)) {
                    true => self.act(action, context),
                    false => self.on_game_key(game_key, context),
                };
            }
        }
        Navigation::Stay
    }

    fn on_table_update(&mut self, update: &TableUpdate, context: &Context) {
        if self.controller.keep_view_if_ours(update) {
            self.state.on_table_update(update, context);
            self.update_coach(context);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        Renderer::draw(self.controller.view(), &self.state, canvas);
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.controller.poll(context.now);
        self.state.coach.iter_mut().for_each(CoachNotes::poll);
        self.state.motion.advance(context.now);
        Navigation::Stay
    }

    fn deadline(&self) -> Option<Instant> {
        self.state
            .motion
            .next_frame()
            .into_iter()
            .chain(self.controller.view().status.deadline)
            .min()
    }

    fn runs_when_covered(&self) -> bool {
        true
    }

    fn is_text(&self, symbol: char) -> bool {
        self.state.is_typing() || keymap::opens_the_prompt(symbol, self.controller.view())
    }

    fn alert(&self) -> Option<String> {
        let (view, status) = (self.controller.view(), &self.controller.view().status);
        let running = view.own_turn().filter(|_| status.is_clock_running);
        let clock = running.map(|seat| {
            format!("Your clock is running: {}", words::time(status.clocks[seat.index()]))
        });
        status.question.and(status.headline.clone()).or(clock)
    }

    fn reason_to_stay(&self) -> Option<&'static str> {
        self.controller.reason_to_stay()
    }
}
