//! What surrounds the cells: grid lines, coordinates, and arrows where the board goes on.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::Geometry;
use crate::engine::{Cell, ColumnName, Rules};
use crate::tui::canvas::Canvas;

pub(super) fn draw_lines(canvas: &mut Canvas, geometry: &Geometry) {
    if geometry.scale.gap.1 == 0 {
        return;
    }
    let (inner, style) = (geometry.inner(), canvas.look.grid());
    for (_, place) in geometry.cells() {
        let (has_right, has_below) =
            (place.right() < inner.right(), place.bottom() < inner.bottom());
        if has_right {
            canvas.fill(Rect { x: place.right(), width: 1, ..place }, '│', style);
        }
        if has_below {
            canvas.fill(Rect { y: place.bottom(), height: 1, ..place }, '─', style);
        }
        if has_right && has_below {
            canvas.put(place.right(), place.bottom(), '┼', style);
        }
    }
}

/// Names the rows and columns, and picks out the cursor's.
pub(super) fn draw_coordinates(canvas: &mut Canvas, geometry: &Geometry, cursor: Option<Cell>) {
    let (area, corner) = (geometry.area, geometry.corner());
    let look = canvas.look;
    let style = |is_current| if is_current { look.accent() } else { look.muted() };
    for (cell, place) in geometry.cells() {
        if cell.column() == corner.column() {
            let style = style(cursor.is_some_and(|cursor| cursor.row() == cell.row()));
            let margin = Rect::new(area.x, place.y + (place.height - 1) / 2, 3, 1);
            canvas.line(margin, Line::styled((cell.row() + 1).to_string(), style).right_aligned());
        }
        if cell.row() == corner.row() {
            let style = style(cursor.is_some_and(|cursor| cursor.column() == cell.column()));
            let margin = Rect::new(place.x + place.width / 2, area.bottom() - 1, 2, 1);
            canvas.line(margin, Line::styled(ColumnName(cell.column()).to_string(), style));
        }
    }
}

pub(super) fn draw_scroll_arrows(canvas: &mut Canvas, geometry: &Geometry, rules: &Rules) {
    let (area, style) = (geometry.area, canvas.look.accent());
    let (right, bottom) = (area.right() - 1, area.bottom() - 1);
    let arrows = [
        (geometry.rows.end < rules.size().height(), area.x, area.y, '▲'),
        (geometry.rows.start > 0, area.x, bottom - 1, '▼'),
        (geometry.columns.start > 0, area.x + 2, bottom, '‹'),
        (geometry.columns.end < rules.size().width(), right, bottom, '›'),
    ];
    for (_, x, y, arrow) in arrows.into_iter().filter(|&(goes_on, ..)| goes_on) {
        canvas.put(x, y, arrow, style);
    }
}
