//! What an export leaves out, so that the user can be told.

use super::{Format, sgf};
use crate::engine::Action;
use crate::files::note::Note;
use crate::files::record::Record;

impl Format {
    /// Warnings about what an export of `record` in this format leaves out.
    pub(crate) fn export_warnings(self, record: &Record) -> impl Iterator<Item = String> {
        let losses =
            [self.main_line_loss(record), record.lost_analysis.clone(), self.analysis_loss(record)];
        losses.into_iter().flatten()
    }

    /// A warning about the variations, notes and tags that this format has no place for.
    fn analysis_loss(self, record: &Record) -> Option<String> {
        let tree = record.analysis.as_ref();
        let any_note = |has: fn(&Note) -> bool| tree.is_some_and(|tree| tree.notes().any(has));
        let (format, parts) = match self {
            Self::Json => return None,
            Self::Sgf => {
                let tags = Vec::from_iter(sgf::tags_left_out(record)).join(", ");
                return (!tags.is_empty()).then(|| {
                    format!("SGF can't hold the tags {tags}; export as JSON to keep them")
                });
            }
            Self::Pgn => (
                "PGN",
                vec![
                    (any_note(|note| !note.labels.is_empty()), "the labels"),
                    (any_note(|note| !note.name.is_empty()), "the names of positions"),
                    (any_note(|note| !note.other_sgf.is_empty()), "SGF's other properties"),
                ],
            ),
            Self::Psq => (
                "PSQ",
                vec![
                    (tree.is_some_and(|tree| tree.has_variations()), "the variations"),
                    (any_note(|_| true), "the comments and other notes"),
                    (record.tags.known().next().is_some(), "the title, event or date"),
                    (
                        record.game.rules().set_up().is_some(),
                        "the set-up, whose stones become moves",
                    ),
                ],
            ),
        };
        let lost =
            Vec::from_iter(parts.into_iter().filter_map(|(is_lost, part)| is_lost.then_some(part)));
        (!lost.is_empty()).then(|| {
            format!("{format} can't hold {}; export as SGF to keep them", lost.join(", nor "))
        })
    }

    /// A warning about what this format leaves out of the main line, or of how the game ended.
    fn main_line_loss(self, record: &Record) -> Option<String> {
        // A note on an illegal move, a renju foul, or a result that the moves don't bear out.
        let remark = record.remark_on_main_line();
        // Every format drops an illegal move, and all the moves after it.
        if record.flaw.is_some() {
            return remark;
        }
        match self {
            // PGN keeps the result that the file stated. If it stated two, one of them is lost.
            Self::Pgn if record.conflicting_result.is_some() => remark,
            Self::Pgn if record.unread_result.is_some() => remark,
            Self::Pgn => None,
            // PSQ and SGF keep the forbidden move that lost a game of renju.
            Self::Psq | Self::Sgf if record.foul.is_some() => None,
            Self::Json | Self::Sgf => remark,
            Self::Psq => match record.game.history().last()?.action() {
                Action::Play(_) => remark,
                Action::Resign => Some("PSQ can't hold the resignation".into()),
                Action::TimeOut => Some("PSQ can't hold the time-out".into()),
                Action::AgreeDraw => Some("PSQ can't hold the agreed draw".into()),
            },
        }
    }
}
