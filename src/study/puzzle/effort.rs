//! Effort, counted without a clock, so that a seed gives the same puzzles on any machine.

use crate::bot::{Interrupted, StopSignal};
use crate::engine::{BoardKind, Rules};

/// About a millisecond's work, for an optimised build on an ordinary machine.
pub(super) const MILLI: u64 = 10_000;

pub(super) struct Work {
    done: u64,
    limit: u64,
    stop: StopSignal,
}

impl Work {
    /// It has no limit until [`Self::allow`] sets one.
    pub(super) fn new(stop: &StopSignal) -> Self {
        Self { done: 0, limit: u64::MAX, stop: stop.clone() }
    }

    pub(super) fn done(&self) -> u64 {
        self.done
    }

    /// Allows this much from now on, in place of whatever was left.
    pub(super) fn allow(&mut self, amount: u64) {
        self.limit = self.done.saturating_add(amount);
    }

    pub(super) fn spend(&mut self, amount: usize) -> Result<(), Interrupted> {
        self.done += amount as u64;
        if self.done > self.limit || self.stop.is_raised() { Err(Interrupted) } else { Ok(()) }
    }

    pub(super) fn stop(&self) -> &StopSignal {
        &self.stop
    }
}

/// What each kind of step takes under some rules. The figures are rough, and decide only when a
/// search gives up.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// To make a model of a position.
    pub(super) model: usize,
    /// To make a move on that, and take it back.
    pub(super) a_move: usize,
    /// To list and sort the moves.
    pub(super) listing: usize,
    /// For a weak bot to choose a move.
    pub(super) choice: usize,
    /// For the solver to search a position.
    pub(super) node: usize,
}

impl Costs {
    pub(super) fn of(rules: &Rules) -> Self {
        let area = rules.size().area();
        let Some(grid) = rules.as_grid() else {
            let choice = if rules.board_kind() == BoardKind::Pieces { 4_000 } else { 400 };
            return Self { model: 20, a_move: 3, listing: 20, choice, node: 5 };
        };
        // There are a few winning sets for each cell and condition.
        let sets = area * grid.win.len();
        let (model, a_move, listing, node) = match grid.is_plain() {
            true if grid.gravity => (50 + 2 * sets, 4, 20, 3),
            true => (50 + 2 * sets, 5, 20 + area / 2, 15),
            false => (100 + 25 * sets, 8, 20 + 2 * area, 10 + area),
        };
        Self { model, a_move, listing, choice: 100 + model + 3 * listing + 30 * a_move, node }
    }
}
