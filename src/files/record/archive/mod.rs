//! The folder of saved games, with one file for each game. A file's name, without `.json`, is the
//! game's id.
//!
//! This file lists and opens the games. Whatever is written, be it a game (`autosave`), an online
//! game (`online`) or a study (`studies`), goes through a [`Saver`](saver::Saver).

pub(super) mod autosave;
pub(super) mod online;
pub(super) mod results;
pub(super) mod save_file;
pub(super) mod saver;
pub(super) mod scores;
pub(super) mod series;
pub(super) mod studies;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::formats::read::read_with_format;
use super::{Format, Record, Records, SaveFile, read_all};
use crate::engine::{Seat, Status};
use crate::files::home::{Home, People, Person, check_is_file};
use crate::session::{MatchState, Player};
use crate::text::words;

/// A folder of saves.
#[derive(Clone, Debug)]
pub(crate) struct Archive {
    folder: PathBuf,
    /// The people, under whose present names the games are read.
    people: People,
}

/// A game that has been read from a file.
pub(crate) struct LoadedGame {
    pub(crate) record: Record,
    /// Where to save the game again. Only an undamaged save from the archive has such a file.
    pub(crate) file: Option<SaveFile>,
}

impl LoadedGame {
    /// Wraps a game from outside the archive. `was_rematch_started` is cleared, so that resuming
    /// opens this game and not the one after it. The link to a ticket is dropped, since that was
    /// another computer's.
    pub(crate) fn from_elsewhere(record: Record) -> Self {
        Self { record: Record { was_rematch_started: false, online: None, ..record }, file: None }
    }
}

/// Chooses the game that the `resume` command opens, from `games`, which come newest first.
///
/// The choice is the newest game that is unfinished, or is part of an unfinished series. If there
/// is none, it is the newest game of all, so that its players can add to their score. But a game
/// that decided a series is never chosen. Nor is an unfinished online game, to which its ticket
/// leads back.
pub(crate) fn game_to_resume(games: impl Iterator<Item = LoadedGame>) -> Option<LoadedGame> {
    let mut games = games
        .filter(|LoadedGame { record, .. }| record.online.is_none() || !record.is_unfinished());
    let newest = games.next()?;
    if newest.record.is_unfinished() {
        return Some(newest);
    }
    // If the players of an older game started a rematch, their series goes on in a later file.
    let can_be_resumed = |LoadedGame { record, .. }: &LoadedGame| {
        record.is_unfinished() && !record.was_rematch_started
    };
    if let Some(older) = games.find(can_be_resumed) {
        return Some(older);
    }
    newest.record.series_winner().is_none().then_some(newest)
}

/// A saved game, as a list shows it.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub(crate) path: PathBuf,
    pub(crate) date: Option<Timestamp>,
    /// The game's short title, such as "Gomoku 15×15".
    pub(crate) game: String,
    pub(crate) players: Vec<Player>,
    pub(crate) status: Status,
    pub(crate) plies: usize,
    /// A study's title.
    pub(crate) title: Option<String>,
    /// The score before the game, its series, and the adaptive bot's rung.
    pub(crate) match_state: MatchState,
    /// The people of this computer who played, each with their seat.
    people: Vec<(Person, Seat)>,
}

impl Summary {
    fn of(path: PathBuf, record: Record) -> Self {
        let people = record.game.rules().seats().filter_map(|seat| record.person_in(seat));
        let people = people
            .filter_map(|person| record.seat_of(&person).map(|seat| (person, seat)))
            .collect();
        let title = record.title().map(String::from);
        let Record { game, players, date, match_state, .. } = record;
        let (status, plies, game) = (game.status(), game.plies(), words::short_title(game.rules()));
        Self { path, date, game, players, status, plies, title, match_state, people }
    }

    /// The seat whose result counts for `person`, if they played.
    pub(crate) fn seat_of(&self, person: &Person) -> Option<Seat> {
        self.people.iter().find(|(other, _)| other == person).map(|&(_, seat)| seat)
    }

    pub(crate) fn id(&self) -> String {
        id_of(&self.path)
    }

    pub(crate) fn local_date(&self) -> String {
        let Some(date) = self.date else { return String::new() };
        date.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    }

    pub(crate) fn names(&self) -> String {
        self.players.iter().map(Player::name).collect::<Vec<_>>().join(" v ")
    }

    pub(crate) fn result(&self) -> String {
        match self.status {
            Status::Turn(_) => "unfinished".to_string(),
            Status::Won { seat, .. } => format!("{} won", self.players[seat.index()].name()),
            Status::Drawn(_) => "draw".to_string(),
        }
    }
}

impl Archive {
    pub(crate) fn of(home: &Home) -> Self {
        Self { folder: home.games_folder(), people: home.people() }
    }

