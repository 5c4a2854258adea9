//! Proves Connect Four positions: from the opening books, and then by search.

use super::bitboard::Geometry;
use super::position::Position;
use super::score_search::{ProvenSoFar, ScoreSearch};
use super::{book, geometry_for, openings};
use crate::bot::{Aim, Proof, Prover, StopCheck};
use crate::engine::{Game, Rules};

/// The prover for `rules`, if they are Connect Four's. Its table takes at most `memory` bytes.
pub(crate) fn prover(rules: &Rules, memory: usize, uses_book: bool) -> Option<Box<dyn Prover>> {
    let geometry = geometry_for(rules)?;
    Some(Box::new(ConnectFourProver {
        geometry,
        uses_book,
        score_search: ScoreSearch::new(geometry, memory),
    }))
}

struct ConnectFourProver {
    geometry: Geometry,
    uses_book: bool,
    /// `None` if there is too little memory for a table.
    score_search: Option<ScoreSearch>,
}

impl Prover for ConnectFourProver {
    fn prove(&mut self, game: &Game, aim: Aim, stop: &StopCheck) -> Option<Proof> {
        let (geometry, position) = (self.geometry, Position::of(self.geometry, game)?);
        // This search always goes to the end of the game, so it can't honour a smaller limit on
        // depth.
        if stop.budget().depth().is_some_and(|plies| plies < position.free as u32) {
            return None;
        }
        let mut proven = ProvenSoFar::new(geometry, position);
        let look_up_in_books = || {
            book::EXPERT_BOOK
                .look_up(geometry, &position)
                .or_else(|| openings::look_up(geometry, &position))
        };
        if self.uses_book
            && let Some((verdict, best)) = look_up_in_books()
        {
            proven.adopt(verdict, best);
        }
        if let Some(score_search) = &mut self.score_search {
            score_search.narrow(&mut proven, aim, stop);
        }
        // The distance is known only from an exact score, and a draw has none.
        let plies =
            proven.score().filter(|&score| score != 0).map(|score| position.plies_to(score));
        Some(Proof { verdict: proven.verdict()?, plies, best: geometry.move_to(proven.best) })
    }
}
