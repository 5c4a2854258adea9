//! A small board and its winning sets, as bit masks.

/// One bit to a cell, in board order.
pub(crate) type Cells = u64;
/// One bit to a winning set.
pub(super) type Sets = u128;

pub(super) struct Layout {
    /// By set.
    pub(super) cells_of: Vec<Cells>,
    /// By cell.
    pub(super) sets_through: [Sets; Cells::BITS as usize],
    /// For each symmetry of the board but the one that moves nothing, where each cell goes.
    pub(super) symmetries: Vec<Vec<usize>>,
}

impl Layout {
    /// The layout of these sets, unless there are too many. It has no symmetries yet.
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

pub(crate) fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(cell)
    })
}

pub(super) fn each_set(sets: Sets) -> impl Iterator<Item = usize> {
    each_cell(sets as u64).chain(each_cell((sets >> 64) as u64).map(|set| set + 64))
}
