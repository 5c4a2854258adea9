//! A field in which one line of text is typed.

use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_input::{Input, InputRequest};

use crate::session::{LONGEST_NAME, printable};
use crate::tui::{Canvas, Key};

/// Room for the move list of a full 15×15 board.
const LONGEST_LIST: usize = 1_000;
/// Room for a long game of chess with its tags and comments.
const LONGEST_RECORD: usize = 20_000;

/// Stands for a line break, so that the text can be shown on one line.
const LINE_BREAK: char = '↵';

#[derive(Clone, Debug)]
pub(crate) struct TextField {
    input: Input,
    /// The most characters that can be typed.
    max_chars: usize,
    /// What a line break becomes.
    line_break: char,
}

impl TextField {
    /// A field with room for a name.
    pub(crate) fn new(text: &str) -> Self {
        Self { input: Input::new(printable(text)), max_chars: LONGEST_NAME, line_break: ' ' }
    }

    pub(crate) fn for_moves(text: &str) -> Self {
        Self { max_chars: LONGEST_LIST, ..Self::new(text) }
    }

    /// A field with room for a pasted game record, such as PGN. It keeps line breaks.
    pub(crate) fn for_a_record() -> Self {
        Self { max_chars: LONGEST_RECORD, line_break: LINE_BREAK, ..Self::new("") }
    }

    /// A field for a comment or the like. It keeps line breaks.
    pub(crate) fn for_prose(text: &str, max_chars: usize) -> Self {
        Self {
            max_chars,
            line_break: LINE_BREAK,
            ..Self::new(&text.replace('\n', &LINE_BREAK.to_string()))
        }
    }

    pub(crate) fn text(&self) -> &str {
        self.input.value()
    }

    /// The text, with each `↵` turned back into a line break.
    pub(crate) fn lines(&self) -> String {
        self.text().replace(LINE_BREAK, "\n")
    }

    pub(crate) fn on_key(&mut self, key: Key) {
        let request = match key {
            Key::Edit(InputRequest::InsertChar('\n')) => InputRequest::InsertChar(self.line_break),
            Key::Edit(request) => request,
            _ => return,
        };
        let is_full = self.text().chars().count() >= self.max_chars;
        if !(is_full && matches!(request, InputRequest::InsertChar(_))) {
            self.input.handle(request);
        }
    }

    pub(crate) fn draw_labelled(&self, canvas: &mut Canvas, row: Rect, label: &str) {
        let label = ratatui::text::Line::styled(label, canvas.styles.accent);
        let field = Rect { x: row.x + label.width() as u16, ..row }.intersection(row);
        canvas.line(row, label);
        self.draw(canvas, field);
    }

    /// Draws the part of the text around the caret.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) {
        // Scrolling counts columns, and a character may take two.
        let scroll = self.input.visual_scroll(area.width.saturating_sub(1).into());
        let mut skipped = 0;
        let shown = self.text().trim_start_matches(|symbol| {
            let skip = skipped < scroll;
            skipped += unicode_width::UnicodeWidthChar::width(symbol).unwrap_or(0);
            skip
        });
        canvas.line(area, shown);
        let caret = area.x + self.input.visual_cursor().saturating_sub(scroll) as u16;
        canvas.tint(Rect::new(caret, area.y, 1, 1).intersection(area), Style::new().reversed());
    }
}
