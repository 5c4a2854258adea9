//! The games of a file, which the analysis board shows one at a time.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{AnalysisController, Seek};
use crate::engine::{Game, Rules, Step};
use crate::files::record::Record;
use crate::table::Programs;
use crate::text::words;

/// The most games that are held at once. That is over twice as many games of chess as fit in the
/// largest file. A later game can still be opened with `replay --number`.
const MOST_GAMES: usize = 50_000;

pub(crate) struct RecordFile {
    /// There is at least one.
    records: Vec<PackedRecord>,
    /// The index of the game in view.
    current: usize,
    /// The boards of the games that the player has edited and left, by index.
    edited: BTreeMap<usize, AnalysisController>,
    /// How many of the file's games can't be read.
    damaged: usize,
    /// Whether the file has more than [`MOST_GAMES`].
    is_cut_short: bool,
    /// Where each game opens.
    start: Seek,
    /// The programs of the outside engines that had seats, for playing on with the same players.
    programs: Programs,
}

/// A record whose game is kept as a list of steps, since a board takes far more memory.
struct PackedRecord {
    rules: Rules,
    steps: Box<[Step]>,
    analysis: Option<String>,
    /// The rest of the record. Its game is a placeholder.
    rest: Record,
}

impl PackedRecord {
    fn new(mut record: Record) -> Self {
        let game = std::mem::take(&mut record.game);
        Self {
            rules: game.rules().clone(),
            steps: game.history().into(),
            analysis: record.pack_analysis(),
            rest: record,
        }
    }

    fn unpack(&self) -> Record {
        let mut record = self.rest.clone();
        record.game = Game::new(self.rules.clone());
        for step in &self.steps {
            let applied = record.game.apply(step.seat(), step.action().command());
            applied.expect("the same game accepted it before");
        }
        if let Some(analysis) = &self.analysis {
            record.unpack_analysis(analysis);
        }
        record
    }
}

impl RecordFile {
    pub(crate) fn of(record: Record, start: Seek) -> Self {
        let file = Self::read([Ok(record)].into_iter(), start, Programs::default());
        file.expect("there is a record")
    }

    /// Takes those of `records` that can be read. Returns `None` if there is none.
    pub(crate) fn read(
        records: impl Iterator<Item = Result<Record>>,
        start: Seek,
        programs: Programs,
    ) -> Option<Self> {
        let mut damaged = 0;
        let mut readable = records.filter_map(|record| record.inspect_err(|_| damaged += 1).ok());
        let records = Vec::from_iter(readable.by_ref().take(MOST_GAMES).map(PackedRecord::new));
        let is_cut_short = records.len() == MOST_GAMES && readable.next().is_some();
        let edited = BTreeMap::new();
        let file = Self { records, current: 0, edited, damaged, is_cut_short, start, programs };
        (file.count() > 0).then_some(file)
    }

    pub(crate) fn count(&self) -> usize {
        self.records.len()
    }

    /// Says which of the file's games are not among these, if any.
    pub(crate) fn omission(&self) -> Option<String> {
        if self.is_cut_short {
            let way_out = "replay --number N opens any other";
            return Some(format!("only the first {MOST_GAMES} games are shown; {way_out}"));
        }
        let games = words::count(self.damaged, "game");
        (self.damaged > 0).then(|| format!("{games} can't be read; `tictactoe check` says why"))
    }

    /// "Game 2 of 5", if there are several.
    pub(crate) fn progress(&self) -> Option<String> {
        let first = if self.is_cut_short { "the first " } else { "" };
        (self.count() > 1).then(|| format!("Game {} of {first}{}", self.current + 1, self.count()))
    }

    /// Puts the current game on an analysis board.
    pub(crate) fn open(&mut self) -> AnalysisController {
        let mut analysis = self.edited.remove(&self.current).unwrap_or_else(|| {
            AnalysisController::new(self.records[self.current].unpack(), self.programs.clone())
        });
        analysis.seek(self.start);
        analysis
    }

    /// Goes on to the next game, or from the last to the first, and opens it.
    pub(crate) fn open_next(&mut self) -> AnalysisController {
        self.current = (self.current + 1) % self.count();
        self.open()
    }

    /// Takes the board of the game before the current one. If the player has edited it, it is kept
    /// for when they come back, and so stays one study.
    pub(crate) fn keep_previous(&mut self, analysis: AnalysisController) {
        if analysis.board().is_edited() {
            self.edited.insert((self.current + self.count() - 1) % self.count(), analysis);
        }
    }
}
