//! The `expert` level: a specialist where the game has one, then the solver, then the search.

use std::time::Instant;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::swap2;
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::specialists::long_turns::TurnPlanner;
use crate::bot::specialists::small_board::cube::WinFinder;
use crate::bot::{
    Aim, BotRng, Budget, NoMove, Proof, Solver, Strategy, Verdict, seeded_rng, specialists,
};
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

pub(crate) struct Expert {
    rng: BotRng,
    solver: Solver,
    /// The cap on the solver's tables.
    memory: usize,
    aids: Option<Aids>,
}

/// What suits one set of rules. Each keeps its tables from move to move.
struct Aids {
    rules: Rules,
    specialist: Option<Box<dyn Strategy>>,
    win_finder: Option<WinFinder>,
    turn_planner: Option<TurnPlanner>,
}

impl Aids {
    fn new(rules: &Rules, budget: &Budget, rng: &mut BotRng) -> Self {
        let memory = MEMORY.min(budget.memory());
        Self {
            rules: rules.clone(),
            specialist: specialists::player(rules, rng.random()),
            win_finder: WinFinder::new(rules, memory),
            turn_planner: TurnPlanner::new(rules, memory),
        }
    }

    /// A move for a board on which the solver would take too long: one that is proven to win where
    /// there are layers, and the first of the best turn where turns are long.
    fn choose(&mut self, game: &Game, budget: &Budget, rng: &mut BotRng) -> Option<Move> {
        if budget.depth().is_some() {
            return None;
        }
        match self {
            Self { win_finder: Some(finder), .. } => {
                finder.winning_move(game, &budget.share(0.6), rng)
            }
            Self { turn_planner: Some(planner), .. } if free_cells(game) > SOLVABLE => {
                planner.next_move(game, budget, rng)
            }
            _ => None,
        }
    }
}

fn free_cells(game: &Game) -> usize {
    game.rules().size().cells().filter(|&cell| game.mark(cell).is_none()).count()
}

impl Expert {
    pub(crate) fn new(rng: BotRng) -> Self {
        Self { rng, solver: Solver::new().with_memory(MEMORY), memory: MEMORY, aids: None }
    }

    /// A move that is proven to win or to draw. In a lost position the search resists better.
    fn proven_move(&mut self, game: &Game, budget: &Budget) -> Option<Move> {
        let grid = game.rules().as_grid()?;
        let free = free_cells(game);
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
        // Where marks vanish, the prover that knows every distance takes no cap on depth.
        let is_exact = game.rules().as_grid()?.variations.keep.is_some();
        let aim = if is_exact { Aim::Distance } else { Aim::Verdict };
        let (mut moves, budget) = match proof.verdict() {
            Verdict::Win if is_exact => (game.legal_moves(), budget.clone()),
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
                || (self.solver.solve_move(game, mv, aim, &left)).is_some_and(|other| {
                    other.verdict() == proof.verdict()
                        && (!is_exact || other.plies() == proof.plies())
                })
        })
    }
}

impl Strategy for Expert {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let started = Instant::now();
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        self.aids.take_if(|aids| aids.rules != *game.rules());
        let aids = self.aids.get_or_insert_with(|| Aids::new(game.rules(), budget, &mut self.rng));
        if let Some(specialist) = &mut aids.specialist {
            return specialist.choose(game, &budget.left_since(started));
        }
        if let Some(mv) = aids.choose(game, &budget.left_since(started), &mut self.rng) {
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
