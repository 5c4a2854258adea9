//! Search algorithms that work for any game, and the [`model`] through which they see one.

pub(crate) mod alpha_beta;
#[allow(unsafe_code, reason = "choosing instructions, and hints about memory, have no safe form")]
pub(crate) mod hardware;
pub(crate) mod model;
pub(crate) mod monte_carlo;
pub(crate) mod proof_numbers;
pub(crate) mod score;
pub(crate) mod threads;
pub(crate) mod transposition;
pub(crate) mod vectors;
