//! The keys of a puzzle.

use super::Key;
use super::board::{BoardKey, begins_typing, board};
use crate::study::practice::{Attempt, PuzzleAction, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleKey {
    Board(BoardKey),
    /// Open the finished puzzle on the analysis board.
    Analyse,
    Help,
    /// Something that line mode has a word for too.
    Act(PuzzleAction),
}

pub(crate) fn meaning(key: Key, attempt: &Attempt) -> Option<PuzzleKey> {
    let on_board = board(key, attempt.game.rules());
    Some(PuzzleKey::Act(match (key, attempt.stage) {
        (Key::Help, _) => return Some(PuzzleKey::Help),
        (Key::Letter('x'), _) if attempt.is_finished() => return Some(PuzzleKey::Analyse),
        (Key::Confirm, _) if attempt.is_finished() => PuzzleAction::Next,
        (Key::Confirm | Key::Click(_), Stage::Refuted) => PuzzleAction::Retry,
        (Key::Letter('n'), _) => PuzzleAction::Next,
        (Key::Letter('u' | 'r'), _) => PuzzleAction::Retry,
        (Key::Letter('t'), _) if !attempt.is_finished() => PuzzleAction::Hint,
        (Key::Letter('v'), _) => PuzzleAction::Solution,
        _ => return on_board.map(PuzzleKey::Board),
    }))
}

/// A letter that can begin a move is never a command while a move is wanted, since the commands
/// here can't be taken back.
pub(crate) fn opens_the_prompt(symbol: char, attempt: &Attempt) -> bool {
    !attempt.is_finished() && begins_typing(symbol, attempt.game.rules(), "hjklq")
}
