//! One letter's progress with one winning set, and what that is worth.

use crate::bot::search::score::Score;

const BONUS_BY_MISSING: [u8; 5] = [0, 220, 50, 10, 2];

/// The set is *live* for the letter while it has no obstacles.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) marks: u8,
    /// Other letters in the set, marks of this one that spoil it, and the board's edge.
    pub(super) obstacles: u8,
}

impl Tally {
    pub(super) fn changed_by(self, marks: i8, obstacles: i8) -> Self {
        Self {
            marks: self.marks.wrapping_add_signed(marks),
            obstacles: self.obstacles.wrapping_add_signed(obstacles),
        }
    }

    pub(super) fn lacks_one(self, cells: u8) -> bool {
        (self.obstacles == 0) & (self.marks + 1 == cells)
    }

    /// Each mark adds a little, and the last few add much.
    pub(super) fn worth(self, cells: u8) -> Score {
        if self.obstacles > 0 {
            return 0;
        }
        let bonus = BONUS_BY_MISSING.get(usize::from(cells - self.marks)).copied().unwrap_or(0);
        1 + Score::from(self.marks) + Score::from(bonus)
    }

    /// The same number without a branch or a look-up: slower for one tally, and faster for many.
    pub(super) fn worth_in_bulk(self, cells: u8) -> i16 {
        let bonus = |missing: u8| {
            u8::from(self.marks + missing == cells) * BONUS_BY_MISSING[usize::from(missing)]
        };
        let bonus = bonus(1) + bonus(2) + bonus(3) + bonus(4);
        i16::from(self.obstacles == 0) * (1 + i16::from(self.marks) + i16::from(bonus))
    }
}
