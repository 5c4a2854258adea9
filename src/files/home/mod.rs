//! The user's own files: which folders they live in, and how they are read and written.

mod catalog;
mod disk;
mod lock;
mod people;
mod progress;
mod settings;
mod stored;

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

pub(crate) use catalog::{Listing, UnknownGame};
pub(crate) use disk::{Draft, check_is_file, read_within, typed_path, write_atomically};
pub(crate) use lock::{WriteLock, open_lock_file};
pub(crate) use people::{People, Person};
#[cfg(any(test, fuzzing))]
pub(crate) use progress::ProgressFile;
pub(crate) use progress::{Day, GameProgress, Progress, StoredMistake};
pub(crate) use settings::{GameOptions, SavedSeat, Settings};
use stored::StoredFile;

/// The user's folders. Nothing is created until something is written.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    /// The folder for `settings.json` and the user's rule files.
    settings: PathBuf,
    /// The folder for what the program collects, such as saved games.
    data: PathBuf,
}

impl Home {
    /// Uses `$TICTACTOE_HOME` for everything if that is set, and otherwise the platform's folders.
    pub(crate) fn locate() -> Self {
        let from_environment = env::var_os("TICTACTOE_HOME").filter(|home| !home.is_empty());
        match (from_environment, etcetera::choose_base_strategy()) {
            (Some(home), _) => Self::at(Path::new(&home)),
            (None, Ok(base)) => Self {
                settings: base.config_dir().join("tictactoe"),
                data: base.data_dir().join("tictactoe"),
            },
            (None, Err(_)) => Self::at(Path::new(".tictactoe")),
        }
    }

    /// Keeps both the settings and the data in `folder`.
    pub(crate) fn at(folder: &Path) -> Self {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
        Self { settings: folder.clone(), data: folder }
    }

    pub(crate) fn data_folder(&self) -> &Path {
        &self.data
    }

    pub(crate) fn games_folder(&self) -> PathBuf {
        self.data.join("games")
    }

    pub(crate) fn studies_folder(&self) -> PathBuf {
        self.data.join("studies")
    }

    /// The folder of tickets, each of which lets the user return to a seat in an online game.
    pub(crate) fn tickets_folder(&self) -> PathBuf {
        self.data.join("online")
    }

    fn puzzles_folder(&self) -> PathBuf {
        self.data.join("puzzles")
    }

    /// Deletes the temporary files that a copy of the program left behind when it was killed.
    pub(crate) fn sweep(&self) {
        disk::sweep_drafts(&self.settings, |name| name == Settings::FILE_NAME);
        for folder in [
            self.games_folder(),
            self.studies_folder(),
            self.tickets_folder(),
            self.puzzles_folder(),
        ] {
            disk::sweep_drafts(&folder, |name| name.ends_with(".json"));
            lock::sweep_locks(&folder);
        }
    }
}
