//! What a file says about a game as a whole, such as its title or its event. The names are those of
//! PGN's tags, as in `[Event "Club night"]`, whichever format the game came from.

use crate::session::printable;

/// The most bytes that one game's tags may take.
const MOST_BYTES: usize = 1 << 20;

/// Our own tag, for a study's title.
pub(super) const TITLE: &str = "Title";
/// The tag in which lichess gives the title of one chapter of a study.
pub(super) const CHAPTER_NAME: &str = "ChapterName";

/// Pairs of a name and a value, in the order of the file. They share one string, so that many small
/// tags take no more memory than they do in the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Tags {
    /// A line `name<TAB>value` for each tag. Neither part holds a control character.
    lines: String,
    is_overfull: bool,
}

impl Tags {
    pub(super) fn push(&mut self, name: &str, value: &str) {
        self.is_overfull |= self.lines.len() + name.len() + value.len() > MOST_BYTES;
        if !self.is_overfull {
            // PGN ends a name at any of these.
            let name = printable(name).replace([' ', '"', ']'], "_");
            self.lines += &format!("{name}\t{}\n", printable(value));
        }
    }

    /// Replaces the tags of this name. An empty value removes them.
    pub(super) fn set(&mut self, name: &str, value: &str) {
        let before = std::mem::take(self);
        let others = before.iter().filter(|(other, _)| !other.eq_ignore_ascii_case(name));
        let new = (!value.is_empty()).then_some((name, value));
        others.chain(new).for_each(|(name, value)| self.push(name, value));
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

    /// The tags whose values say something. PGN writes `?` for what isn't known, and `-` for what
    /// doesn't apply.
    pub(super) fn known(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter(|(_, value)| !value.trim_matches(['?', '-', '.', ' ']).is_empty())
    }
}
