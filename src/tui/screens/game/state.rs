//! The game screen's own state: the cursor, an open prompt, the last message. With a
//! [`TableView`], it is all that the renderer needs.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use crate::bot::Advice;
use crate::engine::{Action, Cell, Event, Game, Size};
use crate::session::Update;
use crate::table::{Request, TableEvent, TableUpdate, TableView};
use crate::text::{Naming, Phrase, opening, phrase, words};
use crate::tui::board::{Look, Motion};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::move_picker::MovePicker;
use crate::tui::widgets::{Beside, GameLayout, Notice};
use crate::tui::{Context, Key};

/// For this long after a game ends on time, Enter is taken for a move that came too late.
const LATE_MOVE: Duration = Duration::from_millis(700);

pub(crate) struct GameScreenState {
    pub(crate) picker: MovePicker,
    /// A request that would end the game early, and waits for its key to be pressed again.
    pub(crate) confirming: Option<Request>,
    /// Where the cursor was at the player's last action. A hint takes a while to come, and moves
    /// the cursor to its move only if the player hasn't moved the cursor since asking.
    pub(crate) cursor_at_last_action: Cell,
    /// When the game ended, if the last event was the time-out that ended it.
    timed_out_at: Option<Instant>,
    pub(crate) motion: Motion,
    /// Whether the player has asked for more: on 3×3 the coordinates and the list of moves, and
    /// elsewhere a number on each mark.
    pub(crate) has_details: bool,
    /// The coach's notes on the board, while they are switched on.
    pub(crate) coach: Option<CoachNotes>,
    /// The message for the row under the board.
    pub(crate) notice: Notice,
    /// A lasting problem, such as a save that fails. It stays until its cause is gone.
    pub(crate) warning: Option<String>,
}

impl GameScreenState {
    pub(crate) fn new(game: &Game) -> Self {
        let picker = MovePicker::new(game);
        Self {
            cursor_at_last_action: picker.cursor,
            picker,
            confirming: None,
            timed_out_at: None,
            motion: Motion::STILL,
            has_details: false,
            coach: None,
            notice: Notice::None,
            warning: None,
        }
    }

    pub(crate) fn layout(&self, view: &TableView, window: Rect) -> GameLayout {
        let viewport = self.picker.viewport(view.game(), view.status.own_seats.iter().copied());
        let beside = if self.is_bare(view.game()) { Beside::Cards } else { Beside::Panel };
        GameLayout::new(window, view.game(), viewport, beside)
    }

    /// Whether the screen shows only the board and the score, with no coordinates and no move list.
    fn is_bare(&self, game: &Game) -> bool {
        is_simple(game) && !self.has_details
    }

    /// Whether the board has coordinates. A bare board gets them while a move is being typed.
    pub(crate) fn has_labels(&self, game: &Game) -> bool {
        !self.is_bare(game) || self.picker.is_typing()
    }

    /// How messages name the places on the board.
    pub(crate) fn naming(&self, game: &Game) -> Naming {
        if self.is_bare(game) { Naming::Sides } else { Look::of(game).naming() }
    }

    /// Notes how far the board is scrolled, and clears what is shown only until the next key.
    pub(crate) fn prepare_for_key(&mut self, key: Key, view: &TableView, window: Rect) {
        self.picker.anchor_scrolling(key, &self.layout(view, window));
        // A problem takes the row of the table's headline. Online, that headline may be a question
        // for the player, so the problem must not stay.
        if view.status.online.is_some() && matches!(self.notice, Notice::Problem(_)) {
            self.notice = Notice::None;
        }
    }

    /// Whether `key` is an Enter that came just after the player's time ran out. It was meant as a
    /// move, and must not start the rematch.
    pub(crate) fn is_late_move(&self, key: Key, now: Instant) -> bool {
        matches!(key, Key::Confirm) && self.timed_out_at.is_some_and(|at| now < at + LATE_MOVE)
    }

    pub(crate) fn on_table_update(
        &mut self,
        TableUpdate { event, view }: &TableUpdate,
        context: &Context,
    ) {
        match event {
            TableEvent::Session(update) => {
                self.on_game_update(update, view.game(), context);
                // A swap2 opening may have something to tell, such as which side a player took.
                if let Update::Started | Update::Applied(_) | Update::Chosen = update
                    && let Some(note) = opening::note(&view.snapshot)
                {
                    self.notice = Notice::Advice(note.into());
                }
            }
            TableEvent::Refused(reason) => self.notice = Notice::Problem(reason.clone().into()),
            TableEvent::Hint(advice) => self.show_hint(advice, view.game()),
            TableEvent::Notice(text) => self.notice = Notice::Report(text.clone().into()),
            TableEvent::Warning(text) => self.warning = Some(text.clone()),
            TableEvent::Recovered => self.warning = None,
            TableEvent::StatusChanged => {}
        }
    }

    fn on_game_update(&mut self, update: &Update, game: &Game, context: &Context) {
        if matches!(update, Update::Started | Update::Applied(_)) {
            let is_time_out = match update {
                Update::Applied(Event::Done(step)) => step.action() == Action::TimeOut,
                _ => false,
            };
            self.timed_out_at = (is_time_out && game.status().is_over()).then_some(context.now);
        }
        match update {
            Update::Started => {
                self.picker.restart(game);
                (self.confirming, self.notice) = (None, Notice::None);
                self.motion = Motion::STILL;
            }
            Update::Applied(event) => self.show_event(*event, game, context),
            Update::Rejected(_, reason) => {
                self.picker.show_cursor();
                self.notice = Notice::Problem(words::refusal(reason));
            }
            Update::Reseated | Update::TimePassed | Update::Chosen => {}
        }
    }

    fn show_event(&mut self, event: Event, game: &Game, context: &Context) {
        self.notice = Notice::Report(words::event(event, game));
        self.picker.follow(game);
        match event {
            Event::Done(step) if context.has_motion() => self.motion.start(step, game, context.now),
            _ => self.motion = Motion::STILL,
        }
    }

    fn show_hint(&mut self, advice: &Advice, game: &Game) {
        if self.cursor_at_last_action == self.picker.cursor && !self.picker.is_typing() {
            self.picker.aim_at(advice.suggestion());
        }
        let name = Phrase::of_move(advice.suggestion(), game);
        self.notice = Notice::Advice(phrase!("Hint: {} {}", name, advice.reason()));
    }
}

/// Whether this is the plain game of nine cells, which needs no coordinates and no list of moves.
pub(crate) fn is_simple(game: &Game) -> bool {
    let rules = game.rules();
    rules.size() == Size::CLASSIC && rules.players() == 2 && !rules.has_gravity()
}
