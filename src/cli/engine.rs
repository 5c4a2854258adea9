//! `engine`: a Gomocup brain on standard input and output.

use std::io;

use anyhow::Result;

use super::options::ThinkArgs;
use crate::bot::Budget;
use crate::gomocup::Brain;
use crate::output::Output;
use crate::player::Level;
use crate::text::lines;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How well it plays: random, easy, medium, hard or expert
    #[arg(long, value_name = "LEVEL", default_value = "expert")]
    bot: Level,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let bot = self.bot.strategy(self.think.options().seed);
        let mut brain = Brain::new(bot, self.think.within(Budget::unlimited()));
        for line in lines(io::stdin().lock()) {
            match line? {
                end if end.eq_ignore_ascii_case("END") => break,
                line => brain.respond(&line).map_or(Ok(()), Output::data)?,
            }
        }
        Ok(())
    }
}
