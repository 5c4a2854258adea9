//! Draws the labels that a study, or an idea that is being explained, puts on cells.

use std::collections::BTreeMap;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{Geometry, Look, middle};
use crate::engine::{Cell, Game};
use crate::tui::Canvas;

/// A label that is wider than its cell is cut short. The notes beside the board have it whole.
pub(crate) fn draw_labels(
    canvas: &mut Canvas,
    geometry: &Geometry,
    game: &Game,
    labels: &BTreeMap<Cell, String>,
) {
    for (&cell, text) in labels {
        let Some(place) = geometry.place(cell) else { continue };
        let (styles, look, mark) = (canvas.styles, Look::of(game), game.mark(cell));
        // What stands on the cell must still be seen: a piece beside the label, and a mark by its colour.
        if look == Look::Chequered && mark.is_some() {
            let corner =
                Rect { height: 1, width: if place.height > 1 { place.width } else { 1 }, ..place };
            canvas
                .line(corner, Line::from(Span::styled(text, styles.palette.accent.chip().bold())));
            continue;
        }
        let colour = mark.map_or(styles.palette.accent, |mark| look.colour(styles, mark.seat()));
        let text =
            if text.width() + 4 <= place.width.into() { format!(" {text} ") } else { text.clone() };
        let row = Rect { y: middle(place).y, height: 1, ..place };
        canvas.line(row, Line::from(Span::styled(text, colour.chip().bold())).centered());
    }
}
