//! Offers: a draw, a take-back or a rematch, each of which needs the other players' agreement.
//!
//! A session has at most one open offer. The offer ends when the last seat agrees, when any seat
//! declines, when an offer of another kind replaces it, or when the game changes.

use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use super::{Session, Snapshot};
use crate::engine::{Command, Event, Rejected, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfferKind {
    Draw,
    /// To undo the asker's last step, and every step after it.
    Takeback,
    Rematch,
}

/// An offer that is waiting for answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    kind: OfferKind,
    /// The seats in favour, in the order in which they agreed. The first is the one that asked.
    agreed: Vec<Seat>,
}

/// What came of a seat's agreeing to an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfferOutcome {
    /// Other seats have yet to agree.
    StillOpen,
    /// The game has ended in a draw, by this event.
    Drawn(Event),
    TakenBack,
    /// The next game has begun. The players have moved up `seats_up` seats, and the caller must
    /// rotate whatever it keeps by seat.
    Rematched {
        seats_up: usize,
    },
}

impl Offer {
    pub(crate) fn kind(&self) -> OfferKind {
        self.kind
    }

    pub(crate) fn asker(&self) -> Seat {
        self.agreed[0]
    }

    /// The seats in favour, beginning with the asker.
    pub(crate) fn agreed(&self) -> &[Seat] {
        &self.agreed
    }
}

impl Snapshot {
    /// How far a take-back reaches: the index in the history of the last step by a seat for which
    /// `is_asker` is true. That step and all later ones would be undone.
    pub(crate) fn takeback_start(
        &self,
        is_asker: impl Fn(Seat) -> bool,
    ) -> Result<usize, Rejected> {
        let last_step = self.game.history().iter().rposition(|step| is_asker(step.seat()));
        let start = last_step.ok_or(Rejected::NothingToUndo)?;
        if let Some(swap2) = self.swap2() {
            swap2.check_take_back(start, &self.game)?;
        }
        Ok(start)
    }

    /// Checks that the game allows `seat` to be in favour of `offer`.
    fn check_offer(&self, offer: &Offer, seat: Seat) -> Result<(), Rejected> {
        let is_over = self.game.status().is_over();
        match offer.kind {
            OfferKind::Draw if is_over => Err(Rejected::GameOver),
            OfferKind::Draw if !self.game.is_playing(seat) => Err(Rejected::NotPlaying(seat)),
            OfferKind::Rematch if !is_over => {
                Err(Rejected::Illegal("finish or resign this game first".to_string()))
            }
            OfferKind::Takeback => self.takeback_start(|seat| seat == offer.asker()).map(drop),
            OfferKind::Draw | OfferKind::Rematch => Ok(()),
        }
    }

    /// Whether an offer of this kind needs the agreement of `seat`. A draw needs every seat that is
    /// still in the game, a bot's too. A take-back or a rematch needs every person.
    fn has_a_say(&self, kind: OfferKind, seat: Seat) -> bool {
        match kind {
            OfferKind::Draw => self.game.is_playing(seat),
            OfferKind::Takeback | OfferKind::Rematch => self.players[seat.index()].is_human(),
        }
    }
}

impl Session {
    pub(crate) fn open_offer(&self) -> Option<&Offer> {
        self.offer.as_ref()
    }

    /// The seats that have yet to answer the open offer. There are none if no offer is open.
    pub(crate) fn seats_to_answer(&self) -> Vec<Seat> {
        let Some(offer) = &self.offer else { return Vec::new() };
        let seats = self.snapshot.game.rules().seats();
        seats
            .filter(|&seat| self.snapshot.has_a_say(offer.kind, seat))
            .filter(|seat| !offer.agreed.contains(seat))
            .collect()
    }

