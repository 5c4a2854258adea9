//! Words and diagrams that every front end uses, so that they all say the same thing.

pub(crate) mod ascii;
mod columns;
mod commentary;
mod diagram;
mod lines;
mod look;
pub(crate) mod offers;
pub(crate) mod opening;
mod phrase;
pub(crate) mod qr;
pub(crate) mod share;
pub(crate) mod words;

pub(crate) use columns::{fit, wrap};
pub(crate) use commentary::Commentary;
pub(crate) use diagram::diagram;
pub(crate) use lines::lines;
pub(crate) use look::Look;
pub(crate) use phrase::{Naming, Phrase, phrase};

/// `text`, with its first letter in upper case.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
