//! A small board's winning sets (the cells of each line or shape that wins), as bit masks.

/// A set of cells as a bitboard: bit `n` is the cell with index `n`.
pub(crate) type Cells = u64;
/// A set of winning sets: bit `n` is the set `Layout::cells_of[n]`.
pub(super) type Sets = u128;

/// What never changes during a game: which cells make up which winning sets.
pub(super) struct Layout {
    /// The cells of each winning set.
    pub(super) cells_of: Vec<Cells>,
    /// For each cell, the winning sets that contain it.
    pub(super) sets_through: [Sets; Cells::BITS as usize],
    /// The board's symmetries, without the identity. Each maps a cell's index to its image's index.
    pub(super) symmetries: Vec<Vec<usize>>,
}

impl Layout {
    /// The layout of these winning sets, unless there are more than 128. The caller adds the
    /// symmetries.
    pub(super) fn new(cells_of: Vec<Cells>) -> Option<Self> {
        if cells_of.len() > Sets::BITS as usize {
            return None;
        }
        let mut sets_through = [0; Cells::BITS as usize];
        for (set, &cells) in cells_of.iter().enumerate() {
            each_cell(cells).for_each(|cell| sets_through[cell] |= 1 << set);
        }
        Some(Self { cells_of, sets_through, symmetries: Vec::new() })
    }

    /// The sets that hold none of `cells`.
    pub(super) fn sets_clear_of(&self, cells: Cells) -> Sets {
        let all = (0..self.cells_of.len()).fold(0, |all, set| all | 1 << set);
        each_cell(cells).fold(all, |sets, cell| sets & !self.sets_through[cell])
    }
}

/// The indices of the set bits, lowest first.
pub(crate) fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        // Clears the lowest set bit.
        cells &= cells - 1;
        Some(cell)
    })
}

/// The indices of the winning sets in `sets`, lowest first.
pub(super) fn each_set(sets: Sets) -> impl Iterator<Item = usize> {
    // `each_cell` lists the bits of 64 at a time, so take the low half and then the high half.
    each_cell(sets as u64).chain(each_cell((sets >> 64) as u64).map(|set| set + 64))
}
