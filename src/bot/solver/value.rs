//! A proven result in the form that is shown to players, such as "wins in 3 moves".

use std::fmt;

use crate::bot::interface::{Proof, Verdict};
use crate::engine::Game;

/// A move's proven result, for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) verdict: Verdict,
    /// The plies until the end, counting the move itself, if that is known.
    pub(crate) plies: Option<u32>,
    /// How many of those plies the moving seat makes. This is the 3 of "wins in 3 moves".
    pub(crate) moves: Option<u32>,
}

impl Value {
    /// The value of the best move of `proof`, which is a proof about `game`.
    pub(crate) fn new(proof: Proof, game: &Game) -> Self {
        let Proof { verdict, plies, .. } = proof;
        Self { verdict, plies, moves: plies.map(|plies| game.own_moves_among(plies)) }
    }

    /// Whether nothing is left to find out: the result is a draw, or its distance is known.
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
