//! Why a set of rules is refused.

use alloc::string::String;

use super::win::{Line, Shape};
use super::{GridRules, Seat, Size};

/// Why a set of rules can't be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// This text is not a size.
    #[error("\"{0}\" is not a size; give one like 4 or 7x6")]
    #[non_exhaustive]
    NotASize(String),
    /// This side is too short or too long.
    #[error("a board's side can't be {0}; use {min} to {max}", min = Size::SIDES.start(), max = Size::SIDES.end())]
    #[non_exhaustive]
    Side(String),
    /// Too few players, or too many.
    #[error("the number of players can't be {0}; use 2 to {most}", most = Seat::MOST)]
    #[non_exhaustive]
    Players(usize),
    /// No win condition, or too many.
    #[error("a game can't have {0} win conditions; give 1 to {most}", most = GridRules::MOST_CONDITIONS)]
    #[non_exhaustive]
    Conditions(usize),
    /// The first move would end the game.
    #[error("a line of {0} is too short; use {least} or more", least = Line::SHORTEST)]
    #[non_exhaustive]
    LineTooShort(u8),
    /// A line of this length doesn't fit a board of this size.
    #[error("a line of {0} doesn't fit on a {1} board; use {most} or less", most = .1.longer_side())]
    #[non_exhaustive]
    LineTooLong(u8, Size),
    /// A shape's picture holds this character.
    #[error("a shape can't hold {0:?}; draw it with X for a mark and . for any cell")]
    #[non_exhaustive]
    ShapeSymbol(char),
    /// A shape has fewer than two marks.
    #[error("a shape needs at least two marks; draw each as X")]
    ShapeTooSmall,
    /// A shape is over the limit for any board.
    #[error("this shape is too large; keep it within {most}×{most} cells", most = Shape::WIDEST)]
    ShapeTooWide,
    /// A shape of this width and height doesn't fit a board of this size.
    #[error("a {0}×{1} shape doesn't fit on a {2} board; use a smaller shape or a larger board")]
    #[non_exhaustive]
    ShapeTooBig(usize, usize, Size),
    /// The shapes together are over the limit.
    #[error("these shapes are too large; keep them within {most} marks in all", most = GridRules::MOST_SHAPE_MARKS)]
    ShapesTooHeavy,
    /// A chess position can't be played from, for this reason.
    #[error("that is not a playable FEN: {0}")]
    #[non_exhaustive]
    Fen(String),
    /// A board with layers is too large, or has none.
    #[error("a board with layers has 3 to {most} columns and rows, and 2 to {most} layers", most = Size::MOST_WITH_LAYERS)]
    Layers,
    /// These two keys of a rule file don't go together.
    #[error("{} can't be combined with {}; leave one out", described(.0), described(.1))]
    #[doc(hidden)]
    #[non_exhaustive]
    Combination(&'static str, &'static str),
    /// This key of a rule file needs this as well.
    #[error("\"{0}\" needs {1}")]
    #[doc(hidden)]
    #[non_exhaustive]
    Needs(&'static str, &'static str),
    /// This blocked cell is not on a board of this size.
    #[error("the blocked cell {0} is not on a {1} board")]
    #[doc(hidden)]
    #[non_exhaustive]
    BlockedOffBoard(String, Size),
}

/// A key, with the values of it that are meant.
fn described(key: &str) -> String {
    match key {
        "size" => "a \"size\" with layers".into(),
        "players" => "more than two \"players\"".into(),
        _ => alloc::format!("\"{key}\""),
    }
}
