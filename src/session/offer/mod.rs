//! Offers: a draw, a take-back or a rematch, each of which needs the other players' agreement.
//!
//! A session has at most one open offer. Each offer has an id, which an answer names, so an answer
//! can't reach an offer that its sender never saw. [`OfferEnding`] lists the ways in which one ends.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::mem;

use super::clock::ClockHistory;
use super::{Session, Snapshot};
use crate::engine::{Command, Event, Game, Rejected, Seat};

/// How often a seat's offer may end without an answer between two moves. The seat can't make that
/// offer again then.
const MOST_UNANSWERED: usize = 3;

/// Tells an offer from every other offer of its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OfferId(pub(crate) u64);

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
    pub(crate) id: OfferId,
    pub(crate) kind: OfferKind,
    pub(crate) asker: Seat,
    /// The seats in favour, in the order in which they agreed. The first is the asker.
    pub(crate) agreed: Vec<Seat>,
    /// How many steps a take-back would undo. It is 0 for other offers.
    pub(crate) undoes: usize,
}

/// How an offer has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfferEnding {
    /// Every seat with a say has agreed, and the offer has been carried out.
    Accepted,
    Declined,
    /// The asker has taken the offer back, or has made another in its place.
    Withdrawn,
    /// The game or its players have changed, or a rival has made another offer in its place. The
    /// offer of a draw, though, outlasts the moves of the seats that are in favour of it.
    Lapsed,
}

/// An offer that is no longer open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EndedOffer {
    pub(crate) id: OfferId,
    pub(crate) kind: OfferKind,
    /// The seat from which the offer was made. After a rematch, the asker sits elsewhere.
    pub(crate) asker: Seat,
    pub(crate) how: OfferEnding,
    /// How many steps an accepted take-back has undone. It is 0 for other endings.
    pub(crate) undone: usize,
}

/// What came of a seat's making, answering or withdrawing an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfferOutcome {
    /// Other seats have yet to agree.
    StillOpen,
    /// The offer has been declined or withdrawn, and the game is as it was.
    Dropped,
    /// The game has ended in a draw, by this event.
    Drawn(Event),
    TakenBack,
    /// The next game has begun. The players have moved up `seats_up` seats, and the caller must
    /// rotate whatever it keeps by seat.
    Rematched {
        seats_up: usize,
    },
}

/// Why an answer has had no effect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum OfferError {
    #[error("that offer is no longer open")]
    Stale,
    #[error(transparent)]
    Refused(#[from] Rejected),
}

/// What a session knows of offers, past and present.
#[derive(Default)]
pub(super) struct Offers {
    open: Option<Offer>,
    last_id: u64,
    /// The offers that have ended, until [`Session::take_ended_offers`] collects them.
    unreported: Vec<EndedOffer>,
    /// The offers that have ended with the game's last change, or since then. Of each kind, only
    /// those of the latest seat to ask are kept. Otherwise two players who had each declined a
    /// rematch could never have one.
    recent: Vec<EndedOffer>,
}

/// What a server stores for the sake of offers, so that it outlasts a restart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct OfferRecord {
    last_id: u64,
    clocks: ClockHistory,
}

impl Offer {
    /// Whether the offer is waiting for the answer of `seat`.
    pub(crate) fn awaits(&self, seat: Seat, snapshot: &Snapshot) -> bool {
        snapshot.has_a_say(self.kind, seat) && !self.agreed.contains(&seat)
    }
}

impl Offers {
    /// Ends the open offer, if there is one.
    fn end(&mut self, how: OfferEnding) {
        if let Some(offer) = self.open.take() {
            self.note_ending(&offer, how);
        }
    }

    fn note_ending(&mut self, offer: &Offer, how: OfferEnding) {
        let undone = if how == OfferEnding::Accepted { offer.undoes } else { 0 };
        let ended = EndedOffer { id: offer.id, kind: offer.kind, asker: offer.asker, how, undone };
        self.unreported.push(ended);
        self.recent.retain(|earlier| earlier.kind != ended.kind || earlier.asker == ended.asker);
        self.recent.push(ended);
    }

    /// Follows a change to the game. `mover` is the seat whose player has moved, if the change was
    /// a move after which that player plays on.
    pub(super) fn follow_change(&mut self, mover: Option<Seat>) {
        self.recent.clear();
        let still_stands = self.open.as_ref().is_some_and(|offer| {
            offer.kind == OfferKind::Draw && mover.is_some_and(|seat| offer.agreed.contains(&seat))
        });
        if !still_stands {
            self.end(OfferEnding::Lapsed);
        }
    }

