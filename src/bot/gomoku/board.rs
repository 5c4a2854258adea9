//! A position that keeps every free cell's shapes, the threats and the evaluation up to date.

use super::cross::{Cross, CrossTable, Threat};
use super::forbidden::BLACK;
use super::lines::Lines;
use super::points::{Point, PointSet};
use super::shape::{RADIUS, Shape, ShapeTable, View};
use super::threats::Threats;
use super::weights::{RECENCY, TEMPO, WORTH_SCALE};
use crate::engine::{Cell, FiveRule, Size, mix};

#[derive(Clone, Copy, Default)]
struct CellState {
    /// By side.
    crosses: [Cross; 2],
    /// The number of the stone that last changed the crosses, or 0 if none has.
    touched: u16,
    is_free: bool,
}

/// What is needed to undo a stone.
struct Placement {
    point: Point,
    worth: [i32; 2],
    changes: usize,
    threats: usize,
    nearby: usize,
}

/// Of sides 0 and 1, the *mover* is the one whose turn it is, and the other is the *opponent*.
pub(super) struct Board {
    is_renju: bool,
    shapes: &'static ShapeTable,
    crosses: &'static CrossTable,
    /// The cells of a view that a stone on its centre affects.
    reach: View,
    lines: Lines,
    states: Vec<CellState>,
    threats: Threats,
    /// The cells whose shapes some stone has changed, free or not.
    nearby: Vec<Point>,
    /// By side: the worth of all the cells, if it is that side's turn.
    worth: [i32; 2],
    mover: usize,
    hash: u64,
    placements: Vec<Placement>,
    changes: Vec<(Point, CellState)>,
    nodes: u64,
}

impl Board {
    /// An empty board, with side 0 to move.
    pub(super) fn new(size: Size, rule: FiveRule) -> Self {
        let lines = Lines::new(size);
        let mut board = Self {
            is_renju: rule == FiveRule::Renju,
            shapes: ShapeTable::get(rule),
            crosses: CrossTable::get(),
            reach: reach(if rule == FiveRule::Freestyle { RADIUS - 1 } else { RADIUS }),
            states: vec![CellState::default(); lines.points()],
            threats: Threats::new(lines.points()),
            lines,
            nearby: Vec::new(),
            worth: [0; 2],
            mover: 0,
            hash: 0,
            placements: Vec::new(),
            changes: Vec::new(),
            nodes: 0,
        };
        for cell in size.cells() {
            let point = board.point(cell);
            let cross = (0..4).fold(Cross::default(), |cross, direction| {
                cross.with(direction, board.shapes.shape(board.view(point, direction), 0))
            });
            board.states[point.index()] =
                CellState { crosses: [cross; 2], touched: 0, is_free: true };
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
        Self { nodes: 0, ..self }
    }

    fn give_turn_to(&mut self, side: usize) {
        if self.mover() != side {
            self.pass();
        }
    }

    /// Puts the mover's stone on a free cell, and updates the cells in line with it.
    pub(super) fn place(&mut self, point: Point) {
        self.placements.push(Placement {
            point,
            worth: self.worth,
            changes: self.changes.len(),
            threats: self.threats.mark(),
            nearby: self.nearby.len(),
        });
        self.toggle(point);
        self.change(point, [Cross::default(); 2]);
        self.states[point.index()].is_free = false;
        for direction in 0..4 {
            for (other, view) in
                self.in_reach(point, direction, self.lines.around(point, direction))
            {
                let old = self.states[other.index()].crosses;
                let cross = |side: usize| old[side].with(direction, self.shapes.shape(view, side));
                let new = [cross(0), cross(1)];
                if new != old {
                    self.change(other, new);
                }
            }
        }
        self.pass();
        self.nodes += 1;
    }

    #[inline(always)]
    fn change(&mut self, point: Point, crosses: [Cross; 2]) {
        let state = &mut self.states[point.index()];
        let old = *state;
        *state = CellState { crosses, touched: self.placements.len() as u16, ..old };
        self.changes.push((point, old));
        if old.touched == 0 {
            self.nearby.push(point);
        }
        for (side, cross) in crosses.into_iter().enumerate() {
            let (was, is) = (self.crosses.value(old.crosses[side]), self.crosses.value(cross));
            self.worth[side] += i32::from(is.worth[0]) - i32::from(was.worth[0]);
            self.worth[1 - side] -= i32::from(is.worth[1]) - i32::from(was.worth[1]);
            if was.threat != is.threat {
                self.threats.shift(side, point, was.threat, is.threat);
            }
        }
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
        self.worth = placement.worth;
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

    pub(super) fn mover(&self) -> usize {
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
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(super) fn size(&self) -> Size {
        self.lines.size()
    }

    pub(super) fn free_cells(&self) -> usize {
        self.size().area() - self.placements.len()
    }

    pub(super) fn point(&self, cell: Cell) -> Point {
        self.lines.point(cell)
    }

    pub(super) fn cell(&self, point: Point) -> Cell {
        self.lines.cell(point)
    }

    pub(super) fn is_free(&self, point: Point) -> bool {
        self.states[point.index()].is_free
    }

    pub(super) fn free(&self) -> impl Iterator<Item = Point> {
        (0..self.states.len()).map(Point::new).filter(|&point| self.is_free(point))
    }

    /// The free cells whose shapes some stone has changed.
    pub(super) fn nearby(&self) -> impl Iterator<Item = Point> {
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
        self.crosses.value(self.cross(side, point)).threat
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
                new != old && self.crosses.value(new).threat >= Threat::FourAndMore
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

    /// How many plies ago a stone last changed the shapes on `point`, capped to index [`RECENCY`].
    pub(super) fn age(&self, point: Point) -> usize {
        let age = self.placements.len() - usize::from(self.states[point.index()].touched);
        age.min(RECENCY.len() - 1)
    }

    /// How likely `point` is to be the best move.
    pub(super) fn priority(&self, point: Point) -> i32 {
        let priority =
            |side, role: usize| self.crosses.value(self.cross(side, point)).priority[role];
        i32::from(priority(self.mover(), 0) + priority(self.opponent(), 1))
            + RECENCY[self.age(point)]
    }

    /// How well the mover stands, if neither side is about to make five or an open four.
    pub(super) fn evaluation(&self) -> i32 {
        (self.worth[self.mover()] + TEMPO) / WORTH_SCALE
    }
}

/// The low bit of each cell of a view that is no more than `steps` from its centre.
fn reach(steps: usize) -> View {
    (RADIUS - steps..=RADIUS + steps).map(|place| 1 << (2 * place)).sum()
}
