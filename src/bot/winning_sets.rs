//! Winning sets: every place on the board where a line or a shape could be made.
//!
//! The general search, the general prover and the small-board prover see a grid game's win
//! conditions only through these, so a new rule file needs no bot code.

use crate::engine::{Cell, GridRules, Pattern, Size};

/// All the winning sets of one pattern. A set's cells are its anchor plus each step, as indices in
/// board order. Sets are not listed cell by cell, because a large board can have millions of those.
pub(super) struct PatternSets {
    pub(super) pattern: Pattern,
    /// The first cell of each set.
    pub(super) anchors: Vec<usize>,
    /// From the first cell to each cell, in rising order.
    pub(super) steps: Vec<usize>,
}

/// The sets of every pattern that fits on the board.
pub(super) fn winning_sets(rules: &GridRules) -> Vec<PatternSets> {
    let patterns = rules.win.iter().flat_map(|condition| condition.as_dyn().patterns(rules.size));
    patterns.filter_map(|pattern| PatternSets::new(pattern, rules.size)).collect()
}

impl PatternSets {
    fn new(pattern: Pattern, size: Size) -> Option<Self> {
        // Every field is named, so that a new kind of pattern fails to compile here.
        let Pattern { name: _, cells, spoilers: _ } = &pattern;
        let left = cells.iter().map(|cell| cell.0).min()?;
        let right = cells.iter().map(|cell| cell.0).max()?;
        let top = cells.last()?.1;
        let fits = |&cell: &Cell| {
            size.shift(cell, (left, top)).and(size.shift(cell, (right, 0))).is_some()
        };
        let first = size.cells().find(fits)?;
        let step = |&offset| Some(size.index(size.shift(first, offset)?) - size.index(first));
        let steps = cells.iter().map(step).collect::<Option<_>>()?;
        let anchors = size.cells().filter(fits).map(|cell| size.index(cell)).collect();
        Some(Self { pattern, anchors, steps })
    }

    /// For each step in turn, the anchor from which it leads to the cell at `index`. Some of these
    /// are not in `anchors`, since the pattern would cross an edge there.
    pub(super) fn anchors_over(&self, index: usize) -> impl Iterator<Item = usize> {
        self.steps.iter().map_while(move |&step| index.checked_sub(step))
    }
}
