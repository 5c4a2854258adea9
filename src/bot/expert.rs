//! The `expert` level: a specialist where the game has one, then the solver, then the search.

use std::time::Instant;

use rand::RngExt;

use super::levels::BotRng;
use super::search::{SearchSettings, analyse};
use super::{Aim, Budget, NoMove, Solver, Strategy, Verdict, specialist};
use crate::engine::{Game, Move, Rules};

/// With at most this many free cells, the search reaches the end at once. It is preferred to the
/// solver, because it finds all the best moves and can vary among them.
const SEARCHABLE: usize = 11;
/// With more than this, the solver would not finish in the time of a move.
const SOLVABLE: usize = 36;
const MEMORY: usize = 64 << 20;

pub(super) struct Expert {
    rng: BotRng,
    solver: Solver,
    /// With the rules that it was chosen for.
    specialist: Option<(Rules, Option<Box<dyn Strategy>>)>,
}

impl Expert {
    pub(super) fn new(rng: BotRng) -> Self {
        Self { rng, solver: Solver::new().with_memory(MEMORY), specialist: None }
    }

    fn specialist(&mut self, game: &Game) -> Option<&mut Box<dyn Strategy>> {
        if self.specialist.as_ref().is_none_or(|(rules, _)| rules != game.rules()) {
            let specialist = specialist::player(game.rules(), self.rng.random());
            self.specialist = Some((game.rules().clone(), specialist));
        }
        self.specialist.as_mut()?.1.as_mut()
    }

    /// A move that is proven to win or to draw. In a lost position the search resists better.
    fn proven_move(&mut self, game: &Game, budget: &Budget) -> Option<Move> {
        let free = game.rules().as_grid()?.size.area() - game.plies();
        let is_worth_a_try =
            (SEARCHABLE + 1..=SOLVABLE).contains(&free) && budget.depth().is_none();
        let proof = is_worth_a_try
            .then(|| self.solver.solve(game, Aim::Distance, &budget.share(0.6)))??;
        (proof.verdict() != Verdict::Loss).then_some(proof.best())
    }
}

impl Strategy for Expert {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let started = Instant::now();
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        if let Some(specialist) = self.specialist(game) {
            return specialist.choose(game, &budget.left_since(started));
        }
        if let Some(mv) = self.proven_move(game, budget) {
            return Ok(mv);
        }
        let analysis = analyse(game, SearchSettings::FULL, &budget.left_since(started));
        Ok(analysis.ok_or(NoMove::GameOver)?.pick(&mut self.rng))
    }
}
