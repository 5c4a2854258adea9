//! "Find the better move": a player's tries in place of a mistake.

use super::coach::{Mistake, Ruling};
use crate::engine::Move;

#[derive(Clone)]
pub(crate) struct Quiz {
    pub(crate) mistake: Mistake,
    /// The last move that was tried, if it would not do.
    pub(crate) refused: Option<(Move, Ruling)>,
}

impl Quiz {
    pub(crate) fn new(mistake: Mistake) -> Self {
        Self { mistake, refused: None }
    }

    /// The last try that was refuted, or else the mistake itself, followed by its refutation.
    pub(crate) fn refutation(&self) -> Vec<Move> {
        let (mv, line) = match &self.refused {
            Some((mv, Ruling::Bad { line, .. })) => (*mv, line),
            _ => (self.mistake.played, &self.mistake.line),
        };
        [&[mv], &line[..]].concat()
    }
}
