//! What a file says about a game, as pairs of a name and a value.

use crate::session::printable;

/// In bytes, for one game.
const LARGEST: usize = 1 << 20;

/// The pairs are the lines of one text, so that many small tags take no more room than in the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Tags {
    /// `name<TAB>value`. Neither holds a control character.
    lines: String,
    is_overfull: bool,
}

impl Tags {
    /// Adds a tag in whose value a backslash may precede a quote or a backslash.
    pub(super) fn push(&mut self, name: &str, escaped: &str) {
        self.is_overfull |= self.lines.len() + name.len() + escaped.len() > LARGEST;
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

/// Any other backslash, as in a Windows path, stands for itself.
fn unescape(escaped: &str) -> String {
    let mut symbols = escaped.chars().peekable();
    let unescaped = std::iter::from_fn(|| {
        let symbol = symbols.next()?;
        symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"')).or(Some(symbol))
    });
    unescaped.collect()
}
