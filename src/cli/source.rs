//! Which saved game or file a command is about.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::home::Home;
use crate::output::Output;
use crate::record::{Archive, LoadedGame};

#[derive(clap::Args)]
pub(super) struct SourceArgs {
    /// A saved game's id, or a JSON, PSQ or PGN file [default: the latest]
    #[arg(value_name = "ID|FILE")]
    name: Option<PathBuf>,
    /// Only the Nth game of a file that holds several
    #[arg(long, value_name = "N", requires = "name")]
    number: Option<NonZeroUsize>,
}

type Games = Box<dyn Iterator<Item = Result<LoadedGame>>>;

impl SourceArgs {
    pub(super) fn is_default(&self) -> bool {
        self.name.is_none()
    }

    /// The games that were named, or else the latest saved one, which may have to be `unfinished`.
    pub(super) fn games(&self, unfinished: bool, out: Output) -> Result<Games> {
        let archive = Archive::of(&Home::locate());
        let Some(name) = &self.name else {
            let mut whole = archive.recent(usize::MAX).filter_map(|loaded| {
                loaded.map_err(|error| out.warn(format_args!("{error:#}"))).ok()
            });
            let latest =
                whole.find(|loaded| !(unfinished && loaded.record.game.status().is_over()));
            let none = if unfinished { "no unfinished game" } else { "no saved game yet" };
            return Ok(Box::new([Ok(latest.context(format!("there is {none}"))?)].into_iter()));
        };
        let (skip, take) = self.number.map_or((0, usize::MAX), |number| (number.get() - 1, 1));
        let mut games = archive.open(&archive.locate(name)?)?.skip(skip).take(take).peekable();
        ensure!(games.peek().is_some(), "{} has no game number {}", name.display(), skip + 1);
        Ok(Box::new(games))
    }
}
