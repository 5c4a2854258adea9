//! What surrounds the cells: coordinates, and arrows where the board goes on.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::Geometry;
use crate::engine::{Cell, ColumnName, Rules};
use crate::tui::Canvas;

/// Names the rows and columns, and picks out the cursor's.
pub(super) fn draw_coordinates(
    canvas: &mut Canvas,
    geometry: &Geometry,
    rules: &Rules,
    cursor: Option<Cell>,
) {
    let (area, corner) = (geometry.area, geometry.corner());
    let styles = canvas.styles;
    let style = |is_current| if is_current { styles.accent } else { styles.muted };
    for (cell, place) in geometry.cells() {
        if cell.column() == corner.column() {
            let style = style(
                cursor.is_some_and(|cursor| cursor.row() == cell.row() && !rules.has_gravity()),
            );
            let margin = Rect::new(area.x, place.y + (place.height - 1) / 2, 3, 1);
            canvas.line(margin, Line::styled((cell.row() + 1).to_string(), style).right_aligned());
        }
        if cell.row() == corner.row() {
            let is_current = cursor.is_some_and(|cursor| cursor.column() == cell.column());
            let margin = Rect::new(place.x + place.width / 2, area.bottom() - 1, 2, 1);
            let name = match rules.has_gravity() {
                true => (cell.column() + 1).to_string(),
                false => ColumnName(cell.column()).to_string(),
            };
            canvas.line(margin, Line::styled(&name, style(is_current)));
            if rules.has_gravity() && is_current {
                // In a rack, the cursor is on a column's name.
                let after = margin.x + name.len() as u16;
                canvas.put(margin.x - 1, margin.y, '[', styles.accent);
                canvas.put(after, margin.y, ']', styles.accent);
            }
        }
    }
}

pub(super) fn draw_scroll_arrows(canvas: &mut Canvas, geometry: &Geometry, rules: &Rules) {
    let (area, style) = (geometry.area, canvas.styles.accent);
    let (right, bottom) = (area.right() - 1, area.bottom() - 1);
    let mut beyond = [
        [geometry.rows.end < rules.size().height(), geometry.rows.start > 0],
        [geometry.columns.start > 0, geometry.columns.end < rules.size().width()],
    ];
    if geometry.is_turned {
        beyond.iter_mut().for_each(|ends| ends.reverse());
    }
    let arrows = [
        (beyond[0][0], area.x, area.y, '▲'),
        (beyond[0][1], area.x, bottom - 1, '▼'),
        (beyond[1][0], area.x + 2, bottom, '‹'),
        (beyond[1][1], right, bottom, '›'),
    ];
    for (_, x, y, arrow) in arrows.into_iter().filter(|&(goes_on, ..)| goes_on) {
        canvas.put(x, y, arrow, style);
    }
}