    /// Counts `seat` in favour of the open offer if that is of this `kind`, and otherwise makes a
    /// new offer for `seat`. Carries the offer out once nobody is left to answer.
    pub(crate) fn agree(&mut self, seat: Seat, kind: OfferKind) -> Result<OfferOutcome, Rejected> {
        let open = self.offer.clone().filter(|open| open.kind == kind);
        let mut offer = open.unwrap_or(Offer { kind, agreed: vec![seat] });
        self.snapshot.check_offer(&offer, seat)?;
        if !offer.agreed.contains(&seat) {
            offer.agreed.push(seat);
        }
        let asker = offer.asker();
        self.offer = Some(offer);
        if self.seats_to_answer().is_empty() {
            self.carry_out(kind, asker)
        } else {
            Ok(OfferOutcome::StillOpen)
        }
    }

    /// Ends the open offer. Returns whether there was one.
    pub(crate) fn decline(&mut self) -> bool {
        self.offer.take().is_some()
    }

    /// Undoes the last step by a seat for which `is_asker` is true, and every step after it. Nobody
    /// is asked, which suits people who share a keyboard.
    pub(crate) fn take_back(&mut self, is_asker: impl Fn(Seat) -> bool) -> Result<(), Rejected> {
        let start = self.snapshot.takeback_start(is_asker)?;
        while self.snapshot.game.history().len() > start {
            // It makes no difference which seat sends an undo.
            self.submit(Seat::FIRST, Command::Undo)?;
        }
        Ok(())
    }

    /// Does what all have agreed to. That changes the game, and so ends the offer.
    fn carry_out(&mut self, kind: OfferKind, asker: Seat) -> Result<OfferOutcome, Rejected> {
        match kind {
            OfferKind::Draw => self.submit(asker, Command::AgreeDraw).map(OfferOutcome::Drawn),
            OfferKind::Takeback => {
                self.take_back(|seat| seat == asker)?;
                Ok(OfferOutcome::TakenBack)
            }
            OfferKind::Rematch => {
                let seats_up = self.snapshot.match_state.seats_up();
                self.next_game();
                Ok(OfferOutcome::Rematched { seats_up })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::OfferKind::{Draw, Rematch, Takeback};
    use super::OfferOutcome::{Drawn, Rematched, StillOpen, TakenBack};
    use super::*;
    use crate::engine::Game;
    use crate::session::{Level, Player, PlayerKind};

    const X: Seat = Seat::FIRST;
    const O: Seat = Seat::SECOND;

    /// A person as X against a `rival` as O, after these moves.
    fn session_after(moves: &str, rival: PlayerKind) -> Session {
        let mut game = Game::default();
        game.play_list(moves).unwrap();
        Session::new(game, [PlayerKind::Human, rival].map(|kind| Player::new("Ada", kind)))
    }

    #[test]
    fn a_take_back_reaches_to_before_the_askers_last_move() {
        for (asker, accepter, plies_left) in [(X, O, 2), (O, X, 1)] {
            let mut session = session_after("b2 a1 c3", PlayerKind::Human);
            assert_eq!(session.agree(asker, Takeback), Ok(StillOpen));
            assert_eq!(session.seats_to_answer(), [accepter]);
            assert_eq!(session.agree(accepter, Takeback), Ok(TakenBack));
            assert_eq!(
                (session.snapshot().game().plies(), session.open_offer()),
                (plies_left, None)
            );
        }
    }

    #[test]
    fn a_bot_has_a_say_only_in_a_draw() {
        let mut session = session_after("b2 a1", PlayerKind::Bot(Level::Easy));
        assert_eq!(session.agree(X, Takeback), Ok(TakenBack));
        assert_eq!(session.agree(X, Draw), Ok(StillOpen));
        assert!(matches!(session.agree(O, Draw), Ok(Drawn(_))));
        assert_eq!(session.agree(X, Rematch), Ok(Rematched { seats_up: 1 }));
    }

    #[test]
    fn an_offer_that_the_game_does_not_allow_leaves_the_open_one_standing() {
        let mut session = session_after("b2", PlayerKind::Human);
        assert_eq!(session.agree(X, Draw), Ok(StillOpen));
        assert_eq!(session.agree(O, Takeback), Err(Rejected::NothingToUndo));
        assert!(session.agree(O, Rematch).is_err());
        assert_eq!(session.open_offer().map(Offer::kind), Some(Draw));
        assert!(session.decline(), "the draw was still on offer");
        assert!(!session.decline(), "declining has ended the offer");
    }
}
