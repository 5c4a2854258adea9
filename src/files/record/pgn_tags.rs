//! The tags of a PGN game, such as `[Event "Club night"]`.

use crate::session::printable;

/// The most bytes that one game's tags may take.
const MOST_BYTES: usize = 1 << 20;

/// Pairs of a name and a value, in the order of the file. They share one string, so that many small
/// tags take no more memory than they do in the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Tags {
    /// A line `name<TAB>value` for each tag. Neither part holds a control character.
    lines: String,
    is_overfull: bool,
}

impl Tags {
    /// Adds a tag. `escaped` is its value as PGN writes it, with `\"` and `\\`.
    pub(super) fn push(&mut self, name: &str, escaped: &str) {
        self.is_overfull |= self.lines.len() + name.len() + escaped.len() > MOST_BYTES;
        if !self.is_overfull {
            self.lines += &format!("{}\t{}\n", printable(name), printable(&unescape(escaped)));
        }
    }

    /// Whether a tag was left out for lack of room.
    pub(super) fn is_overfull(&self) -> bool {
        self.is_overfull
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.lines().filter_map(|line| line.split_once('\t'))
    }

    /// The value of the first tag of this name, in any letter case, unless it is blank.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }
}

/// Turns `\"` into a quote and `\\` into a backslash. Any other backslash, as in a Windows path,
/// stands for itself.
fn unescape(escaped: &str) -> String {
    let (mut text, mut characters) = (String::new(), escaped.chars().peekable());
    while let Some(character) = characters.next() {
        if character == '\\' && matches!(characters.peek(), Some('\\' | '"')) {
            text.extend(characters.next());
        } else {
            text.push(character);
        }
    }
    text
}
