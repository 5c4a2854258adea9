//! The observer that saves after every command.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use super::{Archive, SaveFile};
use crate::files::record::Record;
use crate::session::{Observer, Snapshot, Update};
use crate::text::words;

/// Where a session's first game comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// It has just been set up, and its moves are stored nowhere yet.
    New,
    /// It is this saved game, and goes on in the same file.
    Saved(SaveFile),
    /// It is the one after a saved game, and has no file yet.
    Rematch,
    /// It is a copy of another record, or of its start. It is saved once it changes.
    Copied,
    /// A server stores it, and it is saved here only once it has ended. It `is_saved` if it had
    /// ended when we were last at its table.
    Online { is_saved: bool },
}

/// The games that were left while they couldn't be saved. Its clones are the same list.
#[derive(Clone, Default)]
pub(crate) struct UnsavedGames(Arc<Mutex<Vec<UnsavedGame>>>);

struct UnsavedGame {
    archive: Archive,
    record: Record,
    file: Option<SaveFile>,
}

impl UnsavedGames {
    /// Tries once more to save each game, and returns a message for each that is lost.
    pub(crate) fn save_at_last(&self) -> Vec<String> {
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

/// It writes before it returns, and a front end draws only after that. So whatever has been drawn
/// is on the disk.
pub(crate) struct Autosave {
    archive: Archive,
    file: Option<SaveFile>,
    /// Taken when the first game starts.
    origin: Option<Origin>,
    saves_unfinished: bool,
    is_failing: bool,
    /// The game as it stands, if the last try to save it failed.
    unsaved: Option<Record>,
    /// The game as it stands, if it has ended.
    finished: Option<Record>,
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
        let saves_unfinished = !matches!(origin, Origin::Online { .. });
        let (origin, report) = (Some(origin), Box::new(report));
        Self {
            archive,
            file: None,
            origin,
            saves_unfinished,
            is_failing: false,
            unsaved: None,
            finished: None,
            left_unsaved,
            report,
        }
    }

    fn save(&mut self, snapshot: &Snapshot) {
        if !self.saves_unfinished && !snapshot.game().status().is_over() {
            return;
        }
        let mut record = record_of(snapshot);
        // The server has the score of an online game, and a game that is resumed here starts its own.
        if self.saves_unfinished {
            record.match_state = snapshot.match_state().clone();
        }
        self.store(record);
    }

    /// Notes in the file of a finished game that its players have gone on, so that its score can
    /// be resumed even if the next game never gets a move.
    fn note_rematch(&mut self) {
        if let Some(record) = self.finished.take().filter(|_| self.saves_unfinished) {
            self.store(Record { is_followed: true, ..record });
        }
    }

    fn store(&mut self, record: Record) {
        let saved = self.archive.save(&record, self.file.as_ref());
        if std::mem::replace(&mut self.is_failing, saved.is_err()) != saved.is_err() {
            let failure = saved.as_ref().err();
            (self.report)(failure.map(|error| format!("this game can't be saved: {error}")));
        }
        self.finished = record.game.status().is_over().then(|| record.clone());
        self.unsaved = saved.is_err().then_some(record);
        self.file = saved.unwrap_or(self.file.take());
    }

    /// Lets go of the game's file. If that lacks some moves, they are kept for a last try.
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
                    (self.file, self.finished) =
                        (Some(file), record.game.status().is_over().then_some(record));
                }
                Some(Origin::New | Origin::Online { is_saved: false }) => self.save(snapshot),
                _ => {
                    self.note_rematch();
                    self.leave_game();
                }
            },
            Update::Applied(_) | Update::Chosen | Update::TimePassed => self.save(snapshot),
            Update::Reseated if self.saves_unfinished => self.save(snapshot),
            // An online game that has ended is saved already, and must not be saved twice.
            Update::Reseated | Update::Rejected(..) => {}
        }
    }
}

fn record_of(snapshot: &Snapshot) -> Record {
    Record::new(snapshot.game().clone(), snapshot.players().to_vec(), Some(Timestamp::now()))
}
