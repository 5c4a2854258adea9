//! `export`: writes a game to standard output.

use anyhow::{Result, bail};

use super::Usage;
use super::source::SourceArgs;
use crate::plain::Output;
use crate::record::Format;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// What to write
    #[arg(long, default_value = "json", ignore_case = true)]
    format: Format,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let mut games = self.source.games(false, out)?.peekable();
        while let Some(opened) = games.next() {
            let record = opened?.record;
            let text = self.format.write(&record)?;
            if self.format != Format::Pgn && games.peek().is_some() {
                bail!(Usage("the file holds several games, and this format only one; choose it with --number N".into()));
            }
            if let Some(remark) = record.flaw.as_ref().and(record.remark()) {
                out.warn(remark);
            }
            Output::data(text.strip_suffix('\n').unwrap_or(&text))?;
        }
        Ok(())
    }
}
