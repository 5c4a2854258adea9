//! The board on which gomoku's searches place and undo stones.
//!
//! For every free cell it keeps up to date what a stone there would make: the [`Shape`] on each
//! line, the [`Threat`] that those add up to, and the neural network's features. A stone changes
//! only the cells in line with it, and each change is logged so that it can be undone.

use super::forbidden::BLACK;
use super::lines::Lines;
use super::pattern::PatternTable;
use super::points::{Point, PointSet};
use super::shape::{LineView, RADIUS, Shape, ShapeTable};
use super::threats::{CellShapes, Threat, ThreatCells, ThreatTable};
use crate::bot::search::hardware::with_best_simd;
use crate::bot::specialists::network::{Feature, MOVE_KINDS};
use crate::engine::{Cell, FiveRule, Size, mix};

/// What the network sees of a free cell: one feature for the line in each direction.
pub(crate) type FeatureGroup = [Feature; 4];

/// What the board knows about one point.
#[derive(Clone, Copy, Default)]
struct CellState {
    group: FeatureGroup,
    /// What a stone of each side would make here.
    shapes_by_side: [CellShapes; 2],
    /// The number of the stone that last changed this cell, counted from 1, or 0 if none has.
    changed_by: u16,
    is_free: bool,
}

/// A stone on the board. It records how long each of the board's logs was before the stone was
/// placed, so that undoing the stone can cut the logs back to those lengths.
struct Placement {
    point: Point,
    /// The [`Board::position_id`] of the position that this stone made.
    position_id: u64,
    changes_len: usize,
    threats_checkpoint: usize,
    nearby_len: usize,
}

/// A position of five in a row. The sides are 0 and 1. The *mover* is the side whose turn it is,
/// and the other is the *opponent*.
pub(crate) struct Board {
    is_renju: bool,
    shape_table: &'static ShapeTable,
    pattern_table: &'static PatternTable,
    threat_table: &'static ThreatTable,
    /// A mask of the cells in a [`LineView`] that a stone on its centre affects. That is four cells
    /// each way, or five where six in a row doesn't win.
    reach: LineView,
    lines: Lines,
    /// Indexed by point.
    states: Vec<CellState>,
    threats: ThreatCells,
    /// The cells that some stone has changed, whether or not they are still free.
    nearby: Vec<Point>,
    mover: usize,
    /// The Zobrist hash of the stones, with every bit flipped when side 1 is to move.
    hash: u64,
    placements: Vec<Placement>,
    /// The undo log: each cell that was changed, with its state before the change.
    changes: Vec<(Point, CellState)>,
    /// How many stones have ever been placed, including those that were undone.
    stones_placed: u64,
    /// How many of the stones placed only set up the starting position.
    setup_stones: u64,
}

impl Board {
    /// An empty board, with side 0 to move.
    pub(crate) fn new(size: Size, rule: FiveRule) -> Self {
        let lines = Lines::new(size);
        let mut board = Self {
            is_renju: rule == FiveRule::Renju,
            shape_table: ShapeTable::get(rule),
            pattern_table: PatternTable::get(rule),
            threat_table: ThreatTable::get(),
            reach: reach_mask(if rule == FiveRule::Freestyle { RADIUS - 1 } else { RADIUS }),
            states: vec![CellState::default(); lines.points()],
            threats: ThreatCells::new(lines.points()),
            lines,
            nearby: Vec::new(),
            mover: 0,
            hash: 0,
            placements: Vec::new(),
            changes: Vec::new(),
            stones_placed: 0,
            setup_stones: 0,
        };
        for cell in size.cells() {
            let point = board.point(cell);
            let patterns = [0, 1, 2, 3]
                .map(|direction| board.pattern_table.pattern(board.view(point, direction)));
            // The board is empty, so both sides have the same shapes.
            let cell_shapes = (0..4).fold(CellShapes::default(), |cell_shapes, direction| {
                cell_shapes.with(direction, patterns[direction].shapes[0])
            });
            let group = patterns.map(|pattern| pattern.feature);
            board.states[point.index()] =
                CellState { group, shapes_by_side: [cell_shapes; 2], changed_by: 0, is_free: true };
        }
        board
    }

    /// Sets up a position. `stones` gives each stone's side and cell, and the sides need not
    /// alternate. Afterwards it is `mover`'s turn.
    pub(super) fn with_stones(
        mut self,
        stones: impl Iterator<Item = (usize, Cell)>,
        mover: usize,
    ) -> Self {
        for (side, cell) in stones {
            self.give_turn_to(side);
            self.place(self.point(cell));
        }
        self.give_turn_to(mover);
        Self { setup_stones: self.stones_placed, ..self }
    }

    fn give_turn_to(&mut self, side: usize) {
        if self.mover() != side {
            self.pass();
        }
    }

    /// Puts the mover's stone on a free cell, updates the cells in line with it, and passes the
    /// turn.
    pub(crate) fn place(&mut self, point: Point) {
        with_best_simd!(|_| self.put_stone(point));
    }

