//! Which of a match's two contestants is meant.

/// A contestant, by the order of the `--seat` flags. Its seat changes from game to game, but its
/// side doesn't.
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
