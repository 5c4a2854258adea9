//! `check`: whose turn it is in each position, or who has won.

use anyhow::Result;
use serde_json::json;

use super::output::Output;
use super::positions::{Answer, PositionArgs};
use crate::engine::{Game, Seat};
use crate::text::{diagram, words};

pub(super) fn run(positions: &PositionArgs, out: Output) -> Result<()> {
    positions.answer_each(out, |game| Ok(verdict(game)))
}

fn verdict(game: &Game) -> Answer {
    let (status, plies, legal) = (game.status(), game.plies(), game.legal_moves().len());
    let (summary, played) = (words::status_in_full(game), words::count(plies, "move"));
    Answer {
        text: format!("{}{summary} ({played} played, {legal} legal)", diagram(game)),
        json: json!({
            "status": words::status_code(status),
            "turn": status.turn().map(Seat::number),
            "winner": status.winner().map(Seat::number),
            "plies": plies,
            "legal": legal,
        }),
    }
}
