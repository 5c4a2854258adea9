//! A position that keeps every free cell's shapes, the threats and the evaluation up to date.

use super::cross::{Cross, CrossTable, Threat};
use super::lines::Lines;
use super::shape::{SIGHT, Shape, ShapeTable};
use super::spots::{Spot, SpotSet};
use super::weights::{RECENCY, TEMPO};
use crate::engine::{Cell, Size, mix};

#[derive(Clone, Copy, Default)]
struct Site {
    /// By side.
    crosses: [Cross; 2],
    /// The number of the stone that last changed the crosses, or 0 if none has.
    touched: u16,
    is_free: bool,
}

/// What it takes to lift a stone again.
struct Placement {
    spot: Spot,
    worth: [i32; 2],
    changes: usize,
    shifts: usize,
    nearby: usize,
}

/// A cell's change from one threat to another.
#[derive(Clone, Copy)]
struct Shift {
    spot: Spot,
    side: u8,
    from: Threat,
    to: Threat,
}

/// The sides are 0, which moves first, and 1.
pub(super) struct Board {
    shapes: &'static ShapeTable,
    crosses: &'static CrossTable,
    /// The low bit of each cell that a stone affects, counted from `SIGHT` cells behind it.
    reach: u64,
    lines: Lines,
    sites: Vec<Site>,
    /// The free cells of each threat but `None`, by side.
    threats: [[SpotSet; Threat::COUNT]; 2],
    /// The cells that have been touched, free or not.
    nearby: Vec<Spot>,
    /// The worth of all the cells to each side, were it that side's turn.
    worth: [i32; 2],
    mover: usize,
    hash: u64,
    placements: Vec<Placement>,
    changes: Vec<(Spot, Site)>,
    shifts: Vec<Shift>,
    nodes: u64,
}

impl Board {
    /// The position after `moves`, which are legal and make no five.
    pub(super) fn new(size: Size, exact: bool, moves: impl Iterator<Item = Cell>) -> Self {
        let lines = Lines::new(size);
        let mut board = Self {
            shapes: ShapeTable::get(exact),
            crosses: CrossTable::get(),
            reach: if exact { 0x15_5555 } else { 0x05_5554 },
            sites: vec![Site::default(); lines.spots()],
            threats: [(); 2].map(|()| std::array::from_fn(|_| SpotSet::new(lines.spots()))),
            lines,
            nearby: Vec::new(),
            worth: [0; 2],
            mover: 0,
            hash: 0,
            placements: Vec::new(),
            changes: Vec::new(),
            shifts: Vec::new(),
            nodes: 0,
        };
        for cell in size.cells() {
            let spot = board.spot(cell);
            let cross = (0..4).fold(Cross::default(), |cross, direction| {
                cross.with(direction, board.shapes.shape(board.view(spot, direction), 0))
            });
            board.sites[spot.index()] = Site { crosses: [cross; 2], touched: 0, is_free: true };
        }
        moves.for_each(|cell| board.place(board.spot(cell)));
        board.nodes = 0;
        board
    }

