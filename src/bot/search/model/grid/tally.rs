//! How far one letter (X, O and so on) has got with one winning set, and what that is worth.

use crate::bot::search::score::Score;

/// The bonus that is added to a live set's worth, indexed by the number of marks that it lacks.
const BONUS_BY_MISSING: [u8; 5] = [0, 220, 50, 10, 2];

/// The part of a live set's worth that it has for lacking only `missing` marks.
pub(super) fn bonus_for_lacking(missing: u8) -> Score {
    BONUS_BY_MISSING.get(usize::from(missing)).copied().unwrap_or(0).into()
}

/// One letter's counts for one winning set. While the set has no obstacles, the letter can still
/// win with it, and it is called *live*.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The letter's own marks in the set.
    pub(super) marks: u8,
    /// The number of things that keep the letter from winning with the set: other letters in it,
    /// own marks that would make an exact line too long, and the board's edge.
    pub(super) obstacles: u8,
}

impl Tally {
    pub(super) fn changed_by(self, marks: i8, obstacles: i8) -> Self {
        Self {
            marks: self.marks.wrapping_add_signed(marks),
            obstacles: self.obstacles.wrapping_add_signed(obstacles),
        }
    }

    /// Whether the set, which has `cells` cells, is live, and lacks from one to `most` marks.
    pub(super) fn lacks_at_most(self, most: u8, cells: u8) -> bool {
        (self.obstacles == 0) & (cells.wrapping_sub(self.marks).wrapping_sub(1) < most)
    }

    /// What a set of `cells` cells adds to the letter's estimate. Each mark adds a little, and the
    /// last few add much.
    pub(super) fn worth(self, cells: u8) -> Score {
        if self.obstacles > 0 {
            return 0;
        }
        1 + Score::from(self.marks) + bonus_for_lacking(cells - self.marks)
    }

    /// Computes [`Self::worth`] without a branch or a look-up. That is slower for one tally, but
    /// lets the compiler vectorise a loop over many.
    pub(super) fn worth_in_bulk(self, cells: u8) -> i16 {
        let bonus = |missing: u8| {
            u8::from(self.marks + missing == cells) * BONUS_BY_MISSING[usize::from(missing)]
        };
        let bonus = bonus(1) + bonus(2) + bonus(3) + bonus(4);
        i16::from(self.obstacles == 0) * (1 + i16::from(self.marks) + i16::from(bonus))
    }
}
