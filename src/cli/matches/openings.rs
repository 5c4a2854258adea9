//! The position from which each pair of games starts.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::bot::{StopSignal, balanced_opening};
use crate::cli::output::Output;
use crate::cli::source::{named, place};
use crate::engine::{Game, mix};
use crate::files::record::RuleFlags;

pub(super) enum Openings {
    /// Openings that are used in order, starting again after the last. There is at least one.
    Listed(Vec<Game>),
    /// Random openings of `plies` moves from `start` that leave the sides level. Each is made when
    /// it is needed, since `--sprt` may end the match after a few.
    Balanced { start: Box<Game>, plies: usize, seed: u64 },
}

impl Openings {
    /// Reads a file of openings. Every one is checked, but only the first `most` are kept.
    pub(super) fn read(path: &Path, flags: &RuleFlags, most: usize, out: Output) -> Result<Self> {
        let mut openings: Vec<Game> = Vec::new();
        for loaded in named(path, flags, out)? {
            let record = loaded?.record;
            let (game, place) = (record.opening(), place(path, &record));
            if let Some(flaw) = record.flaw {
                bail!("{place}: {flaw}");
            }
            ensure!(!game.status().is_over(), "{place}: this game is already over");
            // Of the rules, only the board and the grid's are compared. Those of chess include the
            // starting position, which may differ from one opening to the next.
            let kind_of =
                |game: &Game| (game.rules().board_kind(), game.rules().as_grid().cloned());
            let is_same_game =
                openings.first().is_none_or(|first| kind_of(first) == kind_of(&game));
            ensure!(is_same_game, "{place}: the openings are not all of one game");
            if openings.len() < most {
                openings.push(game);
            }
        }
        let name = path.display();
        ensure!(!openings.is_empty(), "{name} holds no opening; give a move list on each line");
        Ok(Self::Listed(openings))
    }

    /// One game from which the rules can be read, since all the openings share them.
    pub(super) fn sample_game(&self) -> &Game {
        match self {
            Self::Listed(games) => &games[0],
            Self::Balanced { start, .. } => start,
        }
    }

    /// Whether exactly this many games use up the openings, so that the next game repeats one.
    pub(super) fn run_out_after(&self, games: u32) -> bool {
        matches!(self, Self::Listed(openings) if games as usize == 2 * openings.len())
    }

    /// The opening of the pair of games with this number, from 0.
    pub(super) fn for_pair(&self, pair: usize, stop: &StopSignal) -> Result<Game> {
        match self {
            Self::Listed(games) => Ok(games[pair % games.len()].clone()),
            Self::Balanced { start, plies, seed } => {
                let seed_of_pair = mix(mix(*seed) ^ pair as u64);
                balanced_opening(start, *plies, seed_of_pair, stop)
                    .with_context(|| format!("--balanced: the game is over within {plies} moves"))
            }
        }
    }
}
