//! The traits and types that every part of `bot` shares: [`Strategy`], [`Prover`], [`Proof`], the
//! [`Budget`] that limits a search, and the source of random numbers.
//!
//! Throughout `bot`, a *ply* is one move by one seat, and the *mover* is the seat whose turn it is.

mod budget;
mod stop_check;

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::engine::{Game, Move};
use crate::session::Level;
pub(crate) use budget::cores;
pub use budget::{Budget, StopSignal};
pub(crate) use stop_check::{Interrupted, StopCheck};

/// A way of choosing moves. [`Level::strategy`] makes the built-in ones.
pub trait Strategy: Send {
    /// Picks a legal move for the seat whose turn it is, within `budget`.
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove>;

    /// Takes a step of the swap2 opening, in a game for two who take turns to place a stone. In
    /// swap2 one player, the opener, places the first stones, and the other picks a side.
    ///
    /// | Stones in `game` | The stones to return |
    /// |---|---|
    /// | None | Three: X, O, X |
    /// | Three | None, to take X. One, to take O and play it. Or two, which leave the choice to the opener |
    /// | Five | None, to take X. Or one, to take O and play it |
    ///
    /// By default it offers stones that favour neither side, and takes the side that stands better,
    /// as [`Level::Expert`] does. If that side is O, [`Self::choose`] makes the move.
    ///
    /// ```
    /// use tictactoe::{Budget, Game, Level};
    ///
    /// let mut game = Game::default();
    /// game.play_list("b2 b1 a1")?;
    /// assert_eq!(Level::Expert.strategy(None).swap2(&game, &Budget::default())?, []);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        const MOST_TIME_TO_PICK_A_SIDE: Duration = Duration::from_secs(1);
        let (started, mut expert) = (Instant::now(), Level::Expert.strategy(None));
        if game.plies() == 0 {
            return expert.swap2(game, budget);
        }
        // The expert may also think about O's move, which is thrown away, so its time is capped.
        let stones = expert.swap2(game, &budget.share(0.5).at_most(MOST_TIME_TO_PICK_A_SIDE))?;
        match stones[..] {
            // One stone means that the expert would take O. This strategy chooses its own stone.
            [_] => Ok(vec![self.choose(game, &budget.left_since(started))?]),
            _ => Ok(stones),
        }
    }
}

/// Why a [`Strategy`] has no move to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoMove {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The strategy broke down, for this reason.
    #[error("{0}")]
    Failed(String),
}

/// The result of a game with the best play on both sides, for the seat to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// The seat loses, whatever it does.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The seat can force a win.
    Win,
}

impl Verdict {
    /// The verdict as the other side sees it: a win becomes a loss, and a loss a win.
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
    pub(crate) verdict: Verdict,
    pub(crate) plies: Option<u32>,
    pub(crate) best: Move,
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

    /// Whether nothing is left to find out: the result is a draw, or its distance is known.
    pub(crate) fn is_complete(&self) -> bool {
        self.verdict == Verdict::Draw || self.plies.is_some()
    }
}

/// Proves positions under the rules that it was made for, and keeps its tables between them.
pub(crate) trait Prover: Send {
    /// Proves what it can before `stop` ends the search. That may be a verdict without the
    /// distance. The caller ensures that the game is not over, and that exactly two seats are still
    /// in it.
    fn prove(&mut self, game: &Game, aim: Aim, stop: &StopCheck) -> Option<Proof>;
}

/// The bots' random number generator. It is a fixed algorithm and not `StdRng`, which may change
/// between versions of rand, so that the same seed would give different games.
pub(crate) type BotRng = Xoshiro256PlusPlus;

/// A generator that starts from `seed`, or from a random seed if there is none.
pub(crate) fn seeded_rng(seed: Option<u64>) -> BotRng {
    BotRng::seed_from_u64(seed.unwrap_or_else(rand::random))
}
