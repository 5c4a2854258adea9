//! Limits a search by counting its steps. No clock is read, so a seed gives the same puzzles on
//! any machine and under any load.

use crate::bot::{Interrupted, StopSignal};
use crate::engine::Rules;

/// The units of effort that an optimised build gets through in about a millisecond.
pub(super) const UNITS_PER_MS: u64 = 10_000;

/// Counts the units of effort that a search spends, and interrupts the search at a limit.
pub(super) struct EffortMeter {
    spent: u64,
    /// The most that `spent` may come to.
    limit: u64,
    stop: StopSignal,
}

impl EffortMeter {
    /// A meter that has no limit until [`Self::allow`] sets one.
    pub(super) fn new(stop: &StopSignal) -> Self {
        Self { spent: 0, limit: u64::MAX, stop: stop.clone() }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// Allows `units` more from now on, in place of whatever was left.
    pub(super) fn allow(&mut self, units: u64) {
        self.limit = self.spent.saturating_add(units);
    }

    /// Counts `units`. Fails if that passes the limit, or if the stop signal is raised.
    pub(super) fn spend(&mut self, units: usize) -> Result<(), Interrupted> {
        self.spent += units as u64;
        if self.spent > self.limit || self.stop.is_raised() { Err(Interrupted) } else { Ok(()) }
    }

    pub(super) fn stop(&self) -> &StopSignal {
        &self.stop
    }
}

/// The units of effort that each kind of step takes under one set of rules. The figures are rough.
/// They decide when a search gives up, and never what it proves.
#[derive(Clone, Copy)]
pub(super) struct StepCosts {
    /// Building the search's model of a position.
    pub(super) build_model: usize,
    /// Playing a move on the model, and taking it back.
    pub(super) play_move: usize,
    /// Listing and sorting the moves of a position.
    pub(super) list_moves: usize,
    /// Having a weak bot choose a move.
    pub(super) bot_move: usize,
    /// Having the solver search one position.
    pub(super) solver_node: usize,
}

impl StepCosts {
    pub(super) fn of(rules: &Rules) -> Self {
        let Some(grid) = rules.as_grid() else {
            let bot_move = if rules.is_chess() { 4_000 } else { 400 };
            return Self {
                build_model: 20,
                play_move: 3,
                list_moves: 20,
                bot_move,
                solver_node: 5,
            };
        };
        let area = rules.size().area();
        // The number of sets of cells that win grows with the cells and with the win conditions.
        let rough_set_count = area * grid.win.len();
        let (build_model, play_move, list_moves, solver_node) = match grid.is_plain() {
            true if grid.gravity => (50 + 2 * rough_set_count, 4, 20, 3),
            true => (50 + 2 * rough_set_count, 5, 20 + area / 2, 15),
            false => (100 + 25 * rough_set_count, 8, 20 + 2 * area, 10 + area),
        };
        let bot_move = 100 + build_model + 3 * list_moves + 30 * play_move;
        Self { build_model, play_move, list_moves, bot_move, solver_node }
    }
}
