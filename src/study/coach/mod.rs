//! The coach: the analysis of a position, and a game's review.

mod analysis;
mod analyst;
mod estimate;
mod lines;
mod mistake;
mod reasons;
mod review;

pub(crate) use {
    analysis::{Analysis, BEST_FEW, Candidate, Outlook},
    mistake::{Mistake, Ruling},
    review::{Judgement, Review},
};

use crate::bot::Solver;

const MEMORY: usize = 64 << 20;

/// Asks one solver about many neighbouring positions, which share most of their work.
pub(crate) struct Coach {
    solver: Solver,
}

impl Coach {
    pub(crate) fn new() -> Self {
        Self { solver: Solver::new().with_memory(MEMORY) }
    }
}
