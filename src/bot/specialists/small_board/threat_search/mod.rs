//! Proves wins on boards as rich in threats as the 4×4×4 cube.
//!
//! A proof-number search chooses among a few quiet moves, and its leaves are wins by a [`sequence`]
//! of threats. The defender may try everything, so a win is certain. The attacker may not, so a
//! failure proves nothing.

mod position;
mod proof_search;
mod sequence;
mod zobrist;

use position::{LONGEST_SET, Position};
use proof_search::Attack;
use sequence::{LONGEST, SequenceFinder};
use zobrist::Keys;

use super::layout::{Layout, each_cell};
use super::live_sets::Side;
use super::occupancy::Occupancy;
use crate::bot::Interrupted;
use crate::bot::search::proof_numbers::{ProofNumberSearch, Resolution};

/// The limits on moves and nodes of each search for a sequence at the root. The short ones go
/// first, so that a win isn't drawn out. The last must find again whatever a leaf has found.
const ROOT_SEARCHES: [(u32, u32); 5] =
    [(2, 300), (3, 300), (4, 1_000), (6, 1_000), (LONGEST, 20_000)];

pub(super) struct Attacker {
    keys: Keys,
    finder: SequenceFinder,
}

impl Attacker {
    /// An attacker for these sets, unless some are too long.
    pub(super) fn new(layout: &Layout) -> Option<Self> {
        let fits = layout.cells_of.iter().all(|cells| cells.count_ones() as usize <= LONGEST_SET);
        fits.then(|| Self { keys: Keys::new(layout), finder: SequenceFinder::new() })
    }

    /// Whether the mover succeeds on the given `side`, unless that takes more than about `nodes`.
    /// Only the attacker's success and the defender's failure are proofs.
    pub(super) fn settle(
        &self,
        search: &mut ProofNumberSearch,
        layout: &Layout,
        marks: Occupancy,
        side: Side,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        let position = Position::new(layout, marks.free, [marks.own, marks.theirs]);
        if let Some(cell) = each_cell(position.wins()).next() {
            return Ok(Some(Resolution::Succeeds(Some(cell))));
        }
        for (moves, most_nodes) in ROOT_SEARCHES {
            if let Some(sequence) = self.finder.find(&position, moves, most_nodes, search)? {
                return Ok(Some(Resolution::Succeeds(sequence.first())));
            }
        }
        let attacks = side == Side::Attacker;
        search.settle(&Attack { position, attacks, keys: &self.keys, finder: &self.finder }, nodes)
    }
}
