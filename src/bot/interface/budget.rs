//! How long and how far a bot may think, and how to stop it early.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use crate::session::Rung;

/// The limits on one search. The default is a second, at any depth, on one thread.
#[derive(Clone, Debug)]
#[must_use]
pub struct Budget {
    time: Option<Duration>,
    /// In a game on a clock, the extra time that a search may add to `time` in a critical position.
    reserve: Option<Duration>,
    /// The deepest that a search may go, in plies.
    depth: Option<u32>,
    threads: usize,
    /// The most bytes for a bot's tables.
    memory: usize,
    /// The strength at which the `adaptive` level plays.
    rung: Rung,
    stop: StopSignal,
}

impl Budget {
    /// In a game on a clock, a move in a critical position may take this many times as long as an
    /// ordinary move.
    pub(crate) const CRITICAL_TIME_FACTOR: u32 = 3;

    /// No limit of time or depth.
    pub fn unlimited() -> Self {
        Self {
            time: None,
            reserve: None,
            depth: None,
            threads: 1,
            memory: usize::MAX,
            rung: Rung::default(),
            stop: StopSignal::default(),
        }
    }

    /// Caps the time.
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), reserve: None, ..self }
    }

    /// Caps the depth, in plies. Forced sequences are still followed to their end. Most of the fast
    /// solvers can only search to the end of the game, so they aren't used when the depth is
    /// capped.
    pub fn with_depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Allows this many threads, up to 256, for the searches that can use more than one.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, 256), ..self }
    }

    /// Lets `stop` end the search early, with the best answer so far.
    pub fn with_stop(self, stop: StopSignal) -> Self {
        Self { stop, ..self }
    }

    /// The cap on time, if there is one.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }

    /// The cap on depth, if there is one.
    pub fn depth(&self) -> Option<u32> {
        self.depth
    }

    /// The number of threads allowed.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Caps the bytes in a bot's tables.
    pub(crate) fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Allows a thread for each core, up to four. More threads on one shared table gain little.
    pub(crate) fn on_several_cores(self) -> Self {
        self.with_threads(cores().min(4))
    }

    pub(crate) fn with_rung(self, rung: Rung) -> Self {
        Self { rung, ..self }
    }

    /// Sets the time for a move on a clock, where time that is saved can be used later. The move
    /// should take about `usual`, and may take up to `most`. The difference becomes the reserve. A
    /// cap on time that is already set still holds.
    pub(crate) fn paced(self, usual: Duration, most: Duration) -> Self {
        let most = self.time.map_or(most, |cap| cap.min(most));
        let reserve = most.checked_sub(usual).filter(|reserve| !reserve.is_zero());
        Self { time: Some(usual.min(most)), reserve, ..self }
    }

    /// The time for an ordinary move, if the budget also has a reserve for a critical one. Only
    /// [`Self::paced`] sets a reserve.
    pub(crate) fn usual_time(&self) -> Option<Duration> {
        if self.reserve.is_some() { self.time } else { None }
    }

    /// The hard deadline for a search that decides for itself when to stop. It is the time plus the
    /// reserve, minus a margin for stopping and answering: 2% and half a millisecond, but no more
    /// than a quarter of the time.
    pub(crate) fn hard_limit(&self) -> Self {
        let latest = |time: Duration| {
            let time = time.saturating_add(self.reserve.unwrap_or_default());
            let margin = (time / 50 + Duration::from_micros(500)).min(time / 4);
            time - margin
        };
        Self { time: self.time.map(latest), reserve: None, ..self.clone() }
    }

    pub(crate) fn rung(&self) -> Rung {
        self.rung
    }

    pub(crate) fn memory(&self) -> usize {
        self.memory
    }

    /// Whether the search was cancelled, which means that its answer will be thrown away.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// A copy with `fraction` of the time, and no reserve.
    pub(crate) fn share(&self, fraction: f64) -> Self {
        Self { time: self.time.map(|time| time.mul_f64(fraction)), reserve: None, ..self.clone() }
    }

    /// Lowers the cap on time to `most`, unless it is lower already, and drops the reserve.
    pub(crate) fn at_most(self, most: Duration) -> Self {
        let time = self.time.map_or(most, |time| time.min(most));
        self.with_time(time)
    }

    /// A copy with the time that has passed since `started` taken off.
    pub(crate) fn left_since(&self, started: Instant) -> Self {
        Self { time: self.time.map(|time| time.saturating_sub(started.elapsed())), ..self.clone() }
    }

    /// Whether a search that began at `started` must now end.
    pub fn is_spent(&self, started: Instant) -> bool {
        self.stop.is_raised() || self.time.is_some_and(|time| started.elapsed() >= time)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::unlimited().with_time(Duration::from_secs(1))
    }
}

/// A flag by which one thread ends another's search. Its clones all share the one flag.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(Arc<AtomicU8>);

impl StopSignal {
    // The flag starts at 0, and only ever rises.
    const RAISED: u8 = 1;
    const CANCELLED: u8 = 2;

    /// Asks every search that holds this signal to end.
    pub fn raise(&self) {
        self.0.fetch_max(Self::RAISED, Ordering::Relaxed);
    }

    /// Whether the signal has been raised.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed) >= Self::RAISED
    }

    /// Raises the signal, and says that the answer will be thrown away.
    ///
    /// Our own bots treat this like [`Self::raise`]. An outside engine can't be hurried, only
    /// killed, so the code that runs one must tell "move now" from "never mind".
    pub(crate) fn cancel(&self) {
        self.0.store(Self::CANCELLED, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) == Self::CANCELLED
    }
}

/// How many threads this machine lets us run at once.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
