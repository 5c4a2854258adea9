//! The field under the analysis board, in which a comment, a label or the title is typed.

use ratatui::layout::Rect;

use crate::engine::Cell;
use crate::files::note::Note;
use crate::study::{AnalysisBoard, Annotation, Edit};
use crate::tui::widgets::TextField;
use crate::tui::{Canvas, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Comment,
    Label(Cell),
    Title,
}

pub(super) struct Writing {
    subject: Subject,
    field: TextField,
    /// The field's text when it opened.
    unchanged: String,
    /// Whether Esc has been pressed once on changed text. A second press drops the text.
    pub(super) is_about_to_leave: bool,
}

impl Writing {
    /// Opens the field, with what is written of `subject` so far.
    pub(super) fn new(subject: Subject, board: &AnalysisBoard) -> Self {
        let note = board.note().cloned().unwrap_or_default();
        let field = match subject {
            Subject::Comment => TextField::for_prose(&note.comments(), Note::MOST_BYTES),
            Subject::Label(cell) => TextField::for_prose(
                note.labels.get(&cell).map_or("", String::as_str),
                Note::LONGEST_LABEL,
            ),
            Subject::Title => TextField::new(board.record().title().unwrap_or_default()),
        };
        Self { subject, unchanged: field.lines(), field, is_about_to_leave: false }
    }

    pub(super) fn on_key(&mut self, key: Key) {
        self.field.on_key(key);
    }

    /// The comment as it stands, if that is what is being typed.
    pub(super) fn comment(&self) -> Option<String> {
        (self.subject == Subject::Comment).then(|| self.field.lines())
    }

    /// The edit that the typed text makes, unless it is unchanged.
    pub(super) fn edit(&self) -> Option<Edit> {
        let text = Some(self.field.lines()).filter(|text| *text != self.unchanged)?;
        Some(match self.subject {
            Subject::Comment => Edit::Annotate(Annotation::Comment(text)),
            Subject::Label(cell) => Edit::Annotate(Annotation::Label(cell, text)),
            Subject::Title => Edit::Title(text),
        })
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, row: Rect) {
        let label = match self.subject {
            Subject::Comment => " Comment: ".into(),
            Subject::Label(cell) => format!(" Label on {cell}: "),
            Subject::Title => " Title: ".into(),
        };
        self.field.draw_labelled(canvas, row, &label);
    }
}
