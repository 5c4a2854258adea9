//! Draws what surrounds the cells: the coordinates, and arrows where the board goes on out of view.

use super::{Geometry, middle};
use crate::engine::{Cell, ColumnName, Rules};
use crate::tui::Canvas;

/// Names the rows and columns, and highlights the cursor's.
pub(super) fn draw_coordinates(canvas: &mut Canvas, geometry: &Geometry, cursor: Option<Cell>) {
    let (area, corner, styles) = (geometry.area, geometry.corner(), canvas.styles);
    let style = |is_current| if is_current { styles.accent } else { styles.muted };
    for (cell, place) in geometry.cells() {
        if cell.column() == corner.column() {
            let style = style(cursor.is_some_and(|cursor| cursor.row() == cell.row()));
            canvas.word(area.x, middle(place).y, &format!("{:>2}", cell.row() + 1), style);
        }
        if cell.row() == corner.row() {
            let style = style(cursor.is_some_and(|cursor| {
                (cursor.column(), cursor.depth()) == (cell.column(), cell.depth())
            }));
            let name = ColumnName(cell.column()).to_string();
            canvas.word(middle(place).x, area.bottom() - 1, &name, style);
        }
    }
}

pub(super) fn draw_scroll_arrows(canvas: &mut Canvas, geometry: &Geometry, rules: &Rules) {
    let (area, style) = (geometry.area, canvas.styles.accent);
    let (right, bottom) = (area.right() - 1, area.bottom() - 1);
    let (size, Geometry { rows, columns, layers, .. }) = (rules.size(), geometry);
    let (mut more_above, mut more_below) = (rows.end < size.height(), rows.start > 0);
    let mut more_left = columns.start > 0 || layers.start > 0;
    let mut more_right = columns.end < size.width() || layers.end < size.layers();
    if geometry.is_turned {
        std::mem::swap(&mut more_above, &mut more_below);
        std::mem::swap(&mut more_left, &mut more_right);
    }
    let left = geometry.surface().x.saturating_sub(1).max(area.x);
    let arrows = [
        (more_above, left, area.y, '▲'),
        (more_below, left, bottom - 1, '▼'),
        (more_left, left, bottom, '‹'),
        (more_right, right, bottom, '›'),
    ];
    for (_, x, y, arrow) in arrows.into_iter().filter(|&(goes_on, ..)| goes_on) {
        canvas.put(x, y, arrow, style);
    }
}
