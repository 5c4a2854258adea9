//! Win conditions. Each kind is one file that implements [`Condition`].

mod line;
mod shape;

use alloc::string::String;
use alloc::vec::Vec;

use super::board::Board;
use super::{Cell, RulesError, Seat, Size};
pub(crate) use line::{Length, Line};
pub(crate) use shape::Shape;

/// One way to win a grid game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WinCondition(pub(crate) Kind);

/// The kinds of win condition. [`WinCondition`] wraps this to keep them out of the public API.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Line(Line),
    Shape(Shape),
}

impl WinCondition {
    /// At least `length` marks in a row, a column or a diagonal.
    pub const fn line(length: u8) -> Self {
        Self(Kind::Line(Line { length: Length::Cells(length), exact: false }))
    }

    /// Exactly `length` marks in a row: a longer line doesn't count.
    pub const fn exact_line(length: u8) -> Self {
        Self(Kind::Line(Line { length: Length::Cells(length), exact: true }))
    }

    /// A line as long as the board's shorter side.
    pub const fn side() -> Self {
        Self(Kind::Line(Line { length: Length::Side, exact: false }))
    }

    /// A shape, anywhere, turned or mirrored. In `rows`, `X` is a mark and `.` is any cell.
    ///
    /// ```
    /// use tictactoe::WinCondition;
    ///
    /// assert!(WinCondition::shape(&["XX", "XX"]).is_ok());
    /// assert!(WinCondition::shape(&["X?"]).is_err());
    /// ```
    pub fn shape(rows: &[impl AsRef<str>]) -> Result<Self, RulesError> {
        Shape::new(rows).map(|shape| Self(Kind::Shape(shape)))
    }

    pub(crate) fn as_dyn(&self) -> &dyn Condition {
        match &self.0 {
            Kind::Line(line) => line,
            Kind::Shape(shape) => shape,
        }
    }
}

/// What the engine and the help screen need to know about a win condition.
pub(crate) trait Condition {
    /// Refuses a board on which the condition can never be met.
    fn check_fit(&self, size: Size) -> Result<(), RulesError>;

    /// Whether the latest mark, `seat`'s on `cell`, meets the condition. This looks only at what
    /// passes through `cell`.
    fn is_met(&self, board: &Board, cell: Cell, seat: Seat) -> bool;

    /// The cells of every line or shape that the latest mark, `seat`'s on `cell`, has completed.
    fn cells(&self, board: &Board, cell: Cell, seat: Seat) -> Vec<Cell>;

    /// A few words for the player: "4 in a row".
    fn goal(&self, size: Size) -> String;

    /// A sentence for the help screen, on what counts.
    fn note(&self) -> &'static str;
}
