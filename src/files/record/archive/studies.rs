//! The folder of studies. A study is a game with the variations that were tried in it, and counts
//! towards no score.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::{Archive, LoadedGame, Summary};
use crate::files::home::Home;
use crate::files::record::Record;
use crate::files::record::formats::json;
use crate::files::record::variations::{MOST_NODES, depth_first};

/// Studies are ordinary saves. They have an archive of their own, which keeps them out of the lists
/// of played games and out of the scores.
#[derive(Clone, Debug)]
pub(crate) struct Studies(Archive);

impl Studies {
    pub(crate) fn of(home: &Home) -> Self {
        Self(Archive(home.studies_folder()))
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

    /// Sets the record's date to now, writes it to its study, and returns that study's id. The id
    /// is new if the record had no study, or if another copy of the program has changed that study.
    pub(crate) fn save(&self, record: &mut Record) -> Result<String> {
        let node_count = record.variations.iter().flat_map(depth_first).count();
        ensure!(
            node_count <= MOST_NODES,
            "a study holds at most {MOST_NODES} moves; delete a variation"
        );
        record.date = Some(Timestamp::now());
        let file = self.0.write(json::write(record), record.study_file.as_ref());
        let file = file.context("this study can't be saved")?;
        let id = file.id();
        record.study_file = Some(file);
        Ok(id)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::engine::{Game, Seat};
    use crate::files::move_tree::{MoveTree, NodeId};
    use crate::files::record::{GameResult, unnamed_players};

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

    #[test]
    fn a_study_keeps_its_file_until_another_copy_of_the_program_changes_it() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let (studies, mut ours) = (Studies::of(&home), record("b2 a1"));
        let id = studies.save(&mut ours).unwrap();
        add_first_move(&mut ours, "a2");
        assert_eq!(studies.save(&mut ours).unwrap(), id);

        let path = studies.find(Path::new(&id)).unwrap();
        let mut theirs = studies.open(&path).unwrap();
        add_first_move(&mut theirs, "c3");
        assert_eq!(studies.save(&mut theirs).unwrap(), id);
        // The file has changed since we last saved it, so our version goes to a new file.
        let fork = studies.save(&mut ours).unwrap();
        assert_eq!(Vec::from_iter(studies.list().0.iter().map(Summary::id)), [fork, id]);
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
        let id = studies.save(&mut study).unwrap();
        let path = studies.find(Path::new(&id)).unwrap();
        let damaged = fs::read_to_string(&path).unwrap().replace("\"a2\"", "\"z9\"");
        fs::write(&path, &damaged).unwrap();
        let (_, errors) = studies.list();
        assert_eq!(errors.len(), 1);
        assert_ne!(studies.save(&mut studies.open(&path).unwrap()).unwrap(), id);
        assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
    }

    #[test]
    fn a_stated_result_is_dropped_only_when_the_main_line_changes() {
        let mut record = record("b2 resign:2");
        record.stated_result = Some(GameResult::Win(Seat::FIRST));
        let other = add_first_move(&mut record, "a2");
        assert!(record.stated_result.is_some() && record.variations.is_some());
        let mut tree = record.tree();
        tree.promote(other);
        record.set_tree(tree);
        assert_eq!((record.game.move_list().as_str(), record.stated_result), ("a2", None));
    }
}
