//! Every place where a condition can be met, as a list. This is how the bots see a variant.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::space::{Space, Step, reversed};
use crate::engine::win::{Kind, Line, Shape};
use crate::engine::{Cell, GridRules};

/// Cells that meet a condition when they all hold one letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WinningSet {
    /// What a player calls it: "row", "diagonal", "shape".
    pub(crate) name: &'static str,
    pub(crate) cells: Vec<Cell>,
    /// Cells on which the same letter makes the line too long. Under renju, that holds only for X.
    pub(crate) spoilers: Vec<Cell>,
}

pub(crate) fn winning_sets(rules: &GridRules) -> Vec<WinningSet> {
    let (space, mut sets) = (Space::new(rules), Vec::new());
    for first in rules.size.cells().filter(|&cell| !space.is_blocked(cell)) {
        for win in &rules.win {
            match &win.0 {
                Kind::Line(line) => sets.extend(
                    space
                        .directions()
                        .iter()
                        .filter_map(|&way| line_from(first, way, *line, rules, &space)),
                ),
                Kind::Shape(shape) => sets.extend(shapes_from(first, shape, rules, &space)),
            }
        }
    }
    // Round a ring of two layers, one layer on is one layer back, so two directions are one line.
    if rules.variations.wrap && rules.size.layers() == 2 {
        let mut seen = BTreeSet::new();
        sets.retain(|set| {
            let [cells, spoilers] =
                [&set.cells, &set.spoilers].map(|it| BTreeSet::from_iter(it.clone()));
            seen.insert((cells, spoilers))
        });
    }
    sets
}

fn line_from(
    first: Cell,
    way: Step,
    line: Line,
    rules: &GridRules,
    space: &Space,
) -> Option<WinningSet> {
    let length = usize::from(line.length_on(rules.size));
    let mut cells: Vec<Cell> =
        [first].into_iter().chain(space.beyond(first, way).take(length)).collect();
    let after = (cells.len() > length).then(|| cells.pop()).flatten();
    let before = space.beyond(first, reversed(way)).next();
    // A ring of just this length is the same set from each of its cells.
    let is_ring = before.is_some() && before == cells.last().copied();
    if cells.len() < length || (is_ring && cells.iter().any(|&cell| cell < first)) {
        return None;
    }
    let is_exact = (line.exact || rules.variations.renju) && !is_ring;
    let ends = after.into_iter().chain(before.filter(|&before| Some(before) != after));
    let name = match way {
        [_, 0, 0] => "row",
        [0, _, 0] => "column",
        [0, 0, _] => "line through the layers",
        _ => "diagonal",
    };
    Some(WinningSet { name, cells, spoilers: ends.filter(|_| is_exact).collect() })
}

fn shapes_from(
    first: Cell,
    shape: &Shape,
    rules: &GridRules,
    space: &Space,
) -> impl Iterator<Item = WinningSet> {
    shape.orientations().iter().filter_map(move |offsets| {
        let cell =
            |&offset| rules.size.shift(first, offset).filter(|&cell| !space.is_blocked(cell));
        Some(WinningSet {
            name: "shape",
            cells: offsets.iter().map(cell).collect::<Option<_>>()?,
            spoilers: Vec::new(),
        })
    })
}
