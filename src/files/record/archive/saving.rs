//! Writes saves to the archive, which other copies of the program may be writing to as well.
//!
//! A save is replaced only if it still holds what this copy last saw. A lock keeps other copies out
//! between that comparison and the write.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rand::seq::IndexedRandom;

use super::{Archive, id_of};
use crate::files::home::{Draft, lock_within, read_within, write_atomically};
use crate::files::record::Record;
use crate::files::record::formats::json;

/// The longest that a save waits for the lock, which is too short for a player to notice. Another
/// copy of the program holds the lock only to compare and rename a file. But if that copy is
/// suspended, or on a slow disk, it may take longer than this.
const LOCK_TIMEOUT: Duration = Duration::from_millis(40);

/// A file of the archive, with what it held when we last read or wrote it.
#[derive(Clone, Debug)]
pub(crate) struct SaveFile {
    path: PathBuf,
    content: Vec<u8>,
    /// Whether the last write had to go without the lock. If so, the next doesn't wait for it, so a
    /// stuck copy doesn't slow every move down.
    was_locked_out: bool,
}

impl SaveFile {
    pub(super) fn new(path: &Path, content: Vec<u8>) -> Self {
        Self { path: path.into(), content, was_locked_out: false }
    }

    pub(super) fn id(&self) -> String {
        id_of(&self.path)
    }

    fn is_unchanged(&self) -> bool {
        self.path.is_file()
            && read_within(&self.path, self.content.len())
                .is_ok_and(|content| content == self.content)
    }
}

impl Archive {
    /// Saves a game, and returns the file that then holds it.
    ///
    /// A game without a move is not kept: its file is deleted, and `None` is returned. A finished
    /// game that has been undone to its start is kept, since it can be redone.
    pub(super) fn save(
        &self,
        record: &Record,
        file: Option<&SaveFile>,
    ) -> io::Result<Option<SaveFile>> {
        if record.is_blank() {
            if let Some(file) = file {
                self.delete_if_unchanged(file)?;
            }
            return Ok(None);
        }
        self.write(json::write_for_archive(record), file).map(Some)
    }

    /// Writes `text` into `file`. It goes into a new file instead if there is no `file`, or if
    /// another copy of the program has changed it, since that copy's moves would be lost.
    pub(super) fn write(&self, text: String, file: Option<&SaveFile>) -> io::Result<SaveFile> {
        fs::create_dir_all(&self.0)?;
        let content = text.into_bytes();
        if let Some(file) = file {
            // Writing the temporary file is the slow part, so it is done before the lock is taken.
            let draft = Draft::write(&file.path, &content)?;
            let lock = self.lock(file);
            if file.is_unchanged() {
                draft.commit()?;
                let (path, was_locked_out) = (file.path.clone(), lock.is_none());
                return Ok(SaveFile { path, content, was_locked_out });
            }
        }
        let path = self.new_path();
        write_atomically(&path, &content)?;
        Ok(SaveFile { path, content, was_locked_out: false })
    }

    /// Deletes `file`, unless another copy of the program has changed it.
    fn delete_if_unchanged(&self, file: &SaveFile) -> io::Result<()> {
        let _lock = self.lock(file);
        if file.is_unchanged() { fs::remove_file(&file.path) } else { Ok(()) }
    }

    /// Keeps other copies of the program out between the comparison and the write. If the lock
    /// can't be taken within [`LOCK_TIMEOUT`], or the file system has no locks, the write goes
    /// ahead on the comparison alone. Two copies that save one game at that moment may then both
    /// find it unchanged, and the later write replaces the earlier.
    fn lock(&self, file: &SaveFile) -> Option<File> {
        let timeout = if file.was_locked_out { Duration::ZERO } else { LOCK_TIMEOUT };
        lock_within(&self.0.join(".lock"), timeout)
    }

    /// A path with a random id that no save has yet.
    fn new_path(&self) -> PathBuf {
        // People type ids, so characters that look alike are left out: 0, 1, i, l and o.
        const SYMBOLS: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
        const ID_LENGTH: usize = 7;
        loop {
            let id: String = SYMBOLS
                .sample(&mut rand::rng(), ID_LENGTH)
                .map(|&symbol| char::from(symbol))
                .collect();
            let path = self.0.join(id + ".json");
            if !path.exists() {
                return path;
            }
        }
    }
}
