//! Symmetries: permutations of the cells that take every winning set to a winning set. A symmetry
//! is held as a `map`, in which `map[cell]` is the cell's *image*: the index to which it goes.
//!
//! A cube has more symmetries than its rotations and reflections, since it can also be turned
//! inside out. [`of_sets`] needs no such geometry, because it finds them from the sets alone.

use super::layout::{Cells, Layout, each_cell};

/// Cells that lie in the same sets can be permuted in very many ways, so the search stops after
/// this many symmetries. A missed symmetry only makes proofs slower.
const MAX_SYMMETRIES: usize = 255;
/// The search also stops after trying this many images for cells.
const MAX_STEPS: usize = 20_000;
const CELLS: usize = Cells::BITS as usize;

/// The rotations and reflections of a board without layers, leaving out the identity.
pub(crate) fn of_rectangle(width: usize, height: usize) -> Vec<Vec<usize>> {
    // The three bits of `flips` mirror the columns, mirror the rows, and swap columns with rows.
    let symmetry = |flips: u8| {
        let image = |cell| {
            let (x, y) = (cell % width, cell / width);
            let x = if flips & 1 == 0 { x } else { width - 1 - x };
            let y = if flips & 2 == 0 { y } else { height - 1 - y };
            if flips & 4 == 0 { y * width + x } else { x * width + y }
        };
        (0..width * height).map(image).collect()
    };
    // Only a square board can have its columns swapped with its rows.
    let count = if width == height { 8 } else { 4 };
    (1..count).map(symmetry).collect()
}

/// The symmetries of any layout, leaving out the identity. Cells that are in no set stay where they
/// are.
pub(super) fn of_sets(layout: &Layout) -> Vec<Vec<usize>> {
    let used = layout.cells_of.iter().fold(0, |used, cells| used | cells);
    let through = &layout.sets_through;
    // A cell can go only to a cell that is in as many sets.
    let candidates = std::array::from_fn(|cell| {
        let is_alike = |&other: &usize| through[other].count_ones() == through[cell].count_ones();
        let alike = each_cell(used).filter(is_alike).fold(0, |alike, other| alike | 1 << other);
        if alike == 0 { 1 << cell } else { alike }
    });
    let neighbours = std::array::from_fn(|cell| {
        let sets = layout.cells_of.iter().filter(|&cells| cells & 1 << cell != 0);
        sets.fold(0, |neighbours, cells| neighbours | cells)
    });
    let mut sets = layout.cells_of.clone();
    sets.sort_unstable();
    let mut finder = SymmetryFinder { sets, neighbours, steps: 0, found: Vec::new() };
    finder.extend(&candidates, used);
    finder.found
}

/// Where `map` takes these cells.
pub(crate) fn image(map: &[usize], cells: Cells) -> Cells {
    each_cell(cells).fold(0, |image, cell| image | 1 << map[cell])
}

/// A backtracking search for symmetries.
struct SymmetryFinder {
    /// The winning sets, sorted for binary search.
    sets: Vec<Cells>,
    /// For each cell, the cells that share a set with it.
    neighbours: [Cells; CELLS],
    steps: usize,
    found: Vec<Vec<usize>>,
}

impl SymmetryFinder {
    /// Completes a partial symmetry in every possible way. `candidates` has the images that each
    /// cell may still get, and `unassigned` the cells whose image is yet to be chosen.
    ///
    /// The cell with the fewest candidates gets its image first. Two cells share a set only if
    /// their images do too, and that rule soon leaves one candidate for every cell.
    fn extend(&mut self, candidates: &[Cells; CELLS], unassigned: Cells) {
        let Some(cell) = each_cell(unassigned).min_by_key(|&cell| candidates[cell].count_ones())
        else {
            // Every cell has one candidate left, which is its image.
            let map = candidates.iter().map(|image| image.trailing_zeros() as usize).collect();
            return self.record_if_symmetry(map);
        };
        let unassigned = unassigned & !(1 << cell);
        for target in each_cell(candidates[cell]) {
            self.steps += 1;
            if self.steps > MAX_STEPS || self.found.len() == MAX_SYMMETRIES {
                return;
            }
            let (mut candidates, near) = (*candidates, self.neighbours[target]);
            candidates[cell] = 1 << target;
            for other in each_cell(unassigned) {
                let is_near = self.neighbours[cell] & 1 << other != 0;
                candidates[other] &= !(1 << target) & if is_near { near } else { !near };
            }
            self.extend(&candidates, unassigned);
        }
    }

    /// Records `map` if it takes every set to a set, and isn't the identity (the only sorted
    /// permutation).
    fn record_if_symmetry(&mut self, map: Vec<usize>) {
        let keeps_sets =
            self.sets.iter().all(|&set| self.sets.binary_search(&image(&map, set)).is_ok());
        if keeps_sets && !map.is_sorted() {
            self.found.push(map);
        }
    }
}
