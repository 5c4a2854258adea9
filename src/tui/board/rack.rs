//! A rack, into whose columns discs are dropped. With colours it is solid, and has holes; without,
//! it has walls.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, Point, centre, draw_shape, is_in_disc, is_in_ring};
use super::strike::Pen;
use super::{
    BoardWidget, CURSOR, Geometry, LAST_MOVE, flank, grown, middle, put_in_middle, put_number,
};
use crate::engine::{Cell, Seat};
use crate::tui::Canvas;
use crate::tui::theme::Colour;

/// A cell's top row of pixels belongs to the rack, so its disc is this much below its middle.
const SAG: f32 = 0.5;

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles, winning) = (board.game, canvas.styles, board.winning_cells());
    let (palette, numbers) = (&styles.palette, board.numbers());
    let is_solid = styles.can_paint() && geometry.scale.cell.height > 1;
    let (column, runs) = (board.cursor.map(Cell::column), board.runs());
    draw_rack(canvas, geometry, is_solid, column);

    for (cell, place) in geometry.cells() {
        let Some(seat) = game.mark(cell).map(|mark| mark.seat()) else { continue };
        let has_won = winning.contains(&cell);
        let colours =
            if has_won || winning.is_empty() { palette.discs } else { palette.faded_discs };
        let disc = Disc { seat, colour: colours[seat.index()], is_solid };
        if let Some(fallen) = board.motion.fallen(cell) {
            let whole_way = 2.0 * f32::from(place.bottom() - geometry.inner().y);
            disc.draw_raised(canvas, geometry, place, whole_way * (1.0 - fallen));
            continue;
        }
        disc.draw_raised(canvas, geometry, place, 0.0);
        let (face, style) = (disc.face(place), disc.text(canvas, place));
        match numbers.get(&cell) {
            Some(&number) => put_number(canvas, face, number, style.bold()),
            None if has_won && is_solid && !runs.is_empty() => {}
            None if has_won && place.width > 1 => flank(canvas, face, ['★'; 2], style),
            None if has_won => canvas.tint(place, style.reversed()),
            None if board.last_cell() == Some(cell) => flank(canvas, face, LAST_MOVE, style),
            None => {}
        }
    }
    if is_solid && numbers.is_empty() {
        let reach = f32::from(geometry.scale.cell.height / 2) * 0.4 + 0.3;
        let pen = Pen { style: styles.palette.black.ink(), reach, overshoot: 0.0, sag: SAG };
        runs.iter().for_each(|run| run.strike(canvas, geometry, pen, board.motion.struck()));
    }

    let top = column.and_then(|column| geometry.place(Cell::new(column, geometry.rows.end - 1)));
    if let (Some(top), Some(seat)) = (top, board.mover.filter(|_| !board.motion.has_falls())) {
        let disc = Disc { seat, colour: palette.discs[seat.index()], is_solid };
        disc.draw_raised(
            canvas,
            geometry,
            top,
            f32::from((2 * top.height - 2 + u16::from(is_solid)).max(2)),
        );
    }
}

/// The empty rack, with the columns' names on its foot.
fn draw_rack(canvas: &mut Canvas, geometry: &Geometry, is_solid: bool, column: Option<u8>) {
    let (styles, palette, inner) = (canvas.styles, &canvas.styles.palette, geometry.inner());
    let body = Rect { height: inner.height + 1, ..grown(inner, 1, 0) };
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
            let is_inked = |x, y| is_round((x, y), place.width);
            draw_shape(canvas, place, hub(place), (Brush::Blocks, hole.ink()), is_inked);
        } else {
            let dot = if is_current { (':', styles.accent) } else { (styles.dot(), styles.grid) };
            put_in_middle(canvas, place, dot.0, dot.1);
            for x in [place.x - 1, place.right()].into_iter().filter(|_| place.width > 1) {
                canvas.fill(Rect { x, width: 1, ..place }, '│', walls);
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

/// The middle of a cell's hole.
fn hub(place: Rect) -> Point {
    (centre(place).0, centre(place).1 + SAG)
}

/// A disc of three pixels would be a cross, so that one is square.
fn is_round((x, y): Point, width: u16) -> bool {
    if width == 3 { x.abs().max(y.abs()) <= 1.0 } else { is_in_disc((x, y), width) }
}

/// It bears its seat's letter. Without a solid rack, every other seat's is a ring.
struct Disc {
    seat: Seat,
    colour: Colour,
    is_solid: bool,
}

impl Disc {
    fn is_ring(&self) -> bool {
        !self.is_solid && self.seat.index() % 2 == 1
    }

    /// Where its letter is, and the signs beside that.
    fn face(&self, place: Rect) -> Rect {
        let width = place.width.min(3);
        Rect::new(middle(place).x - width / 2, place.y + place.height / 2, width, 1)
    }

    fn text(&self, canvas: &Canvas, place: Rect) -> Style {
        let is_filled = canvas.styles.has_colour() && place.height == 1;
        let (palette, seat) = (&canvas.styles.palette, self.seat.index());
        if self.is_solid && self.colour == palette.discs[seat] {
            palette.disc_letters[seat].ink().patch(self.colour.paper())
        } else if self.is_solid || is_filled || !(self.is_ring() || canvas.styles.ascii) {
            self.colour.chip()
        } else {
            self.colour.ink().bold()
        }
    }

    /// Draws it so many pixels above `place`. In a solid rack it shows only through the holes.
    fn draw_raised(&self, canvas: &mut Canvas, geometry: &Geometry, place: Rect, pixels: f32) {
        let (bounds, top) =
            (Rect { x: place.x, width: place.width, ..geometry.area }, geometry.inner().y);
        // Only blocks can show half a row.
        let pixels = if self.is_solid { pixels.round() } else { 2.0 * (pixels / 2.0).round() };
        let face = self.face(place);
        let face = Rect { y: face.y.saturating_sub((pixels / 2.0) as u16).max(bounds.y), ..face };
        let style = self.text(canvas, place);
        if place.height > 1 {
            let (hub, pitch) = (hub(place), 2.0 * f32::from(place.height));
            let brush = Brush::solid(canvas, if self.is_ring() { 'o' } else { '#' });
            let origin = (hub.0, hub.1 - pixels - if brush == Brush::Blocks { 0.0 } else { 1.0 });
            let is_open = |x, y: f32| {
                let below_top = origin.1 + y - 2.0 * f32::from(top);
                below_top < 1.0 || is_round((x, below_top % pitch - pitch / 2.0), place.width)
            };
            draw_shape(canvas, bounds, origin, (brush, self.colour.ink()), |x, y| match self {
                _ if self.is_solid => is_round((x, y), place.width) && is_open(x, y),
                _ if self.is_ring() => is_in_ring((x, y), place.width),
                _ => is_round((x, y), place.width),
            });
        } else {
            canvas.fill(face, ' ', style);
        }
        if !self.is_solid || pixels == 0.0 || face.y < top {
            put_in_middle(canvas, face, self.seat.letter(), style);
        }
    }
}
