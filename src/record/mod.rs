//! Games as files: our own saves, Gomocup's PSQ and chess PGN, told apart by their content.
//! Whatever the format, the moves are replayed through the engine.

mod archive;
mod autosave;
mod json;
#[cfg(feature = "chess")]
mod pgn;
mod psq;
mod scores;

use std::io::Read;

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;

pub(crate) use archive::{Archive, LoadedGame, SaveFile, Summary};
pub(crate) use autosave::{Autosave, Origin};
pub(crate) use json::saved_seat;
pub(crate) use scores::score_table;

use crate::engine::{Game, ListError};
use crate::player::{LONGEST_NAME, Player, PlayerKind};
use crate::rulebook::decode;

/// In bytes: some twenty thousand games of chess.
const LARGEST_FILE: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// After the last legal move.
    pub(crate) game: Game,
    pub(crate) players: Vec<Player>,
    /// When it was last played, if that is known.
    pub(crate) date: Option<Timestamp>,
    /// The first move that could not be played. The rest are lost with it.
    pub(crate) flaw: Option<ListError>,
    /// A PGN game's tags, to be written again.
    tags: Vec<(String, String)>,
}

impl Record {
    pub(crate) fn new(game: Game, players: Vec<Player>, date: Option<Timestamp>) -> Self {
        Self { game, players, date, flaw: None, tags: Vec::new() }
    }

    /// What the file says that the moves don't show.
    pub(crate) fn remark(&self) -> Option<String> {
        if let Some(flaw) = &self.flaw {
            return Some(format!("the record stops at move {}: {}", flaw.ply, flaw.reason));
        }
        let result =
            self.tag("Result").filter(|&result| result != "*" && !self.game.status().is_over())?;
        Some(format!("the recorded result is {result}"))
    }

    fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        tag.map(|(_, value)| value.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Our own, for any game
    Json,
    /// Gomocup's, for five in a row
    Psq,
    /// For chess
    Pgn,
}

impl Format {
    /// The format of a file that begins with these bytes, if it is a record at all.
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        let text = decode(&start[..start.len().min(1 << 16)]);
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.clone().next()?;
        let is_tag = |line: &str| {
            line.strip_prefix('[').is_some_and(|rest| {
                rest.trim_start().starts_with(char::is_alphabetic) && rest.contains('"')
            })
        };
        let is_comment = first
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with(char::is_alphabetic));
        let opens_as_pgn = first.starts_with("1.") || first.starts_with([';', '%']) || is_comment;
        match first {
            _ if first.to_ascii_lowercase().starts_with("piskvorky") => Some(Self::Psq),
            _ if opens_as_pgn || lines.any(is_tag) => Some(Self::Pgn),
            _ => first.starts_with('{').then_some(Self::Json),
        }
    }

    /// What of `record` this format has no place for.
    pub(crate) fn loses(self, record: &Record) -> Option<String> {
        match self {
            _ if record.flaw.is_some() => record.remark(),
            Self::Json => {
                record.remark().map(|remark| format!("{remark}, which only PGN can hold"))
            }
            Self::Psq if record.game.plies() < record.game.history().len() => {
                Some("PSQ can't hold the resignation".into())
            }
            _ => None,
        }
    }

    pub(crate) fn write(self, record: &Record) -> Result<String> {
        match self {
            Self::Json => Ok(json::write(record, false)),
            Self::Psq => psq::write(record),
            #[cfg(feature = "chess")]
            Self::Pgn => pgn::write(record),
            #[cfg(not(feature = "chess"))]
            Self::Pgn => bail!("this build has no chess, and so no PGN"),
        }
    }
}

/// The games of a file. One that can't be read doesn't stop those after it.
pub(crate) type Records = Box<dyn Iterator<Item = Result<Record>>>;

pub(crate) fn read(content: &[u8]) -> Result<Records> {
    let one = |record: Record| Box::new([Ok(record)].into_iter()) as Records;
    match Format::of(content) {
        Some(Format::Json) => json::read(&decode(content)).map(one),
        Some(Format::Psq) => psq::read(&decode(content)).map(one),
        #[cfg(feature = "chess")]
        Some(Format::Pgn) => Ok(Box::new(pgn::read(decode(content)))),
        #[cfg(not(feature = "chess"))]
        Some(Format::Pgn) => bail!("this build has no chess, and so no PGN"),
        None if content.is_empty() => bail!("the file is empty"),
        None => bail!("this is not a saved game, a PSQ file or a PGN file"),
    }
}

/// All of `input`, unless that is more than a file of games may hold.
pub(crate) fn read_all(input: impl Read) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    input.take(LARGEST_FILE + 1).read_to_end(&mut content)?;
    ensure!(content.len() as u64 <= LARGEST_FILE, "the file is over 16 MiB; split it");
    Ok(content)
}

/// A player named in a file.
fn named(name: &str, kind: PlayerKind) -> Result<Player> {
    let fits = name.chars().count() <= LONGEST_NAME;
    ensure!(fits, "a player's name is over {LONGEST_NAME} characters");
    Ok(Player::new(name, kind))
}
