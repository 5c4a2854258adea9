//! Which cell is next to which: layers, `wrap` and `blocked`.

use alloc::boxed::Box;
use alloc::vec;

use crate::engine::{Cell, GridRules, Size};

pub(super) const LAYERS: &str =
    "The layers are stacked, and a line may run through them, straight or aslant.";
pub(super) const WRAP: &str = "A line that leaves the board comes back on the opposite side.";
pub(super) const BLOCKED: &str = "Nobody plays on a blocked cell, and no line passes it.";

/// One step: columns to the right, rows up, and layers on.
pub(super) type Step = [i8; 3];

/// The ways that a line can lie. The first four stay in one layer.
const DIRECTIONS: [Step; 13] = [
    [1, 0, 0],
    [0, 1, 0],
    [1, 1, 0],
    [-1, 1, 0],
    [0, 0, 1],
    [1, 0, 1],
    [-1, 0, 1],
    [0, 1, 1],
    [0, -1, 1],
    [1, 1, 1],
    [1, -1, 1],
    [-1, 1, 1],
    [-1, -1, 1],
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Space {
    size: Size,
    wraps: bool,
    is_blocked: Box<[bool]>,
}

impl Space {
    pub(super) fn new(rules: &GridRules) -> Self {
        let mut is_blocked = vec![false; rules.size.area()];
        rules.variations.blocked.iter().for_each(|&cell| is_blocked[rules.size.index(cell)] = true);
        Self { size: rules.size, wraps: rules.variations.wrap, is_blocked: is_blocked.into() }
    }

    pub(super) fn is_blocked(&self, cell: Cell) -> bool {
        self.is_blocked[self.size.index(cell)]
    }

    pub(super) fn directions(&self) -> &'static [Step] {
        &DIRECTIONS[..if self.size.is_layered() { 13 } else { 4 }]
    }

    /// The cells that follow `start` in a line, until that ends or comes round to `start` again.
    pub(super) fn beyond(&self, start: Cell, step: Step) -> impl Iterator<Item = Cell> + Clone {
        let cells =
            core::iter::successors(self.next(start, step), move |&cell| self.next(cell, step));
        cells.take_while(move |&cell| cell != start)
    }

    fn next(&self, cell: Cell, [right, up, on]: Step) -> Option<Cell> {
        let along = |at: u8, by: i8, count: u8| match at.checked_add_signed(by) {
            Some(next) if next < count => Some(next),
            Some(_) => self.wraps.then_some(0),
            None => self.wraps.then_some(count - 1),
        };
        let (column, row) = (
            along(cell.column(), right, self.size.width())?,
            along(cell.row(), up, self.size.height())?,
        );
        let next = self.size.cell(column, row, along(cell.depth(), on, self.size.layers())?);
        (!self.is_blocked(next)).then_some(next)
    }
}

pub(super) fn reversed(step: Step) -> Step {
    step.map(|by| -by)
}
