//! Draws the labels that a study has put on cells.

use std::collections::BTreeMap;

use ratatui::layout::Rect;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use super::{Geometry, middle};
use crate::engine::Cell;
use crate::tui::Canvas;

/// A label that is wider than its cell is cut short. The notes beside the board have it whole.
pub(crate) fn draw_labels(
    canvas: &mut Canvas,
    geometry: &Geometry,
    labels: &BTreeMap<Cell, String>,
) {
    for (&cell, text) in labels {
        let Some(place) = geometry.place(cell) else { continue };
        let text =
            if text.width() + 4 <= place.width.into() { format!(" {text} ") } else { text.clone() };
        let row = Rect { y: middle(place).y, height: 1, ..place };
        canvas.line(row, Line::styled(text, canvas.styles.palette.accent.chip().bold()).centered());
    }
}
