//! Five in a row on large boards, by patterns and threats.

use crate::bot::solver::{Proof, Question, Specialist};
use crate::engine::Game;

#[derive(Default)]
pub(in crate::bot) struct Prover {}

impl Specialist for Prover {
    fn takes(&self, _: &Game) -> bool {
        false
    }

    fn prove(&mut self, _: &Question) -> Option<Proof> {
        None
    }
}

/// `expert` for this game, if it is of this kind.
pub(in crate::bot) fn expert(_: &Game, _seed: u64) -> Option<Box<dyn crate::bot::Strategy>> {
    None
}
