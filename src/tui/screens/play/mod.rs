//! The game screen: keys become requests to the table, and its news becomes the picture.

mod cursor;
mod picker;
mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::help::Help;
use super::{Replay, home};
use crate::engine::{Cell, Event, Game, Move, Seat};
use crate::record::Record;
use crate::session::{Snapshot, Update};
use crate::table::entry::Entry;
use crate::table::{COACH_IS_OFF, News, Request, SeatChoice, Sitting, Table, lineup};
use crate::text::words;
use crate::tui::app::{Next, Screen};
use crate::tui::board::{Camera, Fall};
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::keymap::{GAME_KEYS, Input};
use crate::tui::widgets::bars::Notice;
use crate::tui::widgets::field::Field;
use crate::tui::widgets::overlay::Overlay;
use crate::tui::widgets::stage::Stage;

const JUMP: u8 = 5;
const FRAME: Duration = Duration::from_millis(20);

/// What the next key is for.
#[derive(Default)]
enum Mode {
    #[default]
    Moving,
    /// A piece has been picked up from this cell.
    Holding(Cell),
    /// Which of these moves, as in a promotion, with the one selected.
    Choosing(Vec<Move>, usize),
    Typing(Field),
    /// What ends a game early takes its key twice.
    Confirming(Request),
}

pub(crate) struct Play {
    table: Box<dyn Table>,
    /// The game as the session last told it. Nothing else is drawn.
    now: Arc<Snapshot>,
    cursor: Cell,
    /// Where the cursor was when a hint was asked for. If it has left, the hint lets it be.
    hint_from: Option<Cell>,
    /// A move to scroll to, away from the cursor, until the next key.
    glance: Option<Cell>,
    /// How far a large board was last scrolled.
    corner: Option<Cell>,
    mode: Mode,
    falls: Vec<Fall>,
    overlay: Option<Overlay>,
    notice: Notice,
    /// It outlasts notices, which come and go with each move.
    warning: Option<String>,
    is_paused: bool,
}

impl Play {
    pub(crate) fn new(sitting: Sitting, context: &Context) -> Self {
        Self::at(Box::new(context.venue.open(sitting, context.post.clone())))
    }

    pub(super) fn at(mut table: Box<dyn Table>) -> Self {
        // An online table may have had news before it had a screen.
        table.poll();
        let cursor = table.snapshot().game().rules().size().centre();
        Self {
            now: Arc::new(table.snapshot().clone()),
            table,
            cursor,
            hint_from: None,
            glance: None,
            corner: None,
            mode: Mode::Moving,
            falls: Vec::new(),
            overlay: None,
            notice: Notice::None,
            warning: None,
            is_paused: false,
        }
    }

    pub(super) fn start(game: Game, seats: &[SeatChoice], context: &Context) -> Next {
        Next::Only(Box::new(Self::new(Sitting::new(game, lineup(seats)), context)))
    }

    fn game(&self) -> &Game {
        self.now.game()
    }

    /// The seats that people at this keyboard play.
    fn own_seats(&self) -> impl Iterator<Item = Seat> {
        self.game().rules().seats().filter(|&seat| self.table.controls(seat))
    }

    /// The seat to move, if it is one of those.
    fn mover(&self) -> Option<Seat> {
        self.table.mover()
    }

    fn is_turned(&self) -> bool {
        Camera::turns_for(self.game().rules(), self.own_seats())
    }

    fn stage(&self, window: Rect) -> Stage {
        let camera = Camera {
            focus: self.glance.unwrap_or(self.cursor),
            corner: self.corner,
            is_turned: self.is_turned(),
        };
        Stage::new(window, self.game().rules(), camera)
    }

    fn ask(&mut self, request: Request) {
        let is_under_way = !self.game().status().is_over();
        match request {
            Request::Resign if is_under_way => self.mode = Mode::Confirming(request),
            Request::NextGame
                if is_under_way && self.table.company().is_none() && self.game().plies() > 0 =>
            {
                self.mode = Mode::Confirming(request)
            }
            _ => self.submit(request),
        }
    }

    fn submit(&mut self, request: Request) {
        self.hint_from = (request == Request::Hint).then_some(self.cursor);
        self.table.submit(request);
    }

    fn enter(&mut self, line: &str, context: &mut Context) -> Next {
        match Entry::read(line, self.game()) {
            Ok(Entry::Request(request)) => self.submit(request),
            Ok(Entry::Help) => return Help::open(self.game().rules().clone(), GAME_KEYS),
            Ok(Entry::Coach) => return self.act(Input::Coach, context),
            Ok(Entry::Review | Entry::Retry) if !self.table.allows_coach() => {
                self.notice = Notice::Problem(COACH_IS_OFF.into())
            }
            Ok(Entry::Review | Entry::Retry) => return self.review(context),
            Ok(Entry::Quit) => return Next::Quit,
            Ok(Entry::Board | Entry::Nothing) => {}
            Err(reason) => self.notice = Notice::Problem(reason),
        }
        Next::Stay
    }

