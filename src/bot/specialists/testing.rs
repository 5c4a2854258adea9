//! Helpers for the specialists' tests. They play only through [`Game`], so they share no code with
//! the specialists that they check.

use std::collections::HashMap;

use crate::bot::interface::{Aim, Budget, Proof, Prover, StopCheck, Verdict};
use crate::engine::{Command, Game, Move, Seat};

/// Plays `mv`, calls `look` on the new position, and takes the move back.
pub(crate) fn after<T>(game: &mut Game, mv: Move, look: impl FnOnce(&mut Game) -> T) -> T {
    game.play(mv).unwrap();
    let found = look(game);
    game.apply(Seat::FIRST, Command::Undo).unwrap();
    found
}

/// Asks `prover` with no limit on time or depth.
pub(crate) fn prove(prover: &mut dyn Prover, game: &Game, aim: Aim) -> Option<Proof> {
    prover.prove(game, aim, &StopCheck::new(&Budget::unlimited()))
}

/// Minimax with no pruning, for two seats that alternate and win only on their own move. A win is
/// worth 100 minus the plies to it, a loss is worth the negative of that, and a draw 0. Values are
/// remembered by the position's hash.
#[derive(Default)]
pub(crate) struct Minimax(HashMap<u64, i32>);

impl Minimax {
    /// The position's value for the mover.
    pub(crate) fn value(&mut self, game: &mut Game) -> i32 {
        self.walk(game, &mut |_, _| {})
    }

    /// The position's value for the mover. It also calls `visit` with each position that it
    /// evaluates for the first time, and that position's value.
    pub(crate) fn walk(&mut self, game: &mut Game, visit: &mut impl FnMut(&Game, i32)) -> i32 {
        if game.status().is_over() {
            return if game.status().winner().is_some() { -100 } else { 0 };
        } else if let Some(&value) = self.0.get(&game.position_hash()) {
            return value;
        }
        let replies =
            game.legal_moves().into_iter().map(|mv| after(game, mv, |game| self.walk(game, visit)));
        let value = replies.map(one_ply_earlier).max().unwrap();
        self.0.insert(game.position_hash(), value);
        visit(game, value);
        value
    }

    /// The value of `mv` for the seat that makes it.
    pub(crate) fn value_of(&mut self, game: &mut Game, mv: Move) -> i32 {
        one_ply_earlier(after(game, mv, |game| self.value(game)))
    }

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
            let plies = (value != 0).then(|| 100 - value.unsigned_abs());
            assert_eq!((proof.plies, best_move_value), (plies, value), "{}", game.move_list());
        }
    }
}

/// The value of the move that leads to a position of `value`: the sides swap, and the end is one
/// ply further off.
fn one_ply_earlier(value: i32) -> i32 {
    value.signum() - value
}