    /// Whether `asker` would be pestering the others with another offer of this kind.
    fn would_pester(&self, asker: Seat, kind: OfferKind) -> bool {
        let own = self.recent.iter().filter(|ended| ended.kind == kind && ended.asker == asker);
        let count = |how| own.clone().filter(|ended| ended.how == how).count();
        count(OfferEnding::Declined) > 0
            || count(OfferEnding::Withdrawn) + count(OfferEnding::Lapsed) >= MOST_UNANSWERED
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

    /// Whether an offer of this kind needs the agreement of `seat`. A draw needs every seat that is
    /// still in the game, a bot's too. A take-back or a rematch needs every person.
    fn has_a_say(&self, kind: OfferKind, seat: Seat) -> bool {
        match kind {
            OfferKind::Draw => self.game.is_playing(seat),
            OfferKind::Takeback | OfferKind::Rematch => self.players[seat.index()].is_human(),
        }
    }
}

/// What the players do about offers.
impl Session {
    /// Accepts the open offer for `seat` if that is of this `kind`, and otherwise makes a new one.
    pub(crate) fn agree(&mut self, seat: Seat, kind: OfferKind) -> Result<OfferOutcome, Rejected> {
        if self.open_offer().is_none_or(|open| open.kind != kind) {
            self.make_offer(seat, kind)?;
        }
        self.accept_open_offer(seat)
    }

    /// Gives the answer of `seat` to the offer with this `id`, and to no other.
    pub(crate) fn answer(
        &mut self,
        seat: Seat,
        id: OfferId,
        accept: bool,
    ) -> Result<OfferOutcome, OfferError> {
        if self.open_offer().is_none_or(|open| open.id != id) {
            return Err(OfferError::Stale);
        }
        Ok(if accept { self.accept_open_offer(seat)? } else { self.decline(seat)? })
    }

    /// Declines whichever offer is open. An asker who declines their own offer withdraws it.
    pub(crate) fn decline(&mut self, seat: Seat) -> Result<OfferOutcome, Rejected> {
        let is_asker = self.offer_to_answer(seat)?.asker == seat;
        self.offers.end(if is_asker { OfferEnding::Withdrawn } else { OfferEnding::Declined });
        Ok(OfferOutcome::Dropped)
    }

    /// Withdraws the offer that `seat` has made.
    pub(crate) fn withdraw(&mut self, seat: Seat) -> Result<OfferOutcome, Rejected> {
        if self.open_offer().is_none_or(|open| open.asker != seat) {
            return Err(illegal("you have no offer to withdraw"));
        }
        self.decline(seat)
    }

