//! Claimeven: an upper bound on the mover's score that needs no search. The name is from Victor
//! Allis's thesis on Connect Four, where the second player claims the even rows.
//!
//! The mover's opponent, here the *follower*, plays a pairing strategy. Each column's free cells
//! are paired from the top down, and the follower answers a move in the lower cell of a pair by
//! taking the upper. A column with an odd number of free cells has a *loose* cell left at its foot.
//! Loose cells are paired with each other (Allis's baseinverse): when the mover takes one, the
//! follower takes the other.
//!
//! If no loose cell is left over, the follower never has to play a lower cell, and so it *claims*
//! (is sure to get) every upper cell. If a loose cell is left over, the follower pairs that cell's
//! column from the bottom up instead. It still claims the upper cells if one of them, in that
//! column, would complete a four for it, because the mover can then never fill the column.
//! Otherwise the follower claims nothing. Even so, the mover can get an upper cell only after the
//! follower has taken the cell below it.

use super::bitboard::{Cells, Geometry, each_cell, fours, lowest};
use super::position::{Position, Score};

/// Whether the follower's strategy is sure to keep the mover's score below `target`.
#[inline(always)]
pub(super) fn holds_below(geometry: Geometry, position: &Position, target: Score) -> bool {
    let pairing = ColumnPairing::new(geometry, position);
    // For a target of 0 or less, stopping the mover's fours is not enough: the follower must win
    // with a score of at least `1 - target`.
    (target > 0 || pairing.follower_wins(1 - target)) && pairing.refutes_every_line(target)
}

/// How the follower pairs the free cells of one position.
struct ColumnPairing<'a> {
    geometry: Geometry,
    position: &'a Position,
    /// The playable cells that have no partner in their own column.
    loose: Cells,
    /// The upper cell of each pair in a column.
    uppers: Cells,
    /// The cells that the follower is sure to get: all of `uppers`, or none.
    claimed: Cells,
}

impl<'a> ColumnPairing<'a> {
    #[inline(always)]
    fn new(geometry: Geometry, position: &'a Position) -> Self {
        let free = geometry.all ^ position.filled;
        let loose = position.playable(geometry) & geometry.upper_rows;
        let uppers = free & geometry.upper_rows & !loose;
        if position.free % 2 == 0 {
            return Self { geometry, position, loose, uppers, claimed: uppers };
        }
        // One loose cell is left over. Look for a column that a threat of the follower's keeps from
        // being filled.
        let stopping_threats =
            position.their_threats & !geometry.upper_rows & geometry.at_or_above(loose);
        if stopping_threats == 0 {
            return Self { geometry, position, loose, uppers, claimed: 0 };
        }
        // The column with that threat is paired from the bottom up, so it has no loose cell.
        let column = geometry.column(geometry.column_of(stopping_threats));
        let uppers = (uppers & !column) | (free & column & !geometry.upper_rows);
        Self { geometry, position, loose: loose & !column, uppers, claimed: uppers }
    }

    /// Whether the follower claims a four that is low enough to score `score`. However late the
    /// four is finished, the cells above it are still free, and every two free cells add 1 to the
    /// score.
    #[inline(always)]
    fn follower_wins(&self, score: Score) -> bool {
        let rows = (self.geometry.height as i32 - 2 * (score - 1)).max(0);
        let low_enough = self.geometry.bottom * ((1 << rows) - 1);
        self.geometry.has_four(self.position.theirs() | (self.claimed & low_enough))
    }

    /// Whether the mover can finish no four in time to score `target`.
    #[inline(always)]
    fn refutes_every_line(&self, target: Score) -> bool {
        let open = self.geometry.all ^ self.position.theirs();
        // A vertical four that includes an upper cell includes a whole pair, of which the follower
        // gets one. Only a vertical four without upper cells is a danger.
        let vertical_step = 1;
        if fours(open & !self.uppers, vertical_step) != 0 {
            return false;
        }
        let mut loose_pairs = LoosePairs { unpaired: self.loose, last_pair: 0 };
        for step in self.geometry.line_steps() {
            for first in each_cell(fours(open & !self.claimed, step)) {
                // Multiplying by a single bit shifts the pattern of a four to start at `first`.
                let line = first * (1 | 1 << step | 1 << (2 * step) | 1 << (3 * step));
                if !self.comes_too_late(line, target) && !loose_pairs.stop_line(line) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether the follower has won, or `target` is out of reach, by the time the mover fills
    /// `line`.
    #[inline(always)]
    fn comes_too_late(&self, line: Cells, target: Score) -> bool {
        let free = self.geometry.all ^ self.position.filled;
        // `needed` becomes the line's free cells, and all the free cells below them.
        let (mut needed, mut layer) = (0, line & free);
        while layer != 0 {
            needed |= layer;
            layer = (layer >> 1) & free;
        }
        // On the way, the follower gets the claimed cells, and the cell below each upper cell of
        // the line.
        let conceded = (needed & self.claimed) | (line & self.uppers) >> 1;
        if self.geometry.has_four(self.position.theirs() | conceded) {
            return true;
        }
        // Any win scores at least 1, however late it comes.
        if target <= 1 {
            return false;
        }
        // The mover plays the line itself, and the cell below each one that is claimed.
        let own = (line & free) | (needed & (self.claimed >> 1));
        self.position.score_of_win_in(2 * own.count_ones() as i32 - 1) < target
    }
}

/// Pairs the loose cells with each other, as and when a line needs a pair to stop it.
struct LoosePairs {
    unpaired: Cells,
    /// The two cells that were paired most recently, or 0.
    last_pair: Cells,
}

impl LoosePairs {
    /// Whether `line` holds both cells of a pair, so that the mover can't get them all. Makes a new
    /// pair if it can.
    #[inline(always)]
    fn stop_line(&mut self, line: Cells) -> bool {
        if self.last_pair != 0 && line & self.last_pair == self.last_pair {
            return true;
        }
        // Lines come from left to right, so the rightmost pair is the likeliest to serve again.
        let mut pair = line & self.unpaired;
        while pair.count_ones() > 2 {
            pair ^= lowest(pair);
        }
        // `pair` has at most two cells, so it has two unless it equals its own lowest cell.
        let is_pair = pair != lowest(pair);
        if is_pair {
            (self.unpaired, self.last_pair) = (self.unpaired ^ pair, pair);
        }
        is_pair
    }
}
