//! Finds where each game of an SGF file begins and ends, and collects the properties that describe
//! the whole game.

use super::tokens::{Property, Token, Tokens, unescape};
use super::{PLAYERS, RULES, STEP};

/// The names of the properties that describe a whole game. We call these the game's header, though
/// any node of the main line may have them.
const HEADER: [&str; 19] = [
    "AN", // Who wrote the notes.
    "DT", // The date.
    "EV", // The event.
    "GM", // Which game this is.
    "GN", // The game's name.
    "HA", // The handicap, in Go.
    "KM", // The komi, in Go.
    "OT", // The overtime.
    "PB", // Black's name.
    "PC", // The place.
    "PW", // White's name.
    "RE", // The result.
    "RO", // The round.
    "RU", // The rule.
    "SZ", // The board's size.
    "TE", // How the game ended.
    "TM", // The time for the game.
    PLAYERS, RULES,
];

/// One game as it is written, not yet played.
#[derive(Default)]
pub(super) struct GameText<'a> {
    /// The game from its first bracket to its last. It is cut into tokens again when it is played.
    pub(super) text: &'a str,
    /// The first property of each name in [`HEADER`], in that order.
    header: [Option<Property<'a>>; HEADER.len()],
    /// The greatest number of round brackets that are open at once.
    pub(super) nesting: usize,
    /// Whether the game's closing bracket was found.
    pub(super) is_closed: bool,
}

impl<'a> GameText<'a> {
    /// Cuts off the game with which `text` begins, and returns it with the rest. A game ends with
    /// its closing bracket, or where another clearly begins.
    pub(super) fn split_off(text: &'a str) -> (Self, &'a str) {
        let (mut game_text, mut tokens) = (Self::default(), Tokens { rest: text });
        let (mut open_brackets, mut is_main_line, mut has_moves) = (0_usize, true, false);
        // If this game lacks its closing bracket, the next game's opening bracket looks like the
        // start of a branch. So any opening bracket may begin the next game, until a move after it
        // shows that it began a branch. This holds the text from the latest such bracket on.
        let mut possible_next_game = None;
        let rest = loop {
            match tokens.next() {
                None => break "",
                Some(Token::Open) => {
                    open_brackets += 1;
                    game_text.nesting = game_text.nesting.max(open_brackets);
                    let bracket_offset = text.len() - tokens.rest.len() - 1;
                    possible_next_game = Some(&text[bracket_offset..]);
                }
                Some(Token::Close) if open_brackets <= 1 => {
                    game_text.is_closed = true;
                    break tokens.rest;
                }
                Some(Token::Close) => {
                    open_brackets -= 1;
                    // The main line takes the first branch each time, so it has ended here.
                    is_main_line = false;
                }
                Some(Token::Semicolon) => {}
                Some(Token::Property(property)) => match (&*property.name(), possible_next_game) {
                    ("B" | "W" | STEP, _) => (has_moves, possible_next_game) = (true, None),
                    // Only a game's first node has `FF` (the file format) or `GM`.
                    ("FF" | "GM", Some(next_game)) if has_moves => break next_game,
                    (name, _) if is_main_line => game_text.add_to_header(name, property),
                    _ => {}
                },
            }
        };
        game_text.text = &text[..text.len() - rest.len()];
        (game_text, rest)
    }

    /// Keeps `property` if it belongs to the header, has a value, and is the first of its name.
    fn add_to_header(&mut self, name: &str, property: Property<'a>) {
        if let Some(index) = HEADER.iter().position(|&known| known == name)
            && self.header[index].is_none()
            && property.value().is_some()
        {
            self.header[index] = Some(property);
        }
    }

    /// The header's property of this name.
    pub(super) fn property(&self, name: &str) -> Option<Property<'a>> {
        self.header[HEADER.iter().position(|&known| known == name)?]
    }

    /// The values of the header's property of this name, without their escapes.
    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = String> {
        self.property(name).into_iter().flat_map(Property::values).map(unescape)
    }

    /// The first value of the header's property of this name, unless it is blank.
    pub(super) fn get(&self, name: &str) -> Option<String> {
        self.values(name).next().filter(|value| !value.is_empty())
    }
}

/// The byte offset of the first game in `text`.
///
/// A game begins with `(;` and a property. At the very start of the text, `(;` is enough. Other
/// brackets belong to a title, or to a line that is a `#` comment.
pub(crate) fn find_game(text: &str) -> Option<usize> {
    /// How many bytes after a bracket are looked at. A whole file may be brackets, and searching
    /// the rest of it for each would take quadratic time.
    const LOOKAHEAD: usize = 200;
    let text_start = text.len() - text.trim_start().len();
    let opens_game = |bracket: usize| {
        let after_bracket =
            text[bracket + 1..text.floor_char_boundary(bracket + LOOKAHEAD)].trim_start();
        let Some(after_semicolon) = after_bracket.strip_prefix(';') else {
            // Some programs leave out the first node's semicolon.
            return matches!(after_bracket.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'[', ..]);
        };
        let from_name =
            after_semicolon.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
        let after_name = from_name.trim_start_matches(|next: char| next.is_ascii_alphabetic());
        let has_name = after_name.len() < from_name.len();
        let has_value = after_name.trim_start().starts_with('[');
        bracket == text_start || (has_name && has_value)
    };
    // Whether the current line is blank so far, and whether it is a comment.
    let (mut is_blank, mut is_comment) = (true, false);
    text.bytes().enumerate().position(|(at, byte)| {
        match byte {
            b'\n' => (is_blank, is_comment) = (true, false),
            b'#' if is_blank => (is_blank, is_comment) = (false, true),
            _ if byte.is_ascii_whitespace() => {}
            _ => is_blank = false,
        }
        byte == b'(' && !is_comment && opens_game(at)
    })
}
