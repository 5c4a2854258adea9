//! Bots: the [`Strategy`] interface, the levels, and the search and the coach behind them.
//!
//! [`search`] plays any game and [`solver`] proves it, both through a [`model`] of its family.
//! [`connect_four`], [`gomoku`] and [`small_board`] are faster [`specialist`]s for some rules.

mod budget;
mod circles;
mod coach;
mod connect_four;
mod expert;
mod gomoku;
mod levels;
mod model;
#[cfg(feature = "app")]
mod offers;
#[cfg(feature = "app")]
mod on_the_clock;
mod score;
mod search;
mod small_board;
mod solver;
mod specialist;
mod stop_check;
#[cfg(test)]
mod testing;
mod transposition;
mod winning_sets;

pub use budget::{Budget, StopSignal};
pub use coach::{Advice, advise};
pub use solver::{Aim, Proof, Solver, Verdict};
#[cfg(feature = "app")]
pub(crate) use {
    coach::{
        Coach, Value,
        review::{Judgement, Mistake, Review},
    },
    connect_four::book_maker::make_book,
    gomoku::fit::fit_weights,
    offers::accepts_draw,
};

use crate::engine::{Game, Move};

/// A way of choosing moves. [`Level::strategy`](crate::Level::strategy) makes ours.
pub trait Strategy: Send {
    /// Picks a legal move for the seat whose turn it is, within `budget`.
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove>;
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
