//! Draws shapes out of pixels. A character holds two pixels, one above the other, which makes them
//! about square. To ink a pixel is to draw it.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::tui::Canvas;

/// A position as (x, y) in pixels, counted to the right and down.
pub(super) type Point = (f32, f32);

/// A straight line between two points.
pub(super) type Stroke = (Point, Point);

/// What a shape is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Brush {
    /// Half-block characters, which can show each pixel.
    Blocks,
    /// This symbol, in each character whose upper pixel is inked.
    Symbol(char),
}

impl Brush {
    /// Blocks, or `letter` if only ASCII may be used.
    pub(super) fn solid(canvas: &Canvas, letter: char) -> Self {
        if canvas.styles.ascii { Self::Symbol(letter) } else { Self::Blocks }
    }
}

/// The centre of a rectangle of characters, in pixels.
pub(super) fn centre(place: Rect) -> Point {
    (f32::from(place.x + place.width / 2), f32::from(2 * place.y + place.height) - 0.5)
}

/// The distance from a point to the nearest point of a stroke.
pub(super) fn distance(((x0, y0), (x1, y1)): Stroke, (x, y): Point) -> f32 {
    let (dx, dy) = (x1 - x0, y1 - y0);
    // Where the nearest point is, from 0 at the stroke's start to 1 at its end.
    let along = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    (x - x0 - along * dx).hypot(y - y0 - along * dy)
}

/// Whether a pixel is in a disc that is `height` pixels tall and centred on (0, 0). The width is
/// rounded up to an odd number, so that the disc has a middle column.
pub(super) fn is_in_disc((x, y): Point, height: u16) -> bool {
    (x / f32::from(height | 1)).hypot(y / f32::from(height)) <= 0.5
}

/// Whether a pixel is in a ring that is `height` pixels tall and centred on (0, 0). Its thickness
/// is about a seventh of its height, rounded to whole pixels so that the hole stays round.
pub(super) fn is_in_ring((x, y): Point, height: u16) -> bool {
    is_in_disc((x, y), height) && x.hypot(y) > f32::from(height) / 2.0 - f32::from((height + 3) / 7)
}

/// Inks each pixel within `bounds` for which `is_inked(x, y)` is true, where x and y are measured
/// from `origin`.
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

/// Draws a shape that is `height` pixels tall in the middle of `area`. `is_inked` gets positions
/// measured from the shape's centre.
pub(super) fn draw_picture(
    canvas: &mut Canvas,
    area: Rect,
    height: u16,
    brush: Brush,
    style: Style,
    is_inked: impl Fn(f32, f32) -> bool,
) {
    let margin = (area.height * 2).saturating_sub(height) / 2;
    // A symbol takes a whole character, so its margin is rounded down to an even number.
    let top = area.y * 2 + if brush == Brush::Blocks { margin } else { margin & !1 };
    let half_height = f32::from(height - 1) / 2.0;
    let origin = (centre(area).0, f32::from(top) + half_height);
    draw_shape(canvas, area, origin, (brush, style), |x, y| {
        y.abs() <= half_height && is_inked(x, y)
    });
}

/// Fills `place` with the style's foreground colour, which also overhangs it by `pixels` above and
/// below.
pub(super) fn fill_with_overhang(canvas: &mut Canvas, place: Rect, pixels: u16, style: Style) {
    let half_height = f32::from(place.height + pixels);
    let bounds = super::expanded(place, 0, pixels.div_ceil(2));
    draw_shape(canvas, bounds, centre(place), (Brush::Blocks, style), |_, y| y.abs() < half_height);
    canvas.fill(place, ' ', Style::new());
}
