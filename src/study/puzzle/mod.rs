//! Puzzles: positions from plausible play, each with a proven answer.
//!
//! | File | Job |
//! |---|---|
//! | [`generator`] | Has weak bots play games |
//! | [`selector`] | Goes through those games, and keeps the best puzzle |
//! | [`candidate`] | Tests whether one position is a puzzle, and rates it |
//! | [`judge`] | Rules on a player's move |
//! | [`mistake`] | Makes and judges puzzles from a player's own mistakes |
//! | [`script`] | Makes and judges puzzles that follow an annotated study |
//! | [`prover`] | Proves forced wins for the files above, with the help of those below |
//! | [`guide`] | Adapts the solver's search for a forced win to puzzles |
//! | [`maker_breaker`] | Proves quickly that there is no win in time |
//! | [`ply_limit`] | Converts between plies and one seat's moves |
//! | [`effort`] | Limits a search by its *effort*, a count of steps that stands in for time |

mod candidate;
mod effort;
mod generator;
mod guide;
mod judge;
mod maker_breaker;
mod mistake;
mod ply_limit;
mod prover;
mod script;
#[cfg(test)]
mod script_tests;
mod selector;
#[cfg(test)]
mod tests;

pub(crate) use generator::{Difficulty, Generator, NoPuzzle, PuzzleKind, PuzzleSpec};
pub(crate) use judge::{Fault, Ruling};

pub(crate) use mistake::{VisibleMistake, within_sight};
pub(crate) use script::Script;

use std::sync::Arc;

use crate::bot::Verdict;
use crate::bot::ideas::Insight;
use crate::engine::{Game, Move, Seat};

/// A position, and what the seat to move must do in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Puzzle {
    pub(crate) game: Game,
    /// The seat to move, which the player takes. The other seat is called the rival.
    pub(crate) player_seat: Seat,
    pub(crate) goal: Goal,
    /// The first moves that reach the goal. The list is complete, unless the goal is
    /// [`Goal::Keep`] or [`Goal::Follow`].
    pub(crate) solutions: Vec<Move>,
    /// How hard the puzzle is, on the scale of the players' ratings.
    pub(crate) rating: u32,
    /// The idea behind the solution, if one can be named.
    pub(crate) insight: Option<Insight>,
}

impl Puzzle {
    /// The study that the puzzle follows, if it is part of a lesson.
    pub(crate) fn script(&self) -> Option<&Script> {
        if let Goal::Follow(script) = &self.goal { Some(script) } else { None }
    }

    /// Whether the win to find, or to stop, takes a single turn and so can be seen on the board.
    pub(crate) fn is_trivial(&self) -> bool {
        match self.goal {
            // All of the next `moves` plies are the player's, so the rival never gets to move.
            Goal::Win { moves, .. } => self.game.own_moves_among(moves) == moves,
            Goal::Defend { moves, .. } => moves <= ply_limit::moves_per_turn(&self.game),
            Goal::Keep(_) | Goal::Follow(_) => false,
        }
    }
}

/// What the player must do. `moves` counts only the winner's moves, and `plies` both seats'.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Win in `moves` moves. Against the best defence, the game ends after `plies` plies.
    Win { moves: u32, plies: u32 },
    /// Find the only defence. After any other move, the rival wins in `moves` moves and within
    /// `plies`. After the defence, the rival has no win even with one more turn. `verdict` is the
    /// result that the defence leads to for the player, if that is proven.
    Defend { moves: u32, plies: u32, verdict: Option<Verdict> },
    /// Make any move that keeps this verdict, however far off the end is.
    Keep(Verdict),
    /// Find the moves of a study, or others as good.
    Follow(Arc<Script>),
}
