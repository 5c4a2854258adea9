//! Best play for both sides from a proven position.

use std::time::Instant;

use crate::bot::estimate;
use crate::bot::interface::{Aim, Budget, Verdict};
use crate::bot::solver::Solver;
use crate::engine::{Game, Move};

/// A drawn game may go round in circles, so its line stops after this many plies.
const MAX_DRAWN_LINE_PLIES: usize = 12;
/// Any line stops after this many plies.
const MAX_LINE_PLIES: usize = 100;
/// While a line's distance to the end is unknown, each step may spend this share of the remaining
/// time on finding it.
const SHARE_FOR_A_DISTANCE: f64 = 0.1;
/// The depth in plies of the search that chooses the loser's move where the distance is unknown.
const DEFENCE_DEPTH: u32 = 4;

pub(crate) struct BestPlay {
    pub(crate) moves: Vec<Move>,
    /// This is false if a failed proof has cut the line short.
    pub(crate) is_whole: bool,
}

impl Solver {
    /// Best play for as far as it is proven in time. Each move keeps the verdict. Once the distance
    /// is known, the winner takes the quickest win and the loser the longest defence. With
    /// [`Aim::Distance`], the line ends at the first position whose distance is not proven.
    pub(crate) fn best_play(&mut self, game: &Game, mut aim: Aim, budget: &Budget) -> BestPlay {
        let (started, mut game, mut moves) = (Instant::now(), game.clone(), Vec::new());
        let for_one_step = || budget.left_since(started).share(SHARE_FOR_A_DISTANCE);
        while !game.status().is_over() && moves.len() < MAX_LINE_PLIES {
            let Some(mut proof) = self.solve(&game, aim, &budget.left_since(started)) else {
                return BestPlay { moves, is_whole: false };
            };
            if aim == Aim::Verdict && !proof.is_complete() {
                proof = self.solve(&game, Aim::Distance, &for_one_step()).unwrap_or(proof);
            }
            // Once one distance is known, every later move must be proven best by distance too.
            // Otherwise the line could be longer or shorter than that distance says.
            if proof.is_complete() {
                aim = Aim::Distance;
            } else if aim == Aim::Distance {
                return BestPlay { moves, is_whole: false };
            } else if proof.verdict == Verdict::Loss
                && let Some((_, defence)) =
                    estimate::of_position(&game, DEFENCE_DEPTH, &for_one_step())
            {
                // Every move loses, so the proof names any move, even one that gives up at once.
                proof.best = defence;
            }
            let is_long_enough =
                proof.verdict == Verdict::Draw && moves.len() >= MAX_DRAWN_LINE_PLIES;
            if is_long_enough || game.play(proof.best).is_err() {
                break;
            }
            moves.push(proof.best);
        }
        BestPlay { moves, is_whole: true }
    }
}
