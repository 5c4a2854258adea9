//! A position that keeps every free cell's shapes, the threats and the evaluation up to date.

use super::cross::{Cross, CrossTable, Threat};
use super::lines::Lines;
use super::shape::{SIGHT, Shape, ShapeTable, View};
use super::spots::{Spot, SpotSet};
use super::threats::Threats;
use super::weights::{RECENCY, TEMPO, WORTH_PER_POINT};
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
    threats: usize,
    nearby: usize,
}

/// The sides are 0, which moves first, and 1. The one whose turn it is not is the waiter.
pub(super) struct Board {
    shapes: &'static ShapeTable,
    crosses: &'static CrossTable,
    /// The cells of a view that a stone on its centre affects.
    reach: View,
    lines: Lines,
    sites: Vec<Site>,
    threats: Threats,
    /// The cells that have been touched, free or not.
    nearby: Vec<Spot>,
    /// The worth of all the cells to each side, were it that side's turn.
    worth: [i32; 2],
    mover: usize,
    hash: u64,
    placements: Vec<Placement>,
    changes: Vec<(Spot, Site)>,
    nodes: u64,
}

impl Board {
    /// The position after `moves`, which are legal and make no five.
    pub(super) fn new(size: Size, exact: bool, moves: impl Iterator<Item = Cell>) -> Self {
        let lines = Lines::new(size);
        let mut board = Self {
            shapes: ShapeTable::get(exact),
            crosses: CrossTable::get(),
            reach: reach(if exact { SIGHT } else { SIGHT - 1 }),
            sites: vec![Site::default(); lines.spots()],
            threats: Threats::new(lines.spots()),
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
            threats: self.threats.mark(),
            nearby: self.nearby.len(),
        });
        self.toggle(spot);
        self.change(spot, [Cross::default(); 2]);
        self.sites[spot.index()].is_free = false;
        for direction in 0..4 {
            for (other, view) in self.in_reach(spot, direction, self.lines.around(spot, direction))
            {
                let old = self.sites[other.index()].crosses;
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
            self.worth[side] += i32::from(is.worth[0]) - i32::from(was.worth[0]);
            self.worth[1 - side] -= i32::from(is.worth[1]) - i32::from(was.worth[1]);
            if was.threat != is.threat {
                self.threats.shift(side, spot, was.threat, is.threat);
            }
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
        self.threats.rewind(placement.threats);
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
        self.threats.cells(side, threat)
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

    /// Whether the mover's stone on `spot` would give it a promising four on another line.
    /// This is far cheaper than placing the stone to see.
    pub(super) fn prepares_four(&self, spot: Spot) -> bool {
        let mover = self.mover();
        let shapes = self.cross(mover, spot).shapes();
        let mut directions =
            (0..4).filter(|&way| (Shape::OpenTwo..Shape::Four).contains(&shapes[way]));
        directions.any(|direction| {
            let line = self.lines.around(spot, direction) | 1 << (4 * SIGHT + mover);
            self.in_reach(spot, direction, line).any(|(other, view)| {
                let old = self.cross(mover, other);
                let new = old.with(direction, self.shapes.shape(view, mover));
                new != old && self.crosses.meaning(new).threat >= Threat::FourAndMore
            })
        })
    }

    /// The free cells on `line` that a stone on its centre affects, each with its view.
    #[inline]
    fn in_reach(
        &self,
        centre: Spot,
        direction: usize,
        line: u64,
    ) -> impl Iterator<Item = (Spot, View)> + use<> {
        let step = self.lines.steps()[direction];
        let first = centre.index() - SIGHT * step;
        let mut free = !(line | line >> 1) >> (2 * SIGHT) & self.reach;
        std::iter::from_fn(move || {
            let shift = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            Some((Spot::new(first + shift / 2 * step), line >> shift))
        })
    }

    fn view(&self, spot: Spot, direction: usize) -> View {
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
        (self.worth[self.mover()] + TEMPO) / WORTH_PER_POINT
    }
}

/// The low bit of each cell of a view that is no more than `steps` from its centre.
fn reach(steps: usize) -> View {
    (SIGHT - steps..=SIGHT + steps).map(|place| 1 << (2 * place)).sum()
}
