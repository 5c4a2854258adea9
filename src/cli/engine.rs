//! `engine`: a Gomocup brain on standard input and output.

use std::io::{self, BufReader};

use anyhow::Result;

use super::options::ThinkArgs;
use super::output::Output;
use crate::bot::Budget;
use crate::session::Level;
use crate::table::gomocup::{Brain, read_until_end};

#[derive(clap::Args)]
pub(super) struct Args {
    /// How well it plays: random, beginner, easy, medium, hard or expert
    #[arg(long, value_name = "LEVEL", default_value = "expert")]
    bot: Level,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let bot = self.bot.strategy(self.think.options().seed);
        let (lines, end) = read_until_end(BufReader::new(io::stdin()));
        let mut brain = Brain::new(bot, self.think.within(Budget::unlimited()), end);
        for line in lines {
            let reply = brain.respond(&line?);
            if brain.was_cut_short() {
                break;
            }
            reply.map_or(Ok(()), Output::data)?;
        }
        Ok(())
    }
}
