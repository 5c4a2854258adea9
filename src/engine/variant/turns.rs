//! The rules `per_turn` and `first_turn`, by which a seat places several marks in one turn.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::engine::Seat;
use crate::engine::position::mix;

/// How many marks are placed in the game's first turn, and in each later turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turns {
    pub(crate) first: u8,
    pub(crate) each: u8,
}

impl Default for Turns {
    fn default() -> Self {
        Self { first: 1, each: 1 }
    }
}

impl Turns {
    pub(super) fn explain(self) -> String {
        let marks = |count| if count == 1 { "one mark".into() } else { format!("{count} marks") };
        match self.first == self.each {
            true => format!("A turn is {}.", marks(self.each)),
            false => format!(
                "The first turn is {}, and each after it {}.",
                marks(self.first),
                marks(self.each)
            ),
        }
    }
}

/// Counts the marks that are left to place in the current turn. If a seat drops out in the middle
/// of its turn, the next seat starts a whole turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TurnCounter {
    turns: Turns,
    /// For each move so far, the seat that made it, and how many marks it then had left in its
    /// turn.
    history: Vec<(Seat, u8)>,
}

impl TurnCounter {
    pub(super) fn new(turns: Turns) -> Self {
        Self { turns, history: Vec::new() }
    }

    /// How many marks `seat` has left to place in its turn, or would have in a new one.
    pub(super) fn marks_left(&self, seat: Seat) -> u8 {
        match self.history.last() {
            Some(&(mover, left @ 1..)) if mover == seat => left,
            Some(_) => self.turns.each,
            None => self.turns.first,
        }
    }

    /// Counts a move of `seat`. Returns whether its turn goes on.
    pub(super) fn count_move(&mut self, seat: Seat) -> bool {
        let left = self.marks_left(seat) - 1;
        self.history.push((seat, left));
        left > 0
    }

    pub(super) fn take_back(&mut self) {
        self.history.pop();
    }

    /// The turn's part in a position's hash, which is 0 between turns.
    pub(super) fn hash(&self) -> u64 {
        match self.history.last() {
            // The count is inverted and shifted, so that its key differs from the keys of the marks
            // and of the seats, which go into the same hash.
            Some(&(_, left @ 1..)) => mix(!u64::from(left) << 16),
            _ => 0,
        }
    }

    /// The marks that `seat` has left, in words that follow "X to move": "2 to place". It is `None`
    /// in a game where every turn is one mark.
    pub(super) fn marks_left_in_words(&self, seat: Seat) -> Option<String> {
        (self.turns != Turns::default()).then(|| format!("{} to place", self.marks_left(seat)))
    }
}
