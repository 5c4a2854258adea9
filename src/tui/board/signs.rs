//! Marks the cells that the rules single out, on any kind of board: blocked cells, forbidden
//! points, and the mark that vanishes next.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::{BoardWidget, Geometry, put_at_sides, put_in_middle};
use crate::engine::Sign;
use crate::tui::Canvas;

const GOES_NEXT: &str = "goes next";

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let styles = canvas.styles;
    for (cell, sign) in board.game.signs() {
        let Some(place) = geometry.place(cell) else { continue };
        match sign {
            Sign::Blocked => {
                // The outer columns are left free, because the cursor's brackets may be there.
                let margin = u16::from(place.width > 1);
                let inside = Rect { x: place.x + margin, width: place.width - 2 * margin, ..place };
                canvas.fill(inside, if styles.ascii { '#' } else { '▒' }, styles.grid);
            }
            Sign::Forbidden(_) => {
                let style = styles.palette.wood_signs.ink().bold().not_dim();
                put_in_middle(canvas, place, if styles.ascii { '!' } else { '×' }, style);
            }
            Sign::NextToGo => draw_next_to_vanish(canvas, place),
        }
    }
}

/// Shows that a mark vanishes next. The mark has already been drawn in a faded colour, and this
/// adds a cue that doesn't depend on colour: dimming, words, or a `~` on each side.
fn draw_next_to_vanish(canvas: &mut Canvas, place: Rect) {
    if !canvas.styles.has_colour() || place.width == 1 {
        canvas.tint(place, Style::new().not_bold().dim());
    }
    if usize::from(place.width) >= GOES_NEXT.len() + 2 && place.height > 1 {
        let row = Rect { y: place.bottom() - 1, height: 1, ..place };
        canvas.line(row, Line::styled(GOES_NEXT, canvas.styles.muted).centered());
    } else if place.width > 1 {
        put_at_sides(canvas, place, ['~'; 2], Style::new());
    }
}
