//! The value of every move in a position.

use std::time::{Duration, Instant};

use super::{Coach, Value};
use crate::bot::{Aim, Budget};
use crate::engine::{Game, Move};

/// The time for each move in the first round. Each later round allows four times more.
const FIRST_ROUND: Duration = Duration::from_millis(2);
const ROUNDS: u32 = 7;

impl Coach {
    /// Reports each move's value as it is proven, and again if its distance is found later. It
    /// goes round the moves with more time each round, so the easy ones come first.
    pub(crate) fn survey(
        &mut self,
        game: &Game,
        budget: &Budget,
        mut report: impl FnMut(Move, Value),
    ) {
        let (started, mut open) = (Instant::now(), game.legal_moves());
        for round in 0..ROUNDS {
            open.retain(|&mv| {
                if budget.is_spent(started) {
                    return false;
                }
                let slice = budget.left_since(started).at_most(FIRST_ROUND * 4_u32.pow(round));
                let proof = self.solver.solve_move(game, mv, Aim::Distance, &slice);
                proof
                    .inspect(|&proof| report(mv, Value::new(proof, game)))
                    .is_none_or(|proof| !proof.is_complete())
            });
        }
    }
}
