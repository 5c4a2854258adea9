//! The stones as rotated bitboards: the board is stored once for each of the four directions, so
//! that a stretch of any row, column or diagonal can be read with one shift.

use super::points::Point;
use super::shape::RADIUS;
use crate::engine::{Cell, Size};

/// How many cells [`Lines::around`] shows on either side of its point. A stone affects the cells
/// within `RADIUS` of it, and each of those looks `RADIUS` further.
const SPAN: usize = 2 * RADIUS;
const CELLS_PER_WORD: usize = 32;
const WALL: u64 = 3;

/// Each cell has two bits: 0 if it is free, 1 for side 0's stone, 2 for side 1's, and 3 for a
/// *wall*, which is padding outside the board.
///
/// [`Point`]s count row by row, with one wall between rows, and about `RADIUS` rows of wall above
/// and below. So a step in one direction always adds the same number, and no line wraps round an
/// edge.
pub(super) struct Lines {
    size: Size,
    words: Vec<u64>,
    /// Indexed by point and direction: which two-bit slot of `words` holds the point.
    slots: Vec<[u32; 4]>,
}

impl Lines {
    pub(super) fn new(size: Size) -> Self {
        let points =
            (usize::from(size.width()) + 1) * (usize::from(size.height()) + 2 * RADIUS + 1);
        // Each point has a slot for each direction, and `SPAN` more slots pad either end. Of the
        // two extra words, one rounds the division up, and one lets `around` read two at a time.
        let words = vec![u64::MAX; (4 * points + 2 * SPAN) / CELLS_PER_WORD + 2];
        let mut lines = Self { size, words, slots: vec![[0; 4]; points] };
        // For each direction, lay all its lines end to end. Everything starts as wall.
        let mut next_slot = SPAN as u32;
        for (direction, step) in lines.steps().into_iter().enumerate() {
            for point in (0..step).flat_map(|first| (first..points).step_by(step)) {
                lines.slots[point][direction] = next_slot;
                next_slot += 1;
            }
        }
        // Clear the wall from the cells of the board.
        size.cells().for_each(|cell| lines.flip(lines.point(cell), WALL));
        lines
    }

    /// The number of points, walls included.
    pub(super) fn points(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    /// The number of points in a row, including its wall.
    fn stride(&self) -> usize {
        usize::from(self.size.width()) + 1
    }

    /// What one step adds to a point in each direction: along a row, along a column, and along the
    /// two diagonals.
    pub(super) fn steps(&self) -> [usize; 4] {
        [1, self.stride(), self.stride() + 1, self.stride() - 1]
    }

    pub(super) fn point(&self, cell: Cell) -> Point {
        // A diagonal of `RADIUS` steps backwards from the first cell must not go below index 0, so
        // the board starts that many rows and that many points in.
        let row = usize::from(cell.row()) + RADIUS;
        Point::new(row * self.stride() + usize::from(cell.column()) + RADIUS)
    }

    pub(super) fn cell(&self, point: Point) -> Cell {
        let index = point.index() - RADIUS;
        Cell::new((index % self.stride()) as u8, (index / self.stride() - RADIUS) as u8)
    }

    /// Puts `side`'s stone on a free point, or takes it off again.
    pub(super) fn toggle(&mut self, point: Point, side: usize) {
        self.flip(point, 1 << side);
    }

    /// XORs `bits` into all four copies of `point`.
    fn flip(&mut self, point: Point, bits: u64) {
        for slot in self.slots[point.index()].map(|slot| slot as usize) {
            self.words[slot / CELLS_PER_WORD] ^= bits << (slot % CELLS_PER_WORD * 2);
        }
    }

    /// The line through `point`, packed so that the lowest two bits are the cell [`SPAN`] steps
    /// behind.
    #[inline]
    pub(super) fn around(&self, point: Point, direction: usize) -> u64 {
        let first = self.slots[point.index()][direction] as usize - SPAN;
        let word = first / CELLS_PER_WORD;
        let both = u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word]);
        (both >> (first % CELLS_PER_WORD * 2)) as u64
    }
}
