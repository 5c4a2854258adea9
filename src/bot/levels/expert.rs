//! The `expert` level. It asks the game's specialist, if there is one, then the solver, and then
//! the general search that suits the game, and plays the first move that it gets.

use std::time::Instant;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::swap2;
use crate::bot::interface::{
    Aim, BotRng, Budget, NoMove, Proof, StopCheck, Strategy, Verdict, seeded_rng,
};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::model::shortlist;
use crate::bot::search::monte_carlo::{self, Sampler};
use crate::bot::solver::Solver;
use crate::bot::specialists::{self, SOLVABLE_CELLS, free_cells};
use crate::engine::{Game, Move, Rules};

/// With at most this many free cells, the general search reaches the end of a plain game at once.
/// It is then preferred to the solver, because it finds all the best moves and can vary among them.
const SEARCHABLE_CELLS: usize = 11;
/// The most bytes for the solver's tables. A specialist's tables may take as many again.
const MEMORY: usize = 64 << 20;
/// The share of a move's time that the solver gets. If it fails, the search needs the rest.
const SOLVER_TIME_SHARE: f64 = 0.6;
/// The solver gets less where playouts follow, since those settle an ending by themselves.
const SOLVER_SHARE_BEFORE_PLAYOUTS: f64 = 0.15;
/// For this many plies, moves that are nearly the best count as equal, so that openings differ.
const OPENING_PLIES: usize = 8;
const NEARLY_BEST: SearchSettings = SearchSettings { tolerance: 8, ..SearchSettings::FULL };

pub(super) struct Expert {
    rng: BotRng,
    solver: Solver,
    /// The bytes that `solver` was allowed when it was made.
    solver_memory: usize,
    /// This is for the latest game in which this bot moved.
    equipment: Option<Equipment>,
}

/// What is made for one set of rules, and kept from move to move.
struct Equipment {
    rules: Rules,
    specialist: Option<specialists::Player>,
    sampler: Option<Box<dyn Sampler>>,
}

impl Expert {
    pub(super) fn new(rng: BotRng) -> Self {
        let solver = Solver::new().with_memory(MEMORY);
        Self { rng, solver, solver_memory: MEMORY, equipment: None }
    }

    fn equipment_for(&mut self, rules: &Rules, budget: &Budget) -> Equipment {
        self.equipment.take().filter(|equipment| equipment.rules == *rules).unwrap_or_else(|| {
            let memory = MEMORY.min(budget.memory());
            let specialist = specialists::Player::for_rules(rules, memory, self.rng.random());
            Equipment {
                rules: rules.clone(),
                specialist,
                sampler: monte_carlo::sampler(rules, memory),
            }
        })
    }

    fn choose_with(
        &mut self,
        equipment: &mut Equipment,
        game: &Game,
        budget: &Budget,
    ) -> Result<Move, NoMove> {
        let started = Instant::now();
        if let Some(specialist) = &mut equipment.specialist
            && let Some(mv) = specialist.choose(game, budget, &mut self.rng)?
        {
            return Ok(mv);
        }
        // Playouts go to the end of the game, which a cap on depth rules out.
        let sampler = equipment
            .sampler
            .as_mut()
            .filter(|_| budget.depth().is_none() && free_cells(game) > SEARCHABLE_CELLS);
        let solver_share =
            if sampler.is_some() { SOLVER_SHARE_BEFORE_PLAYOUTS } else { SOLVER_TIME_SHARE };
        if let Some(mv) = self.proven_move(game, solver_share, &budget.left_since(started)) {
            return Ok(mv);
        }
        let budget = budget.left_since(started);
        let best = match sampler {
            Some(sampler) => {
                let stop = &mut StopCheck::new(&budget).fork(monte_carlo::PLAYOUTS_PER_CHECK);
                // Among many moves, the playouts are better spent on those that look promising.
                sampler
                    .sample(game, &shortlist(game), stop, &mut self.rng)
                    .map(|sample| sample.best)
            }
            None => {
                let is_opening =
                    !game.rules().starts_from_a_position() && game.plies() < OPENING_PLIES;
                let settings = if is_opening { NEARLY_BEST } else { SearchSettings::FULL };
                analyse(game, settings, &budget).map(|result| result.pick(&mut self.rng))
            }
        };
        best.ok_or(NoMove::GameOver)
    }

    /// A move that is proven to win or to draw. A lost position is left to the search, whose moves
    /// put up more resistance.
    fn proven_move(&mut self, game: &Game, time_share: f64, budget: &Budget) -> Option<Move> {
        let grid = game.rules().as_grid()?;
        // In a variant, marks may vanish or there may be two to choose from, so the search doesn't
        // soon reach the end even when few cells are free.
        let fewest_cells = if grid.is_plain() { SEARCHABLE_CELLS + 1 } else { 1 };
        let suits_the_solver = (fewest_cells..=SOLVABLE_CELLS).contains(&free_cells(game));
        if !suits_the_solver || budget.depth().is_some() {
            return None;
        }
        let memory = MEMORY.min(budget.memory());
        if self.solver_memory != memory {
            (self.solver, self.solver_memory) = (Solver::new().with_memory(memory), memory);
        }
        let started = Instant::now();
        let proof = self.solver.solve(game, Aim::Distance, &budget.share(time_share))?;
        if proof.verdict() == Verdict::Loss {
            return None;
        }
        let for_variety = budget.left_since(started).share(0.5);
        Some(self.equally_good_move(proof, game, &for_variety).unwrap_or(proof.best()))
    }

    /// A random move among those that are proven to be as good as the best move of `proof`: they
    /// win as soon, or they also draw. `None` if none is found in time.
    fn equally_good_move(&mut self, proof: Proof, game: &Game, budget: &Budget) -> Option<Move> {
        let started = Instant::now();
        // The cheap way to ask whether a move wins as soon as the best is to cap the solver's
        // depth. The prover for vanishing marks (the rule `keep`) refuses such a cap. But it knows
        // the distance of every win, so in its games the distances are compared.
        let compares_distances = game.rules().as_grid()?.variations.keep.is_some();
        let aim = if compares_distances { Aim::Distance } else { Aim::Verdict };
        let (mut moves, budget) = match proof.verdict() {
            Verdict::Win if compares_distances => (game.legal_moves(), budget.clone()),
            Verdict::Win => {
                let plies_after_the_move = proof.plies()? - 1;
                (game.legal_moves(), budget.clone().with_depth(plies_after_the_move))
            }
            // Most moves may draw, but only the strong ones give the rival a chance to go wrong.
            _ => {
                let settings = SearchSettings { depth: 2, ..NEARLY_BEST };
                (analyse(game, settings, budget)?.best, budget.clone())
            }
        };
        let is_as_good = |other: Proof| {
            other.verdict() == proof.verdict()
                && (!compares_distances || other.plies() == proof.plies())
        };
        moves.shuffle(&mut self.rng);
        moves.into_iter().take_while(|_| !budget.is_spent(started)).find(|&mv| {
            let left = budget.left_since(started);
            mv == proof.best()
                || self.solver.solve_move(game, mv, aim, &left).is_some_and(is_as_good)
        })
    }
}

impl Strategy for Expert {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let started = Instant::now();
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        let mut equipment = self.equipment_for(game.rules(), budget);
        let choice = self.choose_with(&mut equipment, game, &budget.left_since(started));
        self.equipment = Some(equipment);
        choice
    }

    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        let rng = seeded_rng(Some(self.rng.random()));
        let any_depth = u32::MAX;
        swap2::answer(self, rng, any_depth, game, budget)
    }
}
