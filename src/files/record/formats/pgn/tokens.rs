//! The tokens of PGN's import format, which is lax: white space may be anywhere or missing, and a
//! move number may have any number of full stops. A token borrows its text, and copies nothing.

use crate::files::note::Glyph;
use crate::files::record::GameResult;
use crate::files::record::formats::detect::opens_tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// `[Name "value"]`. The value's backslash escapes are still in it.
    Tag {
        name: &'a str,
        value: &'a str,
    },
    /// What stands between braces.
    Comment(&'a str),
    /// One or more lines that each begin with a semicolon, or a line for programs that begins with `%`.
    LineComment(&'a str),
    /// A comment that runs into the next game, or to the end of the file.
    UnclosedComment,
    OpenVariation,
    CloseVariation,
    /// A move number, such as `12`, `12.` or `12...`. `stops` counts its full stops, however they
    /// are spaced.
    Number {
        digits: &'a str,
        stops: usize,
    },
    /// The end of a game. `*` has no result.
    End(Option<GameResult>),
    /// Any word in the place of a move. The engine decides whether it is one.
    Move(&'a str),
    /// A remark that doesn't change the game: `$14`, `!?`, `±`, `e.p.`.
    Annotation(&'a str),
}

impl<'a> Token<'a> {
    /// The words of a comment of either kind.
    pub(super) fn words(self) -> Option<String> {
        let line_words = |line: &'a str| {
            let words = line.trim_start().strip_prefix(';')?;
            Some([words.strip_prefix(' ').unwrap_or(words), "\n"])
        };
        match self {
            Self::Comment(words) => Some(words.trim().into()),
            Self::LineComment(lines) => {
                let mut words = String::with_capacity(lines.len());
                words.extend(lines.lines().filter_map(line_words).flatten());
                words.truncate(words.trim_end().len());
                Some(words)
            }
            _ => None,
        }
    }

    /// A remark among the moves that is no comment and no known glyph, such as `⇆` or `[sic]`.
    pub(super) fn stray_remark(self) -> Option<String> {
        let says_nothing = |sign: char| {
            (sign.is_ascii_punctuation() && !"!?".contains(sign)) || "…–—×†‡".contains(sign)
        };
        match self {
            Self::Tag { name, value } => Some(format!("[{}]", format!("{name} {value}").trim())),
            Self::Annotation(signs)
                if self.glyph().is_none() && signs != "ep" && !signs.chars().all(says_nothing) =>
            {
                Some(signs.into())
            }
            _ => None,
        }
    }

    /// The glyph that an annotation stands for. The sign for check or mate may come before it.
    pub(super) fn glyph(self) -> Option<Glyph> {
        let Self::Annotation(signs) = self else { return None };
        Glyph::parse(signs).or_else(|| Glyph::parse(signs.trim_start_matches(['+', '#'])))
    }
}

/// An iterator over the tokens of a text. Copying it is the way to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    /// The text that is still to be read.
    pub(super) rest: &'a str,
    /// Whether only white space lies between the last line break and `rest`.
    pub(super) is_at_line_start: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut tokens = Self { rest: text, is_at_line_start: true };
        tokens.skip_space();
        tokens
    }

    pub(super) fn skip_line(&mut self) {
        self.rest = split_while(self.rest, |next| next != '\n').1;
        self.skip_space();
    }

    fn skip_space(&mut self) {
        // A file that was made by joining others may have their byte-order marks between its games.
        let (space, rest) =
            split_while(self.rest, |next| next.is_whitespace() || next == '\u{feff}');
        self.is_at_line_start |= space.contains('\n');
        self.rest = rest;
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let first = self.rest.chars().next()?;
        let after = &self.rest[first.len_utf8()..];
        let (token, rest) = match first {
            '{' => brace_comment(after),
            ';' => line_comment(self.rest),
            '%' if self.is_at_line_start => line_comment(self.rest),
            '[' => tag(self.rest),
            '(' => (Token::OpenVariation, after),
            ')' => (Token::CloseVariation, after),
            '*' => (Token::End(None), after),
            '$' => {
                let (digits, rest) = split_while(after, |digit| digit.is_ascii_digit());
                (Token::Annotation(&self.rest[..=digits.len()]), rest)
            }
            _ if starts_symbol(first) => symbol(self.rest),
            _ => signs(self.rest),
        };
        (self.rest, self.is_at_line_start) = (rest, false);
        self.skip_space();
        Some(token)
    }
}

/// Splits `text` before the first character that `belongs` rejects.
fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !belongs(next)).unwrap_or(text.len()))
}

fn line_comment(text: &str) -> (Token<'_>, &str) {
    let mut line_ends = text.match_indices('\n').map(|(at, _)| at);
    let end = line_ends.find(|&at| !text[at + 1..].starts_with(';')).unwrap_or(text.len());
    (Token::LineComment(&text[..end]), &text[end..])
}

