//! Keys that are the same for all the images of a position under the board's symmetries.

use super::position::Position;
use crate::bot::specialists::small_board::layout::{Cells, Layout, each_cell};
use crate::engine::mix;

/// For the attacker's marks, the defender's, and cells that are closed to both: by cell, the hash
/// under each symmetry.
pub(super) struct Keys([Vec<Vec<u64>>; 3]);

/// A position's hash under each symmetry. Its key is the least.
pub(super) struct Hashes(Vec<u64>);

impl Keys {
    pub(super) fn new(layout: &Layout) -> Self {
        Self([1, 2, 3].map(|owner: u64| {
            let hashes = |cell: usize| {
                let images =
                    std::iter::once(cell).chain(layout.symmetries.iter().map(|map| map[cell]));
                images.map(|image| mix(mix(owner << 8 | image as u64))).collect()
            };
            each_cell(Cells::MAX).map(hashes).collect()
        }))
    }

    pub(super) fn hashes(&self, position: &Position, attacks: bool) -> Hashes {
        let (own, theirs) = (position.mover.marks, position.rival.marks);
        let [attacker, defender] = if attacks { [own, theirs] } else { [theirs, own] };
        let mut hashes = vec![0; self.0[0][0].len()];
        for (by_cell, cells) in
            self.0.iter().zip([attacker, defender, !(position.free | own | theirs)])
        {
            for cell in each_cell(cells) {
                hashes.iter_mut().zip(&by_cell[cell]).for_each(|(hash, mark)| *hash ^= mark);
            }
        }
        Hashes(hashes)
    }

    /// The key after the mover has played on `cell`. `attacks` says which side that is.
    pub(super) fn key_after(&self, hashes: &Hashes, attacks: bool, cell: usize) -> u64 {
        let after = hashes
            .0
            .iter()
            .zip(&self.0[usize::from(!attacks)][cell])
            .map(|(hash, mark)| hash ^ mark);
        spread(after.min(), !attacks)
    }
}

impl Hashes {
    pub(super) fn key(&self, attacks: bool) -> u64 {
        spread(self.0.iter().copied().min(), attacks)
    }
}

/// The least of many hashes starts with zeros, which would crowd one end of a table.
fn spread(least: Option<u64>, attacks: bool) -> u64 {
    mix(least.unwrap_or(0) ^ u64::from(attacks))
}
