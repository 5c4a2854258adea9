//! `--save` and `--save-openings`. Both files are written as the match goes on, so a match that
//! breaks off keeps its games.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jiff::Timestamp;

use super::pairing::Outcome;
use crate::cli::usage;
use crate::engine::{BoardKind, Command, Game, Rules, Seat};
use crate::files::record::{Format, Record};
use crate::session::Player;

/// The files that the flags ask for.
pub(super) struct MatchFiles {
    games: Option<(AppendedFile, Format)>,
    openings: Option<AppendedFile>,
}

impl MatchFiles {
    pub(super) fn create(
        games: Option<&Path>,
        openings: Option<&Path>,
        rules: &Rules,
    ) -> Result<Self> {
        let format = games.map(|path| format_for(path, rules)).transpose()?;
        Ok(Self {
            games: games.map(AppendedFile::create).transpose()?.zip(format),
            openings: openings.map(AppendedFile::create).transpose()?,
        })
    }

    /// Appends a game, if games are being saved. `players` is indexed by side.
    pub(super) fn add_game(&mut self, outcome: &Outcome, players: &[Player]) -> Result<()> {
        let Some((file, format)) = &mut self.games else { return Ok(()) };
        file.add_line(&format.write(&record(outcome, players)?)?)
    }

    pub(super) fn add_opening(&mut self, opening: &Game) -> Result<()> {
        self.openings.as_mut().map_or(Ok(()), |file| file.add_line(&opening.move_list()))
    }
}

struct AppendedFile {
    path: PathBuf,
    file: File,
}

impl AppendedFile {
    /// Creates the file. It is an error if one exists, so nothing is ever overwritten.
    fn create(path: &Path) -> Result<Self> {
        let file = match File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{} exists already; name a new file", path.display())
            }
            file => file.with_context(|| format!("can't write {}", path.display()))?,
        };
        Ok(Self { path: path.to_owned(), file })
    }

    /// Appends all of `text`, or else none of it.
    fn add_line(&mut self, text: &str) -> Result<()> {
        let append = |file: &mut File| {
            let length = file.metadata()?.len();
            file.write_all(format!("{text}\n").as_bytes()).inspect_err(|_| {
                // Half a game would be reported as damage whenever the file is read.
                let _ = file.set_len(length);
            })
        };
        append(&mut self.file).with_context(|| format!("can't write {}", self.path.display()))
    }
}

impl Drop for AppendedFile {
    /// Removes the file if nothing was written, since it would block the next try with that name.
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// The format for the games: PGN in chess, unless the file's name ends in `.sgf`, and SGF
/// otherwise. JSON and PSQ are refused, because such a file holds only one game.
fn format_for(path: &Path, rules: &Rules) -> Result<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (extension.as_str(), rules.board_kind()) {
        ("json" | "psq", _) => bail!(usage("--save writes SGF, or in chess PGN; name the file so")),
        ("sgf", _) => Ok(Format::Sgf),
        (_, BoardKind::Pieces) => Ok(Format::Pgn),
        ("pgn", _) => bail!(usage("--save: PGN is for chess; name the file .sgf")),
        _ => Ok(Format::Sgf),
    }
}

/// The record of a game. A forfeit is written as a resignation.
fn record(outcome: &Outcome, players: &[Player]) -> Result<Record> {
    let mut game = outcome.game.clone();
    let has_forfeited = |seat: &Seat| {
        outcome.forfeit.as_ref().is_some_and(|(side, _)| *side == outcome.sides[seat.index()])
    };
    if let Some(seat) = [Seat::FIRST, Seat::SECOND].into_iter().find(has_forfeited) {
        game.apply(seat, Command::Resign)?;
    }
    let seated = outcome.sides.map(|side| players[side.index()].clone());
    Ok(Record::new(game, seated.into(), Some(Timestamp::now())))
}
