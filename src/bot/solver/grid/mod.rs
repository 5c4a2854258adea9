//! Proofs for any game for two.

use super::Specialist;

/// Fastest first.
pub(super) fn specialists() -> Vec<Box<dyn Specialist>> {
    Vec::new()
}
