//! The coach, which analyses positions and reviews games.
//!
//! | File | Job |
//! |---|---|
//! | [`analysis`], [`analyst`] | What each move of a position leads to, and how to find out |
//! | [`review`], [`judgement`] | Who stood better after each move of a game |
//! | [`mistake`], [`reasons`] | Whether a move was a mistake, and why |
//! | [`slide`] | The moves that cost most, in a game that no one mistake lost |
//! | [`takeaway`] | The one idea most worth learning from a game |
//!
//! These words are used throughout:
//!
//! - A *verdict* is a proven win, draw or loss. Its *distance* is the number of plies to the end of
//!   the game with best play, and takes longer to prove. A *value* is a verdict together with its
//!   distance, if that is known.
//! - A *lead* is an estimate of how far ahead a seat is, from −1 (lost) to 1 (won). It stands in
//!   for a verdict where nothing is proven.
//! - A *line* is a series of moves by both sides.

mod analysis;
mod analyst;
mod judgement;
mod mistake;
mod reasons;
mod review;
mod slide;
mod takeaway;

pub(crate) use {
    analysis::{Analysis, BEST_FEW, Candidate, Outlook},
    judgement::Judgement,
    mistake::{Mistake, Ruling},
    review::Review,
};

use crate::bot::{Aim, Budget, Solver};
use crate::engine::{Game, Move};

/// The most bytes for the solver's tables.
const SOLVER_BYTES: usize = 64 << 20;

/// Analyses positions and reviews games. It keeps one solver, because neighbouring positions share
/// most of their work through its tables.
pub(crate) struct Coach {
    solver: Solver,
}

impl Coach {
    pub(crate) fn new() -> Self {
        Self { solver: Solver::new().with_memory(SOLVER_BYTES) }
    }

    /// [`Solver::best_play`], with what the coach has learnt so far.
    pub(crate) fn proven_line(&mut self, game: &Game, budget: &Budget) -> Vec<Move> {
        self.solver.best_play(game, Aim::Verdict, budget).moves
    }
}
