//! Winning sets: every place on the board where a line or a shape could be made. The bots search
//! with these, so they need to know nothing of layers, wrapping or blocked cells.
//!
//! A large board may have too many sets to list. So a [`SetTable`] holds one [`Pattern`] for all the
//! sets that differ only in where they lie, such as all the horizontal fives.

use alloc::vec::Vec;

use super::topology::Topology;
use crate::engine::win::{Kind, Line};
use crate::engine::{Cell, GridRules};

/// Cells that meet a condition when they all hold one letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WinningSet {
    pub(crate) cells: Vec<Cell>,
    /// The cells just beyond the ends of an exact line. If one of them holds the same letter too,
    /// the line is too long to win. Under renju, that applies only to a line of X.
    pub(crate) spoilers: Vec<Cell>,
}

/// Lists every set, in the order of their first cells.
pub(crate) fn winning_sets(rules: &GridRules) -> Vec<WinningSet> {
    let table = SetTable::new(rules);
    let mut sets = Vec::new();
    for anchor in rules.size.cells().map(|cell| table.place_of(cell)) {
        let patterns = table.patterns.iter().filter(|pattern| pattern.is_anchor[anchor]);
        sets.extend(patterns.map(|pattern| WinningSet {
            cells: table.cells(pattern, anchor).collect(),
            spoilers: table.spoilers(pattern, anchor).collect(),
        }));
    }
    sets
}

/// The sets of one line's direction, or of one shape's orientation. Each is known by the place of
/// its first cell, its *anchor*.
pub(crate) struct Pattern {
    /// What a player calls it: "row", "diagonal", "shape".
    pub(crate) name: &'static str,
    /// How far each cell's place is from the anchor. The first is 0.
    pub(crate) steps: Vec<usize>,
    /// How far each [spoiler](WinningSet::spoilers)'s place is from the anchor.
    pub(crate) spoiler_steps: Vec<isize>,
    /// For each place, whether a set has its anchor there.
    pub(crate) is_anchor: Vec<bool>,
}

/// The patterns of some rules, on a *frame*: the board with a margin round it. A *place* is an index
/// into the frame, so a step in any direction adds the same number everywhere. Where the edges wrap,
/// the margin repeats the cells of the opposite side.
pub(crate) struct SetTable {
    pub(crate) patterns: Vec<Pattern>,
    /// The cell that each place shows, unless it is blocked or off the board.
    pub(crate) cell_at: Vec<Option<Cell>>,
    /// For a place that repeats a cell, that cell's own place. Any other place is its own home.
    pub(crate) home: Vec<u32>,
    /// The board's size in columns, rows and layers. `margins` and `strides` have the same order.
    sides: [isize; 3],
    margins: [isize; 3],
    /// How far apart the places of two neighbours are.
    strides: [isize; 3],
}

impl SetTable {
    pub(crate) fn new(rules: &GridRules) -> Self {
        let (size, topology, wraps) = (rules.size, Topology::new(rules), rules.variations.wrap);
        let sides = [size.width(), size.height(), size.layers()].map(isize::from);
        // Only lines wrap. Without that, the margin is only for spoilers.
        let margin = if wraps { longest_line(rules) } else { 1 };
        let margins = [margin, margin, if size.is_layered() { margin } else { 0 }];
        let [width, height] = [0, 1].map(|axis| sides[axis] + 2 * margins[axis]);
        let strides = [1, width, width * height];
        let mut table = Self {
            patterns: Vec::new(),
            cell_at: Vec::new(),
            home: Vec::new(),
            sides,
            margins,
            strides,
        };
        // For each coordinate of the frame along an axis, the board's own that it shows, if any.
        let [columns, rows, depths] = [0, 1, 2].map(|axis| {
            let shown = |at: isize| {
                (wraps || (0..sides[axis]).contains(&at)).then(|| at.rem_euclid(sides[axis]) as u8)
            };
            Vec::from_iter((-margins[axis]..sides[axis] + margins[axis]).map(shown))
        });
        for (&depth, &row) in
            depths.iter().flat_map(|depth| rows.iter().map(move |row| (depth, row)))
        {
            for &column in &columns {
                let cell = column
                    .zip(row)
                    .zip(depth)
                    .map(|((column, row), depth)| size.cell(column, row, depth));
                table.home.push(cell.map_or(table.home.len(), |cell| table.place_of(cell)) as u32);
                table.cell_at.push(cell.filter(|&cell| !topology.is_blocked(cell)));
            }
        }
        for win in &rules.win {
            match &win.0 {
                Kind::Line(line) => table.add_lines(*line, rules, &topology),
                Kind::Shape(shape) => shape.orientations().iter().for_each(|offsets| {
                    let offsets = offsets.iter().map(|&(right, up)| [right.into(), up.into(), 0]);
                    table.patterns.push(table.pattern(
                        "shape",
                        &Vec::from_iter(offsets),
                        &[],
                        rules,
                    ));
                }),
            }
        }
        table.patterns.retain(|pattern| pattern.is_anchor.contains(&true));
        table
    }

