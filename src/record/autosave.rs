//! The observer that saves after every command.

use jiff::Timestamp;

use super::{Archive, Record, SaveFile};
use crate::session::{Observer, Snapshot, Update};

/// Where a session's first game comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// It was set up just snapshot, and its moves are stored nowhere yet.
    New,
    /// It is this saved game, and goes on in the same file.
    Saved(SaveFile),
    /// It is a copy of another record, or of its start. It is saved once it changes.
    Copied,
    /// A server stores it, and it is saved here only once it has ended.
    Online,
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
    /// Called with the cause when saving starts to fail, and with `None` when it works again.
    report: Box<dyn FnMut(Option<String>) + Send>,
}

impl Autosave {
    pub(crate) fn new(
        archive: Archive,
        origin: Origin,
        report: impl FnMut(Option<String>) + Send + 'static,
    ) -> Self {
        let saves_unfinished = !matches!(origin, Origin::Online);
        let (origin, report) = (Some(origin), Box::new(report));
        Self { archive, file: None, origin, saves_unfinished, is_failing: false, report }
    }

    fn save(&mut self, snapshot: &Snapshot) {
        if !self.saves_unfinished && !snapshot.game().status().is_over() {
            return;
        }
        let record = Record::new(
            snapshot.game().clone(),
            snapshot.players().to_vec(),
            Some(Timestamp::now()),
        );
        let saved = self.archive.save(&record, self.file.as_ref());
        if std::mem::replace(&mut self.is_failing, saved.is_err()) != saved.is_err() {
            let failure = saved.as_ref().err();
            (self.report)(failure.map(|error| format!("this game can't be saved: {error}")));
        }
        self.file = saved.ok().or(self.file.take());
    }
}

impl Observer for Autosave {
    fn notify(&mut self, update: &Update, snapshot: &Snapshot) {
        match update {
            Update::Started => match self.origin.take() {
                Some(Origin::Saved(file)) => self.file = Some(file),
                Some(Origin::New | Origin::Online) if !snapshot.game().history().is_empty() => {
                    self.save(snapshot)
                }
                _ => self.file = None,
            },
            Update::Applied(_) => self.save(snapshot),
            Update::Rejected(..) | Update::Reseated => {}
        }
    }
}
