//! Whether the latest mark meets a win condition. Only the run through it is looked at, so the size
//! of the board makes no difference.

use alloc::vec::Vec;

use super::Variant;
use super::space::{Step, reversed};
use crate::engine::win::{Kind, Line};
use crate::engine::{Cell, Seat, WinCondition};

impl Variant {
    pub(super) fn is_met(&self, win: &WinCondition, cell: Cell, letter: Seat) -> bool {
        match &win.0 {
            Kind::Line(line) => self.winning_ways(*line, cell, letter).next().is_some(),
            Kind::Shape(_) => !self.cells_meeting(win, cell, letter).is_empty(),
        }
    }

    pub(super) fn cells_meeting(&self, win: &WinCondition, cell: Cell, letter: Seat) -> Vec<Cell> {
        match &win.0 {
            Kind::Line(line) => self
                .winning_ways(*line, cell, letter)
                .flat_map(|way| self.run(cell, way, letter))
                .collect(),
            Kind::Shape(shape) => shape
                .matches(self.rules.size, cell, |other| self.letter(other) == Some(letter))
                .flatten()
                .collect(),
        }
    }

    fn winning_ways(&self, line: Line, cell: Cell, letter: Seat) -> impl Iterator<Item = Step> {
        let (length, is_exact) =
            (usize::from(line.length_on(self.rules.size)), self.rules.is_exact_for(line, letter));
        self.space.directions().iter().copied().filter(move |&way| {
            let run = self.run(cell, way, letter).take(length + 1).count();
            run == length || (run > length && !is_exact)
        })
    }

    /// The unbroken line of `letter` through `cell`. Where that is a ring, each cell comes once.
    fn run(&self, cell: Cell, way: Step, letter: Seat) -> impl Iterator<Item = Cell> {
        let arm = move |way| {
            self.space.beyond(cell, way).take_while(move |&next| self.letter(next) == Some(letter))
        };
        // The arm behind begins where the arm ahead ends only if they are the same ring.
        let mut last_ahead = None;
        let ahead = arm(way).map(|next| (true, next));
        let arms = ahead.chain(arm(reversed(way)).map(|next| (false, next))).map_while(
            move |(is_ahead, next)| {
                last_ahead = if is_ahead { Some(next) } else { last_ahead };
                (is_ahead || last_ahead != Some(next)).then_some(next)
            },
        );
        [cell].into_iter().chain(arms)
    }

    /// The other cells of every line through `cell` that is long enough to win.
    pub(super) fn cells_in_line_with(&self, cell: Cell) -> Vec<Cell> {
        let length =
            self.rules.line().map_or(usize::MAX, |line| line.length_on(self.rules.size).into());
        let line = |&way| {
            let arm = |way| self.space.beyond(cell, way).take(length - 1);
            let mut others: Vec<Cell> = arm(way).chain(arm(reversed(way))).collect();
            others.sort_unstable();
            others.dedup();
            others
        };
        self.space
            .directions()
            .iter()
            .map(line)
            .filter(|others| others.len() + 1 >= length)
            .flatten()
            .collect()
    }
}
