//! Saves a session's games as they are played.

use jiff::Timestamp;

use super::saver::{Kind, SaveNews, Saver, UnsavedWork};
use super::{Archive, SaveFile};
use crate::engine::Seat;
use crate::files::record::Record;
use crate::session::{Observer, Snapshot, Update};

/// Where a session's first game comes from, which decides when and where it is first saved.
/// `played_here` is as in a [`Record`]: a game that began online has a rival's moves in it.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The game has just been set up, and any moves that it has are not stored yet.
    New,
    /// The game was resumed from this file, and goes on in it.
    Saved { file: SaveFile, played_here: Option<Vec<Seat>> },
    /// The game is the next one after a saved game that has ended. It has no file yet.
    Rematch,
    /// The game is a copy of another record, or of its first moves. It is saved once it changes.
    Copied { played_here: Option<Vec<Seat>> },
}

/// The observer that saves after every command.
///
/// It writes before it returns, and a front end draws only after that. So whatever has been drawn
/// is on the disk.
pub(crate) struct Autosave {
    saver: Saver,
    /// Where the session's first game comes from. It is used up when that game starts, and so is
    /// `None` for every later game.
    origin: Option<Origin>,
    /// The seats of the current game that were played at this computer, if not all were.
    played_here: Option<Vec<Seat>>,
    /// The current game, if it has ended.
    finished: Option<Record>,
    report: Box<dyn FnMut(SaveNews) + Send>,
}

impl Autosave {
    pub(crate) fn new(
        archive: Archive,
        left_unsaved: UnsavedWork,
        origin: Origin,
        report: impl FnMut(SaveNews) + Send + 'static,
    ) -> Self {
        let saver = Saver::new(archive, Kind::Game, left_unsaved);
        let played_here = match &origin {
            Origin::Saved { played_here, .. } | Origin::Copied { played_here } => {
                played_here.clone()
            }
            Origin::New | Origin::Rematch => None,
        };
        Self { saver, origin: Some(origin), played_here, finished: None, report: Box::new(report) }
    }

    fn record_of(&self, snapshot: &Snapshot) -> Record {
        Record { played_here: self.played_here.clone(), ..record_of(snapshot) }
    }

    fn save(&mut self, snapshot: &Snapshot) {
        let record = self.record_of(snapshot);
        self.finished = record.game.status().is_over().then(|| record.clone());
        self.saver.save(record).into_iter().for_each(&mut self.report);
    }

    /// Moves on to the session's next game.
    ///
    /// The file of a finished game notes that its players have started the next one. They can then
    /// resume their score, even if that next game never gets a move, and so never a file. The note
    /// isn't worth a second file of the game, which would count twice in the scores.
    fn start_next_game(&mut self) {
        if let Some(record) = self.finished.take()
            && !self.saver.has_lost_file()
        {
            let news = self.saver.save(Record { was_rematch_started: true, ..record });
            news.into_iter().for_each(&mut self.report);
        }
        self.saver.close().into_iter().for_each(&mut self.report);
        self.played_here = None;
    }
}

impl Observer for Autosave {
    fn notify(&mut self, update: &Update, snapshot: &Snapshot) {
        match update {
            Update::Started => match self.origin.take() {
                Some(Origin::New) => self.save(snapshot),
                Some(Origin::Saved { file, .. }) => {
                    self.saver.continue_in(file);
                    self.finished =
                        snapshot.game().status().is_over().then(|| self.record_of(snapshot));
                }
                Some(Origin::Rematch | Origin::Copied { .. }) => {}
                None => self.start_next_game(),
            },
            Update::Applied(_) | Update::Chosen | Update::TimePassed | Update::Reseated => {
                self.save(snapshot)
            }
            Update::Rejected(..) => {}
        }
    }
}

/// The session's game as it stands, dated now.
pub(super) fn record_of(snapshot: &Snapshot) -> Record {
    let (game, players) = (snapshot.game().clone(), snapshot.players().to_vec());
    let match_state = snapshot.match_state().clone();
    Record { match_state, ..Record::new(game, players, Some(Timestamp::now())) }
}
