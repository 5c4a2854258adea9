//! The coach: a move with a true reason, the analysis of a position, and a game's review.

mod advice;
#[cfg(feature = "app")]
mod analysis;
#[cfg(feature = "app")]
mod analyst;
#[cfg(feature = "app")]
mod estimate;
#[cfg(feature = "app")]
mod lines;
#[cfg(feature = "app")]
mod mistake;
#[cfg(feature = "app")]
mod reasons;
#[cfg(feature = "app")]
mod review;
mod values;

pub use advice::{Advice, advise};
pub(crate) use values::Value;
#[cfg(feature = "app")]
pub(crate) use {
    analysis::{Analysis, BEST_FEW, Candidate, Outlook},
    mistake::{Mistake, Ruling},
    review::{Judgement, Review},
};

use super::Solver;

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
