//! Sets of moves, as bitboards.

use super::cell_set::CellSet;
use super::layout::Placement;
use crate::engine::Seat;

/// Some moves, as the cells for each of the mover's letters. Unless it may choose its letter, the
/// second set is empty.
#[derive(Clone, Copy)]
pub(super) struct Moves<const WORDS: usize> {
    pub(super) letters: [Seat; 2],
    pub(super) cells: [CellSet<WORDS>; 2],
}

impl<const WORDS: usize> Moves<WORDS> {
    /// No moves, for the same mover.
    #[inline(always)]
    pub(super) fn none(self) -> Self {
        Self { cells: [CellSet::EMPTY; 2], ..self }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> u32 {
        self.cells[0].len() + self.cells[1].len()
    }

    #[inline(always)]
    pub(super) fn nth(&self, rank: u32) -> Placement {
        let (slot, rank) =
            rank.checked_sub(self.cells[0].len()).map_or((0, rank), |rest| (1, rest));
        Placement { cell: self.cells[slot].nth(rank) as u16, letter: self.letters[slot] }
    }

    #[inline(always)]
    pub(super) fn contains(&self, Placement { cell, letter }: Placement) -> bool {
        self.cells[usize::from(letter != self.letters[0])].contains(cell.into())
    }

    /// Adds `for_letter` as cells for `letter`, and `for_others` as cells for any other letter.
    #[inline(always)]
    pub(super) fn with(
        mut self,
        letter: Seat,
        for_letter: CellSet<WORDS>,
        for_others: CellSet<WORDS>,
    ) -> Self {
        for slot in 0..2 {
            self.cells[slot] |= if self.letters[slot] == letter { for_letter } else { for_others };
        }
        self
    }

    /// Keeps the moves that are in `other`, unless there are none.
    #[inline(always)]
    pub(super) fn prefer(&mut self, other: Self) {
        self.narrow_to([0, 1].map(|slot| self.cells[slot] & other.cells[slot]));
    }

    /// Drops the moves that are in `other`, unless that would leave none.
    #[inline(always)]
    pub(super) fn avoid(&mut self, other: Self) {
        self.narrow_to([0, 1].map(|slot| self.cells[slot] - other.cells[slot]));
    }

    #[inline(always)]
    fn narrow_to(&mut self, cells: [CellSet<WORDS>; 2]) {
        if !(cells[0] | cells[1]).is_empty() {
            self.cells = cells;
        }
    }
}

/// The moves that stand out in a position, for better or worse.
pub(super) struct Tactics<const WORDS: usize> {
    /// These block some threat of the next seat's.
    pub(super) blocks: Moves<WORDS>,
    /// These block as many of those threats as one mark can. With no threat, they are all the moves.
    pub(super) common_blocks: Moves<WORDS>,
    /// These lose at once.
    pub(super) losing: Moves<WORDS>,
    /// These let the next seat win.
    pub(super) feeding: Moves<WORDS>,
    /// These give up a threat, or a move that could be kept for later.
    pub(super) wasteful: Moves<WORDS>,
}

impl<const WORDS: usize> Tactics<WORDS> {
    /// None of the `legal` moves stands out yet.
    #[inline(always)]
    pub(super) fn new(legal: Moves<WORDS>) -> Self {
        let none = legal.none();
        Self { blocks: none, common_blocks: legal, losing: none, feeding: none, wasteful: none }
    }
}
