//! Draws a rack into whose columns discs are dropped, as in Connect Four. With colours and enough
//! room, the rack is solid: a coloured sheet with round holes. Otherwise, lines stand between its
//! columns.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, Point, centre, draw_shape, is_in_disc, is_in_ring};
use super::strike::Pen;
use super::{
    BoardWidget, CURSOR, Geometry, LAST_MOVE, expanded, middle, put_at_sides, put_in_middle,
    put_number,
};
use crate::engine::{Cell, Seat};
use crate::tui::Canvas;
use crate::tui::theme::Colour;

/// A cell's top row of pixels belongs to the rack, so its hole is this many pixels below its
/// centre.
const HOLE_OFFSET: f32 = 0.5;

/// How many pixels a disc that has landed is raised above its cell.
const AT_REST: f32 = 0.0;

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (styles, winning) = (canvas.styles, board.winning_cells());
    let (palette, numbers) = (&styles.palette, board.numbers());
    let is_solid = styles.can_paint() && geometry.scale.cell.height > 1;
    let winning_lines = board.winning_lines();
    draw_rack(canvas, geometry, is_solid, board.cursor.map(Cell::column));

    for (cell, place) in geometry.cells() {
        let Some(seat) = board.mark(cell).map(|mark| mark.seat()) else { continue };
        let has_won = winning.contains(&cell);
        let colours =
            if has_won || winning.is_empty() { palette.discs } else { palette.faded_discs };
        let disc = Disc { seat, colour: colours[seat.index()], is_solid };
        if let Some(fall_progress) = board.motion.fall_progress(cell) {
            let fall_pixels = 2.0 * f32::from(place.bottom() - geometry.inner().y);
            disc.draw_raised(canvas, geometry, place, fall_pixels * (1.0 - fall_progress));
            continue;
        }
        disc.draw_raised(canvas, geometry, place, AT_REST);
        let (label, style) = (disc.label_area(place), disc.text_style(canvas, place));
        match numbers.get(&cell) {
            Some(&number) => put_number(canvas, label, number, style.bold()),
            // The line that is drawn below shows this win, so the disc needs no stars.
            None if has_won && is_solid && !winning_lines.is_empty() => {}
            None if has_won && place.width > 1 => put_at_sides(canvas, label, ['★'; 2], style),
            None if has_won => canvas.tint(place, style.reversed()),
            None if board.last_cell() == Some(cell) => {
                put_at_sides(canvas, label, LAST_MOVE, style)
            }
            None => {}
        }
    }
    if is_solid && numbers.is_empty() {
        let half_width = f32::from(geometry.scale.cell.height / 2) * 0.4 + 0.3;
        let pen = Pen {
            style: styles.palette.black.ink(),
            half_width,
            overshoot: 0.0,
            y_offset: HOLE_OFFSET,
        };
        winning_lines
            .iter()
            .for_each(|line| line.strike(canvas, geometry, pen, board.motion.strike_progress()));
    }

    draw_waiting_disc(board, canvas, geometry, is_solid);
}

/// Draws the next disc above the cursor's column, unless the last disc is still falling.
fn draw_waiting_disc(
    board: &BoardWidget,
    canvas: &mut Canvas,
    geometry: &Geometry,
    is_solid: bool,
) {
    let (Some(cursor), Some(seat)) = (board.cursor, board.mover) else { return };
    if board.motion.has_falling_discs() {
        return;
    }
    let top_cell = Cell::new(cursor.column(), geometry.rows.end - 1);
    let Some(top) = geometry.place(top_cell) else { return };
    let disc = Disc { seat, colour: canvas.styles.palette.discs[seat.index()], is_solid };
    // The disc is raised by its own height, and at least by one row of characters.
    let pixels_above = (2 * top.height - 2 + u16::from(is_solid)).max(2);
    disc.draw_raised(canvas, geometry, top, f32::from(pixels_above));
}

/// Draws the empty rack, with the columns' names on its foot. `column` is the cursor's.
fn draw_rack(canvas: &mut Canvas, geometry: &Geometry, is_solid: bool, column: Option<u8>) {
    let (styles, palette, inner) = (canvas.styles, &canvas.styles.palette, geometry.inner());
    let body = Rect { height: inner.height + 1, ..expanded(inner, 1, 0) };
    let walls = if styles.has_colour() { palette.rack.ink() } else { styles.grid };
    let foot = palette.rack.chip();
    match is_solid {
        true => canvas.tint(body, palette.rack.paper()),
        false => canvas.fill(Rect { y: inner.bottom(), height: 1, ..body }, ' ', foot),
    }
    for (cell, place) in geometry.cells() {
        let is_current = column == Some(cell.column());
        if is_solid {
            let hole = if is_current { palette.cursor } else { palette.background };
            let is_inked = |x, y| is_in_disc_shape((x, y), place.width);
            draw_shape(canvas, place, hole_centre(place), (Brush::Blocks, hole.ink()), is_inked);
        } else {
            let (dot, style) =
                if is_current { (':', styles.accent) } else { (styles.dot(), styles.grid) };
            put_in_middle(canvas, place, dot, style);
            if place.width > 1 {
                for x in [place.x - 1, place.right()] {
                    canvas.fill(Rect { x, width: 1, ..place }, '│', walls);
                }
            }
        }
        if cell.row() == geometry.rows.start {
            let (name, x) = ((cell.column() + 1).to_string(), middle(place).x);
            canvas.word(x, inner.bottom(), &name, foot);
            if is_current {
                canvas.put(x - 1, inner.bottom(), CURSOR[0], foot);
                canvas.put(x + name.len() as u16, inner.bottom(), CURSOR[1], foot);
            }
        }
    }
}

