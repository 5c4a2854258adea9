//! Words and diagrams that every front end uses, so that they all say the same thing.

pub(crate) mod ascii;
pub(crate) mod bots;
mod columns;
mod commentary;
mod diagram;
pub(crate) mod ideas;
mod lines;
mod look;
mod numbering;
pub(crate) mod offers;
pub(crate) mod opening;
mod phrase;
pub(crate) mod qr;
pub(crate) mod readout;
pub(crate) mod share;
pub(crate) mod words;

pub(crate) use columns::{columns_of_help, fit, wrap, wrap_prose};
pub(crate) use commentary::Commentary;
pub(crate) use diagram::{diagram, diagram_or_list, is_small};
pub(crate) use lines::lines;
pub(crate) use look::Look;
pub(crate) use numbering::Numbering;
pub(crate) use phrase::{Naming, Phrase, in_notation, phrase};
pub(crate) use readout::Query;

/// `text`, with its first letter in upper case.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
