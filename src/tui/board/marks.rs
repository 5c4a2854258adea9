//! Big marks. Each is a few strokes, drawn at whatever size its cell has. A character holds two
//! pixels, one above the other, which makes them about square.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::engine::Seat;
use crate::tui::Canvas;

type Point = (f32, f32);

/// A straight line, in a square from (−1, −1) at the top left to (1, 1).
type Stroke = (Point, Point);

/// O has none: it is a ring.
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

fn distance(((x0, y0), (x1, y1)): Stroke, (x, y): Point) -> f32 {
    let (dx, dy) = (x1 - x0, y1 - y0);
    let along = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    (x - x0 - along * dx).hypot(y - y0 - along * dy)
}

/// Whether a pixel is in the disc that fills a picture of this height, whose width is odd.
pub(super) fn is_in_disc((x, y): Point, height: u16) -> bool {
    (x / f32::from(height | 1)).hypot(y / f32::from(height)) <= 0.5
}

/// The rim is a whole number of pixels thick at the top, which keeps the hole round.
pub(super) fn is_in_ring((x, y): Point, height: u16) -> bool {
    is_in_disc((x, y), height) && x.hypot(y) > f32::from(height) / 2.0 - f32::from((height + 3) / 7)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Brush {
    Blocks,
    /// One symbol to a character, which stands for its upper pixel.
    Symbol(char),
}

impl Brush {
    pub(crate) fn solid(canvas: &Canvas, letter: char) -> Self {
        if canvas.styles.ascii { Self::Symbol(letter) } else { Self::Blocks }
    }

    /// For a mark that isn't there yet. Only a colour can make blocks faint.
    pub(super) fn faint(canvas: &Canvas) -> Self {
        if canvas.styles.has_colour() { Self::solid(canvas, '.') } else { Self::Symbol('.') }
    }

    /// The height in pixels of a picture for a cell of so many rows, leaving a margin.
    fn picture_height(self, rows: u16) -> u16 {
        let height = (rows * 2 - rows.div_ceil(5) * 2).max(5);
        if self == Self::Blocks { height } else { height | 1 }
    }
}

/// Draws `seat`'s mark in the middle of `area`, which is at least three rows tall.
pub(crate) fn draw_mark(canvas: &mut Canvas, area: Rect, seat: Seat, brush: Brush, style: Style) {
    let height = brush.picture_height(area.height);
    let thinnest = if brush == Brush::Blocks && height < 8 { 0.55 } else { 0.75 };
    let half_stroke = (f32::from(height) / 13.0).max(thinnest);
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

/// Draws a picture `height` pixels tall in the middle of `area`. `is_inked` is asked about each
/// pixel, by its distance right and down from the picture's centre.
pub(super) fn draw_picture(
    canvas: &mut Canvas,
    area: Rect,
    height: u16,
    brush: Brush,
    style: Style,
    is_inked: impl Fn(f32, f32) -> bool,
) {
    let margin = (area.height * 2).saturating_sub(height) / 2;
    let top = area.y * 2 + if brush == Brush::Blocks { margin } else { margin & !1 };
    let (centre_x, centre_y) =
        (area.x + area.width / 2, f32::from(top) + f32::from(height - 1) / 2.0);
    for at in area.positions() {
        let right = f32::from(at.x) - f32::from(centre_x);
        let inked =
            |row| (top..top + height).contains(&row) && is_inked(right, f32::from(row) - centre_y);
        let symbol = match (brush, inked(2 * at.y), inked(2 * at.y + 1)) {
            (Brush::Symbol(symbol), true, _) => symbol,
            (Brush::Blocks, true, false) => '▀',
            (Brush::Blocks, false, true) => '▄',
            (Brush::Blocks, true, true) => '█',
            _ => continue,
        };
        canvas.put(at.x, at.y, symbol, style);
    }
}