    #[inline(always)]
    fn put_stone(&mut self, point: Point) {
        self.stones_placed += 1;
        self.placements.push(Placement {
            point,
            position_id: self.stones_placed,
            changes_len: self.changes.len(),
            threats_checkpoint: self.threats.checkpoint(),
            nearby_len: self.nearby.len(),
        });
        self.toggle(point);
        // Neither side can make a shape on a cell that is taken.
        let no_shapes = [CellShapes::default(); 2];
        self.update_cell(point, no_shapes).is_free = false;
        for direction in 0..4 {
            let line = self.lines.around(point, direction);
            for (other, view) in self.affected_cells(point, direction, line) {
                let old = &self.states[other.index()];
                let pattern = self.pattern_table.pattern(view);
                let cell_shapes =
                    |side: usize| old.shapes_by_side[side].with(direction, pattern.shapes[side]);
                let shapes_by_side = [cell_shapes(0), cell_shapes(1)];
                if pattern.feature != old.group[direction] || shapes_by_side != old.shapes_by_side {
                    self.update_cell(other, shapes_by_side).group[direction] = pattern.feature;
                }
            }
        }
        self.pass();
    }

    /// Logs a cell's state for undoing, gives it new shapes, and updates the threats to match.
    /// Returns the state, so that the caller can change its other fields.
    #[inline(always)]
    fn update_cell(&mut self, point: Point, shapes_by_side: [CellShapes; 2]) -> &mut CellState {
        let state = &mut self.states[point.index()];
        self.changes.push((point, *state));
        if state.changed_by == 0 {
            self.nearby.push(point);
        }
        for (side, cell_shapes) in shapes_by_side.into_iter().enumerate() {
            let old_threat = self.threat_table.threat(state.shapes_by_side[side]);
            let new_threat = self.threat_table.threat(cell_shapes);
            if old_threat != new_threat {
                self.threats.change(side, point, old_threat, new_threat);
            }
        }
        (state.shapes_by_side, state.changed_by) = (shapes_by_side, self.placements.len() as u16);
        state
    }

    /// Takes back the latest stone.
    pub(super) fn undo(&mut self) {
        let Some(placement) = self.placements.pop() else { return };
        self.pass();
        self.toggle(placement.point);
        for (point, state) in self.changes.drain(placement.changes_len..).rev() {
            self.states[point.index()] = state;
        }
        self.threats.rewind(placement.threats_checkpoint);
        self.nearby.truncate(placement.nearby_len);
    }

    /// Adds or removes the mover's stone in the packed lines and in the hash.
    fn toggle(&mut self, point: Point) {
        self.lines.toggle(point, self.mover);
        self.hash ^= mix((2 * point.index() + self.mover) as u64);
    }

    /// Passes the turn to the other side. A second pass undoes the first.
    pub(super) fn pass(&mut self) {
        self.mover ^= 1;
        self.hash = !self.hash;
    }

    /// The side to move. The mask lets the compiler drop bounds checks where a side is an index.
    pub(crate) fn mover(&self) -> usize {
        self.mover & 1
    }

    pub(super) fn opponent(&self) -> usize {
        !self.mover & 1
    }

    pub(super) fn is_renju(&self) -> bool {
        self.is_renju
    }

