//! Why a set of rules is refused.

use alloc::string::String;

use super::win::{Line, Shape};
use super::{GridRules, Seat, Size};

/// Why a set of rules can't be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The given text is not a size such as `4` or `7x6`.
    #[error("\"{0}\" is not a size; give one like 4 or 7x6")]
    #[non_exhaustive]
    NotASize(String),
    /// A side of the board is too short or too long. The field is the length that was asked for.
    #[error(
        "a board's side can't be {0}; use {min} to {max}",
        min = Size::SIDES.start(),
        max = Size::SIDES.end()
    )]
    #[non_exhaustive]
    Side(String),
    /// The given number of players is too small or too large.
    #[error("the number of players can't be {0}; use 2 to {most}", most = Seat::MOST)]
    #[non_exhaustive]
    Players(usize),
    /// The given number of win conditions is zero or too large.
    #[error(
        "a game can't have {0} win conditions; give 1 to {most}",
        most = GridRules::MOST_CONDITIONS
    )]
    #[non_exhaustive]
    Conditions(usize),
    /// A line of the given length is so short that the first move would end the game.
    #[error("a line of {0} is too short; use {least} or more", least = Line::SHORTEST)]
    #[non_exhaustive]
    LineTooShort(u8),
    /// A line of the given length doesn't fit on a board of the given size.
    #[error(
        "a line of {0} doesn't fit on a {1} board; use {most} or less",
        most = .1.longer_side()
    )]
    #[non_exhaustive]
    LineTooLong(u8, Size),
    /// A shape's picture holds the given character, which is neither `X` nor `.`.
    #[error("a shape can't hold {0:?}; draw it with X for a mark and . for any cell")]
    #[non_exhaustive]
    ShapeSymbol(char),
    /// A shape has fewer than two marks.
    #[error("a shape needs at least two marks; draw each as X")]
    ShapeTooSmall,
    /// A shape is wider or taller than any shape may be, whatever the board.
    #[error("this shape is too large; keep it within {most}×{most} cells", most = Shape::WIDEST)]
    ShapeTooWide,
    /// A shape of the given width and height doesn't fit on a board of the given size.
    #[error("a {0}×{1} shape doesn't fit on a {2} board; use a smaller shape or a larger board")]
    #[non_exhaustive]
    ShapeTooBig(usize, usize, Size),
    /// A game's shapes have too many marks in all.
    #[error(
        "these shapes are too large; keep them within {most} marks in all",
        most = GridRules::MOST_SHAPE_MARKS
    )]
    ShapesTooHeavy,
    /// A chess position in FEN (Forsyth–Edwards Notation) can't be played, for the given reason.
    #[error("that is not a playable FEN: {0}")]
    #[non_exhaustive]
    Fen(String),
    /// The marks from which a game is to start make no playable position, for the given reason.
    #[error("that position can't be played: {0}")]
    #[non_exhaustive]
    SetUp(String),
    /// A board with layers is too large, or its number of layers is 0.
    #[error(
        "a board with layers has 3 to {most} columns and rows, and 2 to {most} layers",
        most = Size::MOST_WITH_LAYERS
    )]
    Layers,
    /// Two rules can't be combined. The fields are their keys in a rule file.
    #[error("{} can't be combined with {}; leave one out", describe_key(.0), describe_key(.1))]
    #[non_exhaustive]
    Combination(&'static str, &'static str),
    /// A rule lacks something that it depends on. The fields are its key in a rule file, and what
    /// it needs, in words.
    #[error("\"{0}\" needs {1}")]
    #[non_exhaustive]
    Needs(&'static str, &'static str),
    /// The named blocked cell is not on a board of the given size.
    #[error("the blocked cell {0} is not on a {1} board")]
    #[non_exhaustive]
    BlockedOffBoard(String, Size),
}

/// How a rule file's key is named in [`RulesError::Combination`]. Only some values of `size` and
/// `players` clash with other rules, so the message says which.
fn describe_key(key: &str) -> String {
    match key {
        "size" => "a \"size\" with layers".into(),
        "players" => "more than two \"players\"".into(),
        _ => alloc::format!("\"{key}\""),
    }
}
