//! The folder of studies. A study is a game with the variations that were tried in it, and counts
//! towards no score.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::saver::{Kind, Saver, UnsavedWork};
use super::{Archive, LoadedGame, Summary};
use crate::files::home::Home;
use crate::files::record::Record;

/// Studies are ordinary saves. They have an archive of their own, which keeps them out of the lists
/// of played games and out of the scores.
#[derive(Clone, Debug)]
pub(crate) struct Studies(Archive);

impl Studies {
    pub(crate) fn of(home: &Home) -> Self {
        Self(Archive { folder: home.studies_folder(), people: Default::default() })
    }

    /// Returns every study, newest first, and an error for each file that is damaged.
    pub(crate) fn list(&self) -> (Vec<Summary>, Vec<anyhow::Error>) {
        self.0.list()
    }

    /// The file of the study that an id or a path names.
    pub(crate) fn find(&self, name: &Path) -> Option<PathBuf> {
        self.0.with_id(name).or_else(|| self.0.holds(name).then(|| name.into()))
    }

    /// Opens a study. A damaged one opens as far as it can, and will be saved to a new file.
    pub(crate) fn open(&self, path: &Path) -> Result<Record> {
        let loaded = self.0.open(path)?.next();
        let LoadedGame { record, file } = loaded.context("there is no game in it").flatten()?;
        Ok(Record { study_file: file, ..record })
    }

    pub(crate) fn delete(&self, path: &Path) -> Result<()> {
        ensure!(self.0.holds(path), "{} is not one of the studies", path.display());
        self.0.delete(path)
    }

    /// The saver for the edits to `record`. It goes on in the study that the record was read from,
    /// and otherwise makes a new one.
    pub(crate) fn saver_for(&self, record: &Record, left_unsaved: UnsavedWork) -> Saver {
        let mut saver = Saver::new(self.0.clone(), Kind::Study, left_unsaved);
        if let Some(file) = &record.study_file {
            saver.continue_in(file.clone());
        }
        saver
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::engine::{Game, Seat};
    use crate::files::move_tree::{MoveTree, NodeId};
    use crate::files::record::{GameResult, SaveNews, unnamed_players};

    fn record(moves: &str) -> Record {
        let mut game = Game::default();
        game.play_list(moves).unwrap();
        let players = unnamed_players(game.rules());
        Record::new(game, players, None)
    }

    /// Adds a variation in which the game begins with the move `first`.
    fn add_first_move(record: &mut Record, first: &str) -> NodeId {
        let mut tree = record.tree();
        let node = tree.add(MoveTree::ROOT, &self::record(first).game);
        record.set_tree(tree);
        node
    }

    /// Saves `record` as a new study, closes it, and returns its file.
    fn save_new(studies: &Studies, record: &Record) -> PathBuf {
        let news = studies.saver_for(record, UnsavedWork::default()).save(record.clone());
        let [SaveNews::Created { id }] = &news[..] else { panic!("{news:?}") };
        studies.find(Path::new(id)).unwrap()
    }

    #[test]
    fn a_study_belongs_to_whoever_opened_it_first_and_others_go_on_in_a_new_file() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let (studies, mut first) = (Studies::of(&home), record("b2 a1"));
        add_first_move(&mut first, "a2");
        let path = save_new(&studies, &first);

        let [mut ours, theirs] = [(); 2].map(|()| studies.open(&path).unwrap());
        let [mut our_saver, mut their_saver] =
            [&ours, &theirs].map(|record| studies.saver_for(record, UnsavedWork::default()));
        assert!(matches!(their_saver.save(theirs)[..], [SaveNews::Moved(_)]));
        add_first_move(&mut ours, "c3");
        assert_eq!(our_saver.save(ours), []);
        assert_eq!(studies.open(&path).unwrap().tree().children(MoveTree::ROOT).len(), 3);
        assert!(Archive::of(&home).list().0.is_empty());

        studies.delete(&path).unwrap();
        assert_eq!(studies.list().0.len(), 1);
    }

    #[test]
    fn a_study_with_a_damaged_variation_is_reported_and_never_changed() {
        let folder = tempfile::tempdir().unwrap();
        let (studies, mut study) = (Studies::of(&Home::at(folder.path())), record("b2 a1"));
        add_first_move(&mut study, "a2");
        let path = save_new(&studies, &study);
        let damaged = fs::read_to_string(&path).unwrap().replace("\"a2\"", "\"z9\"");
        fs::write(&path, &damaged).unwrap();
        let (_, errors) = studies.list();
        assert_eq!(errors.len(), 1);
        assert_ne!(save_new(&studies, &studies.open(&path).unwrap()), path);
        assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
    }

    #[test]
    fn a_stated_result_is_dropped_only_when_the_main_line_changes() {
        let mut record = record("b2 resign:2");
        record.stated_result = Some(GameResult::Win(Seat::FIRST));
        let other = add_first_move(&mut record, "a2");
        assert!(record.stated_result.is_some() && record.analysis.is_some());
        let mut tree = record.tree();
        tree.promote(other);
        record.set_tree(tree);
        assert_eq!((record.game.move_list().as_str(), record.stated_result), ("a2", None));
    }
}
