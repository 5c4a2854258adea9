//! Draws large marks and numbers out of pixels.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::paint::{Brush, Stroke, distance, draw_picture, is_in_ring};
use crate::engine::Seat;
use crate::tui::{Canvas, centred};

/// Bitmaps of the digits 0 to 9, side by side. Each is 3 pixels wide and 5 tall, and a space
/// follows it.
const DIGITS: [&str; 5] = [
    "### .#. ### ### #.# ### ### ### ### ###",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#",
    "#.# .#. ### ### ### ### ### ..# ### ###",
    "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..#",
    "### ### ### ### ..# ### ### ..# ### ###",
];

const DIGIT_WIDTH: usize = 3;
/// The distance from one digit to the next, both in [`DIGITS`] and on the screen.
const DIGIT_PITCH: usize = DIGIT_WIDTH + 1;

/// The strokes of a seat's letter, in a square from (−1, −1) at the top left to (1, 1). O has none,
/// and is drawn as a ring.
fn strokes(seat: Seat) -> Option<&'static [Stroke]> {
    const TOP: Stroke = ((-1.0, -1.0), (1.0, -1.0));
    const RISING: Stroke = ((-1.0, 1.0), (1.0, -1.0));
    Some(match seat.letter() {
        'X' => &[RISING, ((-1.0, -1.0), (1.0, 1.0))],
        'Z' => &[TOP, RISING, ((-1.0, 1.0), (1.0, 1.0))],
        'V' => &[((-1.0, -1.0), (0.0, 1.0)), ((0.0, 1.0), (1.0, -1.0))],
        'H' => &[((-1.0, -1.0), (-1.0, 1.0)), ((1.0, -1.0), (1.0, 1.0)), ((-1.0, 0.0), (1.0, 0.0))],
        'T' => &[TOP, ((0.0, -1.0), (0.0, 1.0))],
        _ => return None,
    })
}

/// Draws `seat`'s mark in the middle of `area`, which is at least three rows tall.
pub(crate) fn draw_mark(canvas: &mut Canvas, area: Rect, seat: Seat, style: Style) {
    let brush = Brush::solid(canvas, seat.letter());
    // All lengths below are in pixels. About a fifth of the area's height is left as a margin.
    let height = (area.height * 2 - area.height.div_ceil(5) * 2).max(5);
    // Symbols show only every second row of pixels, and an odd height keeps the top and the bottom.
    let height = if brush == Brush::Blocks { height } else { height | 1 };
    // Strokes grow with the mark, but never get so thin that they would miss pixels.
    let thinnest = if brush == Brush::Blocks && height < 8 { 0.55 } else { 0.75 };
    let half_stroke = (f32::from(height) / 13.0).max(thinnest);
    // Half the side of the square in which the strokes lie, small enough for their thickness to
    // fit.
    let radius = (f32::from(height) / 2.0 - 0.5).min(f32::from(height) / 2.0 - half_stroke + 0.25);
    let is_inked = |x: f32, y: f32| match strokes(seat) {
        Some(strokes) => strokes
            .iter()
            .any(|&stroke| distance(stroke, (x / radius, y / radius)) * radius <= half_stroke),
        None => is_in_ring((x, y), height),
    };
    draw_picture(canvas, area, height, brush, style, |x, y| {
        x.abs() <= f32::from(height / 2) && is_inked(x, y)
    });
}

/// Draws a number three rows tall in the middle of `area`. It is written as plain text if only
/// ASCII may be used, or if it is too wide.
pub(crate) fn draw_number(canvas: &mut Canvas, area: Rect, number: u32, style: Style) {
    let digits = number.to_string();
    let width = (DIGIT_PITCH * digits.len()) as u16 - 1;
    if canvas.styles.ascii || width > area.width {
        return canvas.line(centred(area, area.width, 1), Line::styled(digits, style).centered());
    }
    let area = centred(area, width, 3);
    for (digit, left) in digits.bytes().zip((area.x..).step_by(DIGIT_PITCH)) {
        for (row, y) in DIGITS.iter().zip(2 * area.y..) {
            let start = DIGIT_PITCH * usize::from(digit - b'0');
            let pixels = row.bytes().skip(start).take(DIGIT_WIDTH).zip(left..);
            pixels.filter(|&(pixel, _)| pixel == b'#').for_each(|(_, x)| canvas.pixel(x, y, style));
        }
    }
}
