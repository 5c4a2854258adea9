//! The game screen's own state: the cursor, an open prompt, the last message. With a
//! [`TableView`], it is all that the renderer needs.

use ratatui::layout::Rect;

use super::questions::Questions;
use crate::bot::Advice;
use crate::engine::{Cell, Event, Game, Size};
use crate::session::{EndedOffer, OfferEnding, Snapshot, Update};
use crate::table::{TableEvent, TableUpdate, TableView};
use crate::text::{Commentary, Naming, Phrase, offers, opening, phrase, words};
use crate::tui::board::{Look, Motion};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::move_picker::MovePicker;
use crate::tui::widgets::{Beside, GameLayout, Notice};
use crate::tui::{Context, Key};

pub(crate) struct GameScreenState {
    pub(crate) picker: MovePicker,
    pub(crate) questions: Questions,
    /// The latest hint, and the hash of the position that it was given in.
    hint: Option<(u64, Advice)>,
    /// Where the cursor was at the player's last action. A hint takes a while to come, and moves
    /// the cursor to its move only if the player hasn't moved the cursor since asking.
    pub(crate) cursor_at_last_action: Cell,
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
            questions: Questions::default(),
            motion: Motion::STILL,
            hint: None,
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
        // A problem takes the row of the table's headline, which may be a question for the player,
        // or news of an online game. So the problem must not stay.
        let needs_headline = view.status.online.is_some() || view.status.headline.is_some();
        if needs_headline && matches!(self.notice, Notice::Problem(_)) {
            self.notice = Notice::None;
        }
    }

    pub(crate) fn on_table_update(
        &mut self,
        TableUpdate { event, view }: &TableUpdate,
        context: &Context,
    ) {
        // A problem takes the row of the table's headline, and must not hide a new question there.
        let is_newly_asked =
            view.question().is_some_and(|new| self.questions.offer() != Some(new.id));
        if is_newly_asked && matches!(self.notice, Notice::Problem(_)) {
            self.notice = Notice::None;
        }
        self.questions.follow(view, context.now);
        match event {
            TableEvent::Session(update) => {
                self.on_game_update(update, view, context);
                // A swap2 opening may have something to tell, such as which side a player took.
                if let Update::Started | Update::Applied(_) | Update::Chosen = update
                    && let Some(note) = opening::note(&view.snapshot)
                {
                    self.notice = Notice::Advice(note.into());
                }
            }
            TableEvent::Refused(reason) => self.notice = Notice::Problem(reason.clone().into()),
            TableEvent::OfferEnded(ended) => self.show_ending(ended, &view.snapshot),
            TableEvent::Hint(advice) => self.show_hint(advice, view.game()),
            TableEvent::Notice(text) => self.notice = Notice::Report(text.clone().into()),
            TableEvent::Warning(text) => self.warning = Some(text.clone()),
            TableEvent::Recovered => self.warning = None,
            TableEvent::StatusChanged => {}
        }
    }

    fn on_game_update(&mut self, update: &Update, view: &TableView, context: &Context) {
        let game = view.game();
        // A request to confirm is for one game. Among people at one keyboard, it is also for the
        // one whose turn it is.
        let is_confirmation_stale = match update {
            Update::Started => true,
            Update::Applied(_) => game.status().is_over() || view.status.own_seats.len() > 1,
            _ => false,
        };
        if is_confirmation_stale {
            self.questions.set_confirming(None, context.now);
        }
        match update {
            Update::Started => {
                self.picker.restart(game);
                (self.notice, self.motion) = (Notice::None, Motion::STILL);
            }
            Update::Applied(event) => self.show_event(*event, &view.snapshot, context),
            Update::Rejected(_, reason) => {
                self.picker.show_cursor();
                self.notice = Notice::Problem(words::refusal(reason, game.rules()));
            }
            Update::Reseated | Update::TimePassed | Update::Chosen => {}
        }
    }

    fn show_event(&mut self, event: Event, snapshot: &Snapshot, context: &Context) {
        let game = snapshot.game();
        self.notice = Notice::Report(Commentary::of(snapshot).event(event));
        self.picker.follow(game);
        match event {
            Event::Done(step) if context.has_motion() => self.motion.start(step, game, context.now),
            _ => self.motion = Motion::STILL,
        }
    }

    fn show_ending(&mut self, ended: &EndedOffer, snapshot: &Snapshot) {
        let Some(ending) = offers::news(ended, snapshot) else { return };
        self.notice = Notice::Advice(match &self.notice {
            // The move that made the offer lapse has to be seen too.
            Notice::Report(cause) if ended.how == OfferEnding::Lapsed => {
                phrase!("{}. {}", cause, ending)
            }
            _ => ending,
        });
    }

    /// The latest hint, for as long as the board is as it was then.
    pub(crate) fn hint_for(&self, game: &Game) -> Option<&Advice> {
        self.hint
            .as_ref()
            .filter(|(position, _)| *position == game.position_hash())
            .map(|(_, advice)| advice)
    }

    fn show_hint(&mut self, advice: &Advice, game: &Game) {
        if self.cursor_at_last_action == self.picker.cursor && !self.picker.is_typing() {
            self.picker.aim_at(advice.suggestion());
        }
        let name = Phrase::of_move(advice.suggestion(), game);
        self.notice = Notice::Advice(phrase!("Hint: {} {}", name, advice.reason()));
        self.hint = Some((game.position_hash(), advice.clone()));
    }
}

/// Whether this is the plain game of nine cells, which needs no coordinates and no list of moves.
pub(crate) fn is_simple(game: &Game) -> bool {
    let rules = game.rules();
    rules.size() == Size::CLASSIC && rules.players() == 2 && !rules.has_gravity()
}
