//! Winning sets: every place on the board where a line or a shape could be made.
//!
//! The general search, the general prover and the small-board prover see a plain grid game's win
//! conditions only through these sets, so a new rule file needs no bot code.

use std::ops::AddAssign;

use crate::engine::{GridRules, Pattern, Size};

/// All the winning sets of one pattern, such as all the horizontal fives.
///
/// Cells are given by their index in board order. A set is known by its first cell, its *anchor*,
/// and its cells are `anchor + step` for each of `steps`. Sets are not listed cell by cell, because
/// on a large board that could take millions of entries.
pub(crate) struct PatternSets {
    pub(crate) pattern: Pattern,
    /// The anchor of each set.
    pub(crate) anchors: Vec<usize>,
    /// The distance in board order from a set's anchor to each of its cells, starting with 0.
    pub(crate) steps: Vec<usize>,
}

/// The sets of every pattern that fits on the board.
pub(crate) fn winning_sets(rules: &GridRules) -> Vec<PatternSets> {
    let patterns = rules.win.iter().flat_map(|condition| condition.as_dyn().patterns(rules.size));
    patterns.filter_map(|pattern| PatternSets::new(pattern, rules.size)).collect()
}

impl PatternSets {
    /// `None` if the pattern fits nowhere on the board.
    fn new(pattern: Pattern, size: Size) -> Option<Self> {
        // Every field is named, so that a new kind of pattern fails to compile here.
        let Pattern { name: _, cells, spoilers: _ } = &pattern;
        // How far the pattern reaches from its first cell. That cell is in the pattern's bottom
        // row, so the pattern never reaches downwards.
        let left = cells.iter().map(|cell| cell.0).min()?;
        let right = cells.iter().map(|cell| cell.0).max()?;
        let top = cells.last()?.1;
        // The anchors fill a rectangle: the board, less a margin for the pattern's reach.
        let (width, height) = (usize::from(size.width()), usize::from(size.height()));
        let [left, right, top] = [left, right, top].map(|reach| usize::from(reach.unsigned_abs()));
        let (columns, rows) = (left..width.saturating_sub(right), 0..height.saturating_sub(top));
        let mut anchors = Vec::with_capacity(columns.len() * rows.len());
        rows.for_each(|row| anchors.extend(columns.clone().map(|column| row * width + column)));
        let first = size.cells().nth(*anchors.first()?)?;
        let step = |&offset| Some(size.index(size.shift(first, offset)?) - size.index(first));
        let steps = cells.iter().map(step).collect::<Option<_>>()?;
        Some(Self { pattern, anchors, steps })
    }

    /// Adds up `by_cell`, which has a number for each cell, over each set. The result holds a set's
    /// sum at the index of its anchor. Its entries for cells that aren't anchors are meaningless.
    pub(crate) fn sum_by_anchor(&self, by_cell: &[u8]) -> Vec<u8> {
        let mut sums = vec![0; by_cell.len()];
        self.steps.iter().for_each(|&step| add_each(&mut sums, &by_cell[step..]));
        sums
    }

    /// For each cell, adds up the numbers of the sets that contain the cell. `by_anchor` holds each
    /// set's number at the index of its anchor, and 0 at all other indices.
    pub(crate) fn sum_by_cell<T: Copy + Default + AddAssign>(&self, by_anchor: &[T]) -> Vec<T> {
        let mut sums = vec![T::default(); by_anchor.len()];
        self.steps.iter().for_each(|&step| add_each(&mut sums[step..], by_anchor));
        sums
    }

    /// The anchors of the sets that would contain the cell at `index`, in the order of `steps`.
    /// Some of them may not be in `anchors`, because the pattern would cross an edge there.
    pub(crate) fn anchors_over(&self, index: usize) -> impl Iterator<Item = usize> {
        self.steps.iter().map_while(move |&step| index.checked_sub(step))
    }
}

/// Adds `terms[i]` to `sums[i]` for each `i`. The compiler vectorises this loop, which makes sums
/// over a whole board cheap.
pub(crate) fn add_each<S: AddAssign, T: Copy + Into<S>>(sums: &mut [S], terms: &[T]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term.into());
}

/// For each cell, finds the cell that is `right` columns and `up` rows away, and adds that cell's
/// entry in `terms` to the first cell's entry in `sums`. An offset that leaves the board adds
/// nothing.
pub(crate) fn add_from_offset(sums: &mut [u8], terms: &[u8], (right, up): (i16, i16), size: Size) {
    let width = usize::from(size.width());
    // The rows or columns to skip at the start. A negative offset skips none.
    let skipped = |offset: i16| usize::try_from(offset).unwrap_or(0);
    let sums = sums.chunks_mut(width).skip(skipped(-up));
    for (sums, terms) in sums.zip(terms.chunks(width).skip(skipped(up))) {
        add_each(&mut sums[skipped(-right).min(width)..], &terms[skipped(right).min(width)..]);
    }
}
