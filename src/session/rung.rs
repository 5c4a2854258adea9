//! The strength of the `adaptive` level: a rung on a ladder, which goes up or down after each game.

use core::fmt;

use super::Level;

/// The odd rungs play as these levels. An even rung lies between two levels, and each of its moves
/// is chosen by one level or the other.
const LEVELS: [Level; 6] =
    [Level::Random, Level::Beginner, Level::Easy, Level::Medium, Level::Hard, Level::Expert];

/// How well an adaptive bot plays, from 1 to 11. It displays as "rung 4 of 11".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rung(u8);

impl Rung {
    pub(crate) const TOP: u8 = 2 * LEVELS.len() as u8 - 1;

    /// The rung with this number, or the nearest one if the number is off the ladder.
    pub(crate) fn new(number: u64) -> Self {
        Self(number.clamp(1, Self::TOP.into()) as u8)
    }

    pub(crate) fn number(self) -> u8 {
        self.0
    }

    /// The rung for the next game: one up if the bot was beaten, and otherwise one down. In the
    /// long run there are as many steps up as down, so the bot is beaten in half its games, unless
    /// it stays at the top or the bottom of the ladder.
    pub(crate) fn after(self, was_beaten: bool) -> Self {
        let number = if was_beaten { self.0 + 1 } else { self.0 - 1 };
        Self::new(number.into())
    }

    /// The two levels that this rung mixes. On an odd rung, both are the same.
    pub(crate) fn levels(self) -> [Level; 2] {
        [(self.0 - 1) / 2, self.0 / 2].map(|index| LEVELS[usize::from(index)])
    }
}

impl Default for Rung {
    /// A new player starts between `beginner` and `easy`.
    fn default() -> Self {
        Self(4)
    }
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rung {} of {}", self.0, Self::TOP)
    }
}
