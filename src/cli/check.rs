//! `check`: whose turn it is in each position, or who has won.

use anyhow::Result;
use serde::Serialize;

use super::output::Output;
use super::positions::{PositionArgs, Report};
use crate::engine::{Game, Seat};
use crate::text::{diagram, words};

pub(super) fn run(positions: PositionArgs, out: Output) -> Result<()> {
    positions.answer_each(out, |game| Ok(report(game)))
}

/// A line of `check --json`.
#[derive(Serialize)]
struct CheckJson {
    status: &'static str,
    turn: Option<u8>,
    winner: Option<u8>,
    plies: usize,
    legal: usize,
}

fn report(game: &Game) -> Report<CheckJson> {
    let (status, plies, legal) = (game.status(), game.plies(), game.legal_moves().len());
    let (summary, played) = (words::status_in_full(game), words::count(plies, "move"));
    Report {
        text: format!("{}{summary} ({played} played, {legal} legal)", diagram(game)),
        json: CheckJson {
            status: words::status_code(status),
            turn: status.turn().map(Seat::number),
            winner: status.winner().map(Seat::number),
            plies,
            legal,
        },
    }
}
