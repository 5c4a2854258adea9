//! Finds wins by a sequence of threats. Each move threatens to fill a winning set, so each reply is
//! forced, and the last move is a *fork*: it makes two threats at once.

use std::cell::Cell;

use super::position::ThreatPosition;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::ProofNumberSearch;
use crate::bot::specialists::small_board::layout::{Cells, each_cell};
use crate::engine::mix;

/// The most moves that a sequence can have, since each move and its block take two cells.
pub(super) const MAX_SEQUENCE_MOVES: u32 = Cells::BITS / 2;

/// The attacker's moves, as cell indices in reverse order.
pub(super) struct ThreatSequence(Vec<usize>);

impl ThreatSequence {
    pub(super) fn first(&self) -> Option<usize> {
        self.0.last().copied()
    }

    /// Whether this sequence also wins in `position`, whose mover has no win at once.
    pub(super) fn wins(&self, position: &ThreatPosition) -> bool {
        let mut position = *position;
        for &cell in self.0.iter().rev() {
            let threats = position.threats_from(cell);
            if position.safe_moves() & 1 << cell == 0 || threats == 0 {
                return false;
            } else if is_fork(threats) {
                return true;
            }
            position = position.after(cell).after(threats.trailing_zeros() as usize);
        }
        false
    }
}

/// Whether there are at least two threats: clearing the lowest bit leaves another.
fn is_fork(threats: Cells) -> bool {
    threats & threats.wrapping_sub(1) != 0
}

pub(super) struct SequenceFinder {
    /// A cache of the hashes of positions that have no sequence. A collision can hide a win, but
    /// never invent one. (`Cell` is the standard library's, and not a cell of the board.)
    dead_ends: Vec<Cell<u64>>,
}

impl SequenceFinder {
    const SLOTS: usize = 1 << 16;

    pub(super) fn new() -> Self {
        Self { dead_ends: vec![Cell::new(0); Self::SLOTS] }
    }

    /// A winning sequence of at most `max_moves` moves, for a mover that has no win at once. The
    /// search gives up after `max_nodes` nodes, and adds its nodes to the count of `search`.
    pub(super) fn find(
        &self,
        position: &ThreatPosition,
        max_moves: u32,
        max_nodes: u32,
        search: &mut ProofNumberSearch,
    ) -> Result<Option<ThreatSequence>, Interrupted> {
        let mut depth_first = SequenceSearch { finder: self, max_nodes, nodes: 0 };
        let sequence = depth_first.find(position, max_moves);
        search.count(depth_first.nodes)?;
        Ok(sequence)
    }

    fn slot(&self, key: u64) -> &Cell<u64> {
        &self.dead_ends[key as usize % Self::SLOTS]
    }
}

/// One depth-first search for a sequence.
struct SequenceSearch<'a> {
    finder: &'a SequenceFinder,
    max_nodes: u32,
    nodes: u32,
}

impl SequenceSearch<'_> {
    fn find(&mut self, position: &ThreatPosition, max_moves: u32) -> Option<ThreatSequence> {
        self.nodes += 1;
        // A move in a set that lacks two cells leaves it one cell short, which is a threat.
        let threatening = position.cells_in(position.mover.lacking[1]) & position.safe_moves();
        if let Some(cell) =
            each_cell(threatening).find(|&cell| is_fork(position.threats_from(cell)))
        {
            return Some(ThreatSequence(vec![cell]));
        }
        if threatening == 0 || max_moves <= 1 {
            return None;
        }
        let key = mix(mix(mix(position.mover.marks) ^ position.free) ^ position.opponent.marks)
            ^ mix(max_moves.into());
        if self.finder.slot(key).get() == key {
            return None;
        }
        // Threats that also bring another set to lack two cells go first, as they prepare the next
        // threat.
        let preparing = threatening & position.cells_in(position.mover.lacking[2]);
        for cell in each_cell(preparing).chain(each_cell(threatening & !preparing)) {
            // None of these moves is a fork, so there is just one cell to block.
            let block = position.threats_from(cell).trailing_zeros() as usize;
            if let Some(mut sequence) = self.find(&position.after(cell).after(block), max_moves - 1)
            {
                sequence.0.push(cell);
                return Some(sequence);
            } else if self.nodes >= self.max_nodes {
                // The search is unfinished, so the position is not recorded as a dead end.
                return None;
            }
        }
        self.finder.slot(key).set(key);
        None
    }
}
