//! A bound that needs no search: what the mover can do against an opponent who only follows up.
//!
//! Each column's free cells are paired from the top down, and the follower answers a move in the
//! lower cell of a pair by taking the upper. An odd column has a *loose* cell left at its foot.
//! Loose cells are paired with each other: when the mover takes one, the follower takes the other.
//!
//! If no loose cell is left over, the follower never has to play a lower cell, and so *claims*
//! every upper cell. The same holds if the leftover column has a threat of the follower's on a row
//! that it gets by following up there too, because that column is then never filled. Otherwise the
//! follower claims nothing, but the mover still gets an upper cell only above the follower's stone.

use super::bitboard::{Cells, Rack, each, fours, lowest};
use super::position::{Position, Score};

/// Whether following up is sure to hold the mover below `target`.
#[inline(always)]
pub(super) fn holds_below(rack: Rack, position: &Position, target: Score) -> bool {
    let plan = Plan::new(rack, position);
    (target > 0 || plan.follower_wins(1 - target)) && plan.refutes_every_line(target)
}

struct Plan<'a> {
    rack: Rack,
    position: &'a Position,
    loose: Cells,
    /// The upper cell of each pair in a column.
    uppers: Cells,
    /// All of `uppers`, or none.
    claimed: Cells,
}

impl<'a> Plan<'a> {
    #[inline(always)]
    fn new(rack: Rack, position: &'a Position) -> Self {
        let free = rack.all ^ position.filled;
        let loose = position.playable(rack) & rack.upper;
        let uppers = free & rack.upper & !loose;
        if position.free % 2 == 0 {
            return Self { rack, position, loose, uppers, claimed: uppers };
        }
        let stops = position.their_threats & !rack.upper & rack.at_or_above(loose);
        if stops == 0 {
            return Self { rack, position, loose, uppers, claimed: 0 };
        }
        // That column is paired from the bottom up instead.
        let column = rack.column(rack.column_of(stops));
        let uppers = (uppers & !column) | (free & column & !rack.upper);
        Self { rack, position, loose: loose & !column, uppers, claimed: uppers }
    }

    /// Whether the follower claims a four low enough to score `score`. However late the four is
    /// finished, the cells above it are still free.
    #[inline(always)]
    fn follower_wins(&self, score: Score) -> bool {
        let rows = (self.rack.height as i32 - 2 * (score - 1)).max(0);
        let low_enough = self.rack.bottom * ((1 << rows) - 1);
        self.rack.has_four(self.position.theirs() | (self.claimed & low_enough))
    }

    /// Whether the mover can finish no four in time to score `target`.
    #[inline(always)]
    fn refutes_every_line(&self, target: Score) -> bool {
        let open = self.rack.all ^ self.position.theirs();
        // A four in a column can't include an upper cell without a whole pair.
        if fours(open & !self.uppers, 1) != 0 {
            return false;
        }
        let mut partners = Partners { single: self.loose, last_pair: 0 };
        for step in self.rack.line_steps() {
            for first in each(fours(open & !self.claimed, step)) {
                let line = first * (1 | 1 << step | 1 << (2 * step) | 1 << (3 * step));
                if !self.comes_too_late(line, target) && !partners.split(line) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether the follower has won, or `target` is out of reach, by the time `line` is filled.
    #[inline(always)]
    fn comes_too_late(&self, line: Cells, target: Score) -> bool {
        let free = self.rack.all ^ self.position.filled;
        let (mut needed, mut layer) = (0, line & free);
        while layer != 0 {
            needed |= layer;
            layer = (layer >> 1) & free;
        }
        let conceded = (needed & self.claimed) | (line & self.uppers) >> 1;
        self.rack.has_four(self.position.theirs() | conceded)
            || target > 1 && {
                // The mover plays the line itself, and the cell below each one that is claimed.
                let own = (line & free) | (needed & (self.claimed >> 1));
                self.position.win_in(2 * own.count_ones() as i32 - 1) < target
            }
    }
}

/// The loose cells. They are paired only when some line needs it.
struct Partners {
    single: Cells,
    last_pair: Cells,
}

impl Partners {
    /// Whether `line` holds two partners, of which the mover gets at most one.
    #[inline(always)]
    fn split(&mut self, line: Cells) -> bool {
        if self.last_pair != 0 && line & self.last_pair == self.last_pair {
            return true;
        }
        // Lines come from left to right, so the rightmost pair is the likeliest to serve again.
        let mut pair = line & self.single;
        while pair.count_ones() > 2 {
            pair ^= lowest(pair);
        }
        let is_pair = pair != lowest(pair);
        if is_pair {
            (self.single, self.last_pair) = (self.single ^ pair, pair);
        }
        is_pair
    }
}
