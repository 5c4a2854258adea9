//! Finds where each game of an SGF file begins and ends, and collects the properties that describe
//! the whole game.

use super::tokens::{Property, Token, Tokens, unescape};
use super::{PLAYERS, RULES, STEP};

/// The properties that describe a whole game: its date, game, handicap, komi, black and white
/// players, result, rule, size and ending, and two of our own. Any node of the main line may have
/// them.
const HEADER: [&str; 12] =
    ["DT", "GM", "HA", "KM", "PB", "PW", "RE", "RU", "SZ", "TE", PLAYERS, RULES];

/// One game as it is written, not yet played.
#[derive(Default)]
pub(super) struct GameText<'a> {
    /// The game from its first bracket to its last. It is cut into tokens again when it is played.
    pub(super) text: &'a str,
    /// The first property of each name in [`HEADER`], in that order.
    header: [Option<Property<'a>>; HEADER.len()],
    /// How many brackets are open at once, at the most.
    pub(super) nesting: usize,
    /// Whether the game's closing bracket was found.
    pub(super) is_closed: bool,
}

impl<'a> GameText<'a> {
    /// Cuts off the game with which `text` begins, and returns it with the rest. A game ends with
    /// its closing bracket, or where another clearly begins.
    pub(super) fn split_off(text: &'a str) -> (Self, &'a str) {
        let (mut game_text, mut tokens) = (Self::default(), Tokens { rest: text });
        let (mut open, mut is_main_line, mut has_moves) = (0_usize, true, false);
        // The text from the latest opening bracket on, until a move follows that bracket. If a
        // root's property comes first, this game was never closed, and the next begins there.
        let mut from_last_bracket = None;
        let rest = loop {
            match tokens.next() {
                None => break "",
                Some(Token::Open) => {
                    open += 1;
                    game_text.nesting = game_text.nesting.max(open);
                    from_last_bracket = Some(&text[text.len() - tokens.rest.len() - 1..]);
                }
                Some(Token::Close) if open <= 1 => {
                    game_text.is_closed = true;
                    break tokens.rest;
                }
                Some(Token::Close) => (open, is_main_line) = (open - 1, false),
                Some(Token::Semicolon) => {}
                Some(Token::Property(property)) => match (&*property.name(), from_last_bracket) {
                    ("B" | "W" | STEP, _) => (has_moves, from_last_bracket) = (true, None),
                    ("FF" | "GM", Some(next_game)) if has_moves => break next_game,
                    (name, _) if is_main_line => game_text.keep(name, property),
                    _ => {}
                },
            }
        };
        game_text.text = &text[..text.len() - rest.len()];
        (game_text, rest)
    }

    /// Keeps `property` if it belongs to the header, has a value, and is the first of its name.
    fn keep(&mut self, name: &str, property: Property<'a>) {
        if let Some(place) = HEADER.iter().position(|&known| known == name) {
            self.header[place] = self.header[place].or(property.value().and(Some(property)));
        }
    }

    /// The values of the header's property of this name, without their escapes.
    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = String> {
        let place = HEADER.iter().position(|&known| known == name);
        let property = place.and_then(|place| self.header[place]);
        property.into_iter().flat_map(Property::values).map(unescape)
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
    let first = text.len() - text.trim_start().len();
    let opens_game = |at: usize| {
        let rest = &text[at + 1..text.floor_char_boundary(at + LOOKAHEAD)];
        let Some(node) = rest.trim_start().strip_prefix(';') else {
            // Some programs leave out the root's semicolon.
            return ["FF[", "GM["].iter().any(|root| rest.trim_start().starts_with(root));
        };
        let name = node.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
        let values = name.trim_start_matches(|next: char| next.is_ascii_alphabetic());
        at == first || (values.len() < name.len() && values.trim_start().starts_with('['))
    };
    // Whether the current line is blank so far, and whether it is a comment.
    let (mut is_blank, mut is_comment) = (true, false);
    text.bytes().enumerate().position(|(at, byte)| {
        is_comment = byte != b'\n' && (is_comment || (is_blank && byte == b'#'));
        is_blank = byte == b'\n' || (is_blank && byte.is_ascii_whitespace());
        byte == b'(' && !is_comment && opens_game(at)
    })
}
