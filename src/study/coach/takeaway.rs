//! Chooses the one idea that is most worth learning from a game.

use super::{Mistake, Review};
use crate::bot::ideas::{self, Idea, Insight, PLIES_IN_SIGHT};
use crate::engine::{Game, Move, Seat};

/// The idea by which `game` was won, if its last moves show one.
pub(super) fn ending_of(game: &Game) -> Option<Insight> {
    let moves: Vec<Move> =
        game.history().iter().map(|step| step.played()).collect::<Option<_>>()?;
    let by_a_trap = ideas::of_win(&game.cut_to(0), game.status().winner()?, &moves);
    by_a_trap.or_else(|| {
        let [earlier @ .., slip, win] = &moves[..] else { return None };
        let insight = ideas::allowed_by(&game.cut_to(earlier.len()), *slip, &[*win])?;
        Some(Insight { shows_after: earlier.len() + 1, line: moves.clone(), ..insight })
    })
}

impl Review {
    /// Whether the game was won by the very idea, on the same cells, that a mistake allowed.
    pub(crate) fn ends_as_a_mistake_foretold(&self) -> bool {
        let Some(ending) = &self.ending else { return false };
        let mut insights = self.mistakes.iter().filter_map(|mistake| mistake.insight.as_ref());
        insights.any(|insight| insight.idea == ending.idea && insight.cells == ending.cells)
    }

    /// The simplest idea that a side other than the `winner` fell for or missed, and the number of
    /// moves up to the one that shows it.
    pub(crate) fn takeaway(&self, winner: Option<Seat>) -> Option<(Idea, usize)> {
        let of_mistake = |mistake: &Mistake| {
            let insight = mistake.insight.as_ref().filter(|_| Some(mistake.seat) != winner)?;
            Some((insight.line.len(), insight.idea, mistake.moves_before + 1))
        };
        let of_ending = self.ending.as_ref().map(|ending| {
            // The player has seen the ending, so it teaches more than a mistake that is out of sight.
            let plies = if ending.is_a_slip() { 2 } else { PLIES_IN_SIGHT };
            // A run shows just before its first move, and any other idea just after the move that makes it.
            (plies, ending.idea, ending.shows_after + usize::from(ending.idea.is_a_run()))
        });
        let choices = self.mistakes.iter().filter_map(of_mistake).chain(of_ending);
        choices.min_by_key(|&(plies, ..)| plies).map(|(_, idea, moves)| (idea, moves))
    }
}
