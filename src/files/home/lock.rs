//! Locks, by which running copies of the program keep out of each other's files.
//!
//! A file is replaced whenever it is written, so its lock is held on an empty *lock file* beside it.
//! The system releases a lock when its program ends, in whatever way.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

/// The sole right to write one file, until this is dropped. The lock file of `NAME` is
/// `.NAME.lock`, and exists only while the lock is held.
#[derive(Debug)]
pub(crate) struct WriteLock {
    lock_file: File,
    lock_path: PathBuf,
}

impl WriteLock {
    /// Takes the lock on the file at `path`, without waiting. The error is
    /// [`TryLockError::WouldBlock`] if someone else holds it.
    pub(crate) fn take(path: &Path) -> Result<Self, TryLockError> {
        let name = path.file_name().unwrap_or_default().display();
        let lock_path = path.with_file_name(format!(".{name}.lock"));
        let lock_file = open_lock_file(&lock_path).map_err(TryLockError::Error)?;
        lock_file.try_lock()?;
        // The last holder has deleted this lock file since we opened it, so it guards nothing.
        if lock_file.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return Err(TryLockError::WouldBlock);
        }
        Ok(Self { lock_file, lock_path })
    }
}

impl Drop for WriteLock {
    /// Deletes the lock file, and gives it a length. That tells a program which has just opened the
    /// lock file, and is about to lock it, that it has been deleted.
    fn drop(&mut self) {
        // A lock file that can't be deleted does no harm, and is used again.
        let _ = fs::remove_file(&self.lock_path).and_then(|()| self.lock_file.set_len(1));
    }
}

/// Deletes the lock files of [`WriteLock`]s that were left in `folder` by a program that was killed.
pub(super) fn sweep_locks(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some(name) = entry.file_name().to_str()
            && let Some(locked) = name.strip_prefix('.').and_then(|rest| rest.strip_suffix(".lock"))
            && locked.ends_with(".json")
        {
            drop(WriteLock::take(&folder.join(locked)));
        }
    }
}

/// Opens a file that exists only to be locked. It is opened for both reading and writing, because
/// Windows can't lock a file that is open only for appending, and because a named pipe then opens
/// without waiting.
pub(crate) fn open_lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Locks the lock file at `path` until the returned `File` is dropped. Returns `None` if another
/// program holds the lock for longer than `timeout`, or if the file system has no locks.
pub(super) fn lock_within(path: &Path, timeout: Duration) -> Option<File> {
    let (lock, started) = (open_lock_file(path).ok()?, Instant::now());
    loop {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < timeout => {
                thread::sleep(Duration::from_millis(1))
            }
            result => return result.is_ok().then_some(lock),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_write_lock_has_one_holder_and_leaves_no_file_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.json");
        let held = WriteLock::take(&path).unwrap();
        sweep_locks(folder.path());
        assert!(matches!(WriteLock::take(&path), Err(TryLockError::WouldBlock)));
        drop(held);
        drop(WriteLock::take(&path).unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    /// Windows locks only a file that is open for reading or for writing, and not for appending.
    #[test]
    fn a_lock_file_is_open_for_reading() {
        let folder = tempfile::tempdir().unwrap();
        let mut lock = open_lock_file(&folder.path().join(".lock")).unwrap();
        assert!(lock.read_to_end(&mut Vec::new()).is_ok() && lock.try_lock().is_ok());
    }
}
