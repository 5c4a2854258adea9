//! Move ordering: which moves the search tries first. This changes how long a proof takes, and
//! never its result.

use super::bitboard::{Cells, Geometry, each_cell, fours};
use super::position::{Position, Score};

// The terms of a move's rating. The weights were tuned for the fewest nodes on a sample of openings
// and middle games. A threat is a free cell that would complete a four.

/// Added for each four on the board that passes through the move's cell.
const PER_LINE: i32 = 5;
/// Added for each row below the move's cell.
const PER_ROW: i32 = 4;
/// Added if the stone lands on one of the mover's own, with room for a four in that column.
const STACKED: i32 = 10;
/// Added for each threat that the mover has after the move.
const THREAT: i32 = 21;
/// Added for each of the mover's threats that is neither playable yet nor above a threat of the
/// opponent's.
const LASTING_THREAT: i32 = 21;
/// Added for each of the mover's threats that is right above a playable cell. The opponent would
/// lose by playing in that column.
const CLOSES_A_COLUMN: i32 = 26;
/// Added if the opponent must block at once, which leaves little to search. The first weight
/// applies when the mover needs no win to reach its target, and the second when it does.
const FORCING: [i32; 2] = [48, 16];
/// Added if the stone lands right below one of the mover's threats, which the opponent can then
/// block.
const GIVES_UP_A_THREAT: i32 = -15;

/// Rates moves by their cell, and by the threats that they leave.
pub(super) struct MoveOrder {
    /// The part of the rating that depends only on the cell, indexed by the cell's bit.
    cell_ratings: [u8; Cells::BITS as usize],
}

impl MoveOrder {
    pub(super) fn new(geometry: Geometry) -> Self {
        let mut cell_ratings =
            std::array::from_fn(|bit| (PER_ROW as u32 * (bit as u32 % geometry.stride())) as u8);
        for step in geometry.line_steps().into_iter().chain([1]) {
            for first in each_cell(fours(geometry.all, step)) {
                for nth in 0..4 {
                    cell_ratings[(first.trailing_zeros() + nth * step) as usize] += PER_LINE as u8;
                }
            }
        }
        Self { cell_ratings }
    }

    /// How promising the move from `before` to `after` is, for a mover who must score `target`.
    /// Higher is better.
    #[inline(always)]
    pub(super) fn rate(
        &self,
        geometry: Geometry,
        before: &Position,
        after: &Position,
        target: Score,
    ) -> i32 {
        let cell = before.filled ^ after.filled;
        // `after` is seen from the opponent's side, so `their_threats` are the mover's.
        let (threats, playable) = (after.their_threats, after.playable(geometry));
        let above_opponents_threats = geometry.at_or_above((after.my_threats << 1) & geometry.all);
        // The cells that have two more rows above them.
        let has_room = (geometry.all >> 1) & (geometry.all >> 2);
        let count = |cells: Cells| cells.count_ones() as i32;
        // The remainder changes nothing, but lets the compiler drop the bounds check.
        i32::from(self.cell_ratings[(cell.trailing_zeros() % Cells::BITS) as usize])
            + STACKED * count(cell & (before.mine << 1) & has_room)
            + THREAT * count(threats)
            + LASTING_THREAT * count(threats & !playable & !above_opponents_threats)
            + CLOSES_A_COLUMN * count(threats & (playable << 1))
            + FORCING[usize::from(target > 0)] * i32::from(threats & playable != 0)
            + GIVES_UP_A_THREAT * count((cell << 1) & before.my_threats)
    }
}

/// A priority queue of one position's moves, each known by an index. Most positions need only their
/// first move, so picking the best each time beats sorting.
#[derive(Default)]
pub(super) struct MoveQueue {
    /// For each index: 0 if the move isn't queued, or else its rating, made positive, with the
    /// index in the low four bits. The greatest number therefore belongs to the best move, and its
    /// low bits say which move that is.
    moves: [i16; Geometry::MAX_WIDTH],
}

impl MoveQueue {
    /// A rating below that of any move.
    pub(super) const LOWEST_RATING: i32 = GIVES_UP_A_THREAT - 1;
    const INDICES: i32 = Geometry::MAX_WIDTH as i32;

    #[inline(always)]
    pub(super) fn push(&mut self, index: usize, rating: i32) {
        self.moves[index] =
            ((rating - Self::LOWEST_RATING + 1) * Self::INDICES + index as i32) as i16;
    }

    /// Removes the best move, and returns its index and rating.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(usize, i32)> {
        let best = self.moves.into_iter().fold(0, i16::max) as usize;
        let (positive_rating, index) = (best / Geometry::MAX_WIDTH, best % Geometry::MAX_WIDTH);
        self.moves[index] = 0;
        (best != 0).then_some((index, positive_rating as i32 + Self::LOWEST_RATING - 1))
    }
}
