//! The specialist for boards of up to 64 cells on which the first to fill a winning set wins. A
//! *winning set* is the cells of one line or shape. The board may have layers, blocked cells or
//! edges that wrap.
//!
//! The [`mod@prover`] gets a verdict from two proof-number searches: "can the mover force a win?"
//! and "can its opponent?". It leaves the distance to the end to the general prover. On a board
//! with layers a [`threat_search`] looks for wins too, and [`cube`] lets `expert` play them. Games
//! like [`order_and_chaos`] have a prover of their own.

pub(crate) mod cube;
mod evaluation;
pub(crate) mod layout;
mod live_sets;
pub(crate) mod occupancy;
mod order_and_chaos;
mod pairing;
mod proof_search;
mod prover;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
mod threat_search;

use layout::{Cells, Layout};
use prover::SmallBoardProver;
use threat_search::ThreatProver;

use crate::bot::Prover;
use crate::bot::search::transposition::TranspositionTable;
use crate::engine::variant::{Marks, Turns, Variations};
use crate::engine::{Cell, GridRules, Kind, Line, Rules, Size, WinCondition, variant};

/// The prover for `rules`, if they suit one. Its table takes at most `memory` bytes.
pub(crate) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    let rules = rules.as_grid()?;
    let Some(layout) = layout_for(rules) else { return order_and_chaos::prover(rules, memory) };
    // Without layers, too few sets pass through each cell for the threat search to repay its cost.
    let threat_prover = if rules.size.is_layered() { ThreatProver::new(&layout) } else { None };
    Some(Box::new(SmallBoardProver {
        layout,
        threat_prover,
        table: TranspositionTable::new(memory),
    }))
}

/// The layout of `rules`, if the board is small and an extra mark can never harm its owner.
fn layout_for(rules: &GridRules) -> Option<Layout> {
    // Any number of players will do, since a prover is asked only when two are left in the game.
    let GridRules { size, players: _, gravity: false, misere: false, win, variations } = rules
    else {
        return None;
    };
    let Variations {
        wrap: _,
        blocked: _,
        marks: Marks::Own,
        breaker: false,
        keep: None,
        turns,
        renju: false,
    } = variations
    else {
        return None;
    };
    // With an exact line an extra mark can do harm, by making the line too long.
    let is_supported = |WinCondition(kind): &WinCondition| match kind {
        Kind::Line(Line { length: _, exact }) => !exact,
        Kind::Shape(_) => true,
    };
    if size.area() > Cells::BITS as usize
        || *turns != (Turns { first: 1, each: 1 })
        || !win.iter().all(is_supported)
    {
        return None;
    }
    let layout = Layout::new(
        variant::winning_sets(rules).iter().map(|set| mask(*size, &set.cells)).collect(),
    )?;
    let symmetries = match rules.is_plain() {
        true => symmetry::of_rectangle(size.width().into(), size.height().into()),
        false => symmetry::of_sets(&layout),
    };
    Some(Layout { symmetries, ..layout })
}

/// `cells` as a bitboard.
fn mask(size: Size, cells: &[Cell]) -> Cells {
    cells.iter().fold(0, |mask, &cell| mask | 1 << size.index(cell))
}
