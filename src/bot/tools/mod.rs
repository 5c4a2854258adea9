//! Tools for developers, run by `tictactoe dev`. They make the opening books and train the networks
//! that the specialists embed from `assets`.

mod connect_four_books;
mod qubic_book;
#[cfg(feature = "train")]
pub(crate) mod training;

pub(crate) use connect_four_books::{make_book, make_openings_book};
pub(crate) use qubic_book::make_cube_book;
