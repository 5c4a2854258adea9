//! A position that keeps every free cell's shapes and features, and the threats, up to date.

use super::forbidden::BLACK;
use super::lines::Lines;
use super::pattern::PatternTable;
use super::points::{Point, PointSet};
use super::shape::{RADIUS, Shape, ShapeTable, View};
use super::threats::Threats;
use super::threats::{Cross, CrossTable, Threat};
use crate::bot::search::hardware::with_best_instructions;
use crate::bot::specialists::network::{Feature, MOVE_KINDS};
use crate::engine::{Cell, FiveRule, Size, mix};

/// What the network sees of a free cell: the line in each direction.
pub(crate) type Group = [Feature; 4];

#[derive(Clone, Copy, Default)]
struct CellState {
    group: Group,
    /// By side.
    crosses: [Cross; 2],
    /// The number of the stone that last changed either, or 0 if none has.
    touched: u16,
    is_free: bool,
}

/// What is needed to undo a stone.
struct Placement {
    point: Point,
    stamp: u64,
    changes: usize,
    threats: usize,
    nearby: usize,
}

/// Of sides 0 and 1, the *mover* is the one whose turn it is, and the other is the *opponent*.
pub(crate) struct Board {
    is_renju: bool,
    shapes: &'static ShapeTable,
    patterns: &'static PatternTable,
    crosses: &'static CrossTable,
    /// The cells of a view that a stone on its centre affects.
    reach: View,
    lines: Lines,
    states: Vec<CellState>,
    threats: Threats,
    /// The cells whose lines some stone has changed, free or not.
    nearby: Vec<Point>,
    mover: usize,
    hash: u64,
    placements: Vec<Placement>,
    changes: Vec<(Point, CellState)>,
    /// How many stones have ever been placed, and how many of those only set up the position.
    placed: u64,
    given: u64,
}

impl Board {
    /// An empty board, with side 0 to move.
    pub(crate) fn new(size: Size, rule: FiveRule) -> Self {
        let lines = Lines::new(size);
        let mut board = Self {
            is_renju: rule == FiveRule::Renju,
            shapes: ShapeTable::get(rule),
            patterns: PatternTable::get(rule),
            crosses: CrossTable::get(),
            reach: reach(if rule == FiveRule::Freestyle { RADIUS - 1 } else { RADIUS }),
            states: vec![CellState::default(); lines.points()],
            threats: Threats::new(lines.points()),
            lines,
            nearby: Vec::new(),
            mover: 0,
            hash: 0,
            placements: Vec::new(),
            changes: Vec::new(),
            placed: 0,
            given: 0,
        };
        for cell in size.cells() {
            let point = board.point(cell);
            let patterns = [0, 1, 2, 3].map(|way| board.patterns.pattern(board.view(point, way)));
            let cross = (0..4)
                .fold(Cross::default(), |cross, way| cross.with(way, patterns[way].shapes[0]));
            let group = patterns.map(|pattern| pattern.feature);
            board.states[point.index()] =
                CellState { group, crosses: [cross; 2], touched: 0, is_free: true };
        }
        board
    }

