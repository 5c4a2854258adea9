//! Drawing that is safe in a window of any size: whatever falls outside is left out.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::theme::Look;
use crate::text::ascii::stand_in;
use crate::text::fit;

pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub(super) look: &'a Look,
}

impl<'a> Canvas<'a> {
    /// Clears the buffer, and draws on it. For an ASCII look the result is then translated, so
    /// no widget needs two sets of symbols.
    pub(super) fn paint(buffer: &'a mut Buffer, look: &'a Look, draw: impl FnOnce(&mut Self)) {
        buffer.set_style(buffer.area, look.page());
        let mut canvas = Self { buffer, look };
        draw(&mut canvas);
        if look.ascii {
            for cell in &mut canvas.buffer.content {
                cell.set_char(cell.symbol().chars().next().map_or(' ', stand_in));
            }
        }
    }

    pub(super) fn area(&self) -> Rect {
        self.buffer.area
    }

    pub(super) fn put(&mut self, x: u16, y: u16, symbol: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.set_char(symbol).set_style(style);
        }
    }

    pub(super) fn fill(&mut self, area: Rect, symbol: char, style: Style) {
        area.positions().for_each(|at| self.put(at.x, at.y, symbol, style));
    }

    /// Changes the style of an area, and leaves its symbols.
    pub(super) fn tint(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    /// Writes on the first row of `area`. A line that is too long loses its end, not its start.
    pub(super) fn line<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) {
        let (area, line) = (area.intersection(self.area()), line.into());
        let is_too_long = line.width() > area.width.into();
        let line = if is_too_long { line.left_aligned() } else { line };
        // A line's own style would cover the whole row, and not just its text.
        let spans = line.spans.iter().map(|span| span.clone().style(line.style.patch(span.style)));
        Line { spans: spans.collect(), style: Style::new(), alignment: line.alignment }
            .render(area, self.buffer);
        if is_too_long && area.width > 12 && area.height > 0 {
            self.put(area.right() - 1, area.y, '…', Style::new());
        }
    }

    /// A row of a list, with a pointer if it is the one selected.
    pub(super) fn choice(&mut self, area: Rect, text: &str, is_selected: bool) {
        let (pointer, style) = match is_selected {
            true => ('›', self.look.accent().patch(self.look.cursor())),
            false => (' ', self.look.text()),
        };
        self.line(area, Line::styled(fit(&format!("{pointer} {text}"), area.width.into()), style));
    }

    /// Writes as many lines as `area` has rows for.
    pub(super) fn lines<'t>(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'t>>) {
        area.rows().zip(lines).for_each(|(row, line)| self.line(row, line));
    }
}

/// The largest part of `area` that is within this size, in its middle.
pub(super) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// Cuts up to `rows` off the top of `area`, and returns them.
pub(super) fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let top = Rect { height: rows.min(area.height), ..*area };
    *area = Rect { y: top.bottom(), height: area.height - top.height, ..*area };
    top
}

/// Cuts up to `rows` off the bottom of `area`, and returns them.
pub(super) fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    area.height -= rows;
    Rect { y: area.bottom(), height: rows, ..*area }
}

/// The first of `rows` visible items, such that `selected` is in view, and near the middle.
pub(super) fn first_visible(selected: usize, items: usize, rows: u16) -> usize {
    selected.saturating_sub(usize::from(rows) / 2).min(items.saturating_sub(rows.into()))
}
