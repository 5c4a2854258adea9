//! The rule `keep`: a seat has a limited number of marks, and a new one takes its oldest away.
//! The board may then never fill up, so a repeated position is a draw.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::engine::position::mix;
use crate::engine::{Cell, Seat};

/// The game is drawn when a position has arisen this many times.
const REPETITIONS: u8 = 3;

pub(super) fn explain(keep: u8) -> String {
    format!(
        "You keep {keep} marks: one more takes your oldest away. \
         The third time that a position stands is a draw."
    )
}

/// The order in which each seat's marks were placed, and how often each position has arisen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct MarkAges {
    /// The most marks that a seat has on the board.
    keep: usize,
    /// For each seat, every mark that it has placed, oldest first. The last `keep` are on the
    /// board.
    placed: [Vec<Cell>; Seat::MOST as usize],
    /// For each move so far, a hash of who moved, and of the marks then on the board with their
    /// ages.
    hashes: Vec<u64>,
    /// How many times each position has arisen, by its hash.
    occurrences: BTreeMap<u64, u8>,
}

impl MarkAges {
    pub(super) fn new(keep: u8) -> Self {
        Self {
            keep: keep.into(),
            placed: Default::default(),
            hashes: Vec::new(),
            occurrences: BTreeMap::new(),
        }
    }

    /// The mark that vanishes when `seat` places another, if the seat has all its marks on the
    /// board.
    pub(super) fn next_to_go(&self, seat: Seat) -> Option<Cell> {
        let placed = &self.placed[seat.index()];
        let oldest_on_board = placed.len().checked_sub(self.keep)?;
        Some(placed[oldest_on_board])
    }

    /// Records a new mark, and returns the mark that vanishes to make room for it.
    pub(super) fn place(&mut self, seat: Seat, cell: Cell) -> Option<Cell> {
        let oldest = self.next_to_go(seat);
        self.placed[seat.index()].push(cell);
        // Every move changes the age of all the seat's marks, so the hash is made afresh.
        let mut hash = mix(seat.number().into());
        for (owner, cells) in self.placed.iter().enumerate() {
            for (age, &cell) in cells.iter().rev().take(self.keep).enumerate() {
                hash ^= zobrist_key(owner, age, cell);
            }
        }
        self.hashes.push(hash);
        oldest
    }

    /// Records that the position with this hash has arisen once more. Returns whether that draws
    /// the game.
    pub(super) fn count_position(&mut self, hash: u64) -> bool {
        let times = self.occurrences.entry(hash).or_default();
        *times += 1;
        *times >= REPETITIONS
    }

    /// Undoes [`Self::place`] and [`Self::count_position`] for the latest move, which was `seat`'s
    /// and led to the position with this hash. Returns the mark that comes back.
    pub(super) fn take_back(&mut self, seat: Seat, hash: u64) -> Option<Cell> {
        // A count that would fall to 0 is left out of the map.
        if let Some(times @ 2..) = self.occurrences.remove(&hash) {
            self.occurrences.insert(hash, times - 1);
        }
        self.hashes.pop();
        self.placed[seat.index()].pop();
        self.next_to_go(seat)
    }

    pub(super) fn hash(&self) -> u64 {
        self.hashes.last().copied().unwrap_or(0)
    }

    /// Clears the counts, and returns the hashes of the positions that were one repetition from a
    /// draw.
    pub(super) fn forget_repetitions(&mut self) -> Vec<u64> {
        let occurrences = core::mem::take(&mut self.occurrences).into_iter();
        occurrences.filter_map(|(hash, times)| (times + 1 >= REPETITIONS).then_some(hash)).collect()
    }
}

/// A mark's part in a position's hash. The mover's seat number is mixed into the same hash, and the
/// constant 1 among the bytes makes sure that no mark gives the same key as a seat number.
fn zobrist_key(owner: usize, age: usize, cell: Cell) -> u64 {
    let bytes = [owner as u8, age as u8, cell.column(), cell.row(), cell.depth(), 1, 0, 0];
    mix(u64::from_le_bytes(bytes))
}
