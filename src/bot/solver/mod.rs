//! The solver: a position's true result, claimed only when it is proven.
//!
//! It asks the specialist for the rules, if there is one, and then the [`general`] prover.

pub(crate) mod general;
mod value;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::bot::interface::{Aim, Budget, Proof, Prover, StopCheck, Verdict};
use crate::bot::specialists;
use crate::engine::{Game, Move, Rules, Status};
pub(crate) use value::Value;

/// Proves the results of games for two. It remembers what it has learnt between positions.
///
/// ```
/// use tictactoe::{Aim, Budget, Game, Solver, Verdict};
///
/// let mut game = Game::default();
/// game.play_list("b2 b1")?;
/// let proof = Solver::new().solve(&game, Aim::Distance, &Budget::unlimited()).unwrap();
/// assert_eq!((proof.verdict(), proof.plies()), (Verdict::Win, Some(5)));
/// # Ok::<(), tictactoe::ListError>(())
/// ```
#[must_use]
pub struct Solver {
    /// The most bytes for all the provers' tables together.
    memory: usize,
    uses_book: bool,
    nodes: Arc<AtomicU64>,
    /// The rules of the latest game, and the provers for them. The provers for earlier rules are
    /// dropped, so that the tables stay within `memory`.
    provers: Option<(Rules, Vec<Box<dyn Prover>>)>,
}

impl Solver {
    /// The cap on the tables' memory, in bytes, unless [`Self::with_memory`] sets another.
    pub(crate) const DEFAULT_MEMORY: usize = 512 << 20;

    /// A solver that uses its opening book, and at most 512 MiB.
    pub fn new() -> Self {
        Self { memory: Self::DEFAULT_MEMORY, uses_book: true, nodes: Arc::default(), provers: None }
    }

    /// Caps the memory for its tables. With less memory it is slower, but its proofs still hold.
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, provers: None, ..self }
    }

    /// Doesn't use the opening book, so that every result is found by search.
    pub fn without_book(self) -> Self {
        Self { uses_book: false, provers: None, ..self }
    }

    /// The number of positions that it has searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Ordering::Relaxed)
    }

    /// Whether it can be expected to prove any position under `rules` within seconds.
    pub(crate) fn solves_any_position(rules: &Rules) -> bool {
        specialists::solves_any_position(rules)
    }

    /// The counter behind [`Self::nodes`], for another thread to show as progress.
    pub(crate) fn node_counter(&self) -> Arc<AtomicU64> {
        self.nodes.clone()
    }

    /// Proves what it can within `budget`. It gives `None` if nothing was proven in time, if the
    /// game is over, or if more than two seats are still playing.
    pub fn solve(&mut self, game: &Game, aim: Aim, budget: &Budget) -> Option<Proof> {
        self.solve_within(game, aim, budget, u64::MAX)
    }

    /// Like [`Self::solve`], but also gives up after about `nodes` positions. Unlike a limit on
    /// time, that gives the same result on any machine.
    pub(crate) fn solve_within(
        &mut self,
        game: &Game,
        aim: Aim,
        budget: &Budget,
        nodes: u64,
    ) -> Option<Proof> {
        let (rules, limit) = (game.rules(), self.nodes().saturating_add(nodes));
        if game.status().is_over() || game.standing().playing.len() != 2 {
            return None;
        }
        self.provers.take_if(|(made_for, _)| !made_for.plays_like(rules));
        let (_, provers) = self.provers.get_or_insert_with(|| {
            let mut provers = specialists::provers(rules, self.memory, self.uses_book);
            // A specialist leaves at least three eighths of the memory, if it can leave a position
            // unproven.
            provers.push(general::prover(self.memory / 8 * 3));
            (rules.clone(), provers)
        });
        let stop = StopCheck::adding_to(self.nodes.clone(), budget).until_total(limit);
        let mut proof = None;
        for prover in provers {
            // A later prover may add the distance. If it finds nothing, the earlier proof stands.
            proof = prover.prove(game, aim, &stop).or(proof);
            let is_enough = proof.is_some_and(|proof| aim == Aim::Verdict || proof.is_complete());
            if is_enough || stop.is_spent() {
                break;
            }
        }
        proof
    }

    /// What `mv` is proven to lead to, for the seat that makes it. The distance includes `mv`.
    pub(crate) fn solve_move(
        &mut self,
        game: &Game,
        mv: Move,
        aim: Aim,
        budget: &Budget,
    ) -> Option<Proof> {
        let (mover, mut after) = (game.status().turn()?, game.clone());
        after.play(mv).ok()?;
        let (verdict, plies) = match after.status() {
            // Under misère, a move can put its own seat out.
            _ if !after.is_playing(mover) => (Verdict::Loss, Some(1)),
            Status::Won { seat, .. } if seat == mover => (Verdict::Win, Some(1)),
            Status::Won { .. } => (Verdict::Loss, Some(1)),
            Status::Drawn(_) => (Verdict::Draw, None),
            Status::Turn(next) => {
                let reply = self.solve(&after, aim, budget)?;
                let verdict = if next == mover { reply.verdict } else { reply.verdict.reversed() };
                (verdict, reply.plies.map(|plies| plies + 1))
            }
        };
        Some(Proof { verdict, plies, best: mv })
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("memory", &self.memory)
            .field("nodes", &self.nodes)
            .finish_non_exhaustive()
    }
}
