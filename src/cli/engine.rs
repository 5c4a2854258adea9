//! `engine`: plays gomoku for a match manager, by the Gomocup protocol on standard input and
//! output. The protocol calls such a program a brain.

use std::io::{self, BufReader};

use anyhow::Result;

use super::options::BotArgs;
use super::output::Output;
use crate::bot::Budget;
use crate::session::Level;
use crate::table::gomocup::{Brain, read_until_end};

#[derive(clap::Args)]
#[command(mut_arg("threads", |flag| flag.help("Threads for expert [default: 1]")))]
pub(super) struct Args {
    /// How well it plays: random, beginner, easy, medium, hard or expert
    #[arg(long, value_name = "LEVEL", default_value = "expert")]
    bot: Level,
    #[command(flatten)]
    think: BotArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let bot = self.bot.strategy(self.think.seed);
        // The manager's command `END` may come during a search, so another thread reads the lines,
        // and raises `end_signals` to stop the search.
        let (lines, end_signals) = read_until_end(BufReader::new(io::stdin()));
        let mut brain =
            Brain::new(bot, self.think.budget.applied_to(Budget::unlimited()), end_signals);
        for line in lines {
            let reply = brain.respond(&line?);
            // The protocol allows no output after `END`.
            if brain.was_cut_short() {
                break;
            }
            if let Some(reply) = reply {
                Output::data(reply)?;
            }
        }
        Ok(())
    }
}
