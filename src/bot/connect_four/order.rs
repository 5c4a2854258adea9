//! Which moves to try first. This changes how long a proof takes, and never its result.

use super::position::Position;
use super::rack::{Cells, Rack, each, fours};

// The weights come from a search for the fewest nodes on a sample of openings and middle games.
const THREAT: i32 = 24;
/// More for a threat on a row that falls to the mover if the columns fill up in pairs.
const WELL_PLACED: i32 = 8;
/// More for a threat that must be answered at once, which leaves little to search.
const FORCING: i32 = 16;
/// For a move that lets the opponent block a threat above it.
const GIVES_UP_A_THREAT: i32 = -32;

/// Rates moves by the threats that they leave, and by the number of lines through their cell.
pub(super) struct MoveOrder {
    lines: [u8; Cells::BITS as usize],
}

impl MoveOrder {
    pub(super) fn new(rack: Rack) -> Self {
        let mut lines = [0; Cells::BITS as usize];
        for step in rack.line_steps().into_iter().chain([1]) {
            for first in each(fours(rack.all, step)) {
                (0..4).for_each(|nth| lines[(first.trailing_zeros() + nth * step) as usize] += 1);
            }
        }
        Self { lines }
    }

    /// How promising the move from `before` to `after` is. Higher is better.
    #[inline(always)]
    pub(super) fn rate(&self, rack: Rack, before: &Position, after: &Position) -> i32 {
        let cell = before.filled ^ after.filled;
        let (threats, playable) = (after.their_threats, after.playable(rack));
        let own_rows = if before.free % 2 == 0 { !rack.upper } else { rack.upper };
        let out_of_reach = rack.at_or_above((after.my_threats << 1) & rack.all);
        let well_placed = threats & own_rows & !playable & !out_of_reach;
        i32::from(self.lines[(cell.trailing_zeros() % Cells::BITS) as usize])
            + THREAT * threats.count_ones() as i32
            + WELL_PLACED * i32::from(well_placed != 0)
            + FORCING * i32::from(threats & playable != 0)
            + GIVES_UP_A_THREAT * i32::from((cell << 1) & before.my_threats != 0)
    }
}

/// The indices of a node's moves, to be taken best first. Most nodes take only one, so picking
/// the best each time beats sorting.
#[derive(Default)]
pub(super) struct MoveQueue {
    /// By index: 0 if empty, or else the rating made positive, with the index in its low bits.
    moves: [i16; Rack::WIDEST],
}

impl MoveQueue {
    /// A rating below that of any move.
    pub(super) const LAST: i32 = GIVES_UP_A_THREAT - 1;
    const INDICES: i32 = Rack::WIDEST as i32;

    #[inline(always)]
    pub(super) fn push(&mut self, index: usize, rating: i32) {
        self.moves[index] = ((rating - Self::LAST + 1) * Self::INDICES + index as i32) as i16;
    }

    /// The best move's index and rating.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(usize, i32)> {
        let best = self.moves.into_iter().fold(0, i16::max) as usize;
        let (rank, index) = (best / Rack::WIDEST, best % Rack::WIDEST);
        self.moves[index] = 0;
        (best != 0).then_some((index, rank as i32 + Self::LAST - 1))
    }
}
