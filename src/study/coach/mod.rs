//! The coach: the analysis of a position, and a game's review.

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

const MEMORY: usize = 64 << 20;
/// A drawn game may go round in circles, so a line stops after this many plies.
const LONGEST_DRAW: usize = 12;
const LONGEST_LINE: usize = 100;
/// Where the distance is not known yet, each step may spend this share of the time left on it.
const SHARE_FOR_A_DISTANCE: f64 = 0.1;

/// Asks one solver about many neighbouring positions, which share most of their work.
pub(crate) struct Coach {
    solver: Solver,
}

impl Coach {
    pub(crate) fn new() -> Self {
        Self { solver: Solver::new().with_memory(MEMORY) }
    }

    /// Moves that each keep the verdict, for as far as they are proven in time. From the first
    /// position whose distance is known, the winner hurries and the loser delays.
    pub(crate) fn proven_line(&mut self, game: &Game, budget: &Budget) -> Vec<Move> {
        self.line_from(game, Aim::Verdict, budget).0
    }

    /// The same, with whether it is whole. Every step must meet `aim`.
    pub(super) fn line_from(
        &mut self,
        game: &Game,
        mut aim: Aim,
        budget: &Budget,
    ) -> (Vec<Move>, bool) {
        let (started, mut game, mut line) = (Instant::now(), game.clone(), Vec::new());
        while !game.status().is_over() && line.len() < LONGEST_LINE {
            let Some(mut proof) = self.solver.solve(&game, aim, &budget.left_since(started)) else {
                return (line, false);
            };
            if aim == Aim::Verdict && !proof.is_complete() {
                let brief = budget.left_since(started).share(SHARE_FOR_A_DISTANCE);
                proof = self.solver.solve(&game, Aim::Distance, &brief).unwrap_or(proof);
            }
            match proof.is_complete() {
                true => aim = Aim::Distance,
                false if aim == Aim::Distance => return (line, false),
                false => {}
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