    /// Ends the open offer, if there is one, because one of the players has been replaced.
    pub(crate) fn let_offer_lapse(&mut self) {
        self.offers.end(OfferEnding::Lapsed);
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

    /// Opens an offer, in place of any that is open.
    fn make_offer(&mut self, asker: Seat, kind: OfferKind) -> Result<(), Rejected> {
        let undoes = self.check_offer(asker, kind)?;
        let replaces_own = self.open_offer().is_some_and(|open| open.asker == asker);
        let offers = &mut self.offers;
        offers.end(if replaces_own { OfferEnding::Withdrawn } else { OfferEnding::Lapsed });
        offers.last_id += 1;
        let id = OfferId(offers.last_id);
        offers.open = Some(Offer { id, kind, asker, agreed: vec![asker], undoes });
        Ok(())
    }

    /// Checks that `asker` may make an offer of this kind. Returns the number of steps that the
    /// offer would undo.
    fn check_offer(&self, asker: Seat, kind: OfferKind) -> Result<usize, Rejected> {
        let game = &self.snapshot.game;
        let is_over = game.status().is_over();
        match kind {
            OfferKind::Draw if is_over => Err(Rejected::GameOver),
            OfferKind::Draw if !game.is_playing(asker) => Err(Rejected::NotPlaying(asker)),
            OfferKind::Rematch if !is_over => Err(illegal("finish or resign this game first")),
            _ if self.offers.would_pester(asker, kind) => Err(asked_already(kind, game)),
            OfferKind::Takeback => {
                Ok(game.history().len() - self.snapshot.takeback_start(|seat| seat == asker)?)
            }
            OfferKind::Draw | OfferKind::Rematch => Ok(0),
        }
    }

    /// The open offer, if `seat` has a say in it.
    fn offer_to_answer(&mut self, seat: Seat) -> Result<&mut Offer, Rejected> {
        let offer = self.offers.open.as_mut().ok_or(illegal("nobody has asked for anything"))?;
        if self.snapshot.has_a_say(offer.kind, seat) {
            Ok(offer)
        } else {
            Err(Rejected::NotPlaying(seat))
        }
    }

    /// Counts `seat` in favour of the open offer, and carries that out if nobody is left to answer.
    fn accept_open_offer(&mut self, seat: Seat) -> Result<OfferOutcome, Rejected> {
        let offer = self.offer_to_answer(seat)?;
        if !offer.agreed.contains(&seat) {
            offer.agreed.push(seat);
        }
        let is_agreed = self.seats_to_answer().is_empty();
        // The offer is closed first, or the change that it makes to the game would make it lapse.
        let Some(offer) = self.offers.open.take_if(|_| is_agreed) else {
            return Ok(OfferOutcome::StillOpen);
        };
        let outcome = self.carry_out(&offer)?;
        self.offers.note_ending(&offer, OfferEnding::Accepted);
        Ok(outcome)
    }

    /// Does what all have agreed to.
    fn carry_out(&mut self, offer: &Offer) -> Result<OfferOutcome, Rejected> {
        match offer.kind {
            OfferKind::Draw => {
                self.submit(offer.asker, Command::AgreeDraw).map(OfferOutcome::Drawn)
            }
            OfferKind::Takeback => {
                let steps_kept = self.snapshot.game.history().len() - offer.undoes;
                let time_then = self.clock_history.at(steps_kept);
                self.take_back(|seat| seat == offer.asker)?;
                if let Some(clocks) = &mut self.snapshot.match_state.clocks {
                    clocks.raise_to_millis(&time_then);
                }
                Ok(OfferOutcome::TakenBack)
            }
            OfferKind::Rematch => {
                let seats_up = self.snapshot.match_state.seats_up(self.snapshot.game.rules());
                self.next_game();
                Ok(OfferOutcome::Rematched { seats_up })
            }
        }
    }
}

/// What a table or a server learns of offers.
impl Session {
    pub(crate) fn open_offer(&self) -> Option<&Offer> {
        self.offers.open.as_ref()
    }

    /// The seats that have yet to answer the open offer. There are none if no offer is open.
    pub(crate) fn seats_to_answer(&self) -> Vec<Seat> {
        let Some(offer) = self.open_offer() else { return Vec::new() };
        let seats = self.snapshot.game.rules().seats();
        seats.filter(|&seat| offer.awaits(seat, &self.snapshot)).collect()
    }

    /// Whether `seat` could make an offer of this kind now.
    pub(crate) fn may_offer(&self, seat: Seat, kind: OfferKind) -> bool {
        self.check_offer(seat, kind).is_ok()
    }

    /// The offers that have ended since the last call, oldest first.
    pub(crate) fn take_ended_offers(&mut self) -> Vec<EndedOffer> {
        mem::take(&mut self.offers.unreported)
    }

    /// The latest offer to have ended, unless the game has changed again since then.
    pub(crate) fn last_ending(&self) -> Option<&EndedOffer> {
        self.offers.recent.last()
    }

    /// What a server must store. It holds the clocks only for the positions to which a take-back
    /// could go next, so it doesn't grow with the game.
    pub(crate) fn offer_record(&self) -> OfferRecord {
        let history = self.snapshot.game.history();
        let seats = self.snapshot.game.rules().seats();
        let starts = seats.filter_map(|seat| history.iter().rposition(|step| step.seat() == seat));
        let clocks = self.clock_history.only(starts.chain([history.len()]));
        OfferRecord { last_id: self.offers.last_id, clocks }
    }

    pub(crate) fn restore_offer_record(&mut self, record: OfferRecord) {
        (self.offers.last_id, self.clock_history) = (record.last_id, record.clocks);
    }
}

fn illegal(why: &str) -> Rejected {
    Rejected::Illegal(why.to_string())
}

/// The refusal of an offer that its asker has made before.
fn asked_already(kind: OfferKind, game: &Game) -> Rejected {
    let asked = match kind {
        OfferKind::Draw => "offered a draw",
        OfferKind::Takeback => "asked for a take-back",
        OfferKind::Rematch => "asked for a rematch",
    };
    let way_out = match game.status().is_over() {
        true => "it is up to the other side to ask now",
        false => "you can ask again after the next move",
    };
    Rejected::Illegal(format!("you have {asked} already; {way_out}"))
}

#[cfg(test)]
mod tests;
