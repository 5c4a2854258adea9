//! Keeps one game, online game or study on the disk while it is open.
//!
//! A save that fails is tried again at the next chance, and a last time when the program quits.
//! The player is told when saving starts to fail, and of anything that is lost in the end.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Archive;
use super::save_file::{OpenFile, SaveFile};
use crate::files::record::Record;
use crate::files::record::formats::json;
use crate::text::words;

/// What is being saved.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Game,
    Study,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Study => "study",
        }
    }
}

/// What a save gives the player to know. A save that goes like the one before it gives nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SaveNews {
    /// The first save has made a file with this id.
    Created { id: String },
    /// The file is another copy's now, so saving goes on in a new one. The text says so.
    Moved(String),
    /// Saving has begun to fail. The text says why.
    Failing(String),
    /// Saving works again.
    Recovered,
}

/// Saves the states of one game or study, each in place of the one before. It never deletes a file.
pub(crate) struct Saver {
    destination: Destination,
    /// The latest state, if saving it has failed.
    unsaved: Option<Record>,
    /// A warning that says why the last save failed, if it did.
    failure: Option<String>,
    /// Where the unsaved state goes if the player leaves it.
    left_unsaved: UnsavedWork,
}

impl Saver {
    pub(super) fn new(archive: Archive, kind: Kind, left_unsaved: UnsavedWork) -> Self {
        let destination = Destination { archive, kind, file: None };
        Self { destination, unsaved: None, failure: None, left_unsaved }
    }

    /// A saver like this one, which will make a file of its own.
    pub(crate) fn for_another(&self) -> Self {
        Self::new(
            self.destination.archive.clone(),
            self.destination.kind,
            self.left_unsaved.clone(),
        )
    }

    /// Goes on in the file that the game was read from, and locks that.
    pub(super) fn continue_in(&mut self, file: SaveFile) {
        self.destination.file = Some(OpenFile::open(file));
    }

    /// Whether another copy of the program holds or has changed our file, so that the next save
    /// would make a new one.
    pub(super) fn has_lost_file(&mut self) -> bool {
        self.destination.file.as_mut().is_some_and(|file| !file.is_ours())
    }

    /// The warning to show for as long as saving fails.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Writes `record`, and returns once it is on the disk or has failed to get there.
    pub(crate) fn save(&mut self, record: Record) -> Vec<SaveNews> {
        // Older work is written first, since `resume` goes by the order in which files were written.
        self.left_unsaved.retry();
        self.unsaved = None;
        // A game gets its file with its first move. A study may be only a position.
        if matches!(self.destination.kind, Kind::Game)
            && record.is_blank()
            && self.destination.file.is_none()
        {
            return Vec::new();
        }
        let was_failing = self.failure.take().is_some();
        match self.destination.write(&record) {
            Ok(news) => {
                was_failing.then_some(SaveNews::Recovered).into_iter().chain(news).collect()
            }
            Err(error) => {
                let warning =
                    format!("this {} can't be saved: {error}", self.destination.kind.noun());
                (self.unsaved, self.failure) = (Some(record), Some(warning.clone()));
                if was_failing { Vec::new() } else { vec![SaveNews::Failing(warning)] }
            }
        }
    }

    /// Tries the last save again, if it failed.
    pub(crate) fn retry(&mut self) -> Vec<SaveNews> {
        self.unsaved.take().map(|record| self.save(record)).unwrap_or_default()
    }

    /// Leaves the open game and releases its file, so that the next save begins another. A state
    /// that still can't be saved is kept for later tries. The news is that of a last try now.
    pub(super) fn close(&mut self) -> Vec<SaveNews> {
        let news = self.retry();
        let Destination { archive, kind, file } = &mut self.destination;
        let destination = Destination { archive: archive.clone(), kind: *kind, file: file.take() };
        if let Some(record) = self.unsaved.take() {
            self.left_unsaved.lock().push((destination, record));
        }
        news
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.close();
    }
}

/// Where a game or a study is written.
struct Destination {
    archive: Archive,
    kind: Kind,
    /// It is `None` until the first save.
    file: Option<OpenFile>,
}

impl Destination {
    /// Writes `record`. There is news if it has gone into a new file.
    fn write(&mut self, record: &Record) -> io::Result<Option<SaveNews>> {
        let (text, online) = match self.kind {
            Kind::Game => (json::write_for_archive(record), record.online.as_ref()),
            Kind::Study => (json::write(record), None),
        };
        self.archive.create_folder()?;
        if let Some(file) = &mut self.file
            && file.replace(text.as_bytes())?
        {
            return Ok(None);
        }
        // An online game keeps its one file even if another copy has that too. Both copies write
        // what the server says, so neither has moves of its own to lose.
        let path = match online {
            Some(online) => self.archive.path_of_online(online),
            None => self.archive.new_path(),
        };
        let file = OpenFile::create(&path, text.as_bytes())?;
        let (noun, id) = (self.kind.noun(), file.id());
        Ok(match self.file.replace(file) {
            None => Some(SaveNews::Created { id }),
            Some(before) if before.id() == id => None,
            Some(_) => Some(SaveNews::Moved(format!(
                "This {noun} is open or has changed elsewhere, so it goes on as {id}"
            ))),
        })
    }
}

/// The games and studies that the player left while they couldn't be saved. All clones share one
/// list.
#[derive(Clone, Default)]
pub(crate) struct UnsavedWork(Arc<Mutex<Vec<(Destination, Record)>>>);

impl UnsavedWork {
    /// Tries again to save each, and keeps those that fail. Returns a message for each of those,
    /// for when this was the last try.
    pub(crate) fn retry(&self) -> Vec<String> {
        let mut losses = Vec::new();
        self.lock().retain_mut(|(destination, record)| {
            let Err(error) = destination.write(record) else { return false };
            let (noun, title) = (destination.kind.noun(), words::short_title(record.game.rules()));
            let plies = record.game.plies();
            losses.push(format!("the {noun} was not saved ({title}, at move {plies}): {error}"));
            true
        });
        losses
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Destination, Record)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
