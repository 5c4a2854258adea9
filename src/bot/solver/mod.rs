//! The solver: a position's true result, claimed only when it is proven.
//!
//! It asks its specialists in turn, fastest first. The last of them takes any game for two.

mod general;
mod reach;
pub(super) mod table;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::{Budget, connect_four, gomoku, small_board};
use crate::engine::{Game, Move, Rules};

/// The result of a game with the best play on both sides, for the seat to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// It loses, whatever it does.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// It can force a win.
    Win,
}

impl Verdict {
    /// The same result, for the other side.
    #[must_use]
    pub const fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// How much a solver is to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Only the verdict, which is much quicker.
    Verdict,
    /// The verdict, and how far off the end is.
    Distance,
}

/// What has been proven of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub(super) verdict: Verdict,
    pub(super) plies: Option<u32>,
    pub(super) best: Move,
}

impl Proof {
    /// The result for the seat to move.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The exact number of plies to the end, when the winner hurries and the loser delays. There
    /// is none for a draw, or where only the verdict was proven.
    pub fn plies(&self) -> Option<u32> {
        self.plies
    }

    /// A move that keeps the verdict, and the distance if there is one.
    pub fn best(&self) -> Move {
        self.best
    }
}

/// What a specialist is asked. The game is not over, and exactly two seats are in it.
pub(super) struct Question<'a> {
    pub(super) game: &'a Game,
    pub(super) aim: Aim,
    pub(super) budget: &'a Budget,
    pub(super) started: Instant,
    /// The most bytes that the specialist's tables may take.
    pub(super) memory: usize,
    pub(super) uses_book: bool,
    /// Positions searched. Add to it now and then, for a display of progress, and at the end.
    pub(super) nodes: &'a AtomicU64,
}

impl Question<'_> {
    pub(super) fn share_of_memory(&self) -> usize {
        self.memory / 8 * 3
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.budget.is_spent(self.started)
    }
}

/// A way to prove some kinds of position. It may keep its tables from one question to the next,
/// which need not be about the same rules.
pub(super) trait Specialist: Send {
    /// Whether this is its kind of game.
    fn takes(&self, game: &Game) -> bool;

    /// What it can prove within the budget, which may be a verdict without the distance.
    fn prove(&mut self, question: &Question) -> Option<Proof>;
}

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
    memory: usize,
    uses_book: bool,
    nodes: Arc<AtomicU64>,
    specialists: Vec<Box<dyn Specialist>>,
    /// The game that their tables are about. For another they start anew, or the tables of several
    /// games would add up to more than the cap.
    rules: Option<Rules>,
}

impl Solver {
    pub(crate) const DEFAULT_MEMORY: usize = 512 << 20;

    /// A solver that uses its opening book, and at most 512 MiB.
    pub fn new() -> Self {
        Self {
            memory: Self::DEFAULT_MEMORY,
            uses_book: true,
            nodes: Arc::default(),
            specialists: Vec::new(),
            rules: None,
        }
    }

    /// Caps the memory for its tables. Less makes it slower, but no less right.
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, rules: None, ..self }
    }

    /// Uses no stored results.
    pub fn without_book(self) -> Self {
        Self { uses_book: false, ..self }
    }

    /// The number of positions that it has searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Ordering::Relaxed)
    }

    /// The same number, for another thread to watch.
    pub(crate) fn node_counter(&self) -> Arc<AtomicU64> {
        self.nodes.clone()
    }

    /// What can be proven within `budget`. There is nothing for a game that is over, or that more
    /// than two are playing.
    pub fn solve(&mut self, game: &Game, aim: Aim, budget: &Budget) -> Option<Proof> {
        if game.status().is_over() || game.standing().playing.len() != 2 {
            return None;
        }
        if !self.rules.as_ref().is_some_and(|rules| rules.plays_like(game.rules())) {
            self.specialists = vec![
                Box::new(connect_four::ConnectFourProver::default()),
                Box::new(gomoku::GomokuProver::default()),
            ];
            self.specialists.push(Box::new(small_board::SmallBoardProver::default()));
            self.specialists.push(Box::new(general::GeneralProver::default()));
            self.rules = Some(game.rules().clone());
        }
        let (memory, uses_book, nodes) = (self.memory, self.uses_book, &*self.nodes);
        let question =
            Question { game, aim, budget, started: Instant::now(), memory, uses_book, nodes };
        let mut so_far = None;
        for specialist in self.specialists.iter_mut().filter(|specialist| specialist.takes(game)) {
            so_far = specialist.prove(&question).or(so_far);
            let is_whole = |proof: Proof| {
                aim == Aim::Verdict || proof.verdict == Verdict::Draw || proof.plies.is_some()
            };
            if so_far.is_some_and(is_whole) || question.is_out_of_time() {
                break;
            }
        }
        so_far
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
