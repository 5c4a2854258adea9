//! Drawing that is safe in a window of any size: whatever falls outside is left out.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::Styles;
use crate::text::ascii::stand_in;
use crate::text::wrap;

/// In an area this narrow, a line that is cut short gets no ellipsis, to leave room for its text.
const TOO_NARROW_FOR_ELLIPSIS: u16 = 12;

/// The buffer of one frame, and the theme's styles to draw with.
pub(crate) struct Canvas<'a> {
    pub(super) buffer: &'a mut Buffer,
    pub(super) styles: &'a Styles,
}

impl<'a> Canvas<'a> {
    /// Gives the buffer the page's style, and calls `draw` on it. With `--ascii`, every character
    /// is then replaced by an ASCII stand-in, so no widget needs two sets of symbols.
    pub(super) fn paint(buffer: &'a mut Buffer, styles: &'a Styles, draw: impl FnOnce(&mut Self)) {
        buffer.set_style(buffer.area, styles.page);
        let mut canvas = Self { buffer, styles };
        draw(&mut canvas);
        if styles.ascii {
            for cell in &mut canvas.buffer.content {
                cell.set_char(cell.symbol().chars().next().map_or(' ', stand_in));
            }
        }
    }

    /// The same frame, to be drawn on in other styles.
    pub(super) fn with_styles<'b>(&'b mut self, styles: &'b Styles) -> Canvas<'b> {
        Canvas { buffer: self.buffer, styles }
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

    /// Draws a pixel, which is the upper or lower half of a character, in the style's foreground
    /// colour. `y` counts pixels, two to a row.
    pub(super) fn pixel(&mut self, x: u16, y: u16, style: Style) {
        let Some(cell) = self.buffer.cell_mut((x, y / 2)) else { return };
        let (colour, is_upper) = (style.fg.unwrap_or(cell.fg), y.is_multiple_of(2));
        // If the other half is drawn already, its colour is kept as the character's background.
        let other_colour = match (cell.symbol(), is_upper) {
            ("█", _) | ("▄", true) | ("▀", false) => Some(cell.fg),
            _ => None,
        };
        let half = if is_upper { '▀' } else { '▄' };
        let is_whole = other_colour == Some(colour);
        // A full block gets that background too, because some terminals leave a gap between rows.
        cell.bg = other_colour.unwrap_or(cell.bg);
        cell.set_char(if is_whole { '█' } else { half }).set_fg(colour);
    }

    /// Writes a few characters, each one column wide, from `x` on.
    pub(super) fn word(&mut self, x: u16, y: u16, word: &str, style: Style) {
        word.chars().zip(x..).for_each(|(symbol, x)| self.put(x, y, symbol, style));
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
        // ratatui would apply the line's own style to the whole row, so it is moved to the spans.
        let spans = line.spans.iter().map(|span| span.clone().style(line.style.patch(span.style)));
        Line { spans: spans.collect(), style: Style::new(), alignment: line.alignment }
            .render(area, self.buffer);
        if is_too_long && area.width > TOO_NARROW_FOR_ELLIPSIS && area.height > 0 {
            self.put(area.right() - 1, area.y, '…', Style::new());
        }
    }

    /// Draws one of ratatui's widgets.
    pub(super) fn render(&mut self, area: Rect, widget: impl Widget) {
        widget.render(area.intersection(self.area()), self.buffer);
    }

    /// Writes centred text, broken between words.
    pub(super) fn paragraph(&mut self, area: Rect, text: &str, style: Style) {
        let lines = wrap(text, area.width).into_iter().map(|line| Line::styled(line, style));
        area.rows().zip(lines).for_each(|(row, line)| self.line(row, line.centered()));
    }
}

/// A rectangle of this size in the middle of `area`, cut down to fit it.
pub(super) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}
