//! Time in a room: its clocks, and how long a player has been away.

use std::time::{Duration, Instant};

use super::{Phase, Room};
use crate::engine::{Command, Seat};
use crate::net::protocol::{FromServer, Refusal, refuse};
use crate::table::Stopwatch;

/// After a restart, the seat to move has this long to come back before its clock runs again.
const GRACE: Duration = Duration::from_secs(5);

impl Room {
    /// For a room that has just been read from the store. Nobody is charged for the time between.
    pub(crate) fn wake(&mut self, now: Instant) {
        self.stopwatch = Stopwatch::waiting_until(now + GRACE);
        self.holders.iter_mut().for_each(|holder| holder.away_since = Some(now));
    }

    /// Brings the clocks up to `now`. Returns the news if that puts a seat out. It is called before
    /// each change to the room, so that the time goes to the seat that used it.
    pub(crate) fn keep_time(&mut self, now: Instant) -> Option<FromServer> {
        let seat = self.stopwatch.charge(&mut self.session, now)?;
        self.submit(seat, Command::TimeOut).ok()
    }

    /// Starts or stops the clock after a change. Returns when it will run out.
    pub(crate) fn run_clock(&mut self, now: Instant) -> Option<Instant> {
        let mover = self.game().status().turn();
        if self.seats().any(|(seat, player, holder)| mover == Some(seat) && holder.is_here(player))
        {
            self.stopwatch.stop_waiting(now);
        }
        self.stopwatch.run(self.phase() == Phase::Playing, self.session.snapshot(), now);
        self.stopwatch.runs_out(self.session.snapshot())
    }

    pub(crate) fn is_clock_running(&self) -> bool {
        self.stopwatch.is_running()
    }

    /// How long it is until the game can be claimed from `seat`, if that is away and no clock runs.
    pub(super) fn claim_in(&self, seat: Seat, now: Instant) -> Option<Duration> {
        let is_open = self.phase() == Phase::Playing && self.snapshot().running_clock().is_none();
        let (player, holder) =
            (&self.snapshot().players()[seat.index()], &self.holders[seat.index()]);
        let since = holder
            .away_since
            .filter(|_| is_open && self.game().is_playing(seat) && !holder.is_here(player))?;
        Some((since + self.claim_after).saturating_duration_since(now))
    }

    /// Puts out, as if its time had run out, the seat that has been away the longest.
    pub(super) fn claim(&mut self, by: Seat, now: Instant) -> Result<FromServer, Refusal> {
        let waits =
            self.game().rules().seats().filter_map(|seat| Some((self.claim_in(seat, now)?, seat)));
        match waits.min() {
            _ if !self.game().is_playing(by) => refuse!("illegal", "you are out of this game"),
            Some((Duration::ZERO, seat)) => self.submit(seat, Command::TimeOut),
            Some((wait, _)) => {
                refuse!("illegal", "the game can be claimed in {} s", wait.as_secs() + 1)
            }
            None if self.snapshot().running_clock().is_some() => {
                refuse!("illegal", "in this game the clock decides")
            }
            None => refuse!("illegal", "nobody is away from a game in play"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::protocol::Create;

    #[test]
    fn a_game_with_clocks_can_be_claimed_until_they_start() {
        for (moves, can_be_claimed) in [("", true), ("a1", true), ("a1 b1", false)] {
            let moves = moves.split_whitespace().map(String::from).collect();
            let order = Create { moves, clock: Some("3+2".into()), ..Create::default() };
            let mut room = Room::new("ROOM".into(), &order).unwrap();
            (0..2).for_each(|_| drop(room.sit_down("").unwrap()));
            let (left_at, wait) = (Instant::now(), Duration::from_secs(120));
            (room.holders[1].away_since, room.claim_after) = (Some(left_at), wait);
            assert!(room.claim(Seat::FIRST, left_at + wait / 2).is_err());
            assert_eq!(room.claim(Seat::FIRST, left_at + wait).is_ok(), can_be_claimed);
        }
    }
}
