//! Proofs for any game for two.

mod deepening;
mod meter;
mod table;

use super::Specialist;

/// Fastest first.
pub(super) fn specialists() -> Vec<Box<dyn Specialist>> {
    vec![Box::new(deepening::Deepening::default())]
}
