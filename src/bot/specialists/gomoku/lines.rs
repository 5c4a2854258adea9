//! The stones, packed once for each direction, so that a stretch of any line is read in one go.

use super::points::Point;
use super::shape::RADIUS;
use crate::engine::{Cell, Size};

/// How many cells [`Lines::around`] shows on either side: enough for the view of every cell that
/// the centre affects.
const SPAN: usize = 2 * RADIUS;
const CELLS_PER_WORD: usize = 32;
const WALL: u64 = 3;

/// Two bits to a cell: none for a free one, one for each side, and both for a wall.
///
/// Points count row by row, with a wall between rows and `RADIUS` rows of wall above and below. So
/// a step in one direction always adds the same number, and no line wraps round an edge.
pub(super) struct Lines {
    size: Size,
    words: Vec<u64>,
    /// Where each point is in `words`, by direction.
    places: Vec<[u32; 4]>,
}

impl Lines {
    pub(super) fn new(size: Size) -> Self {
        let points =
            (usize::from(size.width()) + 1) * (usize::from(size.height()) + 2 * RADIUS + 1);
        let words = vec![u64::MAX; (4 * points + 2 * SPAN) / CELLS_PER_WORD + 2];
        let mut lines = Self { size, words, places: vec![[0; 4]; points] };
        let mut next = SPAN as u32;
        for (direction, step) in lines.steps().into_iter().enumerate() {
            for point in (0..step).flat_map(|first| (first..points).step_by(step)) {
                lines.places[point][direction] = next;
                next += 1;
            }
        }
        size.cells().for_each(|cell| lines.flip(lines.point(cell), WALL));
        lines
    }

    /// The number of points, walls included.
    pub(super) fn points(&self) -> usize {
        self.places.len()
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    fn stride(&self) -> usize {
        usize::from(self.size.width()) + 1
    }

    /// What one step adds to a point, by direction.
    pub(super) fn steps(&self) -> [usize; 4] {
        [1, self.stride(), self.stride() + 1, self.stride() - 1]
    }

    pub(super) fn point(&self, cell: Cell) -> Point {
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

    fn flip(&mut self, point: Point, bits: u64) {
        for place in self.places[point.index()].map(|place| place as usize) {
            self.words[place / CELLS_PER_WORD] ^= bits << (place % CELLS_PER_WORD * 2);
        }
    }

    /// The line through `point`, from `2 * RADIUS` cells behind it.
    #[inline]
    pub(super) fn around(&self, point: Point, direction: usize) -> u64 {
        let first = self.places[point.index()][direction] as usize - SPAN;
        let word = first / CELLS_PER_WORD;
        let both = u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word]);
        (both >> (first % CELLS_PER_WORD * 2)) as u64
    }
}
