//! Proofs for any game for two: quick verdicts for small boards, and a search that takes them all.

mod deepening;
mod meter;
mod positional;
mod reach;
mod table;

use super::{Question, Specialist};

/// Fastest first.
pub(super) fn specialists() -> Vec<Box<dyn Specialist>> {
    vec![Box::new(positional::Positional::default()), Box::new(deepening::Deepening::default())]
}

/// Both specialists may work on one question, and each keeps a table.
fn share_of_memory(question: &Question) -> usize {
    // The last quarter is for the gomoku prover, which may have been asked first.
    question.memory / 8 * 3
}
