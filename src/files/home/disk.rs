//! Reads and writes files safely: a crash never leaves one half written, and a huge file or a named
//! pipe never hangs the program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// No write takes this long, so a temporary file (a [`Draft`]) that is older has been abandoned.
const ABANDONED_DRAFT_AGE: Duration = Duration::from_secs(60);
/// The number of random letters and digits that end a draft's name.
const DRAFT_TAG_LENGTH: usize = 6;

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

/// Replaces a file. After a crash at any moment, it holds the old content or the new, whole.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    Draft::write(path, content)?.commit()
}

/// A file's next content, written to a temporary file beside it. Dropping a draft without
/// committing it deletes the temporary file.
pub(crate) struct Draft<'a> {
    temporary: TempPath,
    path: &'a Path,
}

impl<'a> Draft<'a> {
    pub(crate) fn write(path: &'a Path, content: &[u8]) -> io::Result<Self> {
        let name = path.file_name().unwrap_or_default();
        let (mut file, temporary) = tempfile::Builder::new()
            .prefix(&OsString::from_iter([".".as_ref(), name, ".".as_ref()]))
            .rand_bytes(DRAFT_TAG_LENGTH)
            .make_in(folder_of(path), |temporary| File::create_new(temporary))?
            .into_parts();
        // The file keeps its permissions, on a volume that has any.
        let _ = fs::metadata(path).and_then(|old| file.set_permissions(old.permissions()));
        file.write_all(content)?;
        sync(&file)?;
        Ok(Self { temporary, path })
    }

    /// Renames the draft over the file. On Windows, that is tried again a few times if another
    /// program has the file open.
    pub(crate) fn commit(self) -> io::Result<()> {
        let mut renamed = self.temporary.persist(self.path);
        for millis in [10, 50, 200] {
            renamed = match renamed {
                Err(failure) if is_held_open(&failure.error) => {
                    thread::sleep(Duration::from_millis(millis));
                    failure.path.persist(self.path)
                }
                settled => settled,
            };
        }
        renamed?;
        // Syncing the folder makes the rename outlast a power cut. Not every system can do that,
        // which is no error, since the file is in place.
        let _ = File::open(folder_of(self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Waits until a file's content is on the disk. Some network and virtual volumes don't offer that,
/// and what was written to them is then as safe as it can be. Any other failure means that the
/// content may be lost, and is an error.
fn sync(file: &File) -> io::Result<()> {
    /// The codes for "not supported" that have no [`ErrorKind`] on every system.
    #[cfg(unix)]
    const NOT_OFFERED: [i32; 2] =
        [rustix::io::Errno::NOTSUP.raw_os_error(), rustix::io::Errno::NOTTY.raw_os_error()];
    /// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(not(unix))]
    const NOT_OFFERED: [i32; 2] = [1, 50];

    file.sync_all().or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied => Ok(()),
        _ if error.raw_os_error().is_some_and(|code| NOT_OFFERED.contains(&code)) => Ok(()),
        _ => Err(error),
    })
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
    // A draft of NAME is called `.NAME.` and a random tag.
    let is_draft = |name: &str| {
        let parts = name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.'));
        parts.is_some_and(|(name, tag)| {
            is_ours(name)
                && tag.len() == DRAFT_TAG_LENGTH
                && tag.bytes().all(|byte| byte.is_ascii_alphanumeric())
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

    /// Linux refuses to sync `/dev/null`, with the error that such a volume gives.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_volume_that_does_not_offer_syncing_is_no_error() {
        let file = File::options().write(true).open("/dev/null").unwrap();
        assert!(file.sync_all().is_err() && sync(&file).is_ok());
    }

    #[cfg(unix)]
    #[test]
    fn a_file_that_is_replaced_keeps_its_permissions() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.json");
        write_atomically(&path, b"1").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&path, b"2").unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
