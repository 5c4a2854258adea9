//! The position from which each pair of games starts.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::bot::{StopSignal, balanced_opening};
use crate::cli::output::Output;
use crate::cli::source::{named, place};
use crate::engine::{Game, mix};
use crate::files::record::RuleFlags;

pub(super) enum Openings {
    /// Taken in turn, and then again. There is at least one.
    Listed(Vec<Game>),
    /// Made as they are needed, since a sequential test may end after a few.
    Balanced { start: Box<Game>, plies: usize, seed: u64 },
}

impl Openings {
    /// All that the file holds are checked, but only the first `most` are kept.
    pub(super) fn read(path: &Path, flags: &RuleFlags, most: usize, out: Output) -> Result<Self> {
        let mut openings: Vec<Game> = Vec::new();
        for loaded in named(path, flags, out)? {
            let record = loaded?.record;
            let (game, place) = (record.opening(), place(path, &record));
            if let Some(flaw) = record.flaw {
                bail!("{place}: {flaw}");
            }
            ensure!(!game.status().is_over(), "{place}: this game is already over");
            let kind = |game: &Game| game.rules().as_grid().cloned();
            let is_alike = openings.first().is_none_or(|first| kind(first) == kind(&game));
            ensure!(is_alike, "{place}: the openings are not all of one game");
            if openings.len() < most {
                openings.push(game);
            }
        }
        let name = path.display();
        ensure!(!openings.is_empty(), "{name} holds no opening; give a move list on each line");
        Ok(Self::Listed(openings))
    }

    /// A game under the rules of all the openings.
    pub(super) fn example(&self) -> &Game {
        match self {
            Self::Listed(games) => &games[0],
            Self::Balanced { start, .. } => start,
        }
    }

    /// How many pairs can be played before an opening comes again, if they are listed.
    pub(super) fn count(&self) -> Option<usize> {
        if let Self::Listed(games) = self { Some(games.len()) } else { None }
    }

    pub(super) fn of_pair(&self, pair: usize, stop: &StopSignal) -> Result<Game> {
        match self {
            Self::Listed(games) => Ok(games[pair % games.len()].clone()),
            Self::Balanced { start, plies, seed } => {
                balanced_opening(start, *plies, mix(mix(*seed) ^ pair as u64), stop)
                    .with_context(|| format!("--balanced: the game is over within {plies} moves"))
            }
        }
    }
}
