//! Symmetries: ways to rearrange the cells that take every winning set to a winning set.
//!
//! A cube has more than its turns and mirrors, since it can also be turned inside out. Nothing here
//! knows that: they are found from the sets alone.

use super::layout::{Cells, Layout, each_cell};

/// Cells that lie in the same sets can be shuffled in countless ways, so the search for symmetries
/// is cut short. One that is missed only costs time.
const MOST_SYMMETRIES: usize = 255;
const MOST_STEPS: usize = 20_000;
const CELLS: usize = Cells::BITS as usize;

/// The turns and mirrors of a flat board.
pub(crate) fn of_rectangle(width: usize, height: usize) -> Vec<Vec<usize>> {
    let symmetry = |flips: u8| {
        let image = |cell| {
            let (x, y) = (cell % width, cell / width);
            let x = if flips & 1 == 0 { x } else { width - 1 - x };
            let y = if flips & 2 == 0 { y } else { height - 1 - y };
            if flips & 4 == 0 { y * width + x } else { x * width + y }
        };
        (0..width * height).map(image).collect()
    };
    (1..if width == height { 8 } else { 4 }).map(symmetry).collect()
}

/// The symmetries of any sets. Cells that are in no set stay where they are.
pub(super) fn of_sets(layout: &Layout) -> Vec<Vec<usize>> {
    let used = layout.cells_of.iter().fold(0, |used, cells| used | cells);
    let through = &layout.sets_through;
    let images = std::array::from_fn(|cell| {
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
    let mut finder = Finder { sets, neighbours, steps: 0, found: Vec::new() };
    finder.extend(&images, used);
    finder.found
}

/// Where `map` takes these cells.
pub(crate) fn image(map: &[usize], cells: Cells) -> Cells {
    each_cell(cells).fold(0, |image, cell| image | 1 << map[cell])
}

struct Finder {
    /// In rising order.
    sets: Vec<Cells>,
    /// By cell: the cells that share a set with it.
    neighbours: [Cells; CELLS],
    steps: usize,
    found: Vec<Vec<usize>>,
}

impl Finder {
    /// Tries each image for the `open` cell that has the fewest left. Neighbours must go to
    /// neighbours, which soon leaves one image for every cell.
    fn extend(&mut self, images: &[Cells; CELLS], open: Cells) {
        let Some(cell) = each_cell(open).min_by_key(|&cell| images[cell].count_ones()) else {
            return self.keep(images.iter().map(|image| image.trailing_zeros() as usize).collect());
        };
        let open = open & !(1 << cell);
        for target in each_cell(images[cell]) {
            self.steps += 1;
            if self.steps > MOST_STEPS || self.found.len() == MOST_SYMMETRIES {
                return;
            }
            let (mut images, near) = (*images, self.neighbours[target]);
            images[cell] = 1 << target;
            for other in each_cell(open) {
                let is_near = self.neighbours[cell] & 1 << other != 0;
                images[other] &= !(1 << target) & if is_near { near } else { !near };
            }
            self.extend(&images, open);
        }
    }

    fn keep(&mut self, map: Vec<usize>) {
        let keeps_sets =
            self.sets.iter().all(|&set| self.sets.binary_search(&image(&map, set)).is_ok());
        if keeps_sets && !map.is_sorted() {
            self.found.push(map);
        }
    }
}
