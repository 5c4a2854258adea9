//! What the specialists' tests share. It knows only the referee's rules.

use std::collections::HashMap;

use crate::bot::interface::{Aim, Budget, Proof, Prover, StopCheck};
use crate::engine::{Command, Game, Move, Seat};

/// What `look` finds after `mv`.
pub(crate) fn after<T>(game: &mut Game, mv: Move, look: impl FnOnce(&mut Game) -> T) -> T {
    game.play(mv).unwrap();
    let found = look(game);
    game.apply(Seat::FIRST, Command::Undo).unwrap();
    found
}

pub(crate) fn prove(prover: &mut dyn Prover, game: &Game, aim: Aim) -> Option<Proof> {
    prover.prove(game, aim, &StopCheck::new(&Budget::unlimited()))
}

/// Plain minimax. A win is worth 100 less its plies, a loss the opposite, and a draw 0.
#[derive(Default)]
pub(crate) struct Minimax(HashMap<u64, i32>);

impl Minimax {
    pub(crate) fn value(&mut self, game: &mut Game) -> i32 {
        self.walk(game, &mut |_, _| {})
    }

    /// The value for the mover. It shows `visit` each new position on the way, with its value.
    pub(crate) fn walk(&mut self, game: &mut Game, visit: &mut impl FnMut(&Game, i32)) -> i32 {
        if game.status().is_over() {
            return if game.status().winner().is_some() { -100 } else { 0 };
        } else if let Some(&value) = self.0.get(&game.position_hash()) {
            return value;
        }
        let replies =
            game.legal_moves().into_iter().map(|mv| after(game, mv, |game| self.walk(game, visit)));
        let value = replies.map(|reply| reply.signum() - reply).max().unwrap();
        self.0.insert(game.position_hash(), value);
        visit(game, value);
        value
    }

    pub(crate) fn value_of(&mut self, game: &mut Game, mv: Move) -> i32 {
        let reply = after(game, mv, |game| self.value(game));
        reply.signum() - reply
    }

    /// Asserts that the verdict and the move are right, and the distance if that was the aim.
    pub(crate) fn check(&mut self, game: &mut Game, aim: Aim, proof: Proof) {
        let (value, kept) = (self.value(game), self.value_of(game, proof.best));
        let signs = [proof.verdict as i32 - 1, kept.signum()];
        assert_eq!(signs, [value.signum(); 2], "{}", game.move_list());
        if aim == Aim::Distance {
            let plies = (value != 0).then(|| 100 - value.unsigned_abs());
            assert_eq!((proof.plies, kept), (plies, value), "{}", game.move_list());
        }
    }
}
