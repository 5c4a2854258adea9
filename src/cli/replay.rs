//! `replay`: steps through a game.

use anyhow::{Result, ensure};

use super::line_mode::Purpose;
use super::options::{BotArgs, DisplayArgs};
use super::source::{Latest, SourceArgs};
use super::{analyse, usage};
use crate::table::{Programs, SeatChoice};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// engine:PATH, once for each engine in the game, so that it can play on or in a retry
    #[arg(long = "seat", value_name = "WHO", help_heading = "Who plays")]
    seats: Vec<SeatChoice>,
    #[command(flatten)]
    think: BotArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let programs = Programs::named_by(&self.seats);
        let why = "a replayed game keeps its seats; --seat only names an engine's program again";
        ensure!(programs.count() == self.seats.len(), usage(why));
        let games = self.source.games(Latest::OfAll, display.output())?;
        let records = games.map(|loaded| Ok(loaded?.record));
        analyse::open(records, Purpose::Replay, programs, &self.think, display)
    }
}
