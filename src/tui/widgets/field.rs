//! A line of text that is being typed.

use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_input::{Input, InputRequest};

use crate::player::{LONGEST_NAME, printable};
use crate::tui::{Canvas, Key};

#[derive(Clone, Debug, Default)]
pub(crate) struct TextField(Input);

impl TextField {
    pub(crate) fn new(text: &str) -> Self {
        Self(Input::new(printable(text)))
    }

    pub(crate) fn text(&self) -> &str {
        self.0.value()
    }

    pub(crate) fn on_key(&mut self, key: Key) {
        let Key::Edit(request) = key else { return };
        let is_full = self.text().chars().count() >= LONGEST_NAME;
        if !(is_full && matches!(request, InputRequest::InsertChar(_))) {
            self.0.handle(request);
        }
    }

    /// Draws the part of the text around the caret.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let scroll = self.0.visual_scroll(area.width.saturating_sub(1).into());
        let mut skipped = 0;
        let shown = self.text().trim_start_matches(|symbol| {
            let skip = skipped < scroll;
            skipped += unicode_width::UnicodeWidthChar::width(symbol).unwrap_or(0);
            skip
        });
        canvas.line(area, shown);
        let caret = area.x + self.0.visual_cursor().saturating_sub(scroll) as u16;
        canvas.tint(Rect::new(caret, area.y, 1, 1).intersection(area), Style::new().reversed());
    }
}
