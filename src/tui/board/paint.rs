//! Shapes made of pixels. A character holds two, one above the other, which makes them about square.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::tui::Canvas;

/// To the right and down, in pixels.
pub(super) type Point = (f32, f32);

/// A straight line.
pub(super) type Stroke = (Point, Point);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Brush {
    Blocks,
    /// One symbol to a character, which stands for its upper pixel.
    Symbol(char),
}

impl Brush {
    /// Blocks, or `letter` where they can't be used.
    pub(super) fn solid(canvas: &Canvas, letter: char) -> Self {
        if canvas.styles.ascii { Self::Symbol(letter) } else { Self::Blocks }
    }
}

pub(super) fn centre(place: Rect) -> Point {
    (f32::from(place.x + place.width / 2), f32::from(2 * place.y + place.height) - 0.5)
}

pub(super) fn distance(((x0, y0), (x1, y1)): Stroke, (x, y): Point) -> f32 {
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

/// Inks the pixels within `bounds` of which `is_inked` says so. It is asked by their distance right
/// and down from `origin`.
pub(super) fn draw_shape(
    canvas: &mut Canvas,
    bounds: Rect,
    origin: Point,
    (brush, style): (Brush, Style),
    is_inked: impl Fn(f32, f32) -> bool,
) {
    for at in bounds.positions() {
        for y in [2 * at.y, 2 * at.y + 1] {
            match brush {
                _ if !is_inked(f32::from(at.x) - origin.0, f32::from(y) - origin.1) => {}
                Brush::Blocks => canvas.pixel(at.x, y, style),
                Brush::Symbol(symbol) if y == 2 * at.y => canvas.put(at.x, at.y, symbol, style),
                Brush::Symbol(_) => {}
            }
        }
    }
}

/// Draws a picture `height` pixels tall in the middle of `area`, round its own centre.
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
    let reach = f32::from(height - 1) / 2.0;
    let origin = (centre(area).0, f32::from(top) + reach);
    draw_shape(canvas, area, origin, (brush, style), |x, y| y.abs() <= reach && is_inked(x, y));
}

/// Fills `place` with a colour, and so many pixels above and below it.
pub(super) fn fill_beyond(canvas: &mut Canvas, place: Rect, pixels: u16, style: Style) {
    let reach = f32::from(place.height + pixels);
    let bounds = super::grown(place, 0, pixels.div_ceil(2));
    draw_shape(canvas, bounds, centre(place), (Brush::Blocks, style), |_, y| y.abs() < reach);
    canvas.fill(place, ' ', Style::new());
}
