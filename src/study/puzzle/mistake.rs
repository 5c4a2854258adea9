//! Puzzles from a player's own mistakes. These may be deep, so the coach and its solver judge them.

use std::time::{Duration, Instant};

use super::{Fault, Goal, Puzzle, Ruling, candidate};
use crate::bot::{Aim, Budget, Solver, StopSignal, Verdict};
use crate::engine::{Game, Move};
use crate::study::coach::{self, Coach};

/// For the proof of one move that a player tries.
const JUDGING_TIME: Duration = Duration::from_secs(5);
/// For the proofs of all the moves in a position.
const LISTING_TIME: Duration = Duration::from_secs(10);
/// For the best play that follows a solution.
const LINE_TIME: Duration = Duration::from_millis(500);
const MEMORY: usize = 64 << 20;

impl Puzzle {
    /// Asks for a move that keeps `verdict`, as `better` is proven to.
    pub(crate) fn of_mistake(game: Game, verdict: Verdict, better: Move) -> Option<Self> {
        let (solver, goal) = (game.status().turn()?, Goal::Keep(verdict));
        Some(Self { game, solver, goal, solutions: vec![better], rating: candidate::EASIEST })
    }

    /// The same puzzle with all its solutions, if every move can be proven in time. A win becomes a
    /// "win in N", whose solutions are the quickest.
    pub(crate) fn with_every_solution(&self) -> Option<Self> {
        let Goal::Keep(verdict) = self.goal else { return Some(self.clone()) };
        let is_won = verdict == Verdict::Win;
        if is_won && let Some(short) = candidate::quickest_win(&self.game) {
            return Some(short);
        }
        let (started, budget) = (Instant::now(), Budget::unlimited().with_time(LISTING_TIME));
        let (mut solver, mut keeping) = (Solver::new().with_memory(MEMORY), Vec::new());
        for mv in self.game.legal_moves() {
            let mut prove =
                |aim| solver.solve_move(&self.game, mv, aim, &budget.left_since(started));
            if prove(Aim::Verdict)?.verdict() >= verdict {
                keeping.push((mv, if is_won { prove(Aim::Distance)?.plies()? } else { 0 }));
            }
        }
        let plies = keeping.iter().map(|&(_, plies)| plies).min()?;
        let moves = self.game.own_moves_among(plies);
        keeping.retain(|&(_, plies)| self.game.own_moves_among(plies) == moves);
        let goal = if is_won { Goal::Win { moves, plies } } else { self.goal };
        let solutions = keeping.into_iter().map(|(mv, _)| mv).collect();
        Some(Self { goal, solutions, ..self.clone() })
    }
}

pub(super) fn judge(game: &Game, mv: Move, verdict: Verdict, stop: &StopSignal) -> Ruling {
    let budget = Budget::unlimited().with_time(JUDGING_TIME).with_stop(stop.clone());
    match Coach::new().judge(game, mv, verdict, &budget) {
        coach::Ruling::Good => Ruling::Right { replies: Vec::new(), is_solved: true },
        coach::Ruling::Bad { reason, line } => {
            Ruling::Wrong { fault: Fault::Explained(reason), line }
        }
        coach::Ruling::Unproven => Ruling::Unproven,
    }
}

/// `first`, and the best play after it for as far as that is proven in a moment.
pub(super) fn line(game: &Game, first: Move, stop: &StopSignal) -> Option<Vec<Move>> {
    let (mut after, budget) = (game.clone(), Budget::unlimited().with_time(LINE_TIME));
    after.play(first).ok()?;
    let rest = Coach::new().proven_line(&after, &budget.with_stop(stop.clone()));
    Some([first].into_iter().chain(rest).collect())
}
