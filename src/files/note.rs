//! What a person has written about one move of a study, or about its start.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::Cell;
use crate::engine::names::{printable, printable_symbol};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Note {
    pub(crate) comment: String,
    /// A comment that is read before the move, and introduces a variation.
    pub(crate) lead_in: String,
    pub(crate) glyphs: Vec<Glyph>,
    /// A letter or a short word to show on each of these cells.
    pub(crate) labels: BTreeMap<Cell, String>,
    /// A name for the position, such as that of an opening.
    pub(crate) name: String,
    /// The properties of an SGF node that mean nothing to us, as SGF writes them.
    pub(crate) other_sgf: String,
}

impl Note {
    /// The most bytes in one note. That is some twenty pages of text.
    pub(crate) const MOST_BYTES: usize = 64 << 10;
    /// The most characters in a label.
    pub(crate) const LONGEST_LABEL: usize = 32;

    pub(crate) fn of_comment(comment: impl Into<String>) -> Self {
        Self { comment: comment.into(), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bytes() == 0
    }

    /// The size that counts towards the limits. Every label counts as one of the longest.
    pub(super) fn bytes(&self) -> usize {
        let texts = [&self.comment, &self.lead_in, &self.name, &self.other_sgf];
        let labels = self.labels.len() * Self::LONGEST_LABEL * char::MAX_LEN_UTF8;
        texts.map(String::len).iter().sum::<usize>() + self.glyphs.len() + labels
    }

    /// The note without control characters, which could steer a terminal. Line breaks and tabs stay
    /// in the longer texts.
    pub(super) fn made_safe(mut self) -> Self {
        for text in [&mut self.comment, &mut self.lead_in, &mut self.other_sgf] {
            let safe = |symbol| {
                if matches!(symbol, '\n' | '\t') { symbol } else { printable_symbol(symbol) }
            };
            // A huge text isn't copied whole. What is kept of it is still too long to be accepted.
            let trimmed = text.trim();
            let start = &trimmed[..trimmed.floor_char_boundary(8 * Self::MOST_BYTES)];
            *text = start.replace("\r\n", "\n").chars().map(safe).collect();
        }
        for text in self.labels.values_mut().chain([&mut self.name]) {
            *text = printable(text.trim());
        }
        self.labels.retain(|_, text| !text.is_empty());
        self.glyphs.sort();
        self.glyphs.dedup();
        self
    }

    /// Adds what `later` says of the same position. `separator` goes between two comments.
    pub(crate) fn append(&mut self, later: Self, separator: &str) {
        let texts = [
            (&mut self.comment, later.comment, separator),
            (&mut self.lead_in, later.lead_in, separator),
            (&mut self.name, later.name, "; "),
            (&mut self.other_sgf, later.other_sgf, ""),
        ];
        for (text, more, separator) in texts {
            if text.is_empty() {
                *text = more;
            } else if !more.is_empty() {
                text.extend([separator, &more]);
            }
        }
        self.glyphs.extend(later.glyphs);
        self.glyphs.sort();
        self.glyphs.dedup();
        self.labels.extend(later.labels);
    }

    /// The glyphs as they are written after a move: "!?", or "! ±".
    pub(crate) fn signs(&self) -> String {
        Vec::from_iter(self.glyphs.iter().map(Glyph::to_string)).join(" ")
    }

    /// The name and the comments, for a person to read. Commands for programs, such as the clock's
    /// `[%clk 0:59]`, are left out.
    pub(crate) fn name_and_comments(&self) -> String {
        let texts = [&self.name, &self.lead_in, &self.comment]
            .map(|text| split_commands(text).0.replace('\t', " "));
        Vec::from_iter(texts.into_iter().filter(|text| !text.is_empty())).join("\n")
    }

    /// The comments, without commands for programs.
    pub(crate) fn comments(&self) -> String {
        Self { name: String::new(), ..self.clone() }.name_and_comments()
    }

    /// Puts `words` in place of the comments. Commands for programs stay.
    pub(crate) fn replace_words(&mut self, words: &str) {
        let commands = split_commands(&self.lead_in).1 + &split_commands(&self.comment).1;
        (self.lead_in, self.comment) = (String::new(), format!("{words}{commands}"));
    }
}

/// Parts a comment into its words, and its commands such as `[%clk 0:59]`, each after a space.
fn split_commands(comment: &str) -> (String, String) {
    let mut parts = comment.split("[%");
    let (mut words, mut commands) = (parts.next().unwrap_or_default().to_string(), String::new());
    for part in parts {
        match part.split_once(']') {
            Some((command, rest)) => {
                commands += &format!(" [%{command}]");
                words += rest;
            }
            None => words += &format!("[%{part}"),
        }
    }
    (words.trim().into(), commands)
}

/// A sign such as `!` or `±`, by its number among PGN's numeric annotation glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) struct Glyph(pub(crate) u8);

/// The ways in which glyphs are written. The first way for a number is ours.
#[rustfmt::skip]
const SYMBOLS: [(&str, u8); 25] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13),
    ("+=", 14), ("⩲", 14), ("=+", 15), ("⩱", 15), ("±", 16), ("+/-", 16), ("∓", 17), ("-/+", 17),
    ("+-", 18), ("-+", 19), ("Δ", 140), ("N", 146), ("TN", 146), ("‼", 3), ("+/=", 14), ("=/+", 15),
];

impl Glyph {
    /// Reads a symbol such as `?!`, or a number such as `$14`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let by_symbol =
            SYMBOLS.iter().find(|(symbol, _)| *symbol == text).map(|&(_, number)| number);
        by_symbol.or_else(|| text.strip_prefix('$')?.parse().ok()).map(Self)
    }

    /// Whether it is `!` or `!!`.
    pub(crate) fn is_praise(self) -> bool {
        matches!(self.0, 1 | 3)
    }

    /// Whether it is `?`, `??` or `?!`.
    pub(crate) fn is_blame(self) -> bool {
        matches!(self.0, 2 | 4 | 6)
    }

    /// Whether it says how good the move is, as the six from `!` to `?!` do. Others are about the
    /// position.
    pub(crate) fn judges_the_move(self) -> bool {
        (1..=6).contains(&self.0)
    }
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match SYMBOLS.iter().find(|&&(_, number)| number == self.0) {
            Some((symbol, _)) => f.write_str(symbol),
            None => write!(f, "${}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_keeps_its_lines_and_loses_its_control_characters() {
        let note = Note::of_comment(" a\u{1b}[2J\r\n\n\tb}\\] \u{9b}\u{202e} ").made_safe();
        assert_eq!(note.comment, "a?[2J\n\n\tb}\\] ??");
    }

    #[test]
    fn commands_for_programs_are_no_prose() {
        let note = Note::of_comment("[%clk 0:59] Sharp [sic] [%eval 0.3]");
        assert_eq!(note.name_and_comments(), "Sharp [sic]");
        assert_eq!(Note::of_comment("50[% or so").comments(), "50[% or so");
    }

    #[test]
    fn commands_for_programs_outlast_a_new_comment() {
        let mut note = Note::of_comment("[%clk 0:59] Sharp [%eval 0.3]");
        note.replace_words("Dull");
        assert_eq!(note.comment, "Dull [%clk 0:59] [%eval 0.3]");
    }
}