    /// Puts the mover's stone on a free cell. It changes only the cells in sight of that one.
    pub(super) fn place(&mut self, spot: Spot) {
        self.placements.push(Placement {
            spot,
            worth: self.worth,
            changes: self.changes.len(),
            shifts: self.shifts.len(),
            nearby: self.nearby.len(),
        });
        self.toggle(spot);
        self.change(spot, [Cross::default(); 2]);
        self.sites[spot.index()].is_free = false;
        for (direction, step) in self.lines.steps().into_iter().enumerate() {
            let line = self.lines.around(spot, direction);
            let mut free = !(line | line >> 1) >> (2 * SIGHT) & self.reach;
            while free != 0 {
                let shift = free.trailing_zeros() as usize;
                free &= free - 1;
                let other = Spot::new(spot.index() + shift / 2 * step - SIGHT * step);
                let old = self.sites[other.index()].crosses;
                let cross =
                    |side: usize| old[side].with(direction, self.shapes.shape(line >> shift, side));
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
    fn change(&mut self, spot: Spot, crosses: [Cross; 2]) {
        let site = &mut self.sites[spot.index()];
        let old = *site;
        *site = Site { crosses, touched: self.placements.len() as u16, ..old };
        self.changes.push((spot, old));
        if old.touched == 0 {
            self.nearby.push(spot);
        }
        for (side, cross) in crosses.into_iter().enumerate() {
            let (was, is) = (self.crosses.meaning(old.crosses[side]), self.crosses.meaning(cross));
            self.worth[side] += i32::from(is.worth[0] - was.worth[0]);
            self.worth[1 - side] -= i32::from(is.worth[1] - was.worth[1]);
            if was.threat != is.threat {
                let shift = Shift { spot, side: side as u8, from: was.threat, to: is.threat };
                self.shifts.push(shift);
                self.refile(shift);
            }
        }
    }

    fn refile(&mut self, Shift { spot, side, from, to }: Shift) {
        let sets = &mut self.threats[usize::from(side)];
        if from != Threat::None {
            sets[from as usize].remove(spot);
        }
        if to != Threat::None {
            sets[to as usize].insert(spot);
        }
    }

    /// Lifts the latest stone.
    pub(super) fn undo(&mut self) {
        let Some(placement) = self.placements.pop() else { return };
        self.pass();
        self.toggle(placement.spot);
        for (spot, site) in self.changes.drain(placement.changes..).rev() {
            self.sites[spot.index()] = site;
        }
        for index in (placement.shifts..self.shifts.len()).rev() {
            let shift = self.shifts[index];
            self.refile(Shift { from: shift.to, to: shift.from, ..shift });
        }
        self.shifts.truncate(placement.shifts);
        self.nearby.truncate(placement.nearby);
        self.worth = placement.worth;
    }

    fn toggle(&mut self, spot: Spot) {
        self.lines.toggle(spot, self.mover);
        self.hash ^= mix((2 * spot.index() + self.mover) as u64);
    }

    /// Gives the turn away. Another pass takes it back.
    pub(super) fn pass(&mut self) {
        self.mover ^= 1;
        self.hash = !self.hash;
    }

    pub(super) fn mover(&self) -> usize {
        self.mover & 1
    }

    pub(super) fn waiter(&self) -> usize {
        !self.mover & 1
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

    /// The number of free cells.
    pub(super) fn room(&self) -> usize {
        self.size().area() - self.placements.len()
    }

    pub(super) fn spot(&self, cell: Cell) -> Spot {
        self.lines.spot(cell)
    }

    pub(super) fn cell(&self, spot: Spot) -> Cell {
        self.lines.cell(spot)
    }

    pub(super) fn is_free(&self, spot: Spot) -> bool {
        self.sites[spot.index()].is_free
    }

    /// The free cells whose shapes some stone has changed.
    pub(super) fn nearby(&self) -> impl Iterator<Item = Spot> {
        self.nearby.iter().copied().filter(|&spot| self.is_free(spot))
    }

    /// The other free cells.
    pub(super) fn remote(&self) -> impl Iterator<Item = Spot> {
        let sites = self.sites.iter().enumerate();
        sites.filter(|(_, site)| site.is_free && site.touched == 0).map(|(at, _)| Spot::new(at))
    }

    /// The cells on which `side` would make `threat`.
    pub(super) fn cells(&self, side: usize, threat: Threat) -> &SpotSet {
        &self.threats[side][threat as usize]
    }

    pub(super) fn cross(&self, side: usize, spot: Spot) -> Cross {
        self.sites[spot.index()].crosses[side]
    }

    pub(super) fn threat(&self, side: usize, spot: Spot) -> Threat {
        self.crosses.meaning(self.cross(side, spot)).threat
    }

    /// The cells on which `side` could make five, after making a four on `spot`.
    pub(super) fn completions(&self, side: usize, spot: Spot) -> impl Iterator<Item = Spot> {
        let shapes = self.cross(side, spot).shapes();
        (0..4).filter(move |&direction| shapes[direction] >= Shape::Four).flat_map(
            move |direction| {
                let step = self.lines.steps()[direction] as isize;
                let completions = self.shapes.completions(self.view(spot, direction), side);
                completions.map(move |steps| spot.plus(steps * step))
            },
        )
    }

    fn view(&self, spot: Spot, direction: usize) -> u64 {
        self.lines.around(spot, direction) >> (2 * SIGHT)
    }

    /// How many plies ago a stone last changed the shapes on `spot`, as far as that is weighed.
    pub(super) fn age(&self, spot: Spot) -> usize {
        let age = self.placements.len() - usize::from(self.sites[spot.index()].touched);
        age.min(RECENCY.len() - 1)
    }

    /// How likely `spot` is to be the best move.
    pub(super) fn appeal(&self, spot: Spot) -> i32 {
        let appeal = |side, role: usize| self.crosses.meaning(self.cross(side, spot)).appeal[role];
        i32::from(appeal(self.mover(), 0) + appeal(self.waiter(), 1)) + RECENCY[self.age(spot)]
    }

    /// How well the mover stands, if neither side is about to make five or an open four.
    pub(super) fn evaluation(&self) -> i32 {
        (self.worth[self.mover()] + TEMPO) / 8
    }
}
