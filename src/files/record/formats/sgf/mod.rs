//! SGF, version 4: several games to a file, each a tree. It is gomoku's format, and holds our other
//! games through private properties.
//!
//! Reading has three stages: text into `tokens`, those into each game's `script`, and a script into
//! a record, by playing its `nodes` in `read` under the rules that its `header` gives.

mod game_text;
mod header;
mod nodes;
mod read;
mod tokens;
mod write;

pub(super) use game_text::find_game;
pub(super) use read::{decode_by_charset, read};
pub(super) use write::write;

use crate::engine::Seat;

/// Our own property: a rule file in JSON, where `GM`, `SZ` and `RU` can't say the rules.
const RULES: &str = "RULES";
/// Our own property: an item of a move list, where a colour and a point can't say the step.
const STEP: &str = "STEP";
/// Our own property: the names in turn order, where the seats are not Black and then White.
const PLAYERS: &str = "PLAYERS";

/// The numbers that `GM` gives the games.
const GO: &str = "1";
const CHESS: &str = "3";
const GOMOKU: &str = "4";

/// A point is the letter of its column and that of its row, from the top left.
const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Black moves first.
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
