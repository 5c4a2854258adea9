//! What surrounds the cells: coordinates, and arrows where the board goes on.

use super::{Geometry, middle};
use crate::engine::{Cell, ColumnName, Rules};
use crate::tui::Canvas;

/// Names the rows and columns, and picks out the cursor's.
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
    let mut beyond = [
        [geometry.rows.end < rules.size().height(), geometry.rows.start > 0],
        [
            geometry.columns.start > 0 || geometry.layers.start > 0,
            geometry.columns.end < rules.size().width()
                || geometry.layers.end < rules.size().layers(),
        ],
    ];
    if geometry.is_turned {
        beyond.iter_mut().for_each(|ends| ends.reverse());
    }
    let left = geometry.surface().x.saturating_sub(1).max(area.x);
    let arrows = [
        (beyond[0][0], left, area.y, '▲'),
        (beyond[0][1], left, bottom - 1, '▼'),
        (beyond[1][0], left, bottom, '‹'),
        (beyond[1][1], right, bottom, '›'),
    ];
    for (_, x, y, arrow) in arrows.into_iter().filter(|&(goes_on, ..)| goes_on) {
        canvas.put(x, y, arrow, style);
    }
}
