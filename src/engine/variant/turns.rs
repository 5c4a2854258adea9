//! `per_turn` and `first_turn`: a seat places several marks running.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::engine::Seat;
use crate::engine::position::mix;

/// The marks in the game's first turn, and in each of the others.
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

/// Follows the turns. A seat that drops out in the middle of one leaves the rest of it unplayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TurnCounter {
    turns: Turns,
    /// After each move: its seat, and how many marks that has left in its turn.
    after: Vec<(Seat, u8)>,
}

impl TurnCounter {
    pub(super) fn new(turns: Turns) -> Self {
        Self { turns, after: Vec::new() }
    }

    pub(super) fn marks_left(&self, seat: Seat) -> u8 {
        match self.after.last() {
            Some(&(mover, left @ 1..)) if mover == seat => left,
            Some(_) => self.turns.each,
            None => self.turns.first,
        }
    }

    /// Counts a move of `seat`. Returns whether its turn goes on.
    pub(super) fn count(&mut self, seat: Seat) -> bool {
        let left = self.marks_left(seat) - 1;
        self.after.push((seat, left));
        left > 0
    }

    pub(super) fn take_back(&mut self) {
        self.after.pop();
    }

    /// It is 0 between turns.
    pub(super) fn hash(&self) -> u64 {
        self.after
            .last()
            .filter(|(_, left)| *left > 0)
            .map_or(0, |&(_, left)| mix(!u64::from(left) << 16))
    }

    /// In words that follow "X to move", where turns can be longer than one mark.
    pub(super) fn progress(&self, seat: Seat) -> Option<String> {
        (self.turns != Turns::default()).then(|| format!("{} to place", self.marks_left(seat)))
    }
}
