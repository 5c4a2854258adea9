//! Wrapping and padding text to a width, counted in the terminal's columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text` in lines of at most `width` columns, broken between words.
pub(crate) fn wrap(text: &str, width: u16) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width.into() => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_string()),
        }
    }
    lines
}

/// Does what [`wrap`] does, for text that a person wrote. Its own line breaks stay, and a word that
/// is wider than a line is broken, as text in Chinese or Japanese must be.
pub(crate) fn wrap_prose(text: &str, width: u16) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().flat_map(|line| {
        if line.trim().is_empty() { vec![String::new()] } else { wrap(line, width) }
    }) {
        let (mut start, mut used) = (0, 0);
        for (at, symbol) in line.char_indices() {
            let columns = symbol.width().unwrap_or(0);
            if used + columns > width.into() && at > start {
                lines.push(line[start..at].to_string());
                (start, used) = (at, 0);
            }
            used += columns;
        }
        lines.push(line[start..].to_string());
    }
    lines
}

/// `text` in exactly `width` columns: padded, or cut short with an ellipsis.
pub(crate) fn fit(text: &str, width: usize) -> String {
    let mut text = text.to_string();
    if text.width() > width {
        // Drop characters until there is room for the ellipsis too.
        while text.width() >= width && text.pop().is_some() {}
        text.push('…');
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// The lines of a help text: each word that can be typed, and beside it what that does.
pub(crate) fn columns_of_help(words: impl IntoIterator<Item = (String, &'static str)>) -> String {
    let line = |(word, meaning)| format!("  {word:<14} {meaning}");
    Vec::from_iter(words.into_iter().map(line)).join("\n")
}
