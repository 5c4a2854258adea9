//! `export`: writes a game to standard output.

use anyhow::{Context, Result, bail, ensure};

use super::output::Output;
use super::source::{Latest, SourceArgs};
use super::{Reported, review, usage};
use crate::bot::Budget;
use crate::files::record::{Format, Record};
use crate::study::coach::Coach;
use crate::study::keep_review;

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to write
    #[arg(long, default_value = "json", ignore_case = true)]
    format: Format,
    /// Add the coach's review, as comments; that takes up to 5 s a game
    #[arg(long)]
    review: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let mut games = self.source.games(Latest::OfAll, out)?.peekable();
        let mut has_failed = false;
        while let Some(loaded) = games.next() {
            let record = loaded.and_then(|loaded| {
                if self.review { reviewed(loaded.record) } else { Ok(loaded.record) }
            });
            let text_and_record =
                record.and_then(|record| Ok((self.format.write(&record)?, record)));
            match text_and_record {
                Ok(_) if !self.format.holds_several_games() && games.peek().is_some() => {
                    bail!(usage(
                        "the file holds several games, and this format only one; choose it with --number N"
                    ));
                }
                Ok((text, record)) => {
                    // The user is warned of each part of the record that this format can't hold.
                    self.format.export_warnings(&record).for_each(|loss| out.warn(loss));
                    Output::data(text.strip_suffix('\n').unwrap_or(&text))?;
                }
                Err(error) => {
                    has_failed = true;
                    out.complain(format_args!("error: {error:#}"));
                }
            }
        }
        ensure!(!has_failed, Reported);
        Ok(())
    }
}

fn reviewed(mut record: Record) -> Result<Record> {
    let budget = Budget::unlimited().with_time(review::DEFAULT_TIME);
    let review = Coach::new()
        .review(&record.game, &budget)
        .context("only a game for two can be reviewed")?;
    let mut tree = record.tree();
    keep_review(&mut tree, &review, &record.game)?;
    record.set_tree(tree);
    Ok(record)
}
