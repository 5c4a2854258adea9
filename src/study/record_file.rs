//! The games of a file, which the analysis board shows one at a time.

use super::{AnalysisController, Seek};
use crate::controller::around;
use crate::files::record::Record;
use crate::table::Programs;

/// All of a file's games are held at once, up to this many cells and moves in all: some three hundred
/// games of chess. `--number` reaches those beyond.
const ROOM: usize = 40_000;

pub(crate) struct RecordFile {
    /// There is at least one.
    records: Vec<Record>,
    current: usize,
    /// Where each game opens.
    start: Seek,
    programs: Programs,
}

impl RecordFile {
    pub(crate) fn of(record: Record, start: Seek) -> Self {
        Self { records: vec![record], current: 0, start, programs: Programs::default() }
    }

    /// As many of the first `records` as there is room for, if there is any. The others stay unread.
    pub(crate) fn of_first(
        records: impl Iterator<Item = Record>,
        start: Seek,
        programs: Programs,
    ) -> Option<Self> {
        let (mut kept, mut used) = (Vec::new(), 0);
        for record in records {
            // Even a game on a small board has its players and its rules.
            used += record.game.rules().size().area().max(64) + record.game.history().len();
            kept.push(record);
            if used >= ROOM {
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

    pub(crate) fn open(&self) -> AnalysisController {
        let mut analysis =
            AnalysisController::new(self.records[self.current].clone(), self.programs.clone());
        analysis.seek(self.start);
        analysis
    }

    /// Goes on to the next game, or from the last to the first. The one that is `left` keeps its variations.
    pub(crate) fn turn_from(&mut self, left: &AnalysisController) {
        self.records[self.current] = left.record().clone();
        self.current = around::next(self.current, self.count());
    }
}