    /// Whether `side` is black in renju, and so may be forbidden to play on some points.
    pub(super) fn has_forbidden_points(&self, side: usize) -> bool {
        self.is_renju && side == BLACK
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    /// How many stones have been placed since the position was set up. Searches count them as
    /// nodes.
    pub(crate) fn nodes(&self) -> u64 {
        self.stones_placed - self.setup_stones
    }

    pub(super) fn size(&self) -> Size {
        self.lines.size()
    }

    /// The number of points, walls included.
    #[cfg(feature = "train")]
    pub(crate) fn points(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn stones(&self) -> usize {
        self.placements.len()
    }

    pub(super) fn free_cells(&self) -> usize {
        self.size().area() - self.placements.len()
    }

    pub(crate) fn point(&self, cell: Cell) -> Point {
        self.lines.point(cell)
    }

    pub(super) fn cell(&self, point: Point) -> Cell {
        self.lines.cell(point)
    }

    pub(crate) fn is_free(&self, point: Point) -> bool {
        self.states[point.index()].is_free
    }

    pub(super) fn free(&self) -> impl Iterator<Item = Point> {
        (0..self.states.len()).map(Point::new).filter(|&point| self.is_free(point))
    }

    /// The free cells that some stone has changed: those close to a stone and in line with it.
    pub(crate) fn nearby(&self) -> impl Iterator<Item = Point> {
        self.nearby.iter().copied().filter(|&point| self.is_free(point))
    }

    /// The free cells that no stone has changed. None of them is forbidden.
    pub(super) fn remote(&self) -> impl Iterator<Item = Point> {
        let states = self.states.iter().enumerate();
        states
            .filter(|(_, state)| state.is_free && state.changed_by == 0)
            .map(|(index, _)| Point::new(index))
    }

    /// The cells on which `side` would make `threat`.
    pub(super) fn cells(&self, side: usize, threat: Threat) -> &PointSet {
        self.threats.cells(side, threat)
    }

    /// The shapes that `side` would make on `point`.
    pub(super) fn cell_shapes(&self, side: usize, point: Point) -> CellShapes {
        self.states[point.index()].shapes_by_side[side]
    }

    /// The threat that `side` would make on `point`.
    pub(super) fn threat(&self, side: usize, point: Point) -> Threat {
        self.threat_table.threat(self.cell_shapes(side, point))
    }

    /// The cells on which `side` could make five, after making a four on `point`.
    pub(super) fn completions(&self, side: usize, point: Point) -> impl Iterator<Item = Point> {
        let shapes = self.cell_shapes(side, point).by_direction();
        let fours = (0..4).filter(move |&direction| shapes[direction] >= Shape::Four);
        fours.flat_map(move |direction| {
            let step = self.step(direction);
            let completions = self.shape_table.completions(self.view(point, direction), side);
            completions.map(move |steps| point.plus(steps * step))
        })
    }

    /// Whether a four of the mover's on `point` would prepare another. It does if, along one of the
    /// stone's other lines, it helps a cell on which the mover could then make
    /// [`Threat::FourAndMore`] or better. This test is far cheaper than placing the stone.
    pub(super) fn prepares_four(&self, point: Point) -> bool {
        let mover = self.mover();
        let shapes = self.cell_shapes(mover, point).by_direction();
        let mut directions =
            (0..4).filter(|&direction| (Shape::OpenTwo..Shape::Four).contains(&shapes[direction]));
        directions.any(|direction| {
            // The line as it would be with the mover's stone on its centre. The centre is
            // `2 * RADIUS` cells in, and each cell has two bits.
            let line = self.lines.around(point, direction) | 1 << (4 * RADIUS + mover);
            self.affected_cells(point, direction, line).any(|(other, view)| {
                let old = self.cell_shapes(mover, other);
                let new = old.with(direction, self.shape_table.shape(view, mover));
                new != old && self.threat_table.threat(new) >= Threat::FourAndMore
            })
        })
    }

    /// The free cells that a stone on `centre` affects in `direction`, each with the view from it.
    /// `line` is the stretch that [`Lines::around`] gives for `centre`.
    #[inline]
    fn affected_cells(
        &self,
        centre: Point,
        direction: usize,
        line: u64,
    ) -> impl Iterator<Item = (Point, LineView)> + use<> {
        let step = self.lines.steps()[direction];
        let first = centre.index() - RADIUS * step;
        // A cell is free if both its bits are 0. The shift drops the first `RADIUS` cells, so that
        // bit `2 * i` stands for the cell that is `i` steps after `first`.
        let mut free = !(line | line >> 1) >> (2 * RADIUS) & self.reach;
        std::iter::from_fn(move || {
            let shift = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            Some((Point::new(first + shift / 2 * step), line >> shift))
        })
    }

    pub(super) fn shape_table(&self) -> &'static ShapeTable {
        self.shape_table
    }

    /// What one step in `direction` adds to a point.
    pub(super) fn step(&self, direction: usize) -> isize {
        self.lines.steps()[direction] as isize
    }

    /// The line through `point` in `direction`.
    pub(super) fn view(&self, point: Point, direction: usize) -> LineView {
        self.lines.around(point, direction) >> (2 * RADIUS)
    }

    /// How many stones have been placed since the one that last changed `point`. The network's
    /// policy gives a move a bonus for each such age, and has only [`MOVE_KINDS`] bonuses, so the
    /// age is capped below that number.
    #[inline(always)]
    pub(crate) fn age(&self, point: Point) -> usize {
        let age = self.placements.len() - usize::from(self.states[point.index()].changed_by);
        age.min(MOVE_KINDS - 1)
    }

    #[inline(always)]
    pub(crate) fn group(&self, point: Point) -> FeatureGroup {
        self.states[point.index()].group
    }

    /// An id for the position made by the first `stones` stones now on the board. It changes
    /// whenever one of those stones is undone and another placed.
    #[inline(always)]
    pub(super) fn position_id(&self, stones: usize) -> u64 {
        stones.checked_sub(1).map_or(0, |last| self.placements[last].position_id)
    }

    /// For each cell that has changed since the board had `stones` stones: its features then, and
    /// its features now. Either is `None` if the cell was not [`nearby`](Self::nearby) at that
    /// time.
    #[inline(always)]
    pub(super) fn changes_since(
        &self,
        stones: usize,
    ) -> impl Iterator<Item = [Option<FeatureGroup>; 2]> {
        let first = self.placements.get(stones).map_or(self.changes.len(), |next| next.changes_len);
        let group =
            |state: &CellState| (state.is_free && state.changed_by > 0).then_some(state.group);
        // A cell may be logged several times. Only its first entry has the state from back then.
        (self.changes[first..].iter())
            .filter(move |(_, before)| usize::from(before.changed_by) <= stones)
            .map(move |(point, before)| [group(before), group(&self.states[point.index()])])
    }
}

/// A mask for a [`LineView`], with the low bit of each cell within `steps` of its centre.
fn reach_mask(steps: usize) -> LineView {
    (RADIUS - steps..=RADIUS + steps).map(|place| 1 << (2 * place)).sum()
}
