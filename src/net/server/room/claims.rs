//! Claims, which end a game that no clock would end.
//!
//! To *claim* a game is to have a player who keeps the others waiting lose it, as if on time. That is
//! a player who is away while no clock runs for them, or one who *stalls*: who is to act before the
//! game is under way, and doesn't.

use std::time::{Duration, Instant};

use super::{Change, Phase, Room};
use crate::engine::{Command, Seat};
use crate::net::protocol::{Refusal, refuse};
use crate::session::Revision;

#[derive(Default)]
pub(super) struct Claims {
    /// The room's revision, and since when it has been played at that revision.
    turn_began: Option<(Revision, Instant)>,
    /// The seats that had a `claim_in` when the room's clients were last told of its seats.
    announced: Vec<Seat>,
}

impl Room {
    /// Claims the game for the seat `by`, from the rival who has kept it waiting the longest.
    pub(super) fn claim(&mut self, by: Seat, now: Instant) -> Result<Change, Refusal> {
        if !self.game().is_playing(by) {
            refuse!(Illegal, "you are out of this game");
        }
        let rivals = self.game().rules().seats().filter(|&seat| seat != by);
        match rivals.filter_map(|seat| Some((self.claimable_at(seat)?, seat))).min() {
            Some((due, seat)) if due <= now => self.submit(seat, Command::TimeOut),
            Some((due, _)) => {
                refuse!(Illegal, "the game can be claimed in {} s", (due - now).as_secs() + 1)
            }
            None if self.snapshot().running_clock().is_some() => {
                refuse!(Illegal, "in this game the clock decides")
            }
            None => refuse!(Illegal, "nobody is away from a game in play"),
        }
    }

    /// The wait until the game can be claimed from `seat`, as clients are told it. A player who is
    /// connected has none until it is over, so that no game begins with a countdown.
    pub(super) fn claim_in(&self, seat: Seat, now: Instant) -> Option<Duration> {
        let wait = self.claimable_at(seat)?.saturating_duration_since(now);
        (wait.is_zero() || !self.seats.is_present(seat)).then_some(wait)
    }

    /// Notes which seats have a [`Self::claim_in`], which the caller must see that the clients know.
    /// Returns whether that is news in a game that is going on.
    pub(crate) fn note_claims(&mut self, now: Instant) -> bool {
        let seats = self.game().rules().seats();
        let claimable: Vec<_> = seats.filter(|&seat| self.claim_in(seat, now).is_some()).collect();
        let is_news = claimable != self.claims.announced && self.phase() == Phase::Playing;
        self.claims.announced = claimable;
        is_news
    }

    /// When the clients must be told that the player to act has stalled for too long.
    pub(crate) fn next_claim(&self) -> Option<Instant> {
        let actor =
            self.snapshot().actor().filter(|actor| !self.claims.announced.contains(actor))?;
        self.claimable_at(actor)
    }

    /// Starts to time the player to act, if their turn has only just come.
    pub(super) fn time_turn(&mut self, now: Instant) {
        let turn = (self.snapshot().revision(), self.turn_began().unwrap_or(now));
        self.claims.turn_began = (self.phase() == Phase::Playing).then_some(turn);
    }

    fn turn_began(&self) -> Option<Instant> {
        let (revision, began) = self.claims.turn_began?;
        (revision == self.snapshot().revision()).then_some(began)
    }

    /// When the game can be claimed from `seat`, if its player is keeping the others waiting.
    fn claimable_at(&self, seat: Seat) -> Option<Instant> {
        if self.phase() != Phase::Playing || !self.game().is_playing(seat) {
            return None;
        }
        let has_no_clock = self.snapshot().running_clock().is_none() || self.seats.is_awaited(seat);
        let away_since = self.seats.away_since(seat).filter(|_| has_no_clock);
        let stalls_since = self.turn_began().filter(|_| self.holds_up_the_start(seat));
        Some(away_since.into_iter().chain(stalls_since).min()? + self.claim_after)
    }

    /// Whether other people wait for the person in `seat` to get the game under way. After that, the
    /// clocks decide, and a game with none allows any time for a move.
    fn holds_up_the_start(&self, seat: Seat) -> bool {
        let snapshot = self.snapshot();
        let is_starting = if snapshot.match_state().clocks.is_some() {
            snapshot.running_clock().is_none()
        } else {
            snapshot.stage().is_some()
                || self.game().history().iter().all(|step| step.seat() != seat)
        };
        let people = snapshot.humans_playing();
        is_starting && snapshot.actor() == Some(seat) && people.contains(&seat) && people.len() > 1
    }
}
