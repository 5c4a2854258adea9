//! The coach, which analyses positions and reviews games.
//!
//! | File | Job |
//! |---|---|
//! | [`analysis`], [`analyst`] | What each move of a position leads to, and how to find out |
//! | [`review`], [`judgement`] | Who stood better after each move of a game |
//! | [`mistake`], [`reasons`] | Whether a move was a mistake, and why |
//!
//! These words are used throughout:
//!
//! - A *verdict* is a proven win, draw or loss. Its *distance* is the number of plies to the end of
//!   the game with best play, and takes longer to prove. A *value* is a verdict together with its
//!   distance, if that is known.
//! - A *lead* is an estimate of how far ahead a seat is, from −1 (lost) to 1 (won). It stands in
//!   for a verdict where nothing is proven.
//! - A *line* is a series of moves by both sides.
//!
//! This file has the [`Coach`] itself, and finds the lines of best play that the other files use.

mod analysis;
mod analyst;
mod judgement;
mod mistake;
mod reasons;
mod review;
mod slide;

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
const SOLVER_BYTES: usize = 64 << 20;
/// A drawn game may go round in circles, so its line stops after this many plies.
const MAX_DRAWN_LINE_PLIES: usize = 12;
/// Any line stops after this many plies.
const MAX_LINE_PLIES: usize = 100;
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
        Self { solver: Solver::new().with_memory(SOLVER_BYTES) }
    }

    /// Best play for both sides from a proven position, for as far as it is proven in time. Each
    /// move keeps the verdict. Once the distance is known, the winner takes the quickest win and
    /// the loser the longest defence.
    pub(crate) fn proven_line(&mut self, game: &Game, budget: &Budget) -> Vec<Move> {
        let (line, _is_whole) = self.line_from(game, Aim::Verdict, budget);
        line
    }

    /// Returns the [`Self::proven_line`], and `false` with it if a failed proof cut the line short.
    /// With [`Aim::Distance`], the line ends at the first position whose distance is not proven.
    fn line_from(&mut self, game: &Game, mut aim: Aim, budget: &Budget) -> (Vec<Move>, bool) {
        let (started, mut game, mut line) = (Instant::now(), game.clone(), Vec::new());
        while !game.status().is_over() && line.len() < MAX_LINE_PLIES {
            let Some(mut proof) = self.solver.solve(&game, aim, &budget.left_since(started)) else {
                return (line, false);
            };
            if aim == Aim::Verdict && !proof.is_complete() {
                let for_distance = budget.left_since(started).share(SHARE_FOR_A_DISTANCE);
                proof = self.solver.solve(&game, Aim::Distance, &for_distance).unwrap_or(proof);
            }
            // Once one distance is known, every later move must be proven best by distance too.
            // Otherwise the line could be longer or shorter than that distance says.
            if proof.is_complete() {
                aim = Aim::Distance;
            } else if aim == Aim::Distance {
                return (line, false);
            }
            let is_long_enough =
                proof.verdict == Verdict::Draw && line.len() >= MAX_DRAWN_LINE_PLIES;
            if is_long_enough || game.play(proof.best).is_err() {
                break;
            }
            line.push(proof.best);
        }
        (line, true)
    }
}
