//! Plain minimax, against which the tests check every fast search and prover. [`Minimax`] searches
//! to the end of the game, and [`can_force_win`] to a limited depth.
//!
//! The library's unit tests, `tests/library`, `tests/program` and the puzzles' benchmark all
//! include this file by its path.

#![allow(dead_code, reason = "each crate that includes this file uses only a part of it")]

use std::collections::HashMap;

use tictactoe::{Command, Game, Move, Seat, Status};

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
        // A seat may move twice running, or lose by its own move.
        let sign = |seat: Seat| if seat == mover { 1 } else { -1 };
        let value = after(game, mv, |game| match game.status() {
            Status::Turn(next) => sign(next) * self.walk(game, visit),
            Status::Won { seat, .. } => sign(seat) * WON,
            Status::Drawn(_) => 0,
        });
        // Before the move, the end is one ply further off.
        value - value.signum()
    }
}

/// Plays `mv`, calls `look` on the new position, and takes the move back.
pub fn after<T>(game: &mut Game, mv: Move, look: impl FnOnce(&mut Game) -> T) -> T {
    game.play(mv).unwrap();
    let found = look(game);
    game.apply(Seat::FIRST, Command::Undo).unwrap();
    found
}

/// How far a search has gone from the position where it began.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    /// The moves of both seats together.
    pub plies: u32,
    /// The moves of the seat that is trying to win.
    pub attacker_moves: u32,
}

/// Whether `attacker` can force a win, by minimax with a limit on depth. An unfinished game counts
/// as not won if `is_cut_off` holds for its seat to move and its depth.
///
/// Nothing is remembered between positions, so this is right even where a repetition is a draw.
pub fn can_force_win(
    game: &mut Game,
    attacker: Seat,
    depth: Depth,
    is_cut_off: &impl Fn(Seat, Depth) -> bool,
) -> bool {
    let Some(mover) = game.status().turn().filter(|&mover| !is_cut_off(mover, depth)) else {
        return game.status().winner() == Some(attacker);
    };
    let deeper = Depth {
        plies: depth.plies + 1,
        attacker_moves: depth.attacker_moves + u32::from(mover == attacker),
    };
    let mut moves = game.legal_moves().into_iter();
    let wins = |mv| after(game, mv, |game| can_force_win(game, attacker, deeper, is_cut_off));
    if mover == attacker { moves.any(wins) } else { moves.all(wins) }
}

/// Whether `attacker` can force a win within `plies`.
pub fn wins_within(game: &mut Game, attacker: Seat, plies: u32) -> bool {
    can_force_win(game, attacker, Depth::default(), &|_, depth| depth.plies >= plies)
}

/// The fewest plies in which `attacker` can force a win, if that is at most `limit`.
pub fn plies_to_win(game: &mut Game, attacker: Seat, limit: u32) -> Option<u32> {
    (1..=limit).find(|&plies| wins_within(game, attacker, plies))
}
