//! Why a game refuses a command.

use alloc::string::{String, ToString};

use super::cell::ColumnName;
use super::{Cell, Seat, Size};

/// Why a command, or the text of a move, was refused. The game is as it was before.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejected {
    /// The text is not a move.
    #[error("\"{text}\" is not a move; give {expected}")]
    #[non_exhaustive]
    Syntax {
        /// The start of the text, made safe to print.
        text: String,
        /// What a move looks like in this game.
        expected: String,
    },
    /// The cell or column is not on the board.
    #[error(
        "{place} is off the board, which runs from {} to {}",
        first_cell(*.size),
        last_cell(*.size)
    )]
    #[non_exhaustive]
    OutOfBounds {
        /// The cell or column, as it was named.
        place: String,
        /// The size of the board.
        size: Size,
    },
    /// The cell holds a mark.
    #[error("{cell} is already taken by {by}")]
    #[non_exhaustive]
    Occupied {
        /// The cell.
        cell: Cell,
        /// Whose mark the cell holds.
        by: Seat,
    },
    /// Under gravity, the column has no room.
    #[error("column {} is full", ColumnName(.top.column()))]
    #[non_exhaustive]
    ColumnFull {
        /// The column's top cell.
        top: Cell,
    },
    /// The move breaks a rule of this game, which the text names.
    #[error("{0}")]
    Illegal(String),
    /// Another seat is to move.
    #[error("it is not your turn")]
    WrongTurn,
    /// The seat has dropped out, or this game has no such seat.
    #[error("seat {} is not in the game", .0.number())]
    NotPlaying(Seat),
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The game is at its start.
    #[error("there is nothing to undo")]
    NothingToUndo,
    /// Nothing has been undone since the last move.
    #[error("there is nothing to redo")]
    NothingToRedo,
}

impl Rejected {
    /// The kind of refusal, as a word for programs to match on: `syntax`, `out_of_bounds`,
    /// `occupied`, `illegal`, `wrong_turn` or `game_over`. Later versions may add more.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Syntax { .. } => "syntax",
            Self::OutOfBounds { .. } => "out_of_bounds",
            Self::Occupied { .. } | Self::ColumnFull { .. } => "occupied",
            Self::WrongTurn => "wrong_turn",
            Self::GameOver => "game_over",
            Self::Illegal(_) | Self::NotPlaying(_) | Self::NothingToUndo | Self::NothingToRedo => {
                "illegal"
            }
        }
    }

    pub(crate) fn syntax(text: &str, expected: &'static str) -> Self {
        Self::Syntax { text: excerpt(text), expected: expected.into() }
    }

    pub(crate) fn out_of_bounds(place: impl ToString, size: Size) -> Self {
        Self::OutOfBounds { place: excerpt(&place.to_string()), size }
    }
}

fn first_cell(size: Size) -> Cell {
    size.cell(0, 0, 0)
}

fn last_cell(size: Size) -> Cell {
    size.cell(size.width() - 1, size.height() - 1, size.layers() - 1)
}

/// The start of `text`, with its control characters escaped, for quoting a user's input in a
/// message.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 24;
    let mut start: String = text.chars().take(MOST_CHARS).flat_map(char::escape_debug).collect();
    if text.chars().nth(MOST_CHARS).is_some() {
        start.push_str("...");
    }
    start
}
