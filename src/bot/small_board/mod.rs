//! Verdicts for small boards on which the first to fill a winning set wins: K in a row, and shapes.
//!
//! A verdict is the answer to two questions, "can the mover force a win?" and "can its rival?".
//! Distances are left to the general prover. There is no player here, because `expert` needs the
//! distance too: it asks the whole solver.

mod evaluation;
mod layout;
mod pairing;
mod proof_numbers;
mod prover;
mod reduced;

use layout::{Cells, Layout};
use prover::SmallBoardProver;

use super::solver::Prover;
use super::transposition::TranspositionTable;
use super::winning_sets::winning_sets;
use crate::engine::{GridRules, Kind, Line, Rules, WinCondition};

/// The prover for `rules`, if the board is small and an extra mark can never harm its owner.
pub(super) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    let rules = rules.as_plain_grid()?;
    // With more players, it is asked only when two are left.
    let GridRules { size, players: _, gravity: false, misere: false, win, variations: _ } = rules
    else {
        return None;
    };
    let is_supported = |WinCondition(kind): &WinCondition| match kind {
        Kind::Line(Line { length: _, exact }) => !exact,
        Kind::Shape(_) => true,
    };
    if size.area() > Cells::BITS as usize || !win.iter().all(is_supported) {
        return None;
    }
    let layout = Layout::new(*size, &winning_sets(rules))?;
    Some(Box::new(SmallBoardProver { layout, table: TranspositionTable::new(memory) }))
}
