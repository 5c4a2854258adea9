//! Zobrist hashing (the XOR of a random number for each mark) that gives symmetrical positions the
//! same key. A position is hashed once under each of the board's symmetries, and its key comes from
//! the least of those hashes.

use super::position::ThreatPosition;
use crate::bot::specialists::small_board::layout::{Cells, Layout, each_cell};
use crate::engine::mix;

/// The random numbers, indexed by owner, then by cell, then by symmetry. The owners are the
/// attacker, the defender, and nobody (for a cell that is closed to both).
pub(super) struct ZobristKeys([Vec<Vec<u64>>; 3]);

/// A position's hash under each symmetry, starting with the identity.
pub(super) struct SymmetricHashes(Vec<u64>);

impl ZobristKeys {
    pub(super) fn new(layout: &Layout) -> Self {
        // Each owner has a number only so that its random numbers differ from the others'.
        Self([1, 2, 3].map(|owner: u64| {
            let hashes = |cell: usize| {
                let images =
                    std::iter::once(cell).chain(layout.symmetries.iter().map(|map| map[cell]));
                images.map(|image| mix(mix(owner << 8 | image as u64))).collect()
            };
            each_cell(Cells::MAX).map(hashes).collect()
        }))
    }

    /// Hashes `position`. `is_attackers_turn` says whether its mover is the attacker.
    pub(super) fn hashes(
        &self,
        position: &ThreatPosition,
        is_attackers_turn: bool,
    ) -> SymmetricHashes {
        let (own, theirs) = (position.mover.marks, position.opponent.marks);
        let [attacker, defender] = if is_attackers_turn { [own, theirs] } else { [theirs, own] };
        let closed = !(position.free | own | theirs);
        let symmetry_count = self.0[0][0].len();
        let mut hashes = vec![0; symmetry_count];
        for (by_cell, cells) in self.0.iter().zip([attacker, defender, closed]) {
            for cell in each_cell(cells) {
                hashes.iter_mut().zip(&by_cell[cell]).for_each(|(hash, mark)| *hash ^= mark);
            }
        }
        SymmetricHashes(hashes)
    }

    /// The key after the mover has played on `cell`, given the `hashes` from before the move.
    /// `is_attackers_turn` says whether that mover is the attacker.
    pub(super) fn key_after(
        &self,
        hashes: &SymmetricHashes,
        is_attackers_turn: bool,
        cell: usize,
    ) -> u64 {
        let owner = if is_attackers_turn { 0 } else { 1 };
        let after = hashes.0.iter().zip(&self.0[owner][cell]).map(|(hash, mark)| hash ^ mark);
        key_from(after.min(), !is_attackers_turn)
    }
}

impl SymmetricHashes {
    pub(super) fn key(&self, is_attackers_turn: bool) -> u64 {
        key_from(self.0.iter().copied().min(), is_attackers_turn)
    }
}

/// Makes a key from the least hash and the side to move. The least of many hashes starts with
/// zeros, which would crowd one end of a table, so its bits are mixed again.
fn key_from(least: Option<u64>, is_attackers_turn: bool) -> u64 {
    mix(least.unwrap_or(0) ^ u64::from(is_attackers_turn))
}
