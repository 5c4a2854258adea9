//! What each move is proven to lead to.

use std::fmt;

use crate::bot::interface::{Proof, Verdict};
use crate::engine::Game;

/// A move's proven result, for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) verdict: Verdict,
    /// The plies until the end, this one included, if that is known.
    pub(crate) plies: Option<u32>,
    /// How many of those are that seat's.
    pub(crate) moves: Option<u32>,
}

impl Value {
    /// Of a proof about `game`.
    pub(crate) fn new(proof: Proof, game: &Game) -> Self {
        let Proof { verdict, plies, .. } = proof;
        Self { verdict, plies, moves: plies.map(|plies| game.own_moves_among(plies)) }
    }

    /// Whether nothing is left to find out.
    pub(crate) fn is_complete(self) -> bool {
        self.verdict == Verdict::Draw || self.plies.is_some()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.verdict == Verdict::Win { "wins" } else { "loses" };
        match (self.verdict, self.moves) {
            (Verdict::Draw, _) => f.write_str("draws"),
            (_, None) => write!(f, "{verb} by force"),
            (_, Some(1)) => write!(f, "{verb} in 1 move"),
            (_, Some(moves)) => write!(f, "{verb} in {moves} moves"),
        }
    }
}
