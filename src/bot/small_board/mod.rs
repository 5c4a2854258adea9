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
use crate::engine::{GridRules, Kind, Line, Rules, WinCondition};

/// The prover for `rules`, if the board is small and an extra mark can never harm its owner.
pub(super) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    let rules = rules.as_grid()?;
    // With more players, it is asked only when two are left.
    let GridRules { size, players: _, gravity: false, misere: false, win } = rules else {
        return None;
    };
    let is_supported = |WinCondition(kind): &WinCondition| match kind {
        Kind::Line(Line { length: _, exact }) => !exact,
        Kind::Shape(_) => true,
    };
    if size.area() > Cells::BITS as usize || !win.iter().all(is_supported) {
        return None;
    }
    Some(Box::new(SmallBoardProver::new(layout_of(rules)?, memory)))
}

fn layout_of(rules: &GridRules) -> Option<Layout> {
    let (size, mut sets) = (rules.size, Vec::new());
    for pattern in rules.win.iter().flat_map(|condition| condition.strategy().patterns(size)) {
        sets.extend(size.cells().filter_map(|first| {
            let bit = |&offset| Some(1 << size.index(size.shift(first, offset)?));
            pattern.cells.iter().map(bit).sum::<Option<Cells>>()
        }));
    }
    Layout::new(size.width().into(), size.height().into(), sets)
}
