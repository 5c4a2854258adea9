//! `hint`: a move for each position, and why.

use anyhow::Result;
use serde::Serialize;

use super::idea_json::IdeaJson;
use super::options::BotArgs;
use super::output::Output;
use super::positions::{PositionArgs, PositionError, Report};
use crate::bot::advise;
use crate::engine::mix;
use crate::session::Level;
use crate::table::BotOptions;
use crate::text::words;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Whose advice: random, beginner, easy, medium, hard or expert
    #[arg(long, value_name = "LEVEL", default_value = "expert")]
    bot: Level,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    think: BotArgs,
}

/// A line of `hint --json`.
#[derive(Serialize)]
struct HintJson {
    #[serde(rename = "move")]
    suggestion: String,
    reason: String,
    #[serde(flatten)]
    idea: IdeaJson,
    line: Vec<String>,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let BotOptions { budget, seed, .. } = self.think.options();
        // Each position gets a seed of its own, or a random bot would give the same move each time.
        let mut seeds =
            seed.map(|seed| (0..).map(move |position_index| mix(seed) ^ position_index));
        self.positions.answer_each(out, |game| {
            let seed = seeds.as_mut().and_then(Iterator::next);
            let advice = advise(game, self.bot, &budget, seed)
                .map_err(|_| PositionError::game_over(game))?;
            let json = HintJson {
                suggestion: advice.suggestion().to_string(),
                reason: advice.reason().to_string(),
                idea: IdeaJson::new(advice.insight.as_ref(), game),
                line: IdeaJson::line(advice.insight.as_ref()),
            };
            Ok(Report { text: words::advice(&advice, game), json })
        })
    }
}
