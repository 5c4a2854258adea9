//! Time management: how long iterative deepening thinks about one move.
//!
//! The *hard limit* interrupts a search wherever it is. With a fixed time for each move it is the
//! only limit, since finishing early gains nothing. On a game clock, saved time can be spent later,
//! so there is also a *soft limit*, after which no new iteration begins. The soft limit is short
//! when the best move is obvious, and long when the best move keeps changing or the score drops:
//!
//! ```text
//! usual time × (STABLE_FACTOR + (UNSTABLE_FACTOR - STABLE_FACTOR) × instability
//!               + SCORE_DROP_FACTOR × score drop / ODDS)
//! ```

use std::time::{Duration, Instant};

use crate::bot::specialists::network::ODDS;
use crate::bot::specialists::short_score::Score;
use crate::bot::{Budget, StopCheck};

/// The soft limit, as a multiple of the usual time, when the best move has long stayed the same.
const STABLE_FACTOR: f64 = 0.45;
/// The soft limit, as a multiple of the usual time, when the best move has just changed.
const UNSTABLE_FACTOR: f64 = 1.5;
/// Each iteration that keeps the best move multiplies the instability by this factor.
const INSTABILITY_DECAY: f64 = 0.65;
/// How much a drop in the score since the last iteration lengthens the soft limit. The drop is
/// measured in units of [`ODDS`], the score at which the odds of winning are e to 1.
const SCORE_DROP_FACTOR: f64 = 2.5;
/// A greater drop in the score earns no more time.
const MAX_SCORE_DROP: Score = ODDS / 2;

/// The time limits for one move. `M` is the search's type of move.
pub(crate) struct TimeManager<M> {
    hard_limit: StopCheck,
    started: Instant,
    /// The time for an ordinary move, if the game is played on a clock.
    usual_time: Option<Duration>,
    /// The best move and the score from the last iteration.
    previous: Option<(M, Score)>,
    /// 1 when the best move has just changed. It decays towards 0 while the move stays the same.
    instability: f64,
}

impl<M: Copy + PartialEq> TimeManager<M> {
    /// Starts timing a move.
    pub(crate) fn start(budget: &Budget) -> Self {
        Self {
            hard_limit: StopCheck::new(&budget.hard_limit()),
            started: Instant::now(),
            usual_time: budget.usual_time(),
            previous: None,
            instability: 1.0,
        }
    }

    /// A check that interrupts a search at the hard limit.
    pub(super) fn hard_limit(&self) -> StopCheck {
        let nodes_between_checks = 1;
        self.hard_limit.fork(nodes_between_checks)
    }

    /// Takes the result of an iteration, and says whether there is time to begin another.
    pub(super) fn should_go_on(&mut self, best_move: M, score: Score) -> bool {
        let factor = self.soft_limit_factor(best_move, score);
        self.usual_time.is_none_or(|usual| self.started.elapsed() < usual.mul_f64(factor))
    }

    /// Records the result of an iteration. Returns the soft limit, as a multiple of the usual time.
    fn soft_limit_factor(&mut self, best_move: M, score: Score) -> f64 {
        let (previous_move, previous_score) = self.previous.unwrap_or((best_move, score));
        self.previous = Some((best_move, score));
        self.instability =
            if best_move == previous_move { self.instability * INSTABILITY_DECAY } else { 1.0 };
        let score_drop = (previous_score - score).clamp(0, MAX_SCORE_DROP);
        STABLE_FACTOR
            + (UNSTABLE_FACTOR - STABLE_FACTOR) * self.instability
            + SCORE_DROP_FACTOR * (f64::from(score_drop) / f64::from(ODDS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_best_move_or_a_falling_score_gets_more_time_than_an_obvious_move() {
        // The factor for a result that follows ten iterations with move 'a' and score 50.
        let factor = |best_move, score| {
            let mut time = TimeManager::start(&Budget::unlimited());
            for _ in 0..10 {
                time.soft_limit_factor('a', 50);
            }
            time.soft_limit_factor(best_move, score)
        };
        assert!(factor('a', 50) < 0.5 && factor('a', 150) < 0.5);
        assert!(factor('b', 50) > 1.0 && factor('a', -50) > 1.0);
        assert!(factor('b', -50) > factor('b', 50));
    }
}
