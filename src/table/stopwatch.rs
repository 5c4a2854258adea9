//! Turns the passing of real time into time off the players' clocks.

use std::time::{Duration, Instant};

use crate::engine::Seat;
use crate::session::{Session, Snapshot};

/// A table that is polled this much later than it asked to be has been suspended.
const LATEST_POLL: Duration = Duration::from_millis(250);

/// Times the seat to move. To *charge* a seat is to take the time that has passed off its clock.
///
/// The stopwatch's owner calls [`Self::charge`] before each change to the game, so that the time is
/// taken from the seat that used it. After the change, the owner calls [`Self::start_or_stop`].
#[derive(Default)]
pub(crate) struct Stopwatch {
    /// The instant up to which the seat to move has been charged. It is `None` while no clock runs.
    charged_until: Option<Instant>,
}

impl Stopwatch {
    /// Runs the stopwatch if `may_run` and a clock in the game is due to run, and otherwise stops
    /// it.
    pub(crate) fn start_or_stop(&mut self, may_run: bool, snapshot: &Snapshot, now: Instant) {
        let runs = may_run && snapshot.running_clock().is_some();
        self.charged_until = runs.then_some(self.charged_until.unwrap_or(now));
    }

    pub(crate) fn is_running(&self) -> bool {
        self.charged_until.is_some()
    }

    /// Takes the time until `now` off the running clock. Returns the seat if its time has run out.
    pub(crate) fn charge(&mut self, session: &mut Session, now: Instant) -> Option<Seat> {
        let (seat, _) = session.snapshot().running_clock()?;
        let charged_until = self.charged_until.as_mut()?;
        let passed = now.saturating_duration_since(*charged_until);
        *charged_until += passed;
        session.spend_time(seat, passed);
        self.runs_out(session.snapshot()).is_some_and(|end| end <= now).then_some(seat)
    }

    /// Charges nobody for a time in which the program stood still, as it does after Ctrl-Z. The
    /// owner must be polled at each [`Self::next_tick`], so that a missed tick shows such a time.
    /// Unlike a signal, that also shows a SIGSTOP, which a program can't catch.
    pub(crate) fn skip_suspension(&mut self, snapshot: &Snapshot, now: Instant) {
        if self.next_tick(snapshot).is_some_and(|tick| now > tick + LATEST_POLL) {
            self.charged_until = Some(now);
        }
    }

    /// When the running clock will run out. A built-in bot's never does: the bot thinks for less
    /// time than it has, so any delay beyond that is the machine's fault.
    pub(crate) fn runs_out(&self, snapshot: &Snapshot) -> Option<Instant> {
        let (seat, left) = snapshot.running_clock()?;
        let is_built_in_bot = snapshot.players()[seat.index()].kind().level().is_some();
        if is_built_in_bot {
            return None;
        }
        Some(self.charged_until? + left)
    }

    /// When the running clock next passes a whole second, and so shows another time.
    pub(crate) fn next_tick(&self, snapshot: &Snapshot) -> Option<Instant> {
        let (_, left) = snapshot.running_clock()?;
        // Rounds down to whole seconds. The nanosecond makes exactly 5 s give 4 s, and not 5 s
        // again.
        let next_shown = Duration::from_secs(left.checked_sub(Duration::from_nanos(1))?.as_secs());
        Some(self.charged_until? + (left - next_shown))
    }
}
