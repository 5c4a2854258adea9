//! Bots: the [`Strategy`] interface, the levels, and the search and the coach behind them.
//!
//! [`search`] plays any game and [`solver`] proves it, both through a [`model`] of its family.
//! [`connect_four`], [`gomoku`], [`ultimate`], [`small_board`] and [`circles`] are faster
//! [`specialist`]s for some rules.

mod balance;
mod budget;
mod circles;
mod coach;
mod connect_four;
#[cfg(feature = "app")]
mod decide;
mod expert;
mod gomoku;
#[allow(unsafe_code, reason = "choosing instructions, and hints about memory, have no safe form")]
mod hardware;
mod levels;
mod long_turns;
mod model;
mod network;
#[cfg(feature = "app")]
mod offers;
#[cfg(feature = "app")]
mod on_the_clock;
mod pace;
mod proof_numbers;
#[cfg(feature = "app")]
pub(crate) mod puzzle;
mod score;
mod search;
mod shared_table;
mod short_score;
mod small_board;
mod solver;
mod specialist;
mod stop_check;
mod swap2;
#[cfg(test)]
mod testing;
mod threads;
#[cfg(feature = "train")]
pub(crate) mod training;
mod transposition;
mod ultimate;
mod vectors;
mod winning_sets;

pub use budget::{Budget, StopSignal};
pub use coach::{Advice, advise};
pub use solver::{Aim, Proof, Solver, Verdict};
#[cfg(feature = "app")]
pub(crate) use {
    balance::balanced_opening,
    coach::{
        Analysis, BEST_FEW, Candidate, Coach, Judgement, Mistake, Outlook, Review, Ruling, Value,
    },
    connect_four::book_maker::{make_book, make_openings_book},
    decide::decide,
    offers::accepts_draw,
    small_board::cube::book_maker::make_cube_book,
    threads::STACK,
};

use crate::engine::{Game, Move};

/// A way of choosing moves. [`Level::strategy`](crate::Level::strategy) makes ours.
pub trait Strategy: Send {
    /// Picks a legal move for the seat whose turn it is, within `budget`.
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove>;

    /// Takes a step of the swap2 opening, in a game for two who take turns to place a stone.
    ///
    /// | Stones in `game` | The answer |
    /// |---|---|
    /// | None | Three: X, O, X |
    /// | Three | None, to take X. One, to take O and play it. Or two, which leave the choice to the opener |
    /// | Five | None or one, as with three |
    ///
    /// By default it offers level stones and takes the side that stands better, as our bots do.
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
        swap2::answer(self, levels::seeded_rng(None), u32::MAX, game, budget)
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
