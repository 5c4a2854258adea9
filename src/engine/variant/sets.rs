//! Lists every set of cells that meets a win condition in a variant. The bots search with this
//! list, so they need to know nothing of layers, wrapping or blocked cells.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::topology::{Direction, Topology, reversed};
use crate::engine::win::{Kind, Line, Shape};
use crate::engine::{Cell, GridRules};

/// Cells that meet a condition when they all hold one letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WinningSet {
    /// What a player calls it: "row", "diagonal", "shape".
    pub(crate) name: &'static str,
    pub(crate) cells: Vec<Cell>,
    /// The cells just beyond the ends of an exact line. If one of them holds the same letter too,
    /// the line is too long to win. Under renju, that applies only to a line of X.
    pub(crate) spoilers: Vec<Cell>,
}

pub(crate) fn winning_sets(rules: &GridRules) -> Vec<WinningSet> {
    let (topology, mut sets) = (Topology::new(rules), Vec::new());
    for first in rules.size.cells().filter(|&cell| !topology.is_blocked(cell)) {
        for win in &rules.win {
            match &win.0 {
                Kind::Line(line) => {
                    for &direction in topology.directions() {
                        sets.extend(line_from(first, direction, *line, rules, &topology));
                    }
                }
                Kind::Shape(shape) => sets.extend(shapes_from(first, shape, rules, &topology)),
            }
        }
    }
    // When two layers wrap, the next layer is also the previous one. Two directions then give the
    // same line, so drop the repeats.
    if rules.variations.wrap && rules.size.layers() == 2 {
        let mut seen = BTreeSet::new();
        sets.retain(|set| {
            let [cells, spoilers] =
                [&set.cells, &set.spoilers].map(|list| BTreeSet::from_iter(list.clone()));
            seen.insert((cells, spoilers))
        });
    }
    sets
}

/// The winning line that starts on `first` and runs in `direction`, if there is room for it.
fn line_from(
    first: Cell,
    direction: Direction,
    line: Line,
    rules: &GridRules,
    topology: &Topology,
) -> Option<WinningSet> {
    let length = usize::from(line.length_on(rules.size));
    // Take one cell more than the line needs, to find the cell after its end.
    let mut cells: Vec<Cell> =
        [first].into_iter().chain(topology.beyond(first, direction).take(length)).collect();
    let after = if cells.len() > length { cells.pop() } else { None };
    let before = topology.beyond(first, reversed(direction)).next();
    // Under `wrap`, a line may close into a ring. Starting from any of its cells would then give
    // the same set, so the set is listed only for the cell that sorts first.
    let is_ring = before.is_some() && before == cells.last().copied();
    if cells.len() < length || (is_ring && cells.iter().any(|&cell| cell < first)) {
        return None;
    }
    let is_exact = (line.exact || rules.variations.renju) && !is_ring;
    let mut spoilers = Vec::new();
    if is_exact {
        spoilers.extend(after);
        // Under `wrap`, one cell may lie both after the line and before it.
        if before != after {
            spoilers.extend(before);
        }
    }
    let name = match direction {
        [_, 0, 0] => "row",
        [0, _, 0] => "column",
        [0, 0, _] => "line through the layers",
        _ => "diagonal",
    };
    Some(WinningSet { name, cells, spoilers })
}

/// Each orientation of `shape` that fits on the board with its first cell on `first`.
fn shapes_from(
    first: Cell,
    shape: &Shape,
    rules: &GridRules,
    topology: &Topology,
) -> impl Iterator<Item = WinningSet> {
    shape.orientations().iter().filter_map(move |offsets| {
        let cell =
            |&offset| rules.size.shift(first, offset).filter(|&cell| !topology.is_blocked(cell));
        Some(WinningSet {
            name: "shape",
            cells: offsets.iter().map(cell).collect::<Option<_>>()?,
            spoilers: Vec::new(),
        })
    })
}
