//! Bitboards: sets of cells held as the bits of one `u64`, so that a shift moves every cell at
//! once.
//!
//! Each column takes `height + 1` bits, from the bottom up. The spare bit on top is never a cell,
//! so no line wraps from one column into the next. These are the bits of a board of 4×3:
//!
//! ```text
//! (3) (7) (11) (15)   spare
//!  2   6   10   14
//!  1   5    9   13
//!  0   4    8   12
//! ```
//!
//! So `cells << 1` is the cells one row up, and `cells << (height + 1)` one column to the right.

use crate::engine::{Cell, Move};

/// A set of cells, as a bitboard. A single cell, and so a move, is a set with one bit.
pub(crate) type Cells = u64;

/// Each cell of `cells` as a set of its own.
pub(crate) fn each_cell(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let cell = lowest(cells);
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}

/// The lowest set bit of `cells`, or 0 if there is none. Negating a number flips every bit above
/// its lowest set bit, so that bit is all that the two have in common.
pub(super) const fn lowest(cells: Cells) -> Cells {
    cells & cells.wrapping_neg()
}

/// A board's size, with the bit masks that follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub(crate) width: u32,
    pub(super) height: u32,
    /// The bottom row. Multiplying it by a pattern of rows repeats the pattern in every column.
    pub(super) bottom: Cells,
    /// Every cell of the board, without the spare bits.
    pub(super) all: Cells,
    /// The top row, and every second row below it. If a column's cells are paired from the top
    /// down, these rows hold the upper cell of each pair. On 7×6 they are rows 2, 4 and 6.
    pub(super) upper_rows: Cells,
}

impl Geometry {
    /// The usual board, of 7 columns and 6 rows.
    pub(super) const STANDARD: Self = Self::new(7, 6).unwrap();
    /// The most columns that fit: the lowest board has three rows, and so four bits to a column.
    pub(super) const MAX_WIDTH: usize = 16;
    /// On a higher board, three diagonal steps would be a shift of more than 63 bits.
    const MAX_HEIGHT: u32 = 19;

    /// The geometry of this size, if it fits in a bitboard. Both sides must be at least 3.
    pub(super) const fn new(width: u32, height: u32) -> Option<Self> {
        if width * (height + 1) > Cells::BITS || height > Self::MAX_HEIGHT {
            return None;
        }
        // Dividing a bitboard of all ones by one column of all ones leaves a 1 in each column.
        let bottom = (((1u128 << (width * (height + 1))) - 1) / ((2 << height) - 1)) as Cells;
        // One column of alternating bits, of which the highest is the top row's.
        let upper_rows = 0xAAAA_AAAA_AAAA_AAAA >> (Cells::BITS - height);
        Some(Self {
            width,
            height,
            bottom,
            all: bottom * ((1 << height) - 1),
            upper_rows: bottom * upper_rows,
        })
    }

    /// The shift from a cell to its right-hand neighbour.
    pub(super) const fn stride(self) -> u32 {
        self.height + 1
    }

    /// The shifts from a cell to the next along a row and along each diagonal. Along a column the
    /// shift is 1, which callers handle separately.
    pub(super) const fn line_steps(self) -> [u32; 3] {
        [self.stride(), self.stride() - 1, self.stride() + 1]
    }

    /// One cell. Columns and rows count from 0, at the bottom left.
    pub(super) const fn cell(self, column: u32, row: u32) -> Cells {
        1 << (column * self.stride() + row)
    }

    /// All the cells of one column.
    pub(super) const fn column(self, column: u32) -> Cells {
        ((1 << self.height) - 1) << (column * self.stride())
    }

    /// The column of the leftmost of `cells`.
    pub(super) const fn column_of(self, cells: Cells) -> u32 {
        cells.trailing_zeros() / self.stride()
    }

    /// The engine's move that fills `cell`.
    pub(crate) const fn move_to(self, cell: Cells) -> Move {
        let row = cell.trailing_zeros() % self.stride();
        Move::at(Cell::new(self.column_of(cell) as u8, row as u8))
    }

    /// Reverses the order of the columns. The spare bits move too, so this also mirrors a
    /// position's key.
    pub(super) fn mirrored(self, bits: u64) -> u64 {
        let column = |index: u32| (bits >> (index * self.stride())) & ((1 << self.stride()) - 1);
        (0..self.width).fold(0, |image, index| (image << self.stride()) | column(index))
    }

    /// `cells`, and every cell that is above one of them in the same column.
    #[inline(always)]
    pub(super) fn at_or_above(self, cells: Cells) -> Cells {
        // Subtracting the bottom row flips each column's bits up to its lowest set bit, so the bits
        // that don't change are the ones above it. Setting the spare bits keeps an empty column
        // from borrowing from the next.
        let stopped = cells | (self.bottom << self.height);
        self.all & (cells | !(stopped ^ (stopped - self.bottom)))
    }

    /// The cells, free or not, that would make four in a row with three of `stones`. A vertical
    /// four counts only if its top cell is the missing one, since no cell under a stone is free.
    #[inline(always)]
    pub(super) fn winning_cells(self, stones: Cells) -> Cells {
        let mut found = (stones << 1) & (stones << 2) & (stones << 3);
        for step in self.line_steps() {
            // `before` is the cells that have a stone one step before them, and so on. A gap in a
            // four has two stones on one side, and the third beyond them or on its other side.
            let (before, after) = (stones << step, stones >> step);
            let (two_before, two_after) = (before & (before << step), after & (after >> step));
            found |= two_before & (after | (stones << (3 * step)));
            found |= two_after & (before | (stones >> (3 * step)));
        }
        found & self.all
    }

    /// Whether `cells` contain four in a row, in any direction.
    #[inline(always)]
    pub(super) fn has_four(self, cells: Cells) -> bool {
        let vertical = fours(cells, 1);
        self.line_steps().into_iter().fold(vertical, |any, step| any | fours(cells, step)) != 0
    }
}

/// The first cell of every four in a row within `cells`, in the direction of the shift `step`. A
/// four is two neighbouring cells, with another two that start two steps further on.
#[inline(always)]
pub(super) const fn fours(cells: Cells, step: u32) -> Cells {
    let pairs = cells & (cells >> step);
    pairs & (pairs >> (2 * step))
}
