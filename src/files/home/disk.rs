//! Reads and writes files safely: a crash never leaves one half written, and a huge file or a named
//! pipe never hangs the program.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// No write takes this long, so a temporary file (a [`Draft`]) that is older has been abandoned.
const ABANDONED_DRAFT_AGE: Duration = Duration::from_secs(60);

/// Refuses anything but a regular file, because opening a named pipe waits for a writer.
///
/// Call it on whatever is found in our own folders. Don't call it on a path that the user gives,
/// which may be a pipe on purpose, as with the shell's `<(command)`.
pub(crate) fn check_is_file(path: &Path) -> Result<()> {
    ensure!(path.is_file(), "{}: this is not a file", path.display());
    Ok(())
}

/// Expands the leading `~` of a path that was typed into the program, where no shell does so.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    if let Some(rest) = text.strip_prefix('~')
        && let Some(rest) = rest.strip_prefix(std::path::is_separator)
        && let Some(home) = std::env::home_dir()
    {
        return home.join(rest);
    }
    text.into()
}

/// Reads a file, but at most `limit + 1` bytes of it: enough to tell that it is too large.
pub(crate) fn read_within(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut content));
    read.with_context(|| format!("can't read {}", path.display()))?;
    Ok(content)
}

/// Opens a file that exists only to be locked. It is opened for both reading and writing, because
/// Windows can't lock a file that is open only for appending, and because a named pipe then opens
/// without waiting.
pub(crate) fn open_lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Locks the lock file at `path` until the returned `File` is dropped. Returns `None` if another
/// program holds the lock for longer than `timeout`, or if the file system has no locks.
pub(crate) fn lock_within(path: &Path, timeout: Duration) -> Option<File> {
    let (lock, started) = (open_lock_file(path).ok()?, Instant::now());
    loop {
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) if started.elapsed() < timeout => {
                thread::sleep(Duration::from_millis(1))
            }
            result => return result.is_ok().then_some(lock),
        }
    }
}

/// Replaces a file. After a crash at any moment, it holds the old content or the new, whole.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    Draft::write(path, content)?.commit()
}

/// A file's next content, written to a temporary file beside it. Dropping a draft without
/// committing it deletes the temporary file.
pub(crate) struct Draft<'a> {
    file: AtomicWriteFile,
    path: &'a Path,
    content: &'a [u8],
}

impl<'a> Draft<'a> {
    pub(crate) fn write(path: &'a Path, content: &'a [u8]) -> io::Result<Self> {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(content)?;
        file.sync_all()?;
        Ok(Self { file, path, content })
    }

    /// Renames the draft over the file. On Windows, that is tried again a few times if another
    /// program has the file open.
    pub(crate) fn commit(self) -> io::Result<()> {
        let mut committed = self.file.commit();
        // A commit uses its draft up even if it fails, so each retry writes a new one.
        for millis in [10, 50, 200] {
            if committed.as_ref().is_err_and(is_held_open) {
                thread::sleep(Duration::from_millis(millis));
                committed = Self::write(self.path, self.content)?.file.commit();
            }
        }
        committed?;
        // `atomic_write_file` syncs the folder with `fsync`, which on macOS stops at the drive's
        // cache. `sync_all` flushes that cache too. Some volumes refuse to, which is no error,
        // since the file is in place.
        if cfg!(target_os = "macos")
            && let Some(folder) = self.path.parent()
        {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Whether Windows refused to replace a file because another program has it open. Virus scanners
/// and indexers do that for a moment, so it is worth trying again.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Deletes a folder's abandoned drafts of the files whose names `is_ours` accepts.
pub(super) fn sweep_drafts(folder: &Path, is_ours: impl Fn(&str) -> bool) {
    // A draft of NAME is called `.NAME.` and six random letters or digits.
    let is_draft = |name: &str| {
        let parts = name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.'));
        parts.is_some_and(|(name, tag)| {
            is_ours(name) && tag.len() == 6 && tag.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_old = || age().is_some_and(|age| age > ABANDONED_DRAFT_AGE);
        if entry.file_name().to_str().is_some_and(is_draft) && is_old() {
            // What can't be deleted does no harm, and is tried again next time.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `atomic_write_file` chooses the name of a draft. This fails if its pattern changes.
    #[test]
    fn a_draft_that_a_crash_left_behind_is_swept_once_it_is_old() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.json");
        let draft = Draft::write(&path, b"{").unwrap();
        let draft_path = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
        // A crash leaves a closed file behind, and Windows may go on listing a deleted file that is
        // still open. So the draft is dropped, and an old file is made under its name.
        drop(draft);
        let long_ago = std::time::SystemTime::now() - 2 * ABANDONED_DRAFT_AGE;
        File::create(draft_path).unwrap().set_modified(long_ago).unwrap();
        let count = || fs::read_dir(folder.path()).unwrap().count();
        assert_eq!(count(), 1);
        sweep_drafts(folder.path(), |name| name == "game.json");
        assert_eq!(count(), 0);
    }

    /// Windows locks only a file that is open for reading or for writing, and not for appending.
    #[test]
    fn a_lock_file_is_open_for_reading() {
        let folder = tempfile::tempdir().unwrap();
        let mut lock = open_lock_file(&folder.path().join(".lock")).unwrap();
        assert!(lock.read_to_end(&mut Vec::new()).is_ok() && lock.try_lock().is_ok());
    }
}
