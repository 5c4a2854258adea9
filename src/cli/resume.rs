//! `resume`: goes on with a saved game.

use anyhow::{Context, Result};

use super::options::{DisplayArgs, ThinkArgs};
use super::source::SourceArgs;
use crate::table::Sitting;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let opened = self
            .source
            .games(true, display.output())?
            .next()
            .context("there is no game to resume")??;
        if let Some(remark) = opened.record.remark() {
            display.output().warn(remark);
        }
        super::play::play(Sitting::from(opened), &self.think, display)
    }
}
