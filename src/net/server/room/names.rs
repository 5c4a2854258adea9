//! The name under which a newcomer sits down: one that can be seen, and that nobody at the table has.

use unicode_width::UnicodeWidthChar;

use crate::session::{LONGEST_NAME, is_same_name, printable};

/// Whether `name` would show as nothing, because it has only spaces and characters of no width.
pub(super) fn is_blank(name: &str) -> bool {
    name.chars().all(|symbol| symbol.is_whitespace() || symbol.width() == Some(0))
}

/// `name`, with a number after it if it is among `taken`.
pub(super) fn distinct(name: &str, taken: &[&str]) -> String {
    let name = printable(name.trim());
    let (mut candidate, mut number) = (name.clone(), 1);
    while taken.iter().any(|other| is_same_name(other, &candidate)) {
        number += 1;
        candidate = format!("{name:.length$} {number}", length = LONGEST_NAME - " 2".len());
    }
    candidate
}