    #[inline]
    pub(crate) fn place_of(&self, cell: Cell) -> usize {
        (self.step(self.margins) + self.step(coordinates(cell))) as usize
    }

    /// The cells of the set at `anchor`, which must be one of the pattern's anchors.
    pub(crate) fn cells<'a>(
        &'a self,
        pattern: &'a Pattern,
        anchor: usize,
    ) -> impl Iterator<Item = Cell> + Clone + 'a {
        pattern.steps.iter().filter_map(move |step| self.cell_at[anchor + step])
    }

    pub(crate) fn spoilers<'a>(
        &'a self,
        pattern: &'a Pattern,
        anchor: usize,
    ) -> impl Iterator<Item = Cell> + 'a {
        pattern
            .spoiler_steps
            .iter()
            .filter_map(move |&step| self.cell_at[anchor.wrapping_add_signed(step)])
    }

    /// The anchor from which `step` leads to `place`. It need not be the anchor of any set.
    pub(crate) fn anchor_before(&self, place: usize, step: isize) -> Option<usize> {
        Some(*self.home.get(place.checked_add_signed(-step)?)? as usize)
    }

    fn step(&self, offset: [isize; 3]) -> isize {
        offset[0] + offset[1] * self.strides[1] + offset[2] * self.strides[2]
    }

    fn add_lines(&mut self, line: Line, rules: &GridRules, topology: &Topology) {
        let (length, wraps) = (isize::from(line.length_on(rules.size)), rules.variations.wrap);
        for direction in topology.directions().iter().map(|direction| direction.map(isize::from)) {
            // When two layers wrap, the next layer is also the previous one, so each slant through
            // them is the same line as its opposite.
            if wraps
                && self.sides[2] == 2
                && direction[2] != 0
                && (direction[0], direction[1]) < (0, 0)
            {
                continue;
            }
            let offset = |steps: isize| direction.map(|by| by * steps);
            let is_back_at_start =
                |&steps: &isize| (0..3).all(|axis| offset(steps)[axis] % self.sides[axis] == 0);
            // The number of cells on the ring that a wrapping line goes round, if it is short.
            let ring = (1..=length + 1).find(is_back_at_start).filter(|_| wraps);
            let beyond_the_ends = match ring {
                Some(ring) if ring < length => continue,
                _ if ring == Some(length) || !(line.exact || rules.variations.renju) => &[][..],
                // The one cell that is left of the ring lies beyond both ends.
                Some(_) => &[length],
                None => &[length, -1],
            };
            let name = match direction {
                [_, 0, 0] => "row",
                [0, _, 0] => "column",
                [0, 0, _] => "line through the layers",
                _ => "diagonal",
            };
            let spoilers = Vec::from_iter(beyond_the_ends.iter().copied().map(offset));
            let mut pattern =
                self.pattern(name, &Vec::from_iter((0..length).map(offset)), &spoilers, rules);
            // A whole ring is the same set from each of its cells, so only the first is its anchor.
            for first in rules.size.cells().filter(|_| ring == Some(length)) {
                let anchor = self.place_of(first);
                let is_first = self.cells(&pattern, anchor).all(|cell| cell >= first);
                pattern.is_anchor[anchor] &= is_first;
            }
            self.patterns.push(pattern);
        }
    }

    fn pattern(
        &self,
        name: &'static str,
        offsets: &[[isize; 3]],
        spoilers: &[[isize; 3]],
        rules: &GridRules,
    ) -> Pattern {
        let steps = Vec::from_iter(offsets.iter().map(|&offset| self.step(offset) as usize));
        let spoiler_steps = spoilers.iter().map(|&offset| self.step(offset)).collect();
        // The anchors fill a box: the board, less room for the pattern's reach unless it may wrap.
        let [columns, rows, depths] = [0, 1, 2].map(|axis| {
            let reach =
                offsets.iter().map(|offset| offset[axis]).filter(|_| !rules.variations.wrap);
            -reach.clone().min().unwrap_or(0)..self.sides[axis] - reach.max().unwrap_or(0)
        });
        let mut is_anchor = alloc::vec![false; self.cell_at.len()];
        for (depth, row) in depths.flat_map(|depth| rows.clone().map(move |row| (depth, row))) {
            let row_start = self.step(self.margins) + self.step([0, row, depth]);
            for anchor in columns.clone().map(|column| (row_start + column) as usize) {
                let has_all_cells =
                    || steps.iter().all(|step| self.cell_at[anchor + step].is_some());
                is_anchor[anchor] = rules.variations.blocked.is_empty() || has_all_cells();
            }
        }
        Pattern { name, steps, spoiler_steps, is_anchor }
    }
}

#[inline]
fn coordinates(cell: Cell) -> [isize; 3] {
    [cell.column().into(), cell.row().into(), cell.depth().into()]
}

fn longest_line(rules: &GridRules) -> isize {
    let length =
        |kind: &Kind| if let Kind::Line(line) = kind { line.length_on(rules.size) } else { 1 };
    rules.win.iter().map(|win| length(&win.0)).max().unwrap_or(1).into()
}
