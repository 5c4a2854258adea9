//! The formats of game files: our own JSON, PSQ, SGF, PGN, and lists with a game on each line.
//!
//! `read` is the way in, and `detect` tells the formats apart. A new [`Format`] needs a module, a
//! check in `detect`, and an arm in `Format::read` and `Format::write`.

mod day;
mod detect;
mod fen;
pub(super) mod json;
mod lists;
mod offsets;
#[cfg(feature = "chess")]
mod pgn;
mod psq;
pub(super) mod read;
mod sgf;
mod time_control;

use anyhow::Result;

use super::{Record, Records, RuleFlags};
use crate::engine::Action;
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

    /// Warnings about what an export of `record` in this format leaves out.
    pub(crate) fn export_warnings(self, record: &Record) -> impl Iterator<Item = String> {
        let variations = match self {
            Self::Psq if record.variations.is_some() => {
                Some("PSQ can't hold the variations; use --format sgf to keep them".into())
            }
            _ => record.lost_variation.clone(),
        };
        self.main_line_loss(record).into_iter().chain(variations)
    }

    /// A warning about what this format leaves out of the main line, or of how the game ended.
    fn main_line_loss(self, record: &Record) -> Option<String> {
        // A note on an illegal move, a renju foul, or a result that the moves don't bear out.
        let remark = record.remark_on_main_line();
        // Every format drops an illegal move, and all the moves after it.
        if record.flaw.is_some() {
            return remark;
        }
        match self {
            // PGN keeps the result that the file stated. If it stated two, one of them is lost.
            Self::Pgn if record.conflicting_result.is_some() => remark,
            Self::Pgn if record.unread_result.is_some() => remark,
            Self::Pgn => None,
            // PSQ and SGF keep the forbidden move that lost a game of renju.
            Self::Psq | Self::Sgf if record.foul.is_some() => None,
            Self::Json | Self::Sgf => remark,
            Self::Psq => match record.game.history().last()?.action() {
                Action::Play(_) => remark,
                Action::Resign => Some("PSQ can't hold the resignation".into()),
                Action::TimeOut => Some("PSQ can't hold the time-out".into()),
                Action::AgreeDraw => Some("PSQ can't hold the agreed draw".into()),
            },
        }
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

    #[cfg_attr(not(feature = "chess"), expect(unused_variables))]
    fn read(self, text: String, flags: &RuleFlags, extent: Extent) -> Result<Records> {
        let as_only_game = |record: Record| Box::new([Ok(record)].into_iter()) as Records;
        match self {
            Self::Json => json::read(&without_comments_and_fences(text)).map(as_only_game),
            Self::Psq => psq::read(&text, flags).map(as_only_game),
            Self::Sgf => Ok(Box::new(sgf::read(text, flags.clone())?)),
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
