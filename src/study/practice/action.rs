//! What a player can do in a puzzle, and the words for that.

use crate::controller::GameAction;
use crate::engine::{Game, Move};
use crate::table::Request;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleAction {
    Play(Move),
    /// Take back a wrong move, or start a finished puzzle again.
    Retry,
    /// Give away the next move.
    Hint,
    Solution,
    Next,
}

/// What a typed line asks for.
pub(crate) enum Typed {
    Action(PuzzleAction),
    Board,
    Share,
    Help,
    Quit,
    Nothing,
}

impl Typed {
    pub(crate) fn parse(line: &str, game: &Game) -> Result<Self, String> {
        Ok(match line.trim().to_lowercase().as_str() {
            "retry" | "undo" => Self::Action(PuzzleAction::Retry),
            "hint" => Self::Action(PuzzleAction::Hint),
            "solution" | "resign" => Self::Action(PuzzleAction::Solution),
            "next" | "skip" => Self::Action(PuzzleAction::Next),
            _ => match GameAction::parse(line, game)? {
                GameAction::Request(Request::Play(mv)) => Self::Action(PuzzleAction::Play(mv)),
                GameAction::Nothing => Self::Nothing,
                GameAction::ShowBoard => Self::Board,
                GameAction::Share => Self::Share,
                GameAction::Quit => Self::Quit,
                _ => Self::Help,
            },
        })
    }
}
