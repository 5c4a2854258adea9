//! The games of a file, which the analysis board shows one at a time.

use super::{AnalysisController, Seek};
use crate::files::record::Record;
use crate::table::Programs;

/// Limits the memory for a file's games, which are all held at once. A game's size is counted as
/// its cells plus its moves, so this allows about three hundred games of chess. A later game can
/// still be opened with `replay --number`.
const MAX_CELLS_AND_MOVES: usize = 40_000;

pub(crate) struct RecordFile {
    /// There is at least one.
    records: Vec<Record>,
    /// The index of the game in view.
    current: usize,
    /// Where each game opens.
    start: Seek,
    /// The programs of the outside engines that had seats, for playing on with the same players.
    programs: Programs,
}

impl RecordFile {
    pub(crate) fn of(record: Record, start: Seek) -> Self {
        Self { records: vec![record], current: 0, start, programs: Programs::default() }
    }

    /// Takes as many of `records` as there is room for, and leaves the rest unread. Returns `None`
    /// if there are no records.
    pub(crate) fn of_first(
        records: impl Iterator<Item = Record>,
        start: Seek,
        programs: Programs,
    ) -> Option<Self> {
        let (mut kept, mut used) = (Vec::new(), 0);
        for record in records {
            // A small board counts as 64 cells, to allow for its players and its rules.
            used += record.game.rules().size().area().max(64) + record.game.history().len();
            kept.push(record);
            if used >= MAX_CELLS_AND_MOVES {
                break;
            }
        }
        (!kept.is_empty()).then_some(Self { records: kept, current: 0, start, programs })
    }

    pub(crate) fn count(&self) -> usize {
        self.records.len()
    }

    /// "Game 2 of 5", if there are several.
    pub(crate) fn progress(&self) -> Option<String> {
        (self.count() > 1).then(|| format!("Game {} of {}", self.current + 1, self.count()))
    }

    /// Puts the current game on an analysis board.
    pub(crate) fn open(&self) -> AnalysisController {
        let mut analysis =
            AnalysisController::new(self.records[self.current].clone(), self.programs.clone());
        analysis.seek(self.start);
        analysis
    }

    /// Goes on to the next game, or from the last to the first. `edited` is the current game as the
    /// player leaves it, so that its variations are still there when they come back.
    pub(crate) fn go_to_next(&mut self, edited: Record) {
        self.records[self.current] = edited;
        self.current = (self.current + 1) % self.count();
    }
}
