//! `review`: each game's mistakes, with their reasons.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::game_args::GameArgs;
use super::options::ThinkArgs;
use super::output::Output;
use super::positions::{Answer, PositionArgs};
use crate::bot::Budget;
use crate::engine::Move;
use crate::files::home::Home;
use crate::files::record::Archive;
use crate::study::coach::{Coach, Mistake};
use crate::study::{coaching, reviewing};

/// For a whole game. One that can be proven throughout takes less.
const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "With no game named, it reviews the latest saved one.")]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(mut self, out: Output) -> Result<()> {
        if self.positions.files.is_empty() && self.positions.game == GameArgs::default() {
            let (games, _) = Archive::of(&Home::locate()).list();
            let latest = games.into_iter().next().context("there is no saved game yet")?;
            self.positions.files.push(latest.path);
        }
        let (mut coach, budget) =
            (Coach::new(), self.think.within(Budget::unlimited().with_time(DEFAULT_TIME)));
        self.positions.answer_each(out, |game| {
            let review = coach.review(game, &budget);
            let text = review
                .as_ref()
                .map_or(reviewing::NO_REVIEW.into(), |review| reviewing::in_full(review, game));
            let mistakes = review.iter().flat_map(|review| &review.mistakes).map(to_json);
            Ok(Answer { text, json: json!({ "mistakes": Vec::from_iter(mistakes) }) })
        })
    }
}

fn to_json(mistake: &Mistake) -> Value {
    json!({
        "ply": mistake.after + 1,
        "move": mistake.played.to_string(),
        "better": mistake.better.to_string(),
        "before": coaching::result_code(mistake.before),
        "after": coaching::result_code(mistake.result),
        "proven": mistake.is_proven(),
        "line": Vec::from_iter(mistake.line.iter().map(Move::to_string)),
        "reason": mistake.reason,
    })
}
