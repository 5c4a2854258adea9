//! Text in and out, shared by the front ends, so that they all use the same words.

pub(crate) mod ascii;
pub(crate) mod diagram;
pub(crate) mod lines;
pub(crate) mod words;
