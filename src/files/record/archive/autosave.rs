//! Saves a session's games as they are played.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use super::{Archive, SaveFile};
use crate::files::record::Record;
use crate::session::{Observer, Snapshot, Update};
use crate::text::words;

/// Where a session's first game comes from, which decides when and where it is first saved.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The game has just been set up, and any moves that it has are not stored yet.
    New,
    /// The game was resumed from this file, and goes on in it.
    Saved(SaveFile),
    /// The game is the next one after a saved game that has ended. It has no file yet.
    Rematch,
    /// The game is a copy of another record, or of its first moves. It is saved once it changes.
    Copied,
    /// A server stores the game, and it is saved here only once it has ended. `is_saved` is true
    /// if the user is returning to a game that they saw end, and which was saved at that time.
    Online { is_saved: bool },
}

/// The games that the user left while saving was failing. All clones share one list.
#[derive(Clone, Default)]
pub(crate) struct UnsavedGames(Arc<Mutex<Vec<UnsavedGame>>>);

struct UnsavedGame {
    archive: Archive,
    record: Record,
    file: Option<SaveFile>,
}

impl UnsavedGames {
    /// Tries a last time to save each game, as the program quits. Returns a message for each game
    /// that is lost.
    pub(crate) fn retry_saving(&self) -> Vec<String> {
        let save = |UnsavedGame { archive, record, file }| {
            let error = archive.save(&record, file.as_ref()).err()?;
            let (title, plies) = (words::short_title(record.game.rules()), record.game.plies());
            Some(format!("the game was not saved ({title}, at move {plies}): {error}"))
        };
        self.lock().drain(..).filter_map(save).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<UnsavedGame>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The observer that saves after every command.
///
/// It writes before it returns, and a front end draws only after that. So whatever has been drawn
/// is on the disk.
pub(crate) struct Autosave {
    archive: Archive,
    file: Option<SaveFile>,
    /// Where the session's first game comes from. It is used up when that game starts, and so is
    /// `None` for every later game.
    origin: Option<Origin>,
    /// An online game is saved only once it has ended. Any other is saved after every command.
    is_online: bool,
    /// Whether the last try to save failed.
    is_failing: bool,
    /// The current game, if the last try to save it failed.
    unsaved: Option<Record>,
    /// The current game, if it has ended.
    finished: Option<Record>,
    /// Where a game goes if the user leaves it while it can't be saved.
    left_unsaved: UnsavedGames,
    /// Called with the cause when saving starts to fail, and with `None` when it works again.
    report: Box<dyn FnMut(Option<String>) + Send>,
}

impl Autosave {
    pub(crate) fn new(
        archive: Archive,
        left_unsaved: UnsavedGames,
        origin: Origin,
        report: impl FnMut(Option<String>) + Send + 'static,
    ) -> Self {
        let is_online = matches!(origin, Origin::Online { .. });
        let (origin, report) = (Some(origin), Box::new(report));
        Self {
            archive,
            file: None,
            origin,
            is_online,
            is_failing: false,
            unsaved: None,
            finished: None,
            left_unsaved,
            report,
        }
    }

    fn save(&mut self, snapshot: &Snapshot) {
        if self.is_online && !snapshot.game().status().is_over() {
            return;
        }
        let mut record = record_of(snapshot);
        // An online game is saved without its score, which belongs to the server's room. Resuming
        // the save here starts a new score.
        if !self.is_online {
            record.match_state = snapshot.match_state().clone();
        }
        self.store(record);
    }

    /// Notes in the file of a finished game that its players have started the next one. They can
    /// then resume their score, even if that next game never gets a move, and so never a file.
    fn note_rematch(&mut self) {
        if let Some(record) = self.finished.take()
            && !self.is_online
        {
            self.store(Record { was_rematch_started: true, ..record });
        }
    }

    /// Writes the record, and reports if saving has begun to fail or works again.
    fn store(&mut self, record: Record) {
        let saved = self.archive.save(&record, self.file.as_ref());
        if self.is_failing != saved.is_err() {
            self.is_failing = saved.is_err();
            let failure = saved.as_ref().err();
            (self.report)(failure.map(|error| format!("this game can't be saved: {error}")));
        }
        self.finished = record.game.status().is_over().then(|| record.clone());
        self.unsaved = saved.is_err().then_some(record);
        if let Ok(file) = saved {
            self.file = file;
        }
    }

    /// Moves on from the current game. If its last save failed, it is kept for a last try when the
    /// program quits.
    fn leave_game(&mut self) {
        self.finished = None;
        let (archive, file) = (self.archive.clone(), self.file.take());
        let game = self.unsaved.take().map(|record| UnsavedGame { archive, record, file });
        self.left_unsaved.lock().extend(game);
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.leave_game();
    }
}

impl Observer for Autosave {
    fn notify(&mut self, update: &Update, snapshot: &Snapshot) {
        match update {
            Update::Started => match self.origin.take() {
                Some(Origin::Saved(file)) => {
                    let record = Record {
                        match_state: snapshot.match_state().clone(),
                        ..record_of(snapshot)
                    };
                    self.file = Some(file);
                    self.finished = record.game.status().is_over().then_some(record);
                }
                Some(Origin::New | Origin::Online { is_saved: false }) => self.save(snapshot),
                // This is a later game of the session, or a first game with nothing to save yet.
                _ => {
                    self.note_rematch();
                    self.leave_game();
                }
            },
            Update::Applied(_) | Update::Chosen | Update::TimePassed => self.save(snapshot),
            Update::Reseated if !self.is_online => self.save(snapshot),
            // An online game that has ended is saved already, and must not be saved twice.
            Update::Reseated | Update::Rejected(..) => {}
        }
    }
}

fn record_of(snapshot: &Snapshot) -> Record {
    Record::new(snapshot.game().clone(), snapshot.players().to_vec(), Some(Timestamp::now()))
}
