//! The observer that saves after every command.

use jiff::Timestamp;

use super::{Archive, Record, Slot};
use crate::session::{Observer, Snapshot, Update};

/// Where a session's first game comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// It was set up with flags, and its moves are nowhere else.
    New,
    /// It is this saved game, and goes on in its file.
    Saved(Slot),
    /// It is another record, or a part of one, and becomes a game of its own when it changes.
    Borrowed,
}

/// It writes before it returns, and a front end draws only after that. So whatever has been drawn
/// is on the disk.
pub(crate) struct Autosave<F> {
    archive: Archive,
    slot: Option<Slot>,
    /// Until the first game has been heard of.
    origin: Option<Origin>,
    is_failing: bool,
    /// Told why when saving starts to fail, and `None` when it works again.
    report: F,
}

impl<F: FnMut(Option<String>) + Send> Autosave<F> {
    pub(crate) fn new(archive: Archive, origin: Origin, report: F) -> Self {
        Self { archive, slot: None, origin: Some(origin), is_failing: false, report }
    }

    fn save(&mut self, now: &Snapshot) {
        let record =
            Record::new(now.game().clone(), now.players().to_vec(), Some(Timestamp::now()));
        let saved = self.archive.save(&record, self.slot.as_ref());
        if std::mem::replace(&mut self.is_failing, saved.is_err()) != saved.is_err() {
            (self.report)(
                saved.as_ref().err().map(|error| format!("this game can't be saved: {error}")),
            );
        }
        self.slot = saved.ok().or(self.slot.take());
    }
}

impl<F: FnMut(Option<String>) + Send> Observer for Autosave<F> {
    fn notify(&mut self, update: &Update, now: &Snapshot) {
        match update {
            Update::Started => match self.origin.take() {
                Some(Origin::Saved(slot)) => self.slot = Some(slot),
                Some(Origin::New) if !now.game().history().is_empty() => self.save(now),
                _ => self.slot = None,
            },
            Update::Applied(_) => self.save(now),
            Update::Rejected(..) | Update::Reseated => {}
        }
    }
}
