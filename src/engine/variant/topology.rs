//! Which cell follows which along a line, given layers, edges that wrap (`wrap`) and cells on which
//! nobody plays (`blocked`).

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use crate::engine::{Cell, GridRules, Size};

pub(super) const LAYERS_EXPLANATION: &str =
    "The layers are stacked, and a line may run through them, straight or aslant.";
pub(super) const WRAP_EXPLANATION: &str =
    "A line that leaves the board comes back on the opposite side.";
pub(super) const BLOCKED_EXPLANATION: &str =
    "Nobody plays on a blocked cell, and no line passes it.";

/// The offset from a cell to a neighbour: columns to the right, rows up, and layers further in.
pub(super) type Direction = [i8; 3];

/// The directions in which a line can lie, leaving out their opposites. The first four stay in one
/// layer.
const DIRECTIONS: [Direction; 13] = [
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

/// The shape of a board, without its marks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Topology {
    size: Size,
    wraps: bool,
    /// Whether each cell is blocked, in the order of [`Size::cells`].
    is_blocked: Box<[bool]>,
}

impl Topology {
    pub(super) fn new(rules: &GridRules) -> Self {
        let mut is_blocked = vec![false; rules.size.area()];
        for &cell in &rules.variations.blocked {
            is_blocked[rules.size.index(cell)] = true;
        }
        Self { size: rules.size, wraps: rules.variations.wrap, is_blocked: is_blocked.into() }
    }

    pub(super) fn is_blocked(&self, cell: Cell) -> bool {
        self.is_blocked[self.size.index(cell)]
    }

    pub(super) fn directions(&self) -> &'static [Direction] {
        if self.size.is_layered() { &DIRECTIONS } else { &DIRECTIONS[..4] }
    }

    /// The cells that follow `start` in a direction, up to an edge or a blocked cell, or until the
    /// line wraps round to `start`.
    pub(super) fn beyond(
        &self,
        start: Cell,
        direction: Direction,
    ) -> impl Iterator<Item = Cell> + Clone {
        let cells = core::iter::successors(self.next(start, direction), move |&cell| {
            self.next(cell, direction)
        });
        cells.take_while(move |&cell| cell != start)
    }

    /// The neighbour of `cell` in a direction, unless it is blocked or over an edge that doesn't
    /// wrap.
    #[inline]
    fn next(&self, cell: Cell, [right, up, inwards]: Direction) -> Option<Cell> {
        // Moves one coordinate along an axis that is `count` cells long.
        let along = |at: u8, by: i8, count: u8| match at.checked_add_signed(by) {
            Some(next) if next < count => Some(next),
            Some(_) => self.wraps.then_some(0),
            None => self.wraps.then_some(count - 1),
        };
        let column = along(cell.column(), right, self.size.width())?;
        let row = along(cell.row(), up, self.size.height())?;
        let depth = along(cell.depth(), inwards, self.size.layers())?;
        let next = self.size.cell(column, row, depth);
        (!self.is_blocked(next)).then_some(next)
    }
}

/// Each line through `cell`, with its direction and its cells from left to right. A line ends at a
/// blocked cell, and at an edge unless that wraps.
pub(crate) fn lines_through(rules: &GridRules, cell: Cell) -> Vec<(Direction, Vec<Cell>)> {
    let topology = Topology::new(rules);
    let line = |&direction: &Direction| {
        let onwards = if direction[0] < 0 { reversed(direction) } else { direction };
        let mut cells = Vec::from_iter(topology.beyond(cell, reversed(onwards)));
        cells.reverse();
        // A line that wraps all the way round has no cell left to add.
        let after =
            Vec::from_iter(topology.beyond(cell, onwards).filter(|next| !cells.contains(next)));
        (onwards, [cells, vec![cell], after].concat())
    };
    topology.directions().iter().map(line).collect()
}

pub(super) fn reversed(direction: Direction) -> Direction {
    direction.map(|by| -by)
}
