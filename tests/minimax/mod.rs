//! Minimax with no pruning, against which the tests check every fast search and prover.
//!
//! The library's unit tests, `tests/library` and `tests/program` all include this file by its path.
//! They know the engine under different crate names, so it takes the engine's types from the module
//! that includes it.

use std::collections::HashMap;

use super::{Command, Game, Move, Seat, Status};

/// The value of a game that is already won.
const WON: i32 = 100;

/// The exact values of the positions of one game for two, remembered by their hashes.
///
/// A win is worth 100 minus the plies to the end, a loss is worth the negative of that, and a draw
/// is worth 0.
#[derive(Default)]
pub struct Minimax(HashMap<u64, i32>);

impl Minimax {
    /// The position's value for the seat to move. A game that somebody has won counts as lost.
    pub fn value(&mut self, game: &mut Game) -> i32 {
        self.walk(game, &mut |_, _| {})
    }

    /// The value of `mv` for the seat that makes it. The plies to the end include `mv`.
    pub fn value_of(&mut self, game: &mut Game, mv: Move) -> i32 {
        self.walk_move(game, mv, &mut |_, _| {})
    }

    /// Returns [`Self::value`], and calls `visit` with each position that it evaluates for the
    /// first time, and that position's value.
    pub fn walk(&mut self, game: &mut Game, visit: &mut impl FnMut(&Game, i32)) -> i32 {
        if game.status().is_over() {
            return if game.status().winner().is_some() { -WON } else { 0 };
        }
        if let Some(&value) = self.0.get(&game.position_hash()) {
            return value;
        }
        let values = game.legal_moves().into_iter().map(|mv| self.walk_move(game, mv, visit));
        let value = values.max().unwrap();
        self.0.insert(game.position_hash(), value);
        visit(game, value);
        value
    }

    fn walk_move(&mut self, game: &mut Game, mv: Move, visit: &mut impl FnMut(&Game, i32)) -> i32 {
        let mover = game.status().turn().unwrap();
        game.play(mv).unwrap();
        // A seat may move twice running, or lose by its own move.
        let sign = |seat: Seat| if seat == mover { 1 } else { -1 };
        let value = match game.status() {
            Status::Turn(next) => sign(next) * self.walk(game, visit),
            Status::Won { seat, .. } => sign(seat) * WON,
            Status::Drawn(_) => 0,
        };
        game.apply(mover, Command::Undo).unwrap();
        // Before the move, the end is one ply further off.
        value - value.signum()
    }
}
