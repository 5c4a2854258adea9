//! Saves the games of an online room as they are played.
//!
//! An online game is an ordinary save, which also names the ticket that leads back to its seat.
//! Its id is worked out from that ticket, so every visit to the game finds the same file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Archive;
use super::autosave::record_of;
use super::saver::{Kind, SaveNews, Saver, UnsavedWork};
use crate::engine::{Seat, mix, mix_text};
use crate::files::record::Record;
use crate::session::{MatchState, Snapshot};

/// Tells one online game from every other that was played at this computer.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct OnlineGame {
    /// The id of the ticket for our seat. It comes from a file, so it must never become a path.
    pub(crate) ticket: String,
    /// How many games the room had seen before this one.
    pub(crate) number: u32,
}

impl Archive {
    /// The path of an online game's save, which may not exist yet. A file that holds another game,
    /// or is damaged, is passed over.
    pub(super) fn path_of_online(&self, game: &OnlineGame) -> PathBuf {
        let seed = mix_text(mix(game.number.into()), &game.ticket);
        let holds_it = |path: &Path| {
            self.open_whole(path).is_ok_and(|loaded| loaded.record.online.as_ref() == Some(game))
        };
        self.first_path(seed, |path| !path.exists() || holds_it(path))
    }
}

/// Saves what a seated player sees in a room.
///
/// It is no observer, because one message from the server can change a session in several steps,
/// and only the state after the last of them is whole.
pub(crate) struct OnlineAutosave {
    archive: Archive,
    saver: Saver,
    has_seen_end: bool,
    /// What was last given to [`Self::save`].
    latest: Option<Record>,
    report: Box<dyn FnMut(SaveNews) + Send>,
}

impl OnlineAutosave {
    /// `has_seen_end` says that the player is returning to a game that they saw end. If that game
    /// has no save of its own, it was deleted, or saved without a link to its ticket. It is then
    /// not saved again until it changes.
    pub(crate) fn new(
        archive: Archive,
        left_unsaved: UnsavedWork,
        has_seen_end: bool,
        report: impl FnMut(SaveNews) + Send + 'static,
    ) -> Self {
        let saver = Saver::new(archive.clone(), Kind::Game, left_unsaved);
        Self { archive, saver, has_seen_end, latest: None, report: Box::new(report) }
    }

    /// Saves the room's game, in which we have `own_seat`, unless it is as it was at the last call.
    pub(crate) fn save(&mut self, snapshot: &Snapshot, online: OnlineGame, own_seat: Seat) {
        let mut record = record_of(snapshot);
        // The score and the series belong to the server's room, and can't be carried on here.
        let MatchState { clocks, swap2, first_place, .. } = record.match_state;
        record.match_state = MatchState { clocks, swap2, first_place, ..MatchState::default() };
        (record.online, record.played_here) = (Some(online.clone()), Some(vec![own_seat]));

        let news = match self.latest.replace(record.clone()) {
            Some(before) if before.online != record.online => {
                [self.saver.close(), self.saver.save(record)].concat()
            }
            Some(before) if is_same_state(&before, &record) => self.saver.retry(),
            Some(_) => self.saver.save(record),
            None => self.save_on_arrival(record, &online),
        };
        news.into_iter().for_each(&mut self.report);
    }

    /// Goes on in the file from an earlier visit, if there is one.
    fn save_on_arrival(&mut self, record: Record, online: &OnlineGame) -> Vec<SaveNews> {
        let earlier = self.archive.open_whole(&self.archive.path_of_online(online));
        match earlier.ok().and_then(|loaded| loaded.file) {
            Some(file) => self.saver.continue_in(file),
            None if self.has_seen_end && record.game.status().is_over() => return Vec::new(),
            None => {}
        }
        self.saver.save(record)
    }
}

/// Whether two records of one game have the same moves, players and opening. The clocks are left
/// out, since they differ all the time, and the server keeps them.
fn is_same_state(before: &Record, after: &Record) -> bool {
    before.game.history() == after.game.history()
        && before.players == after.players
        && before.played_here == after.played_here
        && before.match_state.swap2 == after.match_state.swap2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Game;
    use crate::files::home::Home;
    use crate::session::Session;

    /// One visit to a room, in which each of `states` is seen: a game's number, and its moves.
    fn visit(archive: &Archive, has_seen_end: bool, states: &[(u32, &str)]) {
        let mut autosave =
            OnlineAutosave::new(archive.clone(), UnsavedWork::default(), has_seen_end, drop);
        for &(number, moves) in states {
            let mut game = Game::default();
            game.play_list(moves).unwrap();
            let online = OnlineGame { ticket: "0123456789abcdef".into(), number };
            autosave.save(Session::new(game, []).snapshot(), online, Seat::SECOND);
        }
    }

    fn saved(archive: &Archive) -> Vec<Record> {
        let mut records = Vec::from_iter(archive.recent(9).map(|loaded| loaded.unwrap().record));
        records.sort_by_key(|record| record.online.as_ref().map(|online| online.number));
        records
    }

    fn saved_moves(archive: &Archive) -> Vec<String> {
        saved(archive).iter().map(|record| record.game.move_list()).collect()
    }

    #[test]
    fn each_game_of_a_room_has_one_save_from_its_first_move_however_often_it_is_visited() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::of(&Home::at(folder.path()));
        visit(&archive, false, &[(0, "")]);
        assert!(archive.list().0.is_empty());
        visit(&archive, false, &[(0, ""), (0, "b2"), (0, "b2 resign:2")]);
        // The resignation was taken back, and a rematch follows.
        visit(&archive, true, &[(0, "b2"), (0, "b2 agreed"), (1, ""), (1, "a1")]);
        assert_eq!(saved_moves(&archive), ["b2 agreed", "a1"]);
        let record = &saved(&archive)[0];
        assert!(record.was_played_here(Seat::SECOND) && !record.was_played_here(Seat::FIRST));
    }

    #[test]
    fn a_game_that_was_seen_to_end_and_has_no_save_of_its_own_is_not_saved_again() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::of(&Home::at(folder.path()));
        visit(&archive, true, &[(0, "resign:1"), (0, "resign:1"), (1, "c3")]);
        assert_eq!(saved_moves(&archive), ["c3"]);
    }

    /// The file is what version 3 wrote, under the id that it chose. Never change either.
    #[test]
    fn an_online_save_of_format_version_3_opens_whole_and_is_found_again() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::of(&Home::at(folder.path()));
        let fixture = include_str!("../../../../tests/fixtures/saves-v3/online.json");
        archive.create_folder().unwrap();
        std::fs::write(archive.folder.join("v9j7aud.json"), fixture).unwrap();
        let record = &saved(&archive)[0];
        assert!(record.was_played_here(Seat::SECOND) && !record.was_played_here(Seat::FIRST));
        assert_eq!(record.match_state.control().unwrap().to_string(), "3+2");
        visit(&archive, false, &[(1, "b2 a1 c3")]);
        assert_eq!(saved_moves(&archive), ["b2 a1 c3"], "{:?}", archive.list().0);
    }
}
