//! `replay`: steps through a game.

use anyhow::{Result, ensure};

use super::options::{DisplayArgs, ThinkArgs};
use super::source::SourceArgs;
use super::{Reported, usage};
use crate::controller::ReplayController;
use crate::line_mode::{self, Ending};
use crate::record::Record;
use crate::table::{Programs, SeatChoice};
use crate::tui::Start;

/// The full screen holds all of a file's games at once, up to this many cells and moves in all:
/// some three hundred games of chess. `--number` reaches those beyond.
const ROOM: usize = 40_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// engine:PATH, once for each engine in the game, so that it can play on or in a retry
    #[arg(long = "seat", value_name = "WHO")]
    seats: Vec<SeatChoice>,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let programs = Programs::named_by(&self.seats);
        let why = "a replayed game keeps its seats; --seat only names an engine's program again";
        ensure!(programs.count() == self.seats.len(), usage(why));
        let (out, mut has_failed) = (display.output(), false);
        let records = self.source.games(false, out)?.filter_map(|loaded| {
            has_failed |= loaded.is_err();
            Some(
                loaded.map_err(|error| out.complain(format_args!("error: {error:#}"))).ok()?.record,
            )
        });
        if display.is_full_screen() {
            let (records, is_all) = as_many_as_fit(records);
            if !is_all {
                let shown = records.len();
                out.warn(format_args!("only {shown} games are shown; --number N opens any other"));
            }
            if !records.is_empty() {
                display.open(Start::Replay(records, programs), self.think.options())?;
            }
        } else {
            self.replay_by_lines(records, &programs, display)?;
        }
        ensure!(!has_failed, Reported);
        Ok(())
    }

    fn replay_by_lines(
        &self,
        records: impl Iterator<Item = Record>,
        programs: &Programs,
        display: &DisplayArgs,
    ) -> Result<()> {
        for record in records {
            let replay = ReplayController::new(record, programs.clone());
            match line_mode::replay(replay, &self.think.options().budget, display.output())? {
                Ending::Finished => {}
                Ending::Quit => break,
                Ending::PlayOn(setup) => return super::play::play(*setup, &self.think, display),
            }
        }
        Ok(())
    }
}

/// The first records, and whether they are all.
fn as_many_as_fit(records: impl Iterator<Item = Record>) -> (Vec<Record>, bool) {
    let (mut kept, mut used) = (Vec::new(), 0);
    for record in records {
        if used >= ROOM {
            return (kept, false);
        }
        // Even a game on a small board has its players and its rules.
        used += record.game.rules().size().area().max(64) + record.game.history().len();
        kept.push(record);
    }
    (kept, true)
}
