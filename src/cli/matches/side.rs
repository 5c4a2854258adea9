//! A contestant in a match, by the order of the `--seat` flags, whichever seat it has in a game.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    First,
    Second,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub(super) fn index(self) -> usize {
        self as usize
    }
}
