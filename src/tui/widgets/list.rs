//! A scrolling list with one row selected, for menus, forms and the history.

use ratatui::layout::{Constraint, Position, Rect};
use ratatui::text::Span;
use ratatui::widgets::{HighlightSpacing, Row, StatefulWidget, Table, TableState};

use crate::tui::Canvas;

/// The columns left of each row, where an arrow points at the selected one.
pub(crate) const POINTER_WIDTH: u16 = 2;

/// Where a list is on the screen. Drawing and clicking both use it, so they agree.
#[derive(Clone, Copy)]
pub(crate) struct ListArea {
    pub(crate) area: Rect,
    /// How many rows the whole list has, in view or not.
    pub(crate) rows: usize,
    pub(crate) selected: Option<usize>,
}

impl ListArea {
    /// The first row in view. The selected one is kept near the middle.
    fn offset(self) -> usize {
        let height = usize::from(self.area.height);
        self.selected.unwrap_or(0).saturating_sub(height / 2).min(self.rows.saturating_sub(height))
    }

    pub(crate) fn row_at(self, position: Position) -> Option<usize> {
        let row = self.offset() + usize::from(position.y.saturating_sub(self.area.y));
        (self.area.contains(position) && row < self.rows).then_some(row)
    }

    /// The selected row's area, starting `indent` columns after the pointer.
    pub(crate) fn selected_place(self, indent: u16) -> Rect {
        let y = self.area.y + self.selected.unwrap_or(0).saturating_sub(self.offset()) as u16;
        Rect { x: self.area.x + POINTER_WIDTH + indent, y, height: 1, ..self.area }
            .intersection(self.area)
    }

    /// Draws the rows that are in view, in columns of these `widths`. `row` makes a row from its
    /// index.
    pub(crate) fn draw<'a>(
        self,
        canvas: &mut Canvas,
        widths: impl IntoIterator<Item = Constraint>,
        row: impl Fn(usize) -> Row<'a>,
    ) {
        let (styles, first) = (canvas.styles, self.offset());
        let shown = first..self.rows.min(first + usize::from(self.area.height));
        let has_more = shown.end < self.rows && !shown.is_empty();
        let row = |index| match self.selected == Some(index) {
            true => row(index).style(styles.accent.patch(styles.cursor)),
            false => row(index),
        };
        let table = Table::new(shown.map(row), widths)
            .column_spacing(2)
            .highlight_symbol(Span::raw("› "))
            .highlight_spacing(HighlightSpacing::Always);
        let mut state = TableState::new().with_selected(self.selected.map(|row| row - first));
        table.render(self.area.intersection(canvas.area()), canvas.buffer, &mut state);
        if has_more {
            let (x, y) = (self.area.right().saturating_sub(1), self.area.bottom() - 1);
            canvas.put(x, y, '▼', styles.muted);
        }
    }
}