    fn act(&mut self, input: Input, context: &mut Context) -> Next {
        let mut chosen = None;
        match input {
            Input::Go(arrow) => self.go(arrow, 1),
            Input::Jump(arrow) => self.go(arrow, JUMP),
            Input::Confirm => chosen = Some(self.cursor),
            Input::Click(position) => {
                chosen = self.stage(context.window).board.and_then(|board| board.cell_at(position))
            }
            Input::Digit(digit) => chosen = self.cell_for_digit(digit),
            Input::Ask(Request::Hint) if self.game().status().is_over() => {
                return self.review(context);
            }
            Input::Coach if !self.table.allows_coach() => {
                self.notice = Notice::Problem(COACH_IS_OFF.into())
            }
            Input::Delete => self.submit(Request::Decline),
            Input::Coach => {
                self.overlay = self.overlay.is_none().then(|| Overlay::new(&context.post));
                self.refresh_overlay();
            }
            Input::Ask(request) => self.ask(request),
            Input::Prompt => self.mode = Mode::Typing(Field::default()),
            Input::Help => return Help::open(self.game().rules().clone(), GAME_KEYS),
            Input::Back => return Next::Open(Box::new(home(context, true))),
            _ => {}
        }
        if let Some(cell) = chosen {
            self.choose(cell);
        }
        Next::Stay
    }

    fn review(&self, context: &Context) -> Next {
        let record = Record::new(self.game().without_undone(), self.now.players().to_vec(), None);
        Next::Open(Box::new(Replay::from_the_end(record, context)))
    }

    fn refresh_overlay(&mut self) {
        let is_own_turn = self.mover().is_some() || self.is_paused;
        self.overlay.take_if(|_| !self.table.allows_coach());
        if let Some(overlay) = &mut self.overlay {
            overlay.look_at(self.now.game(), is_own_turn);
        }
    }

    fn update(&mut self, update: &Update, now: &Arc<Snapshot>) {
        self.now = now.clone();
        self.glance = now
            .game()
            .last_move()
            .map(Move::cell)
            .filter(|_| !matches!(update, Update::Rejected(..)));
        match update {
            Update::Started => {
                (self.cursor, self.corner) = (now.game().rules().size().centre(), None);
                (self.mode, self.notice) = (Mode::Moving, Notice::None);
                self.falls.clear();
            }
            Update::Applied(event) => self.show(*event),
            Update::Reseated => {}
            Update::Rejected(_, reason) => {
                return self.notice = Notice::Problem(reason.to_string());
            }
        }
        self.refresh_overlay();
    }

    fn show(&mut self, event: Event) {
        self.notice = Notice::Report(words::event(event, self.game()));
        if self.held().is_some() {
            self.mode = Mode::Moving;
        }
        let Event::Done(step) = event else { return self.falls.clear() };
        let Some(to) = step.played().map(Move::cell) else { return };
        if self.game().rules().has_gravity() {
            self.falls.push(Fall { to, since: Instant::now() });
            self.cursor = Cell::new(self.cursor.column(), to.row());
        }
    }
}

impl Screen for Play {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        self.corner = self.stage(context.window).board.map(|board| board.corner());
        if self.table.company().is_some() && matches!(self.notice, Notice::Problem(_)) {
            // It has been hiding the table's headline.
            self.notice = Notice::None;
        }
        if !matches!(input, Input::Click(_)) {
            self.glance = None;
        }
        match (&mut self.mode, input) {
            (Mode::Moving, _) => return self.act(input, context),
            (_, Input::Back) => self.mode = Mode::Moving,
            (Mode::Holding(_), _) => return self.act(input, context),
            (Mode::Choosing(..), _) => self.choose_among(input, context.window),
            (Mode::Typing(field), Input::Edit(request)) => field.edit(request),
            (Mode::Typing(field), Input::Confirm) => {
                let line = field.text().to_string();
                self.mode = Mode::Moving;
                return self.enter(&line, context);
            }
            (Mode::Typing(_), _) => {}
            (&mut Mode::Confirming(request), _) => {
                self.mode = Mode::Moving;
                if input != Input::Ask(request) {
                    return self.act(input, context);
                }
                self.submit(request);
            }
        }
        Next::Stay
    }

    fn hear(&mut self, news: &News) -> Next {
        match news {
            News::Update(update, now) => self.update(update, now),
            News::Refused(reason) => self.notice = Notice::Problem(reason.clone()),
            News::Advice(advice) => {
                if self.hint_from.take() == Some(self.cursor) && !self.is_typing() {
                    self.cursor = advice.suggestion().cell();
                    self.mode = advice.suggestion().origin().map_or(Mode::Moving, Mode::Holding);
                }
                self.notice = Notice::Advice(format!("Hint: {}", words::advice(advice)));
            }
            News::Paused(is_paused) => self.is_paused = *is_paused,
            News::Warning(text) => self.warning = Some(text.clone()),
            News::Notice(text) => self.notice = Notice::Report(text.clone()),
            News::Recovered => self.warning = None,
            News::Wake => {
                self.table.poll();
                self.overlay.iter_mut().for_each(Overlay::poll);
            }
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        view::draw(self, canvas);
    }

    fn shown(&self) -> Option<&Game> {
        Some(self.now.game())
    }

    fn is_typing(&self) -> bool {
        matches!(self.mode, Mode::Typing(_) | Mode::Choosing(..))
    }

    fn next_tick(&self) -> Option<Duration> {
        (!self.falls.is_empty()).then_some(FRAME)
    }

    fn tick(&mut self) {
        self.falls.retain(|fall| !fall.has_ended());
    }
}
