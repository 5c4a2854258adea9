//! The win condition "K in a row": at least K marks in a straight line, or exactly K.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Condition;
use crate::engine::board::{Board, Direction, Run};
use crate::engine::{Cell, RulesError, Seat, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) length: Length,
    /// Whether the line must have exactly this length, so that a longer one doesn't win.
    pub(crate) exact: bool,
}

/// How many marks make a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Cells(u8),
    /// The board's shorter side, so that K follows the board when it is resized.
    Side,
}

impl Line {
    pub(crate) const SHORTEST: u8 = 2;

    pub(crate) fn length_on(self, size: Size) -> u8 {
        match self.length {
            Length::Cells(length) => length,
            Length::Side => size.shorter_side(),
        }
    }

    /// The runs through the latest mark, on `cell`, that have a winning length.
    fn winning_runs(self, board: &Board, cell: Cell) -> impl Iterator<Item = (Direction, Run)> {
        let length = self.length_on(board.size());
        let runs = Direction::ALL
            .into_iter()
            .map(move |direction| (direction, board.run(cell, direction)));
        runs.filter(move |(_, run)| run.len() == length || (run.len() > length && !self.exact))
    }
}

impl Condition for Line {
    fn check_fit(&self, size: Size) -> Result<(), RulesError> {
        match self.length_on(size) {
            length if length < Self::SHORTEST => Err(RulesError::LineTooShort(length)),
            length if length > size.longer_side() => Err(RulesError::LineTooLong(length, size)),
            _ => Ok(()),
        }
    }

    fn is_met(&self, board: &Board, cell: Cell, _: Seat) -> bool {
        self.winning_runs(board, cell).next().is_some()
    }

    fn cells(&self, board: &Board, cell: Cell, _: Seat) -> Vec<Cell> {
        let offsets = self.winning_runs(board, cell).flat_map(|(direction, run)| {
            (-i16::from(run.behind)..=i16::from(run.ahead))
                .map(move |steps| direction.offset(steps))
        });
        offsets.filter_map(|offset| board.size().shift(cell, offset)).collect()
    }

    fn goal(&self, size: Size) -> String {
        let exactly = if self.exact { "exactly " } else { "" };
        format!("{exactly}{} in a row", self.length_on(size))
    }

    fn note(&self) -> &'static str {
        match self.exact {
            true => "A line runs across, up or diagonally. A longer line doesn't count.",
            false => "A line runs across, up or diagonally.",
        }
    }
}
