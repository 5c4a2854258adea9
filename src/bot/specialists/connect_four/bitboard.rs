//! The geometry of a board whose cells are the bits of one word.
//!
//! Each column takes `height + 1` bits, from the bottom up. The spare bit on top is never a cell,
//! so no line wraps from one column into the next.

use crate::engine::{Cell, Move};

/// A set of cells.
pub(crate) type Cells = u64;

/// Each cell of `cells` as a set of its own.
pub(crate) fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let cell = lowest(cells);
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}

/// The first cell of `cells`, or nothing.
pub(super) const fn lowest(cells: Cells) -> Cells {
    cells & cells.wrapping_neg()
}

/// A board's size, with the sets of cells that follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rack {
    pub(crate) width: u32,
    pub(super) height: u32,
    pub(super) bottom: Cells,
    pub(super) all: Cells,
    /// The top row, and every second row below it.
    pub(super) upper: Cells,
}

impl Rack {
    pub(super) const STANDARD: Self = Self::new(7, 6).unwrap();
    pub(super) const WIDEST: usize = 16;
    /// On a higher board, three diagonal steps are more than a word can be shifted by.
    const HIGHEST: u32 = 19;

    /// The rack of this size, if it fits in a word. Both sides are at least 3.
    pub(super) const fn new(width: u32, height: u32) -> Option<Self> {
        if width * (height + 1) > Cells::BITS || height > Self::HIGHEST {
            return None;
        }
        let bottom = (((1u128 << (width * (height + 1))) - 1) / ((2 << height) - 1)) as Cells;
        let upper = 0xAAAA_AAAA_AAAA_AAAA >> (Cells::BITS - height);
        Some(Self {
            width,
            height,
            bottom,
            all: bottom * ((1 << height) - 1),
            upper: bottom * upper,
        })
    }

    /// The bits from one column to the next.
    pub(super) const fn stride(self) -> u32 {
        self.height + 1
    }

    /// The bits from a cell to the next along a row and along each diagonal.
    pub(super) const fn line_steps(self) -> [u32; 3] {
        [self.stride(), self.stride() - 1, self.stride() + 1]
    }

    pub(super) const fn cell(self, column: u32, row: u32) -> Cells {
        1 << (column * self.stride() + row)
    }

    pub(super) const fn column(self, column: u32) -> Cells {
        ((1 << self.height) - 1) << (column * self.stride())
    }

    /// The column of the first of `cells`.
    pub(super) const fn column_of(self, cells: Cells) -> u32 {
        cells.trailing_zeros() / self.stride()
    }

    pub(crate) const fn move_to(self, cell: Cells) -> Move {
        let row = cell.trailing_zeros() % self.stride();
        Move::at(Cell::new(self.column_of(cell) as u8, row as u8))
    }

    /// The same bits, with the columns in reverse order.
    pub(super) fn mirrored(self, bits: u64) -> u64 {
        let column = |index: u32| (bits >> (index * self.stride())) & ((1 << self.stride()) - 1);
        (0..self.width).fold(0, |image, index| (image << self.stride()) | column(index))
    }

    /// The cells at or above one of `cells`.
    #[inline(always)]
    pub(super) fn at_or_above(self, cells: Cells) -> Cells {
        // The borrow of the subtraction runs up each column as far as its lowest set bit.
        let stopped = cells | (self.bottom << self.height);
        self.all & (cells | !(stopped ^ (stopped - self.bottom)))
    }

    /// The cells, free or not, that would make four in a row with three of `stones`. In a column
    /// only the cell on top counts, since the one below is never free.
    #[inline(always)]
    pub(super) fn completions(self, stones: Cells) -> Cells {
        let mut found = (stones << 1) & (stones << 2) & (stones << 3);
        for step in self.line_steps() {
            let (before, after) = (stones << step, stones >> step);
            let (two_before, two_after) = (before & (before << step), after & (after >> step));
            found |= two_before & (after | (stones << (3 * step)));
            found |= two_after & (before | (stones >> (3 * step)));
        }
        found & self.all
    }

    #[inline(always)]
    pub(super) fn has_four(self, cells: Cells) -> bool {
        self.line_steps().into_iter().fold(fours(cells, 1), |any, step| any | fours(cells, step))
            != 0
    }
}

/// The first cell of every four in a row within `cells`, in the direction of `step`.
#[inline(always)]
pub(super) const fn fours(cells: Cells, step: u32) -> Cells {
    let pairs = cells & (cells >> step);
    pairs & (pairs >> (2 * step))
}
