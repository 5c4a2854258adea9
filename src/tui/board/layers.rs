//! Draws the layers of a cube side by side. A line through the layers is hard to see, so the cells
//! that share a line with the cursor are highlighted.

use ratatui::style::Style;

use super::{BoardWidget, Geometry, put_in_middle, tiles};
use crate::tui::Canvas;

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let styles = canvas.styles;
    let in_line = board.cursor.map(|cell| board.game.in_line_with(cell)).unwrap_or_default();
    tiles::draw(board, canvas, geometry);

    for (cell, place) in geometry.cells() {
        // A layer's name goes above its top left cell.
        if (cell.column(), cell.row() + 1) == (geometry.columns.start, geometry.rows.end) {
            let is_current = board.cursor.is_some_and(|cursor| cursor.depth() == cell.depth());
            let style = if is_current { styles.accent } else { styles.muted };
            let name = if place.width > 1 { "layer " } else { "/" };
            canvas.word(place.x, geometry.area.y, &format!("{name}{}", cell.depth() + 1), style);
        }
        match board.mark(cell) {
            _ if !in_line.contains(&cell) => {}
            None => put_in_middle(canvas, place, '+', styles.accent),
            Some(_) => canvas.tint(place, Style::new().underlined()),
        }
    }
}