/// The centre of a cell's hole, in pixels.
fn hole_centre(place: Rect) -> Point {
    (centre(place).0, centre(place).1 + HOLE_OFFSET)
}

/// Whether a pixel is in a disc of this width that is centred on (0, 0). A disc three pixels wide
/// would look like a cross, so it is made square.
fn is_in_disc_shape((x, y): Point, width: u16) -> bool {
    if width == 3 { x.abs().max(y.abs()) <= 1.0 } else { is_in_disc((x, y), width) }
}

/// A disc, which bears its seat's letter. If the rack isn't solid, every second seat's disc is
/// drawn as a ring.
struct Disc {
    seat: Seat,
    colour: Colour,
    /// Whether the rack is solid.
    is_solid: bool,
}

impl Disc {
    fn is_ring(&self) -> bool {
        !self.is_solid && self.seat.index() % 2 == 1
    }

    /// The area for the disc's letter, and for a sign on each side of it.
    fn label_area(&self, place: Rect) -> Rect {
        let width = place.width.min(3);
        Rect::new(middle(place).x - width / 2, place.y + place.height / 2, width, 1)
    }

    /// The style of the disc's letter, which depends on whether colour lies behind the letter.
    fn text_style(&self, canvas: &Canvas, place: Rect) -> Style {
        let (palette, seat) = (&canvas.styles.palette, self.seat.index());
        let is_faded = self.colour != palette.discs[seat];
        let is_one_coloured_row = canvas.styles.has_colour() && place.height == 1;
        let is_hollow = self.is_ring() || canvas.styles.ascii;
        if self.is_solid && !is_faded {
            palette.disc_letters[seat].ink().patch(self.colour.paper())
        } else if self.is_solid || is_one_coloured_row || !is_hollow {
            self.colour.chip()
        } else {
            self.colour.ink().bold()
        }
    }

    /// Draws the disc `pixels` above `place`. Inside a solid rack, it shows only through the holes.
    fn draw_raised(&self, canvas: &mut Canvas, geometry: &Geometry, place: Rect, pixels: f32) {
        let (bounds, top) =
            (Rect { x: place.x, width: place.width, ..geometry.area }, geometry.inner().y);
        // In a solid rack, a disc moves a pixel at a time. Otherwise it moves by whole rows.
        let pixels = if self.is_solid { pixels.round() } else { 2.0 * (pixels / 2.0).round() };
        let label = self.label_area(place);
        let label =
            Rect { y: label.y.saturating_sub((pixels / 2.0) as u16).max(bounds.y), ..label };
        let style = self.text_style(canvas, place);
        if place.height > 1 {
            let (hole_centre, pitch) = (hole_centre(place), 2.0 * f32::from(place.height));
            let brush = Brush::solid(canvas, if self.is_ring() { 'o' } else { '#' });
            let origin = (
                hole_centre.0,
                hole_centre.1 - pixels - if brush == Brush::Blocks { 0.0 } else { 1.0 },
            );
            // A pixel shows if it is above the rack, or in one of the holes, which are `pitch`
            // apart.
            let is_visible = |x, y: f32| {
                let below_top = origin.1 + y - 2.0 * f32::from(top);
                below_top < 1.0
                    || is_in_disc_shape((x, below_top % pitch - pitch / 2.0), place.width)
            };
            draw_shape(canvas, bounds, origin, (brush, self.colour.ink()), |x, y| match self {
                _ if self.is_solid => is_in_disc_shape((x, y), place.width) && is_visible(x, y),
                _ if self.is_ring() => is_in_ring((x, y), place.width),
                _ => is_in_disc_shape((x, y), place.width),
            });
        } else {
            canvas.fill(label, ' ', style);
        }
        // A letter would show through a solid rack, so a disc has none while it falls behind one.
        if !self.is_solid || pixels == AT_REST || label.y < top {
            put_in_middle(canvas, label, self.seat.letter(), style);
        }
    }
}