    fn renamed(&self, mut record: Record) -> Record {
        record.update_names(&self.people);
        record
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        let is_save = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            name.as_encoded_bytes().ends_with(b".json")
                && !name.as_encoded_bytes().starts_with(b".")
        };
        // A folder or an entry that can't be read is passed over.
        fs::read_dir(&self.folder).into_iter().flatten().flatten().filter(is_save)
    }

    /// Returns every game, newest first, and an error for each file that is damaged.
    pub(crate) fn list(&self) -> (Vec<Summary>, Vec<anyhow::Error>) {
        let (mut games, mut damaged) = (Vec::new(), Vec::new());
        for path in self.files().map(|entry| entry.path()) {
            match self.open_whole(&path) {
                Ok(loaded) => games.push(Summary::of(path, loaded.record)),
                Err(error) => damaged.push(error),
            }
        }
        games.sort_by(|a, b| (b.date, &b.path).cmp(&(a.date, &a.path)));
        (games, damaged)
    }

    /// The games in the most recently written files, newest first, from at most `limit` files. Each
    /// is read only when it is asked for. A game without a move is left out.
    pub(crate) fn recent(&self, limit: usize) -> impl Iterator<Item = Result<LoadedGame>> + use<> {
        let dated = |entry: fs::DirEntry| {
            (Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok()), entry.path())
        };
        let mut files: Vec<_> = self.files().map(dated).collect();
        files.sort();
        let archive = self.clone();
        let games = files.into_iter().take(limit).map(move |(_, path)| archive.open_whole(&path));
        games.filter(|loaded| !loaded.as_ref().is_ok_and(|loaded| loaded.record.is_blank()))
    }

    /// Opens a save, and treats any damage as an error, even if the moves before it could be
    /// loaded.
    fn open_whole(&self, path: &Path) -> Result<LoadedGame> {
        check_is_file(path)?;
        let (file, mut records) = read_file(path)?;
        let record = records.next().context("there is no game in it").flatten();
        let record = record.with_context(|| path.display().to_string())?;
        if let Some(damage) = record.damage() {
            bail!("{}: {damage}", path.display());
        }
        Ok(LoadedGame { record: self.renamed(record), file })
    }

    /// The path of the save whose id is `name`, if there is one.
    pub(crate) fn with_id(&self, name: &Path) -> Option<PathBuf> {
        // An id is a bare name, with no folder in it.
        let is_an_id = name.file_name() == Some(name.as_os_str());
        let path = self.folder.join(name).with_added_extension("json");
        (is_an_id && path.exists()).then_some(path)
    }

    /// The file that an id or a path names.
    pub(crate) fn locate(&self, name: &Path) -> Result<PathBuf> {
        if let Some(saved) = self.with_id(name) {
            return Ok(saved);
        }
        let way_out = "`tictactoe games` lists the saved games";
        ensure!(name.exists(), "there is no saved game or file {}; {way_out}", name.display());
        Ok(name.into())
    }

    /// Reads the games in any file, inside the archive or not. Only an undamaged save of this
    /// archive comes with a [`SaveFile`], so no other file is ever written to.
    pub(crate) fn open(
        &self,
        path: &Path,
    ) -> Result<impl Iterator<Item = Result<LoadedGame>> + use<>> {
        let is_ours = self.holds(path);
        if is_ours {
            check_is_file(path)?;
        }
        let (mut file, records) = read_file(path)?;
        let (archive, name) = (self.clone(), path.display().to_string());
        Ok(records.map(move |record| {
            let record = record.with_context(|| name.clone())?;
            if !is_ours {
                return Ok(LoadedGame::from_elsewhere(record));
            }
            let file = file.take();
            let is_whole = record.damage().is_none();
            Ok(LoadedGame {
                file: if is_whole { file } else { None },
                record: archive.renamed(record),
            })
        }))
    }

    /// Whether `path` is one of this archive's saves.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let (Ok(folder), Ok(file)) = (self.folder.canonicalize(), path.canonicalize()) else {
            return false;
        };
        file.parent() == Some(&folder) && path.extension().is_some_and(|ending| ending == "json")
    }

    pub(crate) fn delete(&self, path: &Path) -> Result<()> {
        ensure!(self.holds(path), "{} is not one of the saved games", path.display());
        fs::remove_file(path).with_context(|| format!("can't delete {}", path.display()))
    }
}

fn id_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Reads the games of a file. Only a file in our own format comes with a [`SaveFile`], so no other
/// is ever overwritten.
fn read_file(path: &Path) -> Result<(Option<SaveFile>, Records)> {
    let attempt = || {
        let content = read_all(File::open(path)?)?;
        let (format, records) = read_with_format(&content)?;
        anyhow::Ok(((format == Format::Json).then(|| SaveFile::new(path, content)), records))
    };
    attempt().with_context(|| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Game;
    use crate::files::record::formats::json;
    use crate::files::record::unnamed_players;

    #[test]
    fn a_started_rematch_is_remembered_only_in_the_archives_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::of(&Home::at(folder.path()));
        fs::create_dir(&archive.folder).unwrap();
        let mut game = Game::default();
        game.play_list("resign:1").unwrap();
        let players = unnamed_players(game.rules());
        let record = Record { was_rematch_started: true, ..Record::new(game, players, None) };
        assert!(!Format::Json.write(&record).unwrap().contains("followed"));
        // `theirs.json` has the same content, but lies outside the archive.
        for (name, was_rematch_started) in [("games/ours.json", true), ("theirs.json", false)] {
            let path = folder.path().join(name);
            fs::write(&path, json::write_for_archive(&record)).unwrap();
            let loaded = archive.open(&path).unwrap().next().unwrap().unwrap();
            assert_eq!(loaded.record.was_rematch_started, was_rematch_started);
        }
    }
}
