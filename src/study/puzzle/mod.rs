//! Puzzles: positions from plausible play, each with a proven answer.
//!
//! The [`generator`] has weak bots play, the [`selector`] goes through their games, and [`candidate`] tests
//! a position. The [`judge`] answers a player's moves. All proofs come from the [`prover`], whose
//! effort is counted as [`effort`].

mod candidate;
mod effort;
mod generator;
mod guide;
mod judge;
mod maker_breaker;
mod mistake;
mod ply_limit;
mod prover;
mod selector;
#[cfg(test)]
mod tests;

pub(crate) use generator::{Generator, Kind, Length, NoPuzzle, Wish};
pub(crate) use judge::{Fault, Ruling};

use crate::bot::Verdict;
use crate::engine::{Game, Move, Seat};

/// A position, and what the seat to move must do in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Puzzle {
    pub(crate) game: Game,
    /// The seat to move.
    pub(crate) solver: Seat,
    pub(crate) goal: Goal,
    /// The first moves that reach the goal. Only [`Goal::Keep`] may have others.
    pub(crate) solutions: Vec<Move>,
    /// How hard it is, on the scale of the players' ratings.
    pub(crate) rating: u32,
}

impl Puzzle {
    /// Whether its win, or the win to be stopped, takes a single turn, and so stands on the board.
    pub(crate) fn is_plain(&self) -> bool {
        match self.goal {
            Goal::Win { moves, .. } => self.game.own_moves_among(moves) == moves,
            Goal::Defend { moves, .. } => moves <= ply_limit::per_turn(&self.game),
            Goal::Keep(_) => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// To win with so many moves of one's own. Against the best defence the game lasts `plies`.
    Win { moves: u32, plies: u32 },
    /// To make the one move after which the rival doesn't win with so many `moves`, which is within
    /// `plies`. It holds for at least one turn more, and for good where its `verdict` is proven.
    Defend { moves: u32, plies: u32, verdict: Option<Verdict> },
    /// To make any move that keeps this verdict, however far off the end is.
    Keep(Verdict),
}
