//! `export`: writes a game to standard output.

use anyhow::{Result, bail, ensure};

use super::output::Output;
use super::source::{Latest, SourceArgs};
use super::{Reported, usage};
use crate::files::record::Format;

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to write
    #[arg(long, default_value = "json", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let mut games = self.source.games(Latest::OfAll, out)?.peekable();
        let mut has_failed = false;
        while let Some(loaded) = games.next() {
            let text_and_record =
                loaded.and_then(|loaded| Ok((self.format.write(&loaded.record)?, loaded.record)));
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