    /// Adds `stones`, each with its side, in any order and any numbers. Then it is `mover`'s turn.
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
        Self { given: self.placed, ..self }
    }

    fn give_turn_to(&mut self, side: usize) {
        if self.mover() != side {
            self.pass();
        }
    }

    /// Puts the mover's stone on a free cell, and updates the cells in line with it.
    pub(crate) fn place(&mut self, point: Point) {
        with_best_instructions!(|_| self.put_stone(point));
    }

    #[inline(always)]
    fn put_stone(&mut self, point: Point) {
        self.placed += 1;
        self.placements.push(Placement {
            point,
            stamp: self.placed,
            changes: self.changes.len(),
            threats: self.threats.mark(),
            nearby: self.nearby.len(),
        });
        self.toggle(point);
        self.change(point, [Cross::default(); 2]).is_free = false;
        for direction in 0..4 {
            let line = self.lines.around(point, direction);
            for (other, view) in self.in_reach(point, direction, line) {
                let (old, pattern) = (&self.states[other.index()], self.patterns.pattern(view));
                let cross = |side: usize| old.crosses[side].with(direction, pattern.shapes[side]);
                let crosses = [cross(0), cross(1)];
                if pattern.feature != old.group[direction] || crosses != old.crosses {
                    self.change(other, crosses).group[direction] = pattern.feature;
                }
            }
        }
        self.pass();
    }

    /// Logs a cell's state, and gives it new crosses. The caller may change the rest.
    #[inline(always)]
    fn change(&mut self, point: Point, crosses: [Cross; 2]) -> &mut CellState {
        let state = &mut self.states[point.index()];
        self.changes.push((point, *state));
        if state.touched == 0 {
            self.nearby.push(point);
        }
        for (side, cross) in crosses.into_iter().enumerate() {
            let (was, is) = (self.crosses.threat(state.crosses[side]), self.crosses.threat(cross));
            if was != is {
                self.threats.shift(side, point, was, is);
            }
        }
        (state.crosses, state.touched) = (crosses, self.placements.len() as u16);
        state
    }

    /// Takes back the latest stone.
    pub(super) fn undo(&mut self) {
        let Some(placement) = self.placements.pop() else { return };
        self.pass();
        self.toggle(placement.point);
        for (point, state) in self.changes.drain(placement.changes..).rev() {
            self.states[point.index()] = state;
        }
        self.threats.rewind(placement.threats);
        self.nearby.truncate(placement.nearby);
    }

    fn toggle(&mut self, point: Point) {
        self.lines.toggle(point, self.mover);
        self.hash ^= mix((2 * point.index() + self.mover) as u64);
    }

    /// Gives the turn away. Another pass takes it back.
    pub(super) fn pass(&mut self) {
        self.mover ^= 1;
        self.hash = !self.hash;
    }

    pub(crate) fn mover(&self) -> usize {
        self.mover & 1
    }

    pub(super) fn opponent(&self) -> usize {
        !self.mover & 1
    }

    pub(super) fn is_renju(&self) -> bool {
        self.is_renju
    }

    /// Whether some points can be forbidden to `side`.
    pub(super) fn restricts(&self, side: usize) -> bool {
        self.is_renju && side == BLACK
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    /// How many stones have been tried.
    pub(crate) fn nodes(&self) -> u64 {
        self.placed - self.given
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

    /// The free cells whose lines some stone has changed.
    pub(crate) fn nearby(&self) -> impl Iterator<Item = Point> {
        self.nearby.iter().copied().filter(|&point| self.is_free(point))
    }

    /// The other free cells. None of them is forbidden.
    pub(super) fn remote(&self) -> impl Iterator<Item = Point> {
        let states = self.states.iter().enumerate();
        states
            .filter(|(_, state)| state.is_free && state.touched == 0)
            .map(|(at, _)| Point::new(at))
    }

    /// The cells on which `side` would make `threat`.
    pub(super) fn cells(&self, side: usize, threat: Threat) -> &PointSet {
        self.threats.cells(side, threat)
    }

    pub(super) fn cross(&self, side: usize, point: Point) -> Cross {
        self.states[point.index()].crosses[side]
    }

    pub(super) fn threat(&self, side: usize, point: Point) -> Threat {
        self.crosses.threat(self.cross(side, point))
    }

    /// The cells on which `side` could make five, after making a four on `point`.
    pub(super) fn completions(&self, side: usize, point: Point) -> impl Iterator<Item = Point> {
        let shapes = self.cross(side, point).shapes();
        let fours = (0..4).filter(move |&direction| shapes[direction] >= Shape::Four);
        fours.flat_map(move |direction| {
            let step = self.step(direction);
            let completions = self.shapes.completions(self.view(point, direction), side);
            completions.map(move |steps| point.plus(steps * step))
        })
    }

    /// Whether the mover's stone on `point` would give it a promising four on another line.
    /// This is far cheaper than placing the stone to see.
    pub(super) fn prepares_four(&self, point: Point) -> bool {
        let mover = self.mover();
        let shapes = self.cross(mover, point).shapes();
        let mut directions =
            (0..4).filter(|&way| (Shape::OpenTwo..Shape::Four).contains(&shapes[way]));
        directions.any(|direction| {
            let line = self.lines.around(point, direction) | 1 << (4 * RADIUS + mover);
            self.in_reach(point, direction, line).any(|(other, view)| {
                let old = self.cross(mover, other);
                let new = old.with(direction, self.shapes.shape(view, mover));
                new != old && self.crosses.threat(new) >= Threat::FourAndMore
            })
        })
    }

    /// The free cells on `line` that a stone on its centre affects, each with its view.
    #[inline]
    fn in_reach(
        &self,
        centre: Point,
        direction: usize,
        line: u64,
    ) -> impl Iterator<Item = (Point, View)> + use<> {
        let step = self.lines.steps()[direction];
        let first = centre.index() - RADIUS * step;
        let mut free = !(line | line >> 1) >> (2 * RADIUS) & self.reach;
        std::iter::from_fn(move || {
            let shift = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            Some((Point::new(first + shift / 2 * step), line >> shift))
        })
    }

    pub(super) fn shapes(&self) -> &'static ShapeTable {
        self.shapes
    }

    /// What one step in `direction` adds to a point.
    pub(super) fn step(&self, direction: usize) -> isize {
        self.lines.steps()[direction] as isize
    }

    pub(super) fn view(&self, point: Point, direction: usize) -> View {
        self.lines.around(point, direction) >> (2 * RADIUS)
    }

    /// How many plies ago a stone last changed a line of `point`, capped to be a kind of move.
    #[inline(always)]
    pub(crate) fn age(&self, point: Point) -> usize {
        let age = self.placements.len() - usize::from(self.states[point.index()].touched);
        age.min(MOVE_KINDS - 1)
    }

    #[inline(always)]
    pub(crate) fn group(&self, point: Point) -> Group {
        self.states[point.index()].group
    }

    /// A number that tells the present first `stones` stones from any others this board has had.
    #[inline(always)]
    pub(super) fn stamp(&self, stones: usize) -> u64 {
        stones.checked_sub(1).map_or(0, |last| self.placements[last].stamp)
    }

    /// The group of each cell that has changed since there were `stones` stones: then, and now.
    /// Only the cells that are [`nearby`](Self::nearby) have one.
    #[inline(always)]
    pub(super) fn changes_since(&self, stones: usize) -> impl Iterator<Item = [Option<Group>; 2]> {
        let first = self.placements.get(stones).map_or(self.changes.len(), |next| next.changes);
        let group = |state: &CellState| (state.is_free && state.touched > 0).then_some(state.group);
        (self.changes[first..].iter())
            .filter(move |(_, before)| usize::from(before.touched) <= stones)
            .map(move |(point, before)| [group(before), group(&self.states[point.index()])])
    }
}

/// The low bit of each cell of a view that is no more than `steps` from its centre.
fn reach(steps: usize) -> View {
    (RADIUS - steps..=RADIUS + steps).map(|place| 1 << (2 * place)).sum()
}
