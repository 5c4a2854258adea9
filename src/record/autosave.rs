//! The observer that saves after every command.

use jiff::Timestamp;

use super::{Archive, Record, Slot};
use crate::session::{Observer, Snapshot, Update};

/// It writes before it returns, and a front end draws only after that. So whatever has been drawn
/// is on the disk.
pub(crate) struct Autosave<F> {
    archive: Archive,
    slot: Option<Slot>,
    /// Whether the first game has been heard of.
    has_begun: bool,
    is_failing: bool,
    /// Told why when saving starts to fail, and `None` when it works again.
    report: F,
}

impl<F: FnMut(Option<String>) + Send> Autosave<F> {
    /// The first game is saved into `slot` if it has one; later games get their own.
    pub(crate) fn new(archive: Archive, slot: Option<Slot>, report: F) -> Self {
        Self { archive, slot, has_begun: false, is_failing: false, report }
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
            Update::Started => {
                if std::mem::replace(&mut self.has_begun, true) {
                    self.slot = None;
                }
                if self.slot.is_none() && !now.game().history().is_empty() {
                    self.save(now);
                }
            }
            Update::Applied(_) => self.save(now),
            Update::Rejected(..) => {}
        }
    }
}
