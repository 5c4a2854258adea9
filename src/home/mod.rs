//! The user's own files, and where they live.

mod catalog;
mod fields;
mod settings;

use std::env;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;

pub(crate) use catalog::{Listing, UnknownGame};
pub(crate) use fields::{Fields, Text};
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
}

/// A file's content, but at most one byte more than `limit`: enough to tell that it is too large.
pub(crate) fn read_within(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut content));
    read.with_context(|| format!("can't read {}", path.display()))?;
    Ok(content)
}

/// Replaces a file. After a crash at any moment, it holds the old content or the new, whole.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(content)?;
    file.commit()
}