/// Reads a comment, given the text after its `{`.
///
/// A comment may hold anything but `}`. But one that was never closed must not swallow the games
/// after it. So if it runs over an `Event` tag, and the next brace is not a closing one, it ends
/// before that tag.
fn brace_comment(text: &str) -> (Token<'_>, &str) {
    let is_brace_or_next_game =
        |&(at, found): &(usize, &str)| found == "}" || text[at..].starts_with("\n[Event \"");
    let first_stop = text.match_indices(['}', '\n']).find(is_brace_or_next_game);
    let first_stop = first_stop.map_or(text.len(), |(at, _)| at);
    let (_, from_brace) = split_while(&text[first_stop..], |next| !matches!(next, '{' | '}'));
    match from_brace.strip_prefix('}') {
        Some(rest) => (Token::Comment(&text[..text.len() - from_brace.len()]), rest),
        None => (Token::UnclosedComment, &text[first_stop..]),
    }
}

/// Reads `[Name "value"]`, with or without the quotes. Other brackets, such as `[%clk 1:00]`,
/// are annotations.
fn tag(text: &str) -> (Token<'_>, &str) {
    let inside = text[1..].trim_start();
    let (name, rest) = split_while(inside, |next| !next.is_whitespace() && !"\"“]".contains(next));
    if opens_tag(text) {
        let (value, rest) = tag_value(rest.trim_start());
        return (Token::Tag { name, value }, rest);
    }
    let (value, rest) = split_while(rest, |next| !"]\n".contains(next));
    let token = match name.starts_with(char::is_alphabetic) {
        true => Token::Tag { name, value: value.trim() },
        false => Token::Annotation(""),
    };
    (token, rest.strip_prefix(']').unwrap_or(rest))
}

/// A tag's value, with `\"` turned into a quote and `\\` into a backslash. Any other backslash, as in
/// a Windows path, stands for itself.
pub(super) fn unescape(escaped: &str) -> String {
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

/// Reads `"value"]`. Not every program escapes quotes and backslashes, so the value ends only at a
/// quote before a bracket, and at the latest with its line.
fn tag_value(quoted: &str) -> (&str, &str) {
    let text = quoted.strip_prefix(['"', '“']).unwrap_or(quoted);
    let closing_quote = if quoted.starts_with('“') { '”' } else { '"' };
    let mut is_escaped = false;
    for (at, character) in text.char_indices() {
        if character == '\n' {
            return (text[..at].trim_end().trim_end_matches([']', '"']), &text[at..]);
        }
        // Even an escaped quote ends the value if `"]` ends the line, as it does in `"C:\"]`.
        if character == closing_quote
            && let Some(rest) = text[at + character.len_utf8()..].trim_start().strip_prefix(']')
            && (!is_escaped || rest.starts_with('\n'))
        {
            return (&text[..at], rest);
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    (text, "")
}

/// Whether a character can begin a symbol, which is PGN's term for a move, a move number or a
/// result. A letter of any script can, so that a move with a foreign letter for its piece is
/// refused, and not played without that letter. `@` begins a drop, in variants that have them.
fn starts_symbol(first: char) -> bool {
    /// Annotations that Unicode counts as letters or digits: `Δ` for "with the idea", and the
    /// characters that chess fonts draw as `⩲`, `⩱`, `∓` and the like.
    const SIGNS: &str = "Δ²³µ¹ƒ";
    (first.is_alphanumeric() && !SIGNS.contains(first))
        || ('♔'..='♟').contains(&first)
        || first == '@'
}

/// Reads a run of punctuation, such as `!?`. It is an annotation, except for `--`, the null move
/// with which a player passes.
fn signs(text: &str) -> (Token<'_>, &str) {
    let is_sign =
        |next: char| !next.is_whitespace() && !starts_symbol(next) && !"{;[()*$".contains(next);
    let (signs, rest) = split_while(text, is_sign);
    let is_null_move = signs.trim_end_matches(['!', '?']) == "--";
    (if is_null_move { Token::Move("--") } else { Token::Annotation(signs) }, rest)
}

/// Reads a move, a move number or a result. Punctuation at its end, such as `+`, is left for the
/// next token.
fn symbol(text: &str) -> (Token<'_>, &str) {
    if let Some((result, rest)) = GameResult::split_off(text) {
        return (Token::End(Some(result)), rest);
    }
    let (run, _) = split_while(text, |next| starts_symbol(next) || "_=:/-–—×".contains(next));
    let (word, rest) = text.split_at(run.trim_end_matches(|last| !starts_symbol(last)).len());
    // `0000` is not a move number: it is how the Universal Chess Interface writes a null move.
    if word.bytes().all(|byte| byte.is_ascii_digit()) && word != "0000" {
        let (stops, rest) = split_while(rest, |next| ".… \t".contains(next));
        let stops = stops.matches('.').count() + 3 * stops.matches('…').count();
        return (Token::Number { digits: word, stops }, rest);
    }
    // A full stop ends a symbol, so the note `e.p.` (en passant) has been cut after its `e`. The
    // `word` is then either that `e` alone, or a capture with the `e` attached, as in `exd6e`.
    if let Some(capture) = word.strip_suffix('e')
        && let Some(rest) = rest.strip_prefix(".p").or(rest.strip_prefix(". p"))
    {
        return (
            if capture.is_empty() { Token::Annotation("") } else { Token::Move(capture) },
            rest,
        );
    }
    match (word, rest.as_bytes()) {
        // These mark a capture en passant, and a (theoretical) novelty.
        ("ep" | "N" | "TN", _) => (Token::Annotation(word), rest),
        // A promotion, as in `e8(Q)`.
        (_, [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) => {
            (Token::Move(&text[..word.len() + 3]), &rest[3..])
        }
        _ => (Token::Move(word), rest),
    }
}
