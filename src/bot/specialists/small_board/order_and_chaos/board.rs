//! What never changes in a game like Order and Chaos: the *goals* of the *maker*, the seat that
//! tries to make a line. A goal is to fill one winning set with one letter, so each set gives two
//! goals.

use crate::bot::specialists::small_board::layout::{Cells, Layout, each_cell};
use crate::bot::specialists::small_board::symmetry;
use crate::bot::specialists::small_board::symmetry::image;

/// A set of goals: bit `n` is `Board::goals[n]`.
pub(super) type Goals = u64;
/// The most cells that a set may have.
pub(super) const MAX_SET_CELLS: usize = 6;
/// How many different moves there can be: either letter on each cell.
const PLACEMENTS: usize = 2 * Cells::BITS as usize;

/// A move: a letter, 0 or 1, on a cell.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) cell: usize,
    pub(super) letter: usize,
}

impl Placement {
    /// The move as one number, for indexing and for the proof-number search.
    pub(super) fn number(self) -> usize {
        2 * self.cell + self.letter
    }

    /// The inverse of [`Self::number`].
    pub(super) fn from_number(number: usize) -> Self {
        Self { cell: number / 2, letter: number % 2 }
    }

    /// Each placement of letter 0 on `cells[0]`, and then of letter 1 on `cells[1]`.
    pub(super) fn each(cells: [Cells; 2]) -> impl Iterator<Item = Self> {
        let of = |letter| each_cell(cells[letter]).map(move |cell| Self { cell, letter });
        of(0).chain(of(1))
    }
}

pub(super) struct Goal {
    pub(super) letter: usize,
    pub(super) cells: Cells,
    /// The cells on which the same letter would make an exact line too long.
    pub(super) spoilers: Cells,
}

pub(super) struct Board {
    pub(super) goals: Vec<Goal>,
    /// For each placement's number, the goals that the placement brings one cell closer.
    pub(super) helped_by: [Goals; PLACEMENTS],
    /// For each placement's number, the goals that the placement makes impossible.
    pub(super) ended_by: [Goals; PLACEMENTS],
    /// The permutations of the cells that preserve the sets and their spoilers.
    pub(super) symmetries: Vec<Vec<usize>>,
}

impl Board {
    /// Takes each winning set as its cells and its [spoilers](Goal::spoilers). Returns `None` if
    /// the sets are too many or too long.
    pub(super) fn new(sets: &[(Cells, Cells)]) -> Option<Self> {
        let is_short = |&(cells, _): &(Cells, Cells)| cells.count_ones() as usize <= MAX_SET_CELLS;
        if 2 * sets.len() > Goals::BITS as usize || !sets.iter().all(is_short) {
            return None;
        }
        let goals = sets
            .iter()
            .flat_map(|&(cells, spoilers)| [0, 1].map(|letter| Goal { letter, cells, spoilers }));
        let goals: Vec<_> = goals.collect();
        let (mut helped_by, mut ended_by) = ([0; PLACEMENTS], [0; PLACEMENTS]);
        for (index, &Goal { letter, cells, spoilers }) in goals.iter().enumerate() {
            for cell in each_cell(cells) {
                helped_by[Placement { cell, letter }.number()] |= 1 << index;
                ended_by[Placement { cell, letter: 1 - letter }.number()] |= 1 << index;
            }
            for cell in each_cell(spoilers) {
                ended_by[Placement { cell, letter }.number()] |= 1 << index;
            }
        }
        let mut symmetries =
            symmetry::of_sets(&Layout::new(sets.iter().map(|&(cells, _)| cells).collect())?);
        symmetries.retain(|map| {
            sets.iter()
                .all(|&(cells, spoilers)| sets.contains(&(image(map, cells), image(map, spoilers))))
        });
        Some(Self { goals, helped_by, ended_by, symmetries })
    }

    /// Each goal whose bit is set in `goals`.
    pub(super) fn each(&self, goals: Goals) -> impl Iterator<Item = &Goal> {
        // `each_cell` lists the set bits of any `u64`, so it serves for goals too.
        each_cell(goals).map(|index| &self.goals[index])
    }
}
