//! The keys of a puzzle.

use super::board::{BoardKey, board, role_on_board};
use super::{Key, Role};
use crate::study::practice::{Attempt, PuzzleAction, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleKey {
    Board(BoardKey),
    /// Open the finished puzzle on the analysis board.
    Analyse,
    /// Read the words beside the board, on a page of their own.
    ReadAll,
    Help,
    /// An action for the controller. Line mode has a word for each of these.
    Act(PuzzleAction),
}

/// What `key` means at this stage of the puzzle, if anything.
pub(crate) fn meaning(key: Key, attempt: &Attempt) -> Option<PuzzleKey> {
    let on_board = board(key, attempt.game.rules());
    Some(PuzzleKey::Act(match (key, attempt.stage) {
        (Key::Help, _) => return Some(PuzzleKey::Help),
        (Key::Letter(';'), _) => return Some(PuzzleKey::ReadAll),
        (Key::Letter('x'), _) if attempt.is_finished() => return Some(PuzzleKey::Analyse),
        (Key::Confirm, _) if attempt.is_finished() => PuzzleAction::Next,
        // The player's move was wrong, and the board shows the reply that defeats it.
        (Key::Confirm | Key::Click(_), Stage::Refuted) => PuzzleAction::Retry,
        (Key::Letter('n'), _) => PuzzleAction::Next,
        (Key::Letter('u' | 'r'), _) => PuzzleAction::Retry,
        (Key::Letter('t'), _) if !attempt.is_finished() => PuzzleAction::Hint,
        (Key::Letter('v'), _) => PuzzleAction::Solution,
        _ => return on_board.map(PuzzleKey::Board),
    }))
}

/// The role of `symbol` in a puzzle whose prompt is closed. Until the puzzle is finished, a letter
/// that can begin a move is never a command, since a hint or a skipped puzzle can't be taken back.
pub(crate) fn role_in_puzzle(symbol: char, attempt: &Attempt) -> Role {
    if attempt.is_finished() {
        return Role::Command;
    }
    let is_command = false;
    role_on_board(symbol, attempt.game.rules(), is_command)
}
