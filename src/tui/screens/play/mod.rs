//! The game screen: keys become requests to the table, and its news becomes the picture.

mod view;

use ratatui::layout::Rect;

use super::help::Help;
use super::home;
use crate::engine::{Cell, Game, Move, Seat};
use crate::player::Player;
use crate::session::{Snapshot, Update};
use crate::table::entry::Entry;
use crate::table::{LocalTable, News, Request, SeatChoice, lineup};
use crate::text::words;
use crate::tui::app::{Context, Next, Screen};
use crate::tui::board::cell_for_digit;
use crate::tui::canvas::Canvas;
use crate::tui::keymap::{Arrow, GAME_KEYS, Input};
use crate::tui::widgets::bars::Notice;
use crate::tui::widgets::field::Field;
use crate::tui::widgets::stage::Stage;

const JUMP: u8 = 5;

/// What the next key is for.
#[derive(Default)]
enum Mode {
    #[default]
    Moving,
    Typing(Field),
    /// Resigning takes the key twice.
    AboutToResign,
}

pub(crate) struct Play {
    table: LocalTable,
    /// The game as the session last told it. Nothing else is drawn.
    now: Snapshot,
    cursor: Cell,
    /// The bottom left cell in view, on a board that scrolls. At first the view is centred.
    corner: Option<Cell>,
    mode: Mode,
    notice: Notice,
    /// It outlasts notices, which come and go with each move.
    warning: Option<String>,
    is_paused: bool,
}

impl Play {
    pub(crate) fn new(game: Game, players: Vec<Player>, context: &Context) -> Self {
        let cursor = game.rules().size().centre();
        let table = context.venue.open(game, players, context.post.clone());
        Self {
            now: table.snapshot().clone(),
            table,
            cursor,
            corner: None,
            mode: Mode::Moving,
            notice: Notice::None,
            warning: None,
            is_paused: false,
        }
    }

    pub(super) fn start(game: Game, seats: &[SeatChoice], context: &Context) -> Next {
        Next::Only(Box::new(Self::new(game, lineup(seats), context)))
    }

    fn game(&self) -> &Game {
        self.now.game()
    }

    /// The seat to move, if a person at this keyboard plays it.
    fn mover(&self) -> Option<Seat> {
        self.game().status().turn().filter(|seat| self.now.players()[seat.index()].is_human())
    }

    fn stage(&self, window: Rect) -> Stage {
        Stage::new(window, self.game().rules(), self.corner, self.cursor)
    }

    fn go(&mut self, arrow: Arrow, steps: u8) {
        let offset = match arrow {
            Arrow::Left => (-1, 0),
            Arrow::Right => (1, 0),
            Arrow::Up => (0, 1),
            Arrow::Down => (0, -1),
        };
        for _ in 0..steps {
            self.cursor =
                self.game().rules().size().shift(self.cursor, offset).unwrap_or(self.cursor);
        }
    }

    fn play_at(&mut self, cell: Cell) {
        self.cursor = cell;
        self.table.submit(Request::Play(Move::at(cell)));
    }

    fn enter(&mut self, line: &str) -> Next {
        match Entry::read(line, self.game()) {
            Ok(Entry::Request(request)) => self.table.submit(request),
            Ok(Entry::Help) => return Help::open(self.game().rules().clone(), GAME_KEYS),
            Ok(Entry::Quit) => return Next::Quit,
            Ok(Entry::Board | Entry::Nothing) => {}
            Err(reason) => self.notice = Notice::Problem(reason),
        }
        Next::Stay
    }

    fn act(&mut self, input: Input, context: &Context) -> Next {
        match input {
            Input::Go(arrow) => self.go(arrow, 1),
            Input::Jump(arrow) => self.go(arrow, JUMP),
            Input::Confirm => self.play_at(self.cursor),
            Input::Click(position) => {
                let board = self.stage(context.window).board;
                board
                    .and_then(|board| board.cell_at(position))
                    .into_iter()
                    .for_each(|cell| self.play_at(cell));
            }
            Input::Digit(digit) => cell_for_digit(self.game().rules(), digit)
                .into_iter()
                .for_each(|cell| self.play_at(cell)),
            Input::Ask(Request::Resign) if !self.game().status().is_over() => {
                self.mode = Mode::AboutToResign
            }
            Input::Ask(request) => self.table.submit(request),
            Input::Prompt => self.mode = Mode::Typing(Field::default()),
            Input::Help => return Help::open(self.game().rules().clone(), GAME_KEYS),
            Input::Back => return Next::Open(Box::new(home(true))),
            _ => {}
        }
        Next::Stay
    }

    fn update(&mut self, update: &Update, now: &Snapshot) {
        self.now = now.clone();
        self.notice = match update {
            Update::Started => {
                self.cursor = now.game().rules().size().centre();
                Notice::None
            }
            Update::Applied(event) => {
                if !now.players().iter().any(Player::is_human) {
                    // Nobody needs the cursor, so a board that scrolls follows the game.
                    self.cursor = now.game().last_move().map_or(self.cursor, Move::cell);
                }
                Notice::Report(words::event(*event, now.game()))
            }
            Update::Rejected(_, reason) => Notice::Problem(reason.to_string()),
        };
    }
}

impl Screen for Play {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        self.corner = self.stage(context.window).board.map(|board| board.corner());
        match (std::mem::take(&mut self.mode), input) {
            (Mode::Typing(field), Input::Confirm) => return self.enter(field.text()),
            (Mode::Typing(_) | Mode::AboutToResign, Input::Back) => {}
            (Mode::Typing(mut field), _) => {
                if let Input::Edit(request) = input {
                    field.edit(request);
                }
                self.mode = Mode::Typing(field);
            }
            (Mode::AboutToResign, Input::Ask(Request::Resign)) => {
                self.table.submit(Request::Resign)
            }
            (Mode::Moving | Mode::AboutToResign, _) => return self.act(input, context),
        }
        Next::Stay
    }

    fn hear(&mut self, news: &News) {
        match news {
            News::Update(update, now) => self.update(update, now),
            News::Refused(reason) => self.notice = Notice::Problem(reason.clone()),
            News::Advice(advice) => {
                self.cursor = advice.suggestion().cell();
                self.notice = Notice::Advice(format!("Hint: {}", words::advice(advice)));
            }
            News::Paused(is_paused) => self.is_paused = *is_paused,
            News::Warning(text) => self.warning = Some(text.clone()),
            News::Wake => self.table.poll(),
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        view::draw(self, canvas);
    }

    fn is_typing(&self) -> bool {
        matches!(self.mode, Mode::Typing(_))
    }
}
