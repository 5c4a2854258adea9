//! Text in and out, shared by the front ends, so that they all use the same words.

pub(crate) mod ascii;
mod columns;
pub(crate) mod diagram;
pub(crate) mod lines;
pub(crate) mod share;
pub(crate) mod words;

pub(crate) use columns::{fit, wrap};
