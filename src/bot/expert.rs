//! The `expert` level: a specialist where the game has one, then the solver, then the search.

use std::time::Instant;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::levels::{BotRng, seeded_rng};
use super::search::{SearchSettings, analyse};
use super::small_board::cube::WinFinder;
use super::{Aim, Budget, NoMove, Proof, Solver, Strategy, Verdict, specialist, swap2};
use crate::engine::{Game, Move, Rules};

/// With at most this many free cells, the search reaches the end at once. It is preferred to the
/// solver, because it finds all the best moves and can vary among them.
const SEARCHABLE: usize = 11;
/// With more than this, the solver would not finish in the time of a move.
const SOLVABLE: usize = 36;
const MEMORY: usize = 64 << 20;
/// For this many plies, moves that are nearly the best count as equal, so that openings differ.
const OPENING: usize = 8;
const NEARLY_BEST: SearchSettings = SearchSettings { tolerance: 8, ..SearchSettings::FULL };

pub(super) struct Expert {
    rng: BotRng,
    solver: Solver,
    /// The cap on the solver's tables.
    memory: usize,
    /// With the rules that it was chosen for.
    specialist: Option<(Rules, Option<Box<dyn Strategy>>)>,
    /// Likewise.
    win_finder: Option<(Rules, Option<WinFinder>)>,
}

impl Expert {
    pub(super) fn new(rng: BotRng) -> Self {
        let solver = Solver::new().with_memory(MEMORY);
        Self { rng, solver, memory: MEMORY, specialist: None, win_finder: None }
    }

    fn specialist(&mut self, game: &Game) -> Option<&mut Box<dyn Strategy>> {
        if self.specialist.as_ref().is_none_or(|(rules, _)| rules != game.rules()) {
            let specialist = specialist::player(game.rules(), self.rng.random());
            self.specialist = Some((game.rules().clone(), specialist));
        }
        self.specialist.as_mut()?.1.as_mut()
    }

    /// A move that is proven to win on a board with layers, where the solver would take too long
    /// over the distance.
    fn winning_move(&mut self, game: &Game, budget: &Budget) -> Option<Move> {
        if budget.depth().is_some() {
            return None;
        }
        if self.win_finder.as_ref().is_none_or(|(rules, _)| rules != game.rules()) {
            let finder = WinFinder::new(game.rules(), MEMORY.min(budget.memory()));
            self.win_finder = Some((game.rules().clone(), finder));
        }
        self.win_finder.as_mut()?.1.as_mut()?.winning_move(game, &budget.share(0.6), &mut self.rng)
    }

    /// A move that is proven to win or to draw. In a lost position the search resists better.
    fn proven_move(&mut self, game: &Game, budget: &Budget) -> Option<Move> {
        let grid = game.rules().as_grid()?;
        let free = grid.size.cells().filter(|&cell| game.mark(cell).is_none()).count();
        // Where marks vanish, or there are two to choose from, a search doesn't soon reach the end.
        let least = if grid.is_plain() { SEARCHABLE + 1 } else { 1 };
        if !(least..=SOLVABLE).contains(&free) || budget.depth().is_some() {
            return None;
        }
        if self.memory != MEMORY.min(budget.memory()) {
            self.memory = MEMORY.min(budget.memory());
            self.solver = Solver::new().with_memory(self.memory);
        }
        let started = Instant::now();
        let proof = self.solver.solve(game, Aim::Distance, &budget.share(0.6))?;
        (proof.verdict() != Verdict::Loss).then(|| {
            self.as_good_as(proof, game, &budget.left_since(started).share(0.5))
                .unwrap_or(proof.best())
        })
    }

    /// Any one of the moves that are proven to win as soon as the proof's, or else to draw too.
    fn as_good_as(&mut self, proof: Proof, game: &Game, budget: &Budget) -> Option<Move> {
        let started = Instant::now();
        let (mut moves, budget) = match proof.verdict() {
            Verdict::Win => (game.legal_moves(), budget.clone().with_depth(proof.plies()? - 1)),
            // Most moves may draw, but only the strong ones give the rival a chance to go wrong.
            _ => {
                let settings = SearchSettings { depth: 2, ..NEARLY_BEST };
                (analyse(game, settings, budget)?.best, budget.clone())
            }
        };
        moves.shuffle(&mut self.rng);
        moves.into_iter().take_while(|_| !budget.is_spent(started)).find(|&mv| {
            let left = budget.left_since(started);
            mv == proof.best()
                || (self.solver.solve_move(game, mv, Aim::Verdict, &left))
                    .is_some_and(|other| other.verdict() == proof.verdict())
        })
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
        if let Some(mv) = self.winning_move(game, budget) {
            return Ok(mv);
        }
        if let Some(mv) = self.proven_move(game, &budget.left_since(started)) {
            return Ok(mv);
        }
        let settings = if game.plies() < OPENING { NEARLY_BEST } else { SearchSettings::FULL };
        let analysis = analyse(game, settings, &budget.left_since(started));
        Ok(analysis.ok_or(NoMove::GameOver)?.pick(&mut self.rng))
    }

    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        let rng = seeded_rng(Some(self.rng.random()));
        swap2::answer(self, rng, u32::MAX, game, budget)
    }
}
