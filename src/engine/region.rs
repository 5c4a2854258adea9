//! Parts of a board that are won on their own.

use super::{Cell, Seat};

/// A rectangle of cells that is won or drawn as one, such as a small board in ultimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// What players call the region: "top left".
    pub(crate) name: &'static str,
    /// The bottom left cell.
    pub(crate) first: Cell,
    /// The top right cell.
    pub(crate) last: Cell,
    pub(crate) state: RegionState,
}

impl Region {
    /// Whether `cell` is in the region.
    pub fn contains(&self, cell: Cell) -> bool {
        (self.first.column()..=self.last.column()).contains(&cell.column())
            && (self.first.row()..=self.last.row()).contains(&cell.row())
    }

    pub(crate) fn centre(&self) -> Cell {
        let (first, last) = (self.first, self.last);
        Cell::new(first.column().midpoint(last.column()), first.row().midpoint(last.row()))
    }

    /// Whether the region is decided, and for whom.
    pub fn state(&self) -> RegionState {
        self.state
    }
}

/// How a [`Region`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegionState {
    /// The region is still being played.
    Open,
    /// This seat has won the region.
    Won(Seat),
    /// The region is full, and counts for no one.
    Drawn,
}
