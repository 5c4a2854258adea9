//! `hint`: a move for each position, and why.

use anyhow::Result;
use serde_json::json;

use super::options::ThinkArgs;
use super::output::Output;
use super::positions::{Answer, PositionArgs, Problem};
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
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let BotOptions { budget, seed, .. } = self.think.options();
        let mut seeds = seed.map(|first| (0..).map(move |line| mix(first) ^ line));
        self.positions.answer_each(out, |game| {
            let seed = seeds.as_mut().and_then(Iterator::next);
            let advice =
                advise(game, self.bot, &budget, seed).map_err(|_| Problem::game_over(game))?;
            let json =
                json!({ "move": advice.suggestion().to_string(), "reason": advice.reason() });
            Ok(Answer { text: words::advice(&advice), json })
        })
    }
}
