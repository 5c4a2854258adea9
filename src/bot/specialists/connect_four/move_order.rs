//! Which moves to try first. This changes how long a proof takes, and never its result.

use super::bitboard::{Cells, Rack, each, fours};
use super::position::{Position, Score};

// The weights come from a search for the fewest nodes on a sample of openings and middle games.
const LINE: i32 = 5;
const ROW: i32 = 4;
/// For a stone on the mover's own, with room for a four above.
const STACKED: i32 = 10;
const THREAT: i32 = 21;
/// More for a threat that is not playable yet, nor above one of the opponent's.
const LASTING: i32 = 21;
/// More for a threat right above a playable cell, which closes that column to the opponent.
const CLOSING: i32 = 26;
/// For a threat that must be answered at once, which leaves little to search. It counts for more
/// where the mover need not win.
const FORCING: [i32; 2] = [48, 16];
/// For a move that lets the opponent block a threat above it.
const GIVES_UP_A_THREAT: i32 = -15;

/// Rates moves by the threats that they leave, and by their cell: how high it is, and in how many lines.
pub(super) struct MoveOrder {
    worth: [u8; Cells::BITS as usize],
}

impl MoveOrder {
    pub(super) fn new(rack: Rack) -> Self {
        let mut worth =
            std::array::from_fn(|bit| (ROW as u32 * (bit as u32 % rack.stride())) as u8);
        for step in rack.line_steps().into_iter().chain([1]) {
            for first in each(fours(rack.all, step)) {
                (0..4).for_each(|nth| {
                    worth[(first.trailing_zeros() + nth * step) as usize] += LINE as u8
                });
            }
        }
        Self { worth }
    }

    /// How promising the move from `before` to `after` is, for a score of `target`. Higher is better.
    #[inline(always)]
    pub(super) fn rate(
        &self,
        rack: Rack,
        before: &Position,
        after: &Position,
        target: Score,
    ) -> i32 {
        let cell = before.filled ^ after.filled;
        let (threats, playable) = (after.their_threats, after.playable(rack));
        let out_of_reach = rack.at_or_above((after.my_threats << 1) & rack.all);
        let has_room = (rack.all >> 1) & (rack.all >> 2);
        let count = |cells: Cells| cells.count_ones() as i32;
        i32::from(self.worth[(cell.trailing_zeros() % Cells::BITS) as usize])
            + STACKED * count(cell & (before.mine << 1) & has_room)
            + THREAT * count(threats)
            + LASTING * count(threats & !playable & !out_of_reach)
            + CLOSING * count(threats & (playable << 1))
            + FORCING[usize::from(target > 0)] * i32::from(threats & playable != 0)
            + GIVES_UP_A_THREAT * count((cell << 1) & before.my_threats)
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
