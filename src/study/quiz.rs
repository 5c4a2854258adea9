//! The quiz "find the better move", in which the player guesses what should have been played in
//! place of a mistake.

use anyhow::Result;

use super::coach::{Coach, Mistake, Ruling};
use crate::bot::Budget;
use crate::engine::{Game, Move};

pub(crate) struct Quiz {
    pub(crate) mistake: Mistake,
    /// The last guess and the coach's ruling on it, if the coach did not accept it.
    pub(crate) rejected: Option<(Move, Ruling)>,
}

impl Quiz {
    pub(super) fn new(mistake: Mistake) -> Self {
        Self { mistake, rejected: None }
    }

    /// Takes `mv` as the next guess. Fails if it is not legal in `position`, which is the position
    /// before the mistake.
    pub(super) fn guess(&mut self, mv: Move, position: &Game) -> Result<Guess> {
        // The move is played on a copy, only to learn whether it is legal.
        position.clone().play(mv)?;
        self.rejected = None;
        Ok(Guess { mv, mistake: self.mistake.clone(), position: position.clone() })
    }

    /// A bad move, followed by the play that refutes it. The move is the last guess if that was
    /// refuted, and otherwise the mistake itself.
    pub(super) fn refutation(&self) -> Vec<Move> {
        let (bad_move, replies) = match &self.rejected {
            Some((guess, Ruling::Bad { line, .. })) => (*guess, line),
            _ => (self.mistake.played, &self.mistake.line),
        };
        [&[bad_move], &replies[..]].concat()
    }
}

/// A guess that has yet to be judged. Judging takes a search, so a guess owns all that the search
/// needs, and can be sent to another thread.
pub(crate) struct Guess {
    pub(crate) mv: Move,
    mistake: Mistake,
    /// The position before the mistake.
    position: Game,
}

impl Guess {
    pub(crate) fn judge(&self, coach: &mut Coach, budget: &Budget) -> Ruling {
        coach.judge_instead(&self.mistake, &self.position, self.mv, budget)
    }
}
