//! Tools for developers, which make the data that the specialists are built with.

#[cfg(feature = "train")]
pub(crate) mod training;
