//! Choosing and proving moves. Each part imports only from those above it:
//!
//! | Part | Job |
//! |---|---|
//! | [`interface`] | The traits and types that the other parts share |
//! | [`search`] | Algorithms that work for any game |
//! | [`specialists`] | Faster players and provers, each for one kind of game |
//! | [`solver`] | Proves a position, with a specialist where there is one |
//! | [`levels`] | The bots that people play against |
//! | [`estimate`] | Who seems to stand better, where nothing is proven |
//! | [`best_play`] | The line of play that follows from a proof |
//! | [`ideas`] | Names what happens in such a line: a fork, a zugzwang |
//! | [`hint`] | A move with a reason |
//! | [`tools`] | Makes the opening books and trains the networks |

mod best_play;
pub(crate) mod estimate;
mod hint;
pub(crate) mod ideas;
mod interface;
mod levels;
pub(crate) mod search;
pub(crate) mod solver;
mod specialists;
pub(crate) mod tools;

pub use hint::{Advice, advise};
pub use interface::{Aim, Budget, NoMove, Proof, StopSignal, Strategy, Verdict};
pub(crate) use interface::{BotRng, Interrupted, Prover, StopCheck, cores, seeded_rng};
pub(crate) use levels::{accepts_draw, balanced_opening, decide};
pub(crate) use search::model::{Remark, remark_on};
pub(crate) use search::threads::SEARCH_STACK_BYTES;
pub use solver::Solver;
pub(crate) use solver::Value;
pub(crate) use tools::{
    make_connect_four_expert_book, make_connect_four_solver_book, make_qubic_book,
};
