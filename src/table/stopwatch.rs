//! Turns the passing of real time into time off the players' clocks.

use std::time::{Duration, Instant};

use crate::engine::Seat;
use crate::session::{Session, Snapshot};

/// Whoever holds one calls [`Self::charge`] before each change to the game, and [`Self::run`] after.
#[derive(Default)]
pub(crate) struct Stopwatch {
    /// The seat to move has been charged up to then. There is none while no clock runs.
    since: Option<Instant>,
}

impl Stopwatch {
    /// One that charges nobody before `start`.
    pub(crate) fn waiting_until(start: Instant) -> Self {
        Self { since: Some(start) }
    }

    /// Ends such a wait.
    pub(crate) fn stop_waiting(&mut self, now: Instant) {
        self.since = self.since.map(|since| since.min(now));
    }

    /// Starts or stops. It never runs in a game that has no running clock.
    pub(crate) fn run(&mut self, may_run: bool, snapshot: &Snapshot, now: Instant) {
        let runs = may_run && snapshot.running_clock().is_some();
        self.since = runs.then_some(self.since.unwrap_or(now));
    }

    pub(crate) fn is_running(&self) -> bool {
        self.since.is_some()
    }

    /// Takes the time until `now` off the running clock. Returns its seat if that has run out.
    pub(crate) fn charge(&mut self, session: &mut Session, now: Instant) -> Option<Seat> {
        let (since, (seat, _)) = (self.since.as_mut()?, session.snapshot().running_clock()?);
        let passed = now.saturating_duration_since(*since);
        *since += passed;
        session.match_state_mut().clocks.as_mut()?.spend(seat, passed);
        self.runs_out(session.snapshot()).filter(|&end| end <= now).map(|_| seat)
    }

    /// When the running clock runs out. That of one of our bots never does: it asks for less time
    /// than it has, so any delay beyond that is the machine's.
    pub(crate) fn runs_out(&self, snapshot: &Snapshot) -> Option<Instant> {
        let (seat, left) = snapshot.running_clock()?;
        let is_our_bot = snapshot.players()[seat.index()].kind().level().is_some();
        Some(self.since? + left).filter(|_| !is_our_bot)
    }

    /// When the running clock next passes a whole second, and so shows another time.
    pub(crate) fn next_tick(&self, snapshot: &Snapshot) -> Option<Instant> {
        let (_, left) = snapshot.running_clock()?;
        let next_shown = Duration::from_secs(left.checked_sub(Duration::from_nanos(1))?.as_secs());
        Some(self.since? + (left - next_shown))
    }
}
