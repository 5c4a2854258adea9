//! Proves wins on boards that are as rich in threats as the 4×4×4 cube. A *threat* is a move after
//! which a winning set lacks one cell, so that the opponent must block.
//!
//! This is a proof-number search with a search for a threat [`sequence`] at each leaf, in the
//! manner of threat-space search. The defender may try every move, so a win that is found is
//! certain. The attacker tries only its most promising moves, so a failure proves nothing.

mod position;
mod proof_search;
mod sequence;
mod zobrist;

use position::{MAX_SET_CELLS, ThreatPosition};
use proof_search::AttackNode;
use sequence::{MAX_SEQUENCE_MOVES, SequenceFinder};
use zobrist::ZobristKeys;

use super::layout::{Layout, each_cell};
use super::live_sets::Side;
use super::occupancy::Occupancy;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{ProofNumberSearch, Resolution};

/// The limits for the searches for a threat sequence at the root, as `(moves, nodes)`. Short
/// sequences are looked for first, so that a win takes no longer than it needs to. The last search
/// must be large enough to find again any sequence that was found at a leaf.
const ROOT_SEARCHES: [(u32, u32); 5] =
    [(2, 300), (3, 300), (4, 1_000), (6, 1_000), (MAX_SEQUENCE_MOVES, 20_000)];

pub(super) struct ThreatProver {
    keys: ZobristKeys,
    finder: SequenceFinder,
}

impl ThreatProver {
    /// Returns `None` if a winning set has more than [`MAX_SET_CELLS`] cells.
    pub(super) fn new(layout: &Layout) -> Option<Self> {
        let fits = layout.cells_of.iter().all(|cells| cells.count_ones() as usize <= MAX_SET_CELLS);
        fits.then(|| Self { keys: ZobristKeys::new(layout), finder: SequenceFinder::new() })
    }

    /// Finds out whether the mover succeeds in the role `side`. Returns `None` if that takes more
    /// than about `nodes` nodes. Only the attacker's success and the defender's failure are proofs.
    pub(super) fn settle(
        &self,
        search: &mut ProofNumberSearch,
        layout: &Layout,
        marks: Occupancy,
        side: Side,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        let position = ThreatPosition::new(layout, marks.free, [marks.own, marks.theirs]);
        if let Some(cell) = each_cell(position.wins()).next() {
            return Ok(Some(Resolution::Succeeds(Some(cell))));
        }
        for (moves, max_nodes) in ROOT_SEARCHES {
            if let Some(sequence) = self.finder.find(&position, moves, max_nodes, search)? {
                return Ok(Some(Resolution::Succeeds(sequence.first())));
            }
        }
        let is_attackers_turn = side == Side::Attacker;
        search.settle(
            &AttackNode { position, is_attackers_turn, keys: &self.keys, finder: &self.finder },
            nodes,
        )
    }
}
