//! Connect Four, and its other sizes, on bitboards.

use crate::bot::solver::{Proof, Question, Specialist};
use crate::engine::Game;

#[derive(Default)]
pub(in crate::bot) struct Gravity {}

impl Specialist for Gravity {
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
