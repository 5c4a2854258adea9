//! A position with its live sets sorted by how many cells they lack, so that threats are at hand.

use crate::bot::specialists::small_board::layout::{Cells, Layout, Sets, each_set};

/// The most cells that a set may have.
pub(super) const LONGEST_SET: usize = 4;

/// What one side has on the board.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    pub(super) marks: Cells,
    /// The sets that it may still fill: those that lack one cell, those that lack two, and so on.
    pub(super) lacking: [Sets; LONGEST_SET],
}

#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub(super) layout: &'a Layout,
    pub(super) free: Cells,
    pub(super) mover: Holding,
    pub(super) rival: Holding,
}

impl<'a> Position<'a> {
    /// `marks` are the mover's, then its rival's.
    pub(super) fn new(layout: &'a Layout, free: Cells, marks: [Cells; 2]) -> Self {
        let [mover, rival] = marks.map(|marks| {
            let mut lacking = [0; LONGEST_SET];
            for (set, cells) in layout.cells_of.iter().enumerate() {
                let lacks = cells & !marks;
                if lacks != 0 && lacks & !free == 0 {
                    lacking[lacks.count_ones() as usize - 1] |= 1 << set;
                }
            }
            Holding { marks, lacking }
        });
        Self { layout, free, mover, rival }
    }

    /// The position after a move that fills no set.
    #[inline(always)]
    pub(super) fn after(&self, cell: usize) -> Self {
        let through = self.layout.sets_through[cell];
        let ([one, two, three, four], theirs) = (self.mover.lacking, self.rival.lacking);
        let shift = |sets: Sets, longer: Sets| sets & !through | longer & through;
        let own = [shift(one, two), shift(two, three), shift(three, four), shift(four, 0)];
        let theirs = [
            theirs[0] & !through,
            theirs[1] & !through,
            theirs[2] & !through,
            theirs[3] & !through,
        ];
        Self {
            layout: self.layout,
            free: self.free & !(1 << cell),
            mover: Holding { marks: self.rival.marks, lacking: theirs },
            rival: Holding { marks: self.mover.marks | 1 << cell, lacking: own },
        }
    }

    /// The same board, with the other side to move.
    pub(super) fn passed(&self) -> Self {
        Self { mover: self.rival, rival: self.mover, ..*self }
    }

    /// The free cells of these sets.
    #[inline(always)]
    pub(super) fn cells_in(&self, sets: Sets) -> Cells {
        each_set(sets).fold(0, |cells, set| cells | self.layout.cells_of[set]) & self.free
    }

    /// The cells on which the mover would fill a set.
    pub(super) fn wins(&self) -> Cells {
        self.cells_in(self.mover.lacking[0])
    }

    /// The cells on which its rival would.
    #[inline(always)]
    pub(super) fn dangers(&self) -> Cells {
        self.cells_in(self.rival.lacking[0])
    }

    /// The moves that don't lose at once, for a mover that has no win.
    #[inline(always)]
    pub(super) fn safe_moves(&self) -> Cells {
        match self.dangers() {
            0 => self.free,
            block if block & (block - 1) == 0 => block,
            _ => 0,
        }
    }

    /// The cells on which the mover would threaten to win by playing on `cell`.
    #[inline(always)]
    pub(super) fn threats_from(&self, cell: usize) -> Cells {
        self.cells_in(self.mover.lacking[1] & self.layout.sets_through[cell]) & !(1 << cell)
    }
}
