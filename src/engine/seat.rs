//! Seats, which are places in the turn order, and sets of them.

use core::fmt;

/// A place in the turn order. It displays as its mark: `X`, `O`, `Z`, `V`, `H` or `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Seat(u8);

const LETTERS: [char; Seat::MOST as usize] = ['X', 'O', 'Z', 'V', 'H', 'T'];

impl Seat {
    /// The seat that plays X, or White.
    pub const FIRST: Self = Self(0);
    /// The seat that plays O, or Black.
    pub const SECOND: Self = Self(1);
    /// The most seats in a game.
    pub(crate) const MOST: u8 = 6;

    /// The seat with this number, counted from 1, if any game has one.
    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::MOST).contains(&number).then(|| Self(number - 1))
    }

    /// The seat's number, counted from 1.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// The seat's place in a list that is in turn order.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn letter(self) -> char {
        LETTERS[self.index()]
    }

    /// Every seat that a game can have, in turn order.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::MOST).map(Self)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// A set of seats, such as those that are still in a game. Bit `n` is the seat with index `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeatSet(u8);

impl SeatSet {
    /// The set of the first `count` seats.
    pub(crate) fn first(count: u8) -> Self {
        Self((1 << count) - 1)
    }

    pub(crate) fn only(seat: Seat) -> Self {
        Self(1 << seat.index())
    }

    pub(crate) fn contains(self, seat: Seat) -> bool {
        self.0 & (1 << seat.0) != 0
    }

    pub(crate) fn without(self, seat: Seat) -> Self {
        Self(self.0 & !(1 << seat.0))
    }

    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The member whose turn follows `seat`'s. The set must not be empty, but `seat` need not be in
    /// it.
    pub(crate) fn after(self, seat: Seat) -> Seat {
        let later_members = self.0 & (u8::MAX << (seat.0 + 1));
        // After the last member, the turn goes round to the first.
        let candidates = if later_members == 0 { self.0 } else { later_members };
        Seat(candidates.trailing_zeros() as u8)
    }

    pub(crate) fn bits(self) -> u8 {
        self.0
    }
}
