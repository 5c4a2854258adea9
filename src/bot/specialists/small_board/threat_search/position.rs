//! A position for the threat search. Each side's winning sets are grouped by how many cells they
//! lack, so that finding threats needs no scan.

use crate::bot::specialists::small_board::layout::{Cells, Layout, Sets, each_set};

/// The most cells that a set may have.
pub(super) const MAX_SET_CELLS: usize = 4;

/// One side's marks, and its progress on the winning sets.
#[derive(Clone, Copy)]
pub(super) struct SideState {
    pub(super) marks: Cells,
    /// The sets that the side may still fill. `lacking[n]` is the sets that lack `n + 1` cells.
    pub(super) lacking: [Sets; MAX_SET_CELLS],
}

#[derive(Clone, Copy)]
pub(super) struct ThreatPosition<'a> {
    pub(super) layout: &'a Layout,
    pub(super) free: Cells,
    pub(super) mover: SideState,
    pub(super) opponent: SideState,
}

impl<'a> ThreatPosition<'a> {
    /// `marks` are the mover's, then its opponent's.
    pub(super) fn new(layout: &'a Layout, free: Cells, marks: [Cells; 2]) -> Self {
        let [mover, opponent] = marks.map(|marks| {
            let mut lacking = [0; MAX_SET_CELLS];
            for (set, cells) in layout.cells_of.iter().enumerate() {
                let lacks = cells & !marks;
                if lacks != 0 && lacks & !free == 0 {
                    lacking[lacks.count_ones() as usize - 1] |= 1 << set;
                }
            }
            SideState { marks, lacking }
        });
        Self { layout, free, mover, opponent }
    }

    /// The position after a move that fills no set.
    #[inline(always)]
    pub(super) fn after(&self, cell: usize) -> Self {
        let through = self.layout.sets_through[cell];
        let [lack_one, lack_two, lack_three, lack_four] = self.mover.lacking;
        let theirs = self.opponent.lacking;
        // The mover's sets through the cell lack one cell fewer, so each group loses its own such
        // sets, and gains those of the next group. The opponent's sets through the cell are dead.
        let updated = |group: Sets, next_group: Sets| (group & !through) | (next_group & through);
        let own = [
            updated(lack_one, lack_two),
            updated(lack_two, lack_three),
            updated(lack_three, lack_four),
            updated(lack_four, 0),
        ];
        let theirs = [
            theirs[0] & !through,
            theirs[1] & !through,
            theirs[2] & !through,
            theirs[3] & !through,
        ];
        Self {
            layout: self.layout,
            free: self.free & !(1 << cell),
            mover: SideState { marks: self.opponent.marks, lacking: theirs },
            opponent: SideState { marks: self.mover.marks | 1 << cell, lacking: own },
        }
    }

    /// The position as if the mover had passed: the same board, with the other side to move.
    pub(super) fn passed(&self) -> Self {
        Self { mover: self.opponent, opponent: self.mover, ..*self }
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

    /// The cells on which the mover's opponent would fill a set.
    #[inline(always)]
    pub(super) fn opponent_wins(&self) -> Cells {
        self.cells_in(self.opponent.lacking[0])
    }

    /// The moves that don't lose at once, for a mover that has no win.
    #[inline(always)]
    pub(super) fn safe_moves(&self) -> Cells {
        match self.opponent_wins() {
            0 => self.free,
            // Clearing the lowest bit leaves nothing, so there is one cell to block.
            block if block & (block - 1) == 0 => block,
            _ => 0,
        }
    }

    /// The cells on which the mover could win next, after playing on `cell`.
    #[inline(always)]
    pub(super) fn threats_from(&self, cell: usize) -> Cells {
        self.cells_in(self.mover.lacking[1] & self.layout.sets_through[cell]) & !(1 << cell)
    }
}
