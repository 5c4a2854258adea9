//! The user's own files, and where they live.

mod catalog;
mod disk;
mod fields;
mod progress;
mod settings;
mod stored;

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

pub(crate) use catalog::{Listing, UnknownGame};
pub(crate) use disk::{
    Draft, check_is_file, lock_within, open_lock_file, read_within, typed_path, write_atomically,
};
pub(crate) use fields::{Fields, Text};
pub(crate) use progress::{Day, GameProgress, Lesson, Progress};
pub(crate) use settings::{SavedSeat, Settings};

/// The folders for settings and for data. Nothing is created until something is written.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    settings: PathBuf,
    data: PathBuf,
}

impl Home {
    /// `$TICTACTOE_HOME` for everything, or else the platform's folders.
    pub(crate) fn locate() -> Self {
        let chosen = env::var_os("TICTACTOE_HOME").filter(|home| !home.is_empty());
        match (chosen, etcetera::choose_base_strategy()) {
            (Some(home), _) => Self::at(Path::new(&home)),
            (None, Ok(base)) => Self {
                settings: base.config_dir().join("tictactoe"),
                data: base.data_dir().join("tictactoe"),
            },
            (None, Err(_)) => Self::at(Path::new(".tictactoe")),
        }
    }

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

    pub(crate) fn tickets_folder(&self) -> PathBuf {
        self.data.join("online")
    }

    fn puzzles_folder(&self) -> PathBuf {
        self.data.join("puzzles")
    }

    /// Deletes the drafts that a copy of the program left behind when it was killed.
    pub(crate) fn sweep(&self) {
        disk::sweep_drafts(&self.settings, |name| name == settings::FILE);
        for folder in [
            self.games_folder(),
            self.studies_folder(),
            self.tickets_folder(),
            self.puzzles_folder(),
        ] {
            disk::sweep_drafts(&folder, |name| name.ends_with(".json"));
        }
    }
}
