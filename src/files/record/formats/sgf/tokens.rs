//! The tokens of SGF. A token borrows its text. Anything between tokens is skipped.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    /// The round bracket that begins a game or a branch.
    Open,
    Close,
    /// The semicolon that begins a node.
    Semicolon,
    Property(Property<'a>),
}

/// A name with its values, such as `AB[aa][bb]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Property<'a> {
    name: &'a str,
    /// The values as they are written, with their brackets and backslashes. A damaged property may
    /// have none.
    values: &'a str,
}

impl<'a> Property<'a> {
    /// The name in capitals. Old files spell names out, as in `AddBlack`, and then only the
    /// capitals count.
    pub(super) fn name(self) -> Cow<'a, str> {
        let capitals = self.name.bytes().filter(u8::is_ascii_uppercase).count();
        if capitals == self.name.len() {
            self.name.into()
        } else if self.name.len() == 2 || capitals == 0 {
            // A name that was typed by hand may be in the wrong case: `sz`, `Sz`.
            self.name.to_ascii_uppercase().into()
        } else {
            self.name.chars().filter(char::is_ascii_uppercase).collect()
        }
    }

    /// The values, without their brackets. Their backslash escapes are still in them.
    pub(super) fn values(self) -> impl Iterator<Item = &'a str> {
        let mut rest = self.values;
        std::iter::from_fn(move || {
            let (value, after) = split_value(rest)?;
            rest = after;
            Some(value)
        })
    }

    /// The first value.
    pub(super) fn value(self) -> Option<&'a str> {
        self.values().next()
    }
}

/// An iterator over the tokens of a text. Copying it is the way to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    /// The text that is still to be read.
    pub(super) rest: &'a str,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let begins_token = |byte: u8| byte.is_ascii_alphabetic() || b"();[".contains(&byte);
        let start = self.rest.bytes().position(begins_token).unwrap_or(self.rest.len());
        let text = &self.rest[start..];
        // Every token but a property is one byte long. For a property, `rest` is set again below.
        self.rest = text.get(1..).unwrap_or_default();
        Some(match text.bytes().next()? {
            b'(' => Token::Open,
            b')' => Token::Close,
            b';' => Token::Semicolon,
            _ => {
                let name_length = text.bytes().take_while(u8::is_ascii_alphabetic).count();
                let (name, after_name) = text.split_at(name_length);
                self.rest = after_name;
                while let Some((_, rest)) = split_value(self.rest) {
                    self.rest = rest;
                }
                let values = &after_name[..after_name.len() - self.rest.len()];
                // A value that is never closed takes the rest of the file.
                if self.rest.trim_start().starts_with('[') {
                    self.rest = "";
                }
                Token::Property(Property { name, values })
            }
        })
    }
}

/// Cuts `[value]` off the start of `text`. Returns the value without its brackets, and the rest.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim_start().strip_prefix('[')?;
    let mut is_escaped = false;
    let end = inside.bytes().position(|byte| {
        let is_end = byte == b']' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

/// Removes a value's escapes. A backslash makes the next character stand for itself, except that a
/// backslash and a line break both vanish.
pub(super) fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut characters = value.trim().chars().filter(|&character| character != '\r');
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
        } else if let Some(escaped) = characters.next()
            && escaped != '\n'
        {
            text.push(escaped);
        }
    }
    text
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}
