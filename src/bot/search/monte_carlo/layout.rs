//! The rules of a grid game, laid out as bitboards for quick playouts.

use super::cell_set::CellSet;
use crate::engine::variant::{Marks, winning_sets};
use crate::engine::{Cell, GridRules, Move, Seat};

/// A mark that is put on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placement {
    /// The cell's index.
    pub(super) cell: u16,
    pub(super) letter: Seat,
}

/// A place on the board where a line or a shape could be made.
#[derive(Clone, Copy)]
pub(super) struct WinningSet<const WORDS: usize> {
    pub(super) cells: CellSet<WORDS>,
    /// The cells that must be filled for the set to be: its own, and under gravity all below them.
    pub(super) with_supports: CellSet<WORDS>,
    /// The cells on which the set's own letter would make an exact line too long.
    pub(super) spoilers: CellSet<WORDS>,
}

pub(super) struct Layout<const WORDS: usize> {
    pub(super) rules: GridRules,
    pub(super) sets: Vec<WinningSet<WORDS>>,
    /// For each cell, the sets that contain it.
    pub(super) sets_through: Vec<Vec<WinningSet<WORDS>>>,
    /// For each cell, the one that a mark there makes playable. Without gravity there is none.
    pub(super) opened_by: Vec<CellSet<WORDS>>,
    /// A set can decide what is sensible to play once it lacks no more marks than this.
    pub(super) urgent_lack: u32,
    cells: Vec<Cell>,
}

impl<const WORDS: usize> Layout<WORDS> {
    pub(super) fn new(rules: &GridRules) -> Self {
        let (size, variations) = (rules.size, &rules.variations);
        let set_of = |cells: &[Cell]| cells.iter().map(|&cell| size.index(cell)).collect();
        let under = |cell: &Cell| {
            let (column, rows) = (cell.column(), if rules.gravity { cell.row() } else { 0 });
            (0..rows).map(move |row| size.index(Cell::new(column, row)))
        };
        let (mut sets, mut sets_through) = (Vec::new(), vec![Vec::new(); size.area()]);
        for set in winning_sets(rules) {
            let cells: CellSet<WORDS> = set_of(&set.cells);
            let with_supports = cells | set.cells.iter().flat_map(under).collect();
            let bitboards = WinningSet { cells, with_supports, spoilers: set_of(&set.spoilers) };
            set.cells.iter().for_each(|&cell| sets_through[size.index(cell)].push(bitboards));
            sets.push(bitboards);
        }
        let opened_by =
            |cell| set_of(size.shift(cell, (0, 1)).filter(|_| rules.gravity).as_slice());
        let per_turn = u32::from(variations.turns.each.max(variations.turns.first));
        let urgent_lack = match variations.marks {
            _ if rules.misere => 1,
            Marks::Own => per_turn,
            // With letters in common, one's own mark can bring a set within the rival's reach.
            Marks::Any | Marks::Shared => per_turn + 1,
        };
        let (opened_by, cells) = (size.cells().map(opened_by).collect(), size.cells().collect());
        Self { rules: rules.clone(), sets, sets_through, opened_by, urgent_lack, cells }
    }

    /// Whether `seat` wins by filling a set of `letter`, and may place that letter.
    #[inline(always)]
    pub(super) fn wins_by(&self, seat: Seat, letter: Seat) -> bool {
        let is_breaker = self.rules.variations.breaker && seat != Seat::FIRST;
        self.may_place(seat, letter) && !self.rules.misere && !is_breaker
    }

    #[inline(always)]
    pub(super) fn may_place(&self, seat: Seat, letter: Seat) -> bool {
        self.rules.variations.marks != Marks::Own || seat == letter
    }

    pub(super) fn to_placement(&self, mv: Move, mover: Seat) -> Placement {
        Placement {
            cell: self.rules.size.index(mv.cell()) as u16,
            letter: self.rules.variations.marks.letter(mover, mv),
        }
    }

    pub(super) fn to_move(&self, Placement { cell, letter }: Placement) -> Move {
        let mv = Move::at(self.cells[usize::from(cell)]);
        if self.rules.variations.marks == Marks::Any { mv.with_mark(letter) } else { mv }
    }
}
