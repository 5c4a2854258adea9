//! The folder of saved games: one file to a game, named by an id of our own making.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rand::seq::IndexedRandom;

use super::{Format, Record, Records, json, read, read_all};
use crate::engine::Status;
use crate::home::{Home, write_atomically};
use crate::player::Player;
use crate::text::words;

#[derive(Clone, Debug)]
pub(crate) struct Archive(PathBuf);

/// A file of the archive, with what it held when we last read or wrote it.
#[derive(Clone, Debug)]
pub(crate) struct SaveFile {
    path: PathBuf,
    content: Vec<u8>,
}

impl SaveFile {
    /// Only a file in our own format is ever written again.
    fn of(path: &Path, content: Vec<u8>) -> Option<Self> {
        (Format::of(&content) == Some(Format::Json)).then(|| Self { path: path.into(), content })
    }
}

/// A game that has been read. If it came from the archive, `file` is where to save it again.
pub(crate) struct LoadedGame {
    pub(crate) record: Record,
    pub(crate) file: Option<SaveFile>,
}

/// A saved game, as a list shows it.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub(crate) path: PathBuf,
    pub(crate) date: Option<Timestamp>,
    pub(crate) game: String,
    pub(crate) players: Vec<Player>,
    pub(crate) status: Status,
    pub(crate) plies: usize,
}

impl Summary {
    fn of(path: PathBuf, Record { game, players, date, .. }: Record) -> Self {
        let title = words::short_title(game.rules());
        Self { path, date, game: title, players, status: game.status(), plies: game.plies() }
    }

    pub(crate) fn id(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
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
        Self(home.data_folder().join("games"))
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        let is_save = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            name.as_encoded_bytes().ends_with(b".json")
                && !name.as_encoded_bytes().starts_with(b".")
        };
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter(is_save)
    }

    /// Every game, newest first, and what is wrong with each file that holds none.
    pub(crate) fn list(&self) -> (Vec<Summary>, Vec<anyhow::Error>) {
        let (mut games, mut damaged) = (Vec::new(), Vec::new());
        for path in self.files().map(|entry| entry.path()) {
            match Self::open_whole(&path) {
                Ok(loaded) => games.push(Summary::of(path, loaded.record)),
                Err(error) => damaged.push(error),
            }
        }
        games.sort_unstable_by(|a, b| (b.date, &b.path).cmp(&(a.date, &a.path)));
        (games, damaged)
    }

    /// The `most` games that were written last, newest first. Each is read only when asked for.
    pub(crate) fn recent(&self, most: usize) -> impl Iterator<Item = Result<LoadedGame>> + use<> {
        let dated = |entry: fs::DirEntry| {
            (Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok()), entry.path())
        };
        let mut files: Vec<_> = self.files().map(dated).collect();
        files.sort_unstable();
        files.into_iter().take(most).map(|(_, path)| Self::open_whole(&path))
    }

    /// A save with an illegal move in it is damaged, though its legal part can still be loaded.
    fn open_whole(path: &Path) -> Result<LoadedGame> {
        ensure!(path.is_file(), "{}: this is not a file", path.display());
        let (content, mut records) = read_file(path)?;
        let record = records.next().context("there is no game in it").flatten();
        let record = record.with_context(|| path.display().to_string())?;
        if let Some(flaw) = &record.flaw {
            bail!("{}: the save is damaged at {flaw}", path.display());
        }
        Ok(LoadedGame { record, file: SaveFile::of(path, content) })
    }

    /// The file that an id or a path names.
    pub(crate) fn locate(&self, name: &Path) -> Result<PathBuf> {
        let is_an_id = name.file_name() == Some(name.as_os_str());
        let saved = self.0.join(name).with_added_extension("json");
        if is_an_id && saved.exists() {
            return Ok(saved);
        }
        let way_out = "`tictactoe games` lists the saved games";
        ensure!(name.exists(), "there is no saved game or file {}; {way_out}", name.display());
        Ok(name.into())
    }

    /// The games in any file. Only a whole save of this archive is ever written to again.
    pub(crate) fn open(
        &self,
        path: &Path,
    ) -> Result<impl Iterator<Item = Result<LoadedGame>> + use<>> {
        let (content, records) = read_file(path)?;
        let mut file = SaveFile::of(path, content).filter(|_| self.holds(path));
        let name = path.display().to_string();
        Ok(records.map(move |record| {
            let record = record.with_context(|| name.clone())?;
            Ok(LoadedGame { file: file.take().filter(|_| record.flaw.is_none()), record })
        }))
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        let folder = self.0.canonicalize();
        let is_inside = path
            .canonicalize()
            .is_ok_and(|path| folder.is_ok_and(|folder| path.parent() == Some(&folder)));
        is_inside && path.extension().is_some_and(|extension| extension == "json")
    }

    pub(crate) fn delete(&self, path: &Path) -> Result<()> {
        ensure!(self.holds(path), "{} is not one of the saved games", path.display());
        fs::remove_file(path).with_context(|| format!("can't delete {}", path.display()))
    }

    /// Writes a game into `file`. It goes into a new file instead if there is none, or if another
    /// copy of the program has changed that one, whose moves would otherwise be lost.
    pub(crate) fn save(&self, record: &Record, file: Option<&SaveFile>) -> io::Result<SaveFile> {
        fs::create_dir_all(&self.0)?;
        let lock = self.lock()?;
        let is_unchanged = |file: &&SaveFile| {
            lock.is_some() && fs::read(&file.path).is_ok_and(|content| content == file.content)
        };
        let path =
            file.filter(is_unchanged).map_or_else(|| self.new_path(), |file| file.path.clone());
        let content = json::write(record, true).into_bytes();
        write_atomically(&path, &content)?;
        Ok(SaveFile { path, content })
    }

    /// Keeps other copies of the program out between the comparison and the write. Gives up after
    /// a while, so that a copy that is stuck with the lock can't freeze this one.
    fn lock(&self) -> io::Result<Option<File>> {
        let file = File::options().create(true).append(true).open(self.0.join(".lock"))?;
        for _ in 0..2_000 {
            match file.try_lock() {
                Err(fs::TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
                // Where the file system has no locks, the comparison alone must do.
                Ok(()) | Err(fs::TryLockError::Error(_)) => return Ok(Some(file)),
            }
        }
        Ok(None)
    }

    fn new_path(&self) -> PathBuf {
        const SYMBOLS: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
        loop {
            let id: String =
                SYMBOLS.sample(&mut rand::rng(), 7).map(|&symbol| char::from(symbol)).collect();
            let path = self.0.join(id + ".json");
            if !path.exists() {
                return path;
            }
        }
    }
}

fn read_file(path: &Path) -> Result<(Vec<u8>, Records)> {
    let attempt = || {
        let content = read_all(File::open(path)?)?;
        read(&content).map(|records| (content, records))
    };
    attempt().with_context(|| path.display().to_string())
}
