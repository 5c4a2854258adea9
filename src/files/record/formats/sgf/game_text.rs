//! Finds where each game of an SGF file begins and ends, and what is said about it.

use super::tokens::{Property, Token, Tokens, unescape};
use super::{PLAYERS, RULES, STEP};

/// The properties that are about a whole game. Any node of the main line may have them.
const HEADER: [&str; 12] =
    ["DT", "GM", "HA", "KM", "PB", "PW", "RE", "RU", "SZ", "TE", PLAYERS, RULES];

/// One game as it is written, not yet played.
#[derive(Default)]
pub(super) struct Script<'a> {
    /// From its first bracket to its last. It is cut into tokens again when it is played.
    pub(super) text: &'a str,
    header: [Option<Property<'a>>; HEADER.len()],
    /// How many brackets are open at once, at the most.
    pub(super) nesting: usize,
    pub(super) is_closed: bool,
}

impl<'a> Script<'a> {
    /// Cuts off the game with which `text` begins. It ends with its last bracket, or where another
    /// plainly begins.
    pub(super) fn split_off(text: &'a str) -> (Self, &'a str) {
        let (mut script, mut tokens) = (Self::default(), Tokens { rest: text });
        let (mut open, mut is_main_line, mut has_moves) = (0_usize, true, false);
        // The text from the latest bracket, until a move follows that.
        let mut branch = None;
        let rest = loop {
            match tokens.next() {
                None => break "",
                Some(Token::Open) => {
                    open += 1;
                    script.nesting = script.nesting.max(open);
                    branch = Some(&text[text.len() - tokens.rest.len() - 1..]);
                }
                Some(Token::Close) if open <= 1 => {
                    script.is_closed = true;
                    break tokens.rest;
                }
                Some(Token::Close) => (open, is_main_line) = (open - 1, false),
                Some(Token::Node) => {}
                Some(Token::Property(property)) => match (&*property.name(), branch) {
                    ("B" | "W" | STEP, _) => (has_moves, branch) = (true, None),
                    ("FF" | "GM", Some(next_game)) if has_moves => break next_game,
                    (name, _) if is_main_line => script.keep(name, property),
                    _ => {}
                },
            }
        };
        script.text = &text[..text.len() - rest.len()];
        (script, rest)
    }

    fn keep(&mut self, name: &str, property: Property<'a>) {
        if let Some(place) = HEADER.iter().position(|&known| known == name) {
            self.header[place] = self.header[place].or(property.value().and(Some(property)));
        }
    }

    /// The values of the first property of this name.
    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = String> {
        let place = HEADER.iter().position(|&known| known == name);
        let property = place.and_then(|place| self.header[place]);
        property.into_iter().flat_map(Property::values).map(unescape)
    }

    /// Its first value, unless that is blank.
    pub(super) fn get(&self, name: &str) -> Option<String> {
        self.values(name).next().filter(|value| !value.is_empty())
    }
}

/// Where the first game in `text` begins: at `(;` and a property, or after only white space at any
/// `(;`. Other brackets belong to a title, or to a `#` comment.
pub(crate) fn find_game(text: &str) -> Option<usize> {
    /// In bytes. A whole file may be brackets, and is not to be searched once for each.
    const GLANCE: usize = 200;
    let first = text.len() - text.trim_start().len();
    let opens_game = |at: usize| {
        let rest = &text[at + 1..text.floor_char_boundary(at + GLANCE)];
        let Some(node) = rest.trim_start().strip_prefix(';') else {
            // Some programs leave out the root's semicolon.
            return ["FF[", "GM["].iter().any(|root| rest.trim_start().starts_with(root));
        };
        let name = node.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
        let values = name.trim_start_matches(|next: char| next.is_ascii_alphabetic());
        at == first || (values.len() < name.len() && values.trim_start().starts_with('['))
    };
    let (mut is_blank, mut is_comment) = (true, false);
    text.bytes().enumerate().position(|(at, byte)| {
        is_comment = byte != b'\n' && (is_comment || (is_blank && byte == b'#'));
        is_blank = byte == b'\n' || (is_blank && byte.is_ascii_whitespace());
        byte == b'(' && !is_comment && opens_game(at)
    })
}
