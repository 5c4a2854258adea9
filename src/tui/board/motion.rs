//! Times a board's animations: falling discs, and the stroke through a win. They are only for show:
//! the move has already been made, and play goes on.

use std::time::{Duration, Instant};

use crate::engine::{Cell, Game, Move, Step};

/// The time between two frames.
const FRAME: Duration = Duration::from_millis(20);
/// How long a disc takes to fall.
const FALL: Duration = Duration::from_millis(260);
/// How long a win takes to be struck through.
const STRIKE: Duration = Duration::from_millis(200);

/// The animations that are running on one board.
pub(crate) struct Motion {
    /// Discs on their way down to these cells.
    falls: Vec<(Cell, Timer)>,
    /// The line that is being drawn through a win.
    strike: Option<Timer>,
    next_frame: Option<Instant>,
}

struct Timer {
    start: Instant,
    duration: Duration,
    /// How much of its time has passed, from 0 to 1.
    progress: f32,
}

impl Timer {
    /// Updates the progress, and returns whether the timer is still running.
    fn advance(&mut self, now: Instant) -> bool {
        self.progress = now.saturating_duration_since(self.start).div_duration_f32(self.duration);
        self.progress < 1.0
    }
}

impl Motion {
    pub(crate) const STILL: Self = Self { falls: Vec::new(), strike: None, next_frame: None };

    /// Starts the animations for a step that has just been made in `game`.
    pub(crate) fn start(&mut self, step: Step, game: &Game, now: Instant) {
        let mut start = now;
        if game.rules().has_gravity()
            && let Some(cell) = step.played().map(Move::cell)
        {
            self.falls.push((cell, Timer { start, duration: FALL, progress: 0.0 }));
            // A win is struck through only once the disc has landed.
            start += FALL;
        }
        let is_won = !game.winning_cells().is_empty();
        self.strike = is_won.then_some(Timer { start, duration: STRIKE, progress: 0.0 });
        self.advance(now);
    }

    /// Moves the animations on to `now`, and drops those that have ended.
    pub(crate) fn advance(&mut self, now: Instant) {
        self.falls.retain_mut(|(_, timer)| timer.advance(now));
        self.strike.take_if(|timer| !timer.advance(now));
        self.next_frame =
            (self.has_falling_discs() || self.strike.is_some()).then_some(now + FRAME);
    }

    /// When the next frame is due. `None` while nothing moves, so that an idle screen sleeps.
    pub(crate) fn next_frame(&self) -> Option<Instant> {
        self.next_frame
    }

    pub(super) fn has_falling_discs(&self) -> bool {
        !self.falls.is_empty()
    }

    /// How far the disc for `cell` has fallen, from 0 to 1, if it is still falling. The time is
    /// squared, so that the disc gathers speed.
    pub(super) fn fall_progress(&self, cell: Cell) -> Option<f32> {
        self.falls.iter().find(|(to, _)| *to == cell).map(|(_, timer)| timer.progress.powi(2))
    }

    /// How much of a winning line is struck through, from 0 to 1.
    pub(super) fn strike_progress(&self) -> f32 {
        self.strike.as_ref().map_or(1.0, |timer| timer.progress)
    }
}
