//! Reading and writing the user's files, so that no crash tears one and no odd one hangs us.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// No write takes this long, so an older draft has been abandoned.
const OLDEST_DRAFT: Duration = Duration::from_secs(60);

/// For whatever is found in our folders, since opening a named pipe waits for a writer. A path that
/// the user gives may well be a pipe, as with `<(command)`.
pub(crate) fn check_is_file(path: &Path) -> Result<()> {
    ensure!(path.is_file(), "{}: this is not a file", path.display());
    Ok(())
}

/// A path that was typed into the program, where no shell has expanded its `~`.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let in_home =
        (text.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator)))
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

/// A file's content, but at most one byte more than `limit`: enough to tell that it is too large.
pub(crate) fn read_within(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut content));
    read.with_context(|| format!("can't read {}", path.display()))?;
    Ok(content)
}

/// Opens a file that is there only to be locked. Windows locks no file that is open only for
/// appending, and a named pipe opens at once only if it is for both reading and writing.
pub(crate) fn open_lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Locks such a file until it is dropped, unless another program holds it for longer than `patience`, or
/// the file system has no locks.
pub(crate) fn lock_within(path: &Path, patience: Duration) -> Option<File> {
    let (lock, started) = (open_lock_file(path).ok()?, Instant::now());
    loop {
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) if started.elapsed() < patience => {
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

/// A file's next content, which is on the disk under another name. Dropping it deletes it.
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

    /// Puts the draft in the file's place. A try that fails uses it up, so the next needs a new one.
    pub(crate) fn commit(self) -> io::Result<()> {
        let mut committed = self.file.commit();
        for millis in [10, 50, 200] {
            if committed.as_ref().is_err_and(is_held_open) {
                thread::sleep(Duration::from_millis(millis));
                committed = Self::write(self.path, self.content)?.file.commit();
            }
        }
        committed?;
        // The crate syncs the new name with `fsync`, which on macOS stops at the drive's cache.
        // Some volumes refuse to go further, and the file is in place all the same.
        if let Some(folder) = self.path.parent().filter(|_| cfg!(target_os = "macos")) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Windows replaces no file that a virus scanner or an indexer has open, which they have for a moment.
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
        if entry.file_name().to_str().is_some_and(is_draft) && age() > Some(OLDEST_DRAFT) {
            // What can't be deleted does no harm, and is tried again next time.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name of a draft is the crate's choice, which the sweep must go on matching.
    #[test]
    fn a_draft_that_was_never_dropped_is_swept_once_it_is_old() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.json");
        let draft = Draft::write(&path, b"{").unwrap();
        let name = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
        // A crash closes the file, and Windows may list a deleted one until then.
        drop(draft);
        let long_ago = std::time::SystemTime::now() - 2 * OLDEST_DRAFT;
        File::create(name).unwrap().set_modified(long_ago).unwrap();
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
