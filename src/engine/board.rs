//! The cells of a grid, and the length of every run of marks on it.
//!
//! A run is an unbroken line of one seat's marks. A new mark can touch a run only at one of its
//! ends, so only the ends need to know how far the run reaches. Placing a mark reads its eight
//! neighbours and writes at most eight ends, whatever the size of the board, the length of a
//! winning line or the number of players.

use alloc::boxed::Box;
use alloc::vec;

use super::cell::Offset;
use super::position::mix;
use super::{Cell, Rejected, Seat, Size};

/// One of the four ways that a line can lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Row,
    Column,
    /// The diagonal that rises to the right: `/`.
    Rising,
    /// The diagonal that falls to the right: `\`.
    Falling,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Rising, Self::Falling];

    /// The offset of going `steps` cells forwards in this direction. Forwards is to the right along
    /// a row, and upwards otherwise.
    pub(crate) const fn offset(self, steps: i16) -> Offset {
        match self {
            Self::Row => (steps, 0),
            Self::Column => (0, steps),
            Self::Rising => (steps, steps),
            Self::Falling => (-steps, steps),
        }
    }
}

/// How many marks of a run lie on either side of one of its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) behind: u8,
    pub(crate) ahead: u8,
}

impl Run {
    pub(crate) const fn len(self) -> u8 {
        self.behind + 1 + self.ahead
    }
}

/// What the board stores for one cell, or for one place in the empty border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Slot {
    owner: Option<Seat>,
    /// The run through this cell in each [`Direction`]. An entry is up to date only if the cell is
    /// at an end of that run, or holds the latest mark.
    runs: [Run; 4],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    size: Size,
    /// Row by row, with an empty slot between rows and an empty row above and below, so that
    /// every cell has eight neighbours and no line wraps round an edge.
    slots: Box<[Slot]>,
    free_cells: usize,
    /// The XOR of the Zobrist keys of all the marks.
    hash: u64,
}

impl Board {
    pub(crate) fn new(size: Size) -> Self {
        // The one further slot is the upper right neighbour of the top right cell.
        let slots = (usize::from(size.width()) + 1) * (usize::from(size.height()) + 2) + 1;
        Self { size, slots: vec![Slot::default(); slots].into(), free_cells: size.area(), hash: 0 }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn free_cells(&self) -> usize {
        self.free_cells
    }

    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// Whose mark is on `cell`. The cell must be on the board.
    pub(crate) fn owner(&self, cell: Cell) -> Option<Seat> {
        self.slots[self.slot_index(cell)].owner
    }

    /// Refuses a cell that is off the board or taken.
    pub(crate) fn check_free(&self, cell: Cell) -> Result<(), Rejected> {
        if !self.size.contains(cell) {
            return Err(Rejected::out_of_bounds(cell, self.size));
        }
        match self.owner(cell) {
            Some(by) => Err(Rejected::Occupied { cell, by }),
            None => Ok(()),
        }
    }

    /// The run through `cell`, which must hold the latest mark.
    pub(crate) fn run(&self, cell: Cell, direction: Direction) -> Run {
        self.slots[self.slot_index(cell)].runs[direction as usize]
    }

    /// Puts `seat`'s mark on a free cell. Constant time.
    pub(crate) fn place(&mut self, cell: Cell, seat: Seat) {
        let at = self.slot_index(cell);
        for (direction, stride) in self.strides().into_iter().enumerate() {
            let (before, after) = (&self.slots[at - stride], &self.slots[at + stride]);
            let behind =
                if before.owner == Some(seat) { before.runs[direction].behind + 1 } else { 0 };
            let ahead = if after.owner == Some(seat) { after.runs[direction].ahead + 1 } else { 0 };
            // The new mark joins the runs on either side. Tell both far ends of the joined run.
            self.slots[at].runs[direction] = Run { behind, ahead };
            self.slots[at - usize::from(behind) * stride].runs[direction].ahead = behind + ahead;
            self.slots[at + usize::from(ahead) * stride].runs[direction].behind = behind + ahead;
        }
        self.slots[at].owner = Some(seat);
        self.free_cells -= 1;
        self.hash ^= self.zobrist_key(cell, seat);
    }

    /// Takes back the latest mark, which is `seat`'s on `cell`. Constant time.
    pub(crate) fn remove(&mut self, cell: Cell, seat: Seat) {
        let at = self.slot_index(cell);
        for (direction, stride) in self.strides().into_iter().enumerate() {
            // The run splits in two again. `place` changed only the lengths that are stored at the
            // run's two far ends, so only those need restoring.
            let Run { behind, ahead } = self.slots[at].runs[direction];
            self.slots[at - usize::from(behind) * stride].runs[direction].ahead =
                behind.saturating_sub(1);
            self.slots[at + usize::from(ahead) * stride].runs[direction].behind =
                ahead.saturating_sub(1);
        }
        self.slots[at] = Slot::default();
        self.free_cells += 1;
        self.hash ^= self.zobrist_key(cell, seat);
    }

    fn slot_index(&self, cell: Cell) -> usize {
        let stride = usize::from(self.size.width()) + 1;
        (usize::from(cell.row()) + 1) * stride + usize::from(cell.column()) + 1
    }

    /// For each of [`Direction::ALL`], the distance in `slots` from a cell to the next cell
    /// forwards.
    fn strides(&self) -> [usize; 4] {
        let up = usize::from(self.size.width()) + 1;
        [1, up, up + 1, up - 1]
    }

    /// The Zobrist key of a mark. Multiplying by 8 leaves room for the index of any seat.
    fn zobrist_key(&self, cell: Cell, seat: Seat) -> u64 {
        mix((self.size.index(cell) * 8 + seat.index()) as u64)
    }
}
