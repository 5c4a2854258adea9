//! What the game screen is asking, and which keys come too soon to be the answer.

use std::time::Instant;

use crate::controller::Question;
use crate::engine::{Action, Step};
use crate::session::{OfferId, OfferKind};
use crate::table::{Request, TableView};
use crate::tui::Key;

#[derive(Default)]
pub(crate) struct Questions {
    /// A request that would end the game early, and waits for the player's `y`.
    confirmation: Question<Request>,
    /// Another player's offer.
    offer: Question<(OfferId, OfferKind)>,
    /// Whether to play again, once a game has ended. Enter says so, and until then played a move.
    next_game: Question<()>,
    /// Whether the next Enter may be meant for a move: the game has ended by another's doing, or
    /// the last key was Enter too, and so may be half of a double tap.
    may_enter_be_a_move: bool,
}

impl Questions {
    /// The request that the player is asked to confirm.
    pub(crate) fn confirming(&self) -> Option<Request> {
        self.confirmation.open()
    }

    /// The offer that the player is asked about.
    pub(super) fn offer(&self) -> Option<OfferId> {
        self.offer.open().map(|(id, _)| id)
    }

    pub(super) fn set_confirming(&mut self, request: Option<Request>, now: Instant) {
        self.confirmation.set(request, now);
    }

    /// Catches up with what the table is asking at `now`.
    pub(super) fn follow(&mut self, view: &TableView, now: Instant) {
        self.offer.set(view.question().map(|offer| (offer.id, offer.kind)), now);
        self.next_game.set(view.game().status().is_over().then_some(()), now);
        self.may_enter_be_a_move |= has_ended_without_warning(view);
    }

    /// Notes a key that is about to act.
    pub(super) fn note_key(&mut self, key: Key) {
        self.may_enter_be_a_move = key == Key::Confirm;
    }

    /// Whether the open offer may have come unseen, since the player began to type.
    pub(super) fn has_offer_changed(&self, began_typing_at: Instant) -> bool {
        self.offer.has_just_opened(began_typing_at)
    }

    /// Whether `key` would answer a question that the player may not have seen yet, or was meant for
    /// one that has just gone.
    pub(super) fn is_too_soon(&self, key: Key, pressed_at: Instant) -> bool {
        let has_offer_gone = self.offer.has_just_closed(pressed_at);
        let is_newly_offered = |kind| {
            self.offer.has_just_opened(pressed_at)
                && self.offer.open().is_some_and(|(_, open)| open == kind)
        };
        match key {
            // To say no to one's own request does no harm, however soon it comes.
            Key::Letter('n') if self.confirming().is_some() => false,
            Key::Letter('y' | 'n') => {
                has_offer_gone || self.confirmation.has_just_closed(pressed_at)
            }
            Key::Letter('d') => has_offer_gone,
            // To ask for what is on offer is to accept it.
            Key::Letter('=') => is_newly_offered(OfferKind::Draw),
            Key::Letter('u') => is_newly_offered(OfferKind::Takeback),
            Key::Confirm => self.may_enter_be_a_move && self.next_game.has_just_opened(pressed_at),
            _ => false,
        }
    }
}

/// Whether the game has ended by a time-out, or by the doing of a bot or a player elsewhere.
fn has_ended_without_warning(view: &TableView) -> bool {
    let is_sudden = |step: &Step| match step.action() {
        Action::TimeOut => true,
        Action::AgreeDraw => view.status.own_seats.len() == 1,
        Action::Play(_) | Action::Resign => !view.status.own_seats.contains(&step.seat()),
    };
    view.game().status().is_over() && view.game().history().last().is_some_and(is_sudden)
}
