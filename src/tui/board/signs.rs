//! What the rules say about single cells, on any kind of board.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::{BoardWidget, Geometry, flank, put_in_middle};
use crate::engine::Sign;
use crate::tui::Canvas;

const GOES_NEXT: &str = "goes next";

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let styles = canvas.styles;
    for (cell, sign) in board.game.signs() {
        let Some(place) = geometry.place(cell) else { continue };
        match sign {
            Sign::Blocked => {
                // The cursor's brackets may be in the outer columns.
                let margin = u16::from(place.width > 1);
                let inside = Rect { x: place.x + margin, width: place.width - 2 * margin, ..place };
                canvas.fill(inside, if styles.ascii { '#' } else { '▒' }, styles.grid);
            }
            Sign::Forbidden(_) => {
                let style = styles.palette.wood_signs.ink().bold().not_dim();
                put_in_middle(canvas, place, if styles.ascii { '!' } else { '×' }, style);
            }
            Sign::NextToGo => draw_going(canvas, place),
        }
    }
}

/// The mark's colour has faded already. This says so without colour.
fn draw_going(canvas: &mut Canvas, place: Rect) {
    if !canvas.styles.has_colour() || place.width == 1 {
        canvas.tint(place, Style::new().not_bold().dim());
    }
    if usize::from(place.width) >= GOES_NEXT.len() + 2 && place.height > 1 {
        let row = Rect { y: place.bottom() - 1, height: 1, ..place };
        canvas.line(row, Line::styled(GOES_NEXT, canvas.styles.muted).centered());
    } else if place.width > 1 {
        flank(canvas, place, ['~'; 2], Style::new());
    }
}
