//! How long a deepening search thinks about one move.
//!
//! Under a plain cap on time it thinks to the end, as time saved is lost. On a clock, time saved
//! can be spent later, so it moves early when the choice is plain, and takes more when it is not.

use std::time::{Duration, Instant};

use super::network::ODDS;
use crate::bot::Budget;

/// The share of the usual time after which no deeper search begins, if the last one changed the
/// best move, and if none has for long.
const WHEN_UNSETTLED: f64 = 1.5;
const WHEN_SETTLED: f64 = 0.45;
/// How much of the doubt about the best move is left after a search that keeps it.
const DOUBT_KEPT: f64 = 0.65;
/// A fall of the score by [`ODDS`] adds this share.
const WHEN_FALLING: f64 = 2.5;

pub(crate) struct Pace<M> {
    started: Instant,
    usual: Option<Duration>,
    last: Option<(M, i32)>,
    /// From 1, when the best move has just changed, down towards 0.
    doubt: f64,
}

impl<M: Copy + PartialEq> Pace<M> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { started: Instant::now(), usual: budget.usual_time(), last: None, doubt: 1.0 }
    }

    /// Whether to search deeper, after a search that gave this move and score.
    pub(crate) fn goes_on(&mut self, best: M, score: i32) -> bool {
        let share = self.share_after(best, score);
        self.usual.is_none_or(|usual| self.started.elapsed() < usual.mul_f64(share))
    }

    fn share_after(&mut self, best: M, score: i32) -> f64 {
        let (was_best, had_score) = self.last.replace((best, score)).unwrap_or((best, score));
        self.doubt = if best == was_best { self.doubt * DOUBT_KEPT } else { 1.0 };
        let fall = f64::from((had_score - score).clamp(0, ODDS / 2)) / f64::from(ODDS);
        WHEN_SETTLED + (WHEN_UNSETTLED - WHEN_SETTLED) * self.doubt + WHEN_FALLING * fall
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_best_move_or_a_falling_score_gets_more_time_than_a_plain_choice() {
        let share = |best, score| {
            let mut pace = Pace::new(&Budget::unlimited());
            (0..10).for_each(|_| _ = pace.share_after('a', 50));
            pace.share_after(best, score)
        };
        assert!(share('a', 50) < 0.5 && share('a', 150) < 0.5);
        assert!(share('b', 50) > 1.0 && share('a', -50) > 1.0);
        assert!(share('b', -50) > share('b', 50));
    }
}
