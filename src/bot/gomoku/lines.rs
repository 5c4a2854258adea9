//! The stones, packed once for each direction, so that a stretch of any line is read in one go.

use super::shape::SIGHT;
use super::spots::Spot;
use crate::engine::{Cell, Size};

/// How many cells [`Lines::around`] shows on either side: as far as the cells in sight can see.
const SPAN: usize = 2 * SIGHT;
const CELLS_PER_WORD: usize = 32;
const WALL: u64 = 3;

/// Two bits to a cell: none for a free one, one for each side, and both for a wall.
///
/// Spots count row by row, with a wall between rows and `SIGHT` rows of wall above and below. So
/// a step in one direction always adds the same number, and no line wraps round an edge.
pub(super) struct Lines {
    size: Size,
    words: Vec<u64>,
    /// Where each spot is in `words`, by direction.
    places: Vec<[u32; 4]>,
}

impl Lines {
    pub(super) fn new(size: Size) -> Self {
        let spots = (usize::from(size.width()) + 1) * (usize::from(size.height()) + 2 * SIGHT + 1);
        let words = vec![u64::MAX; (4 * spots + 2 * SPAN) / CELLS_PER_WORD + 2];
        let mut lines = Self { size, words, places: vec![[0; 4]; spots] };
        let mut next = SPAN as u32;
        for (direction, step) in lines.steps().into_iter().enumerate() {
            for spot in (0..step).flat_map(|first| (first..spots).step_by(step)) {
                lines.places[spot][direction] = next;
                next += 1;
            }
        }
        size.cells().for_each(|cell| lines.flip(lines.spot(cell), WALL));
        lines
    }

    /// The number of spots, walls included.
    pub(super) fn spots(&self) -> usize {
        self.places.len()
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    fn stride(&self) -> usize {
        usize::from(self.size.width()) + 1
    }

    /// What one step adds to a spot, by direction.
    pub(super) fn steps(&self) -> [usize; 4] {
        [1, self.stride(), self.stride() + 1, self.stride() - 1]
    }

    pub(super) fn spot(&self, cell: Cell) -> Spot {
        let row = usize::from(cell.row()) + SIGHT;
        Spot::new(row * self.stride() + usize::from(cell.column()) + SIGHT)
    }

    pub(super) fn cell(&self, spot: Spot) -> Cell {
        let index = spot.index() - SIGHT;
        Cell::new((index % self.stride()) as u8, (index / self.stride() - SIGHT) as u8)
    }

    /// Puts `side`'s stone on a free spot, or takes it off again.
    pub(super) fn toggle(&mut self, spot: Spot, side: usize) {
        self.flip(spot, 1 << side);
    }

    fn flip(&mut self, spot: Spot, bits: u64) {
        for place in self.places[spot.index()].map(|place| place as usize) {
            self.words[place / CELLS_PER_WORD] ^= bits << (place % CELLS_PER_WORD * 2);
        }
    }

    /// The line through `spot`, from `2 * SIGHT` cells behind it.
    #[inline]
    pub(super) fn around(&self, spot: Spot, direction: usize) -> u64 {
        let first = self.places[spot.index()][direction] as usize - SPAN;
        let word = first / CELLS_PER_WORD;
        let both = u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word]);
        (both >> (first % CELLS_PER_WORD * 2)) as u64
    }
}
