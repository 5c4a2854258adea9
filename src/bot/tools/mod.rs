//! Tools for developers, run by `tictactoe dev`. They make the opening books and train the networks
//! that the specialists embed from `assets`.

mod connect_four_books;
mod qubic_book;
#[cfg(feature = "train")]
pub(crate) mod training;

pub(crate) use connect_four_books::{make_connect_four_expert_book, make_connect_four_solver_book};
pub(crate) use qubic_book::make_qubic_book;
