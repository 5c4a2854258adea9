//! The formats of game files: our own JSON, PSQ, SGF, PGN, and lists with a game on each line.
//!
//! `read` is the way in, and `detect` tells the formats apart. A new [`Format`] needs a module, a
//! check in `detect`, and an arm in `Format::read` and `Format::write`.

mod day;
mod detect;
mod fen;
mod in_turn;
pub(super) mod json;
mod json_analysis;
mod lists;
mod losses;
mod offsets;
mod paragraph;
#[cfg(feature = "chess")]
mod pgn;
mod psq;
pub(super) mod read;
mod sgf;
mod time_control;

use anyhow::Result;

use super::{Record, Records, RuleFlags};
use crate::rulebook::encoding::without_comments_and_fences;
use crate::session::Clocks;
use read::Extent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Our own, for any game
    Json,
    /// Gomocup's, for five in a row
    Psq,
    /// For chess
    Pgn,
    /// For five in a row, and any other game, with variations
    Sgf,
}

impl Format {
    pub(crate) fn holds_several_games(self) -> bool {
        matches!(self, Self::Pgn | Self::Sgf)
    }

    pub(crate) fn write(self, record: &Record) -> Result<String> {
        match self {
            Self::Json => Ok(json::write(&with_stated_clock(record))),
            Self::Psq => psq::write(record),
            Self::Sgf => Ok(sgf::write(record)),
            #[cfg(feature = "chess")]
            Self::Pgn => pgn::write(record),
            #[cfg(not(feature = "chess"))]
            Self::Pgn => anyhow::bail!("this build has no chess, and so no PGN"),
        }
    }

    fn read(self, text: String, flags: &RuleFlags, extent: Extent) -> Result<Records> {
        let as_only_game = |record: Record| Box::new([Ok(record)].into_iter()) as Records;
        match self {
            Self::Json => json::read(&without_comments_and_fences(text)).map(as_only_game),
            Self::Psq => psq::read(&text, flags).map(as_only_game),
            Self::Sgf => Ok(Box::new(sgf::read(text, flags.clone(), extent)?)),
            #[cfg(feature = "chess")]
            Self::Pgn => Ok(Box::new(pgn::read(text, flags.clone(), extent)?)),
            #[cfg(not(feature = "chess"))]
            Self::Pgn => anyhow::bail!("this build has no chess, and so no PGN"),
        }
    }
}

/// `record` with full clocks for the time control that its file stated, since a save holds a time
/// control only as clocks.
fn with_stated_clock(record: &Record) -> Record {
    let mut record = record.clone();
    let full_clocks = record.stated_clock.map(|control| Clocks::new(control, record.players.len()));
    record.match_state.clocks = record.match_state.clocks.or(full_clocks);
    record
}
