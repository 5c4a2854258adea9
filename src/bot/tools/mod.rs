//! Tools for developers, which make the data that the specialists are built with.

#[cfg(feature = "train")]
pub(crate) mod training;

pub(crate) use crate::bot::specialists::connect_four::book_maker::{make_book, make_openings_book};
pub(crate) use crate::bot::specialists::small_board::cube::book_maker::make_cube_book;
