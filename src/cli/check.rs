//! `check`: whose turn it is in each position, or who has won.

use anyhow::Result;
use serde_json::json;

use super::positions::{Answer, PositionArgs};
use crate::engine::{Game, Seat};
use crate::output::Output;
use crate::text::{diagram, words};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        self.positions.answer_each(out, |game| Ok(verdict(game)))
    }
}

fn verdict(game: &Game) -> Answer {
    let (status, plies, legal) = (game.status(), game.plies(), game.legal_moves().len());
    Answer {
        text: format!(
            "{}{} ({} played, {legal} legal)",
            diagram(game),
            words::status_in_full(game),
            words::count(plies, "move"),
        ),
        json: json!({
            "status": words::status_code(status),
            "turn": status.turn().map(Seat::number),
            "winner": status.winner().map(Seat::number),
            "plies": plies,
            "legal": legal,
        }),
    }
}
