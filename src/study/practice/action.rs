//! What a player can do in a puzzle, and the commands to type for it.

use crate::controller::GameAction;
use crate::engine::{Game, Move};
use crate::table::Request;
use crate::text::Query;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleAction {
    Play(Move),
    /// Take back a wrong move, or start a finished puzzle again.
    Retry,
    /// Give away the next move.
    Hint,
    /// Play out the whole solution.
    Solution,
    /// Go on to the next puzzle.
    Next,
}

/// What a line that is typed during a puzzle asks for.
pub(crate) enum PuzzleInput {
    Action(PuzzleAction),
    /// Show the board again.
    Board,
    Read(Query),
    /// Print a command that opens the puzzle's position.
    Share,
    Help,
    Quit,
    /// The line is empty.
    Nothing,
}

impl PuzzleInput {
    pub(crate) fn parse(line: &str, game: &Game) -> Result<Self, String> {
        // A game's `undo` and `resign` are taken for the nearest things that a puzzle has.
        Ok(match line.trim().to_lowercase().as_str() {
            "retry" | "undo" => Self::Action(PuzzleAction::Retry),
            "hint" => Self::Action(PuzzleAction::Hint),
            "solution" | "resign" => Self::Action(PuzzleAction::Solution),
            "next" | "skip" => Self::Action(PuzzleAction::Next),
            _ => match GameAction::parse(line, game)? {
                GameAction::Request(Request::Play(mv)) => Self::Action(PuzzleAction::Play(mv)),
                GameAction::Nothing => Self::Nothing,
                GameAction::ShowBoard => Self::Board,
                GameAction::Read(query) => Self::Read(query),
                GameAction::Share => Self::Share,
                GameAction::Quit => Self::Quit,
                // A game's other commands don't apply here, and the help lists those that do.
                _ => Self::Help,
            },
        })
    }
}
