//! The coach, which analyses positions and reviews games.
//!
//! | File | Job |
//! |---|---|
//! | [`analysis`], [`analyst`] | What each move of a position leads to, and how that is worked out |
//! | [`review`], [`judgement`] | Who stood better after each move of a game |
//! | [`mistake`], [`reasons`] | Whether a move was a mistake, and why |
//!
//! This file has the [`Coach`] itself, and the lines of best play that all of them use.

mod analysis;
mod analyst;
mod judgement;
mod mistake;
mod reasons;
mod review;

pub(crate) use {
    analysis::{Analysis, BEST_FEW, Candidate, Outlook},
    judgement::Judgement,
    mistake::{Mistake, Ruling},
    review::Review,
};

use std::time::Instant;

use crate::bot::{Aim, Budget, Solver, Verdict};
use crate::engine::{Game, Move};

/// The most bytes for the solver's tables.
const MEMORY: usize = 64 << 20;
/// A drawn game may go round in circles, so its line stops after this many plies.
const LONGEST_DRAW: usize = 12;
/// Any line stops after this many plies.
const LONGEST_LINE: usize = 100;
/// While a line's distance to the end is unknown, each step may spend this share of the remaining
/// time on finding it.
const SHARE_FOR_A_DISTANCE: f64 = 0.1;

/// Analyses positions and reviews games. It keeps one solver, because neighbouring positions share
/// most of their work through its tables.
pub(crate) struct Coach {
    solver: Solver,
}

impl Coach {
    pub(crate) fn new() -> Self {
        Self { solver: Solver::new().with_memory(MEMORY) }
    }

    /// Best play for both sides from a proven position, for as far as it is proven in time. Each
    /// move keeps the verdict. Once the distance is known, the winner hurries and the loser delays.
    pub(crate) fn proven_line(&mut self, game: &Game, budget: &Budget) -> Vec<Move> {
        let (line, _is_whole) = self.line_from(game, Aim::Verdict, budget);
        line
    }

    /// The [`Self::proven_line`], and whether it is whole rather than cut short by a failed proof.
    /// With [`Aim::Distance`], it ends at the first position whose distance is not proven.
    fn line_from(&mut self, game: &Game, mut aim: Aim, budget: &Budget) -> (Vec<Move>, bool) {
        let (started, mut game, mut line) = (Instant::now(), game.clone(), Vec::new());
        while !game.status().is_over() && line.len() < LONGEST_LINE {
            let Some(mut proof) = self.solver.solve(&game, aim, &budget.left_since(started)) else {
                return (line, false);
            };
            if aim == Aim::Verdict && !proof.is_complete() {
                let brief = budget.left_since(started).share(SHARE_FOR_A_DISTANCE);
                proof = self.solver.solve(&game, Aim::Distance, &brief).unwrap_or(proof);
            }
            if proof.is_complete() {
                aim = Aim::Distance;
            } else if aim == Aim::Distance {
                return (line, false);
            }
            let is_long_enough = proof.verdict == Verdict::Draw && line.len() >= LONGEST_DRAW;
            if is_long_enough || game.play(proof.best).is_err() {
                break;
            }
            line.push(proof.best);
        }
        (line, true)
    }
}
