//! One save of an archive, which other copies of the program may want to write to as well.
//!
//! A copy holds a save's lock for as long as it has that game open, and nobody else replaces the
//! save meanwhile. But a save is read before it is locked, and people can edit it. So it is also
//! replaced only if it still holds what this copy last saw.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::{Archive, id_of};
use crate::engine::mix;
use crate::files::home::{Draft, WriteLock, read_within, write_atomically};

/// A file of the archive, with what it held when we last read or wrote it.
#[derive(Clone, Debug)]
pub(crate) struct SaveFile {
    path: PathBuf,
    content: Vec<u8>,
}

impl SaveFile {
    pub(super) fn new(path: &Path, content: Vec<u8>) -> Self {
        Self { path: path.into(), content }
    }

    fn is_unchanged(&self) -> bool {
        self.path.is_file()
            && read_within(&self.path, self.content.len())
                .is_ok_and(|content| content == self.content)
    }
}

/// The file of a game that is open, with its lock if we could get that.
#[derive(Debug)]
pub(super) struct OpenFile {
    file: SaveFile,
    lock: Option<WriteLock>,
}

impl OpenFile {
    pub(super) fn open(file: SaveFile) -> Self {
        Self { lock: WriteLock::take(&file.path).ok(), file }
    }

    /// Writes `content` to `path`, whatever is there.
    pub(super) fn create(path: &Path, content: &[u8]) -> io::Result<Self> {
        let file = Self::open(SaveFile::new(path, content.into()));
        write_atomically(path, content)?;
        Ok(file)
    }

    pub(super) fn id(&self) -> String {
        id_of(&self.file.path)
    }

    /// Whether we may replace the file. If we lack its lock, this tries again to take that. On a
    /// file system without locks, the comparison of the content decides alone.
    pub(super) fn is_ours(&mut self) -> bool {
        if self.lock.is_none() {
            match WriteLock::take(&self.file.path) {
                Err(TryLockError::WouldBlock) => return false,
                taken => self.lock = taken.ok(),
            }
        }
        self.file.is_unchanged()
    }

    /// Replaces the file if it [is ours](Self::is_ours), and returns whether it was.
    pub(super) fn replace(&mut self, content: &[u8]) -> io::Result<bool> {
        // Writing the draft is the slow part, so the comparison comes after it.
        let path = self.file.path.clone();
        let draft = Draft::write(&path, content)?;
        if !self.is_ours() {
            return Ok(false);
        }
        draft.commit()?;
        self.file.content = content.into();
        Ok(true)
    }
}

impl Archive {
    pub(super) fn create_folder(&self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)
    }

    /// A path with a random id that no save has yet.
    pub(super) fn new_path(&self) -> PathBuf {
        self.first_path(rand::random(), |path| !path.exists())
    }

    /// Goes through a sequence of ids that depends only on `seed`, and returns the first path that
    /// `is_wanted`. The sequence must never change, since online games are found again by it.
    pub(super) fn first_path(&self, mut seed: u64, is_wanted: impl Fn(&Path) -> bool) -> PathBuf {
        // People type ids, so characters that look alike are left out: 0, 1, i, l and o.
        const SYMBOLS: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
        const ID_LENGTH: usize = 7;
        let mut next_symbol = || {
            seed = seed.wrapping_add(1);
            char::from(SYMBOLS[(mix(seed) % SYMBOLS.len() as u64) as usize])
        };
        loop {
            let id: String = (0..ID_LENGTH).map(|_| next_symbol()).collect();
            let path = self.folder.join(id + ".json");
            if is_wanted(&path) {
                return path;
            }
        }
    }
}
