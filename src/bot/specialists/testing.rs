//! Helpers for the specialists' tests. They play only through [`Game`], so they share no code with
//! the specialists that they check.

use crate::bot::interface::{Aim, Budget, Proof, Prover, StopCheck, Verdict};
use crate::engine::Game;
pub(crate) use crate::minimax::{Minimax, after};

/// The plies to the end of a game that [`Minimax`] values as won or lost. It values a win at 100
/// less the plies to the end, and a loss at the negative of that.
pub(crate) fn plies_to_end(minimax_value: i32) -> u32 {
    100 - minimax_value.unsigned_abs()
}

/// Asks `prover` with no limit on time or depth.
pub(crate) fn prove(prover: &mut dyn Prover, game: &Game, aim: Aim) -> Option<Proof> {
    prover.prove(game, aim, &StopCheck::new(&Budget::unlimited()))
}

impl Minimax {
    /// Asserts that the verdict and the move are right, and the distance if that was the aim.
    pub(crate) fn check(&mut self, game: &mut Game, aim: Aim, proof: Proof) {
        let (value, best_move_value) = (self.value(game), self.value_of(game, proof.best));
        let verdict_sign = match proof.verdict {
            Verdict::Loss => -1,
            Verdict::Draw => 0,
            Verdict::Win => 1,
        };
        let signs = [verdict_sign, best_move_value.signum()];
        assert_eq!(signs, [value.signum(); 2], "{}", game.move_list());
        if aim == Aim::Distance {
            let plies = (value != 0).then(|| plies_to_end(value));
            assert_eq!((proof.plies, best_move_value), (plies, value), "{}", game.move_list());
        }
    }
}
