//! SGF, the Smart Game Format, version 4. It is gomoku's usual format, and holds our other games
//! through private properties.
//!
//! A file holds several games, as in `(;GM[4]SZ[15];B[hh](;W[hi])(;W[ii]))`. Each is a tree of
//! nodes. A semicolon begins a node, a node holds properties such as `B[hh]`, and round brackets
//! enclose a branch.
//!
//! To read a file, `charset` decodes it, `tokens` cuts up the text, and `game_text` finds where
//! each game begins and ends. `header` gives a game's rules and players, and `start` its first
//! position. `read` plays it, using `nodes` for each move, `notes` for what is written about the
//! move, and `ending` for the result.

mod charset;
mod ending;
mod game_text;
mod header;
mod nodes;
mod notes;
mod read;
mod start;
mod tokens;
mod tree_parts;
mod write;

use crate::files::record::tags::TITLE;
pub(super) use charset::decode;
pub(super) use game_text::find_game;
pub(super) use read::read;
pub(super) use write::{tags_left_out, write};

use crate::engine::Seat;

/// Our own property, for rules that the standard's `GM` (game), `SZ` (size) and `RU` (rule) can't
/// express. It holds a rule file in JSON.
const RULES: &str = "RULES";
/// Our own property, for a step that the standard's `B[..]` and `W[..]` can't express, such as a
/// move in chess. It holds one item of a move list, such as `resign:2`.
const STEP: &str = "STEP";
/// Our own property, for games whose seats are not Black and then White. It holds the names in turn
/// order.
const PLAYERS: &str = "PLAYERS";

/// Our own property, for labels on a board whose cells have no letters in SGF. It holds values such
/// as `a1/2:A`.
const LABELS: &str = "LABELS";
/// Our own property, for signs that SGF lacks. It holds their numbers in PGN.
const GLYPHS: &str = "GLYPHS";

/// The properties that are kept as a record's tags, each with its tag's name.
const TAGS: [(&str, &str); 6] = [
    ("GN", TITLE),
    ("EV", "Event"),
    ("PC", "Site"),
    ("RO", "Round"),
    ("AN", "Annotator"),
    ("DT", "Date"),
];

/// Whether a record holds the value of the property `name` itself, so that an export writes it afresh.
fn is_in_record(name: &str) -> bool {
    ["GM", "SZ", "PB", "PW", "RE"].contains(&name) || TAGS.iter().any(|&(known, _)| known == name)
}

/// The rule and the clock. Programs word them in many ways, so a file's own words are carried along.
const FREELY_WORDED: [&str; 3] = ["RU", "TM", "OT"];

// The numbers by which the `GM` property names games.
const GO: &str = "1";
const CHESS: &str = "3";
const GOMOKU: &str = "4";

/// The letters for coordinates. A point is written as its column and then its row, counted from the
/// top left.
const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// SGF's letter for a seat. Black moves first.
fn colour(seat: Seat) -> &'static str {
    if seat == Seat::FIRST { "B" } else { "W" }
}

fn seat_of(colour: &str) -> Option<Seat> {
    match colour.trim() {
        "B" | "b" | "1" => Some(Seat::FIRST),
        "W" | "w" | "2" => Some(Seat::SECOND),
        _ => None,
    }
}
