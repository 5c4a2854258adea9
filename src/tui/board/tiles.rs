//! Draws a board whose cells are one row tall. Each is a tile, which takes the colour and the
//! letter of the seat that marks it.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::fill_with_overhang;
use super::{
    BoardWidget, CURSOR, Geometry, draw_last_move, expanded, put_at_sides, put_in_middle,
    put_number,
};
use crate::tui::Canvas;
use crate::tui::theme::Colour;

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (styles, palette) = (canvas.styles, &canvas.styles.palette);
    let (winning, numbers) = (board.winning_cells(), board.numbers());
    let is_faded = board.fade_test();
    let has_tiles = styles.has_colour() && geometry.scale.cell.width > 1;

    for (cell, place) in geometry.cells() {
        let Some(seat) = board.mark(cell).map(|mark| mark.seat()) else {
            // A free tile has the cursor's usual background, so the cursor's tile takes the colour
            // of the grid lines, which stands out more.
            let face = if board.cursor == Some(cell) { palette.grid } else { palette.cursor };
            match has_tiles {
                true => draw_tile(canvas, geometry, place, face, palette.tile),
                false => put_in_middle(canvas, place, styles.dot(), styles.grid),
            }
            continue;
        };
        let has_won = winning.contains(&cell);
        let faded = palette.faded_seats[seat.index()];
        let colour = if is_faded(cell) { faded } else { palette.seats[seat.index()] };
        let style = if has_tiles { colour.chip() } else { colour.ink().bold() };
        if has_tiles {
            draw_tile(canvas, geometry, place, colour, faded);
        }
        match numbers.get(&cell) {
            Some(&number) => put_number(canvas, place, number, style),
            None => put_in_middle(canvas, place, seat.letter(), style),
        }
        if has_won && place.width > 1 {
            put_at_sides(canvas, place, ['★'; 2], style);
        } else if has_won || (board.last_cell() == Some(cell) && numbers.is_empty()) {
            draw_last_move(canvas, place, style);
        }
    }
    // The cursor's brackets go beside the tile, so they never hide the last move's on the tile.
    if let Some(place) = board.cursor.and_then(|cell| geometry.place(cell)) {
        put_at_sides(canvas, expanded(place, 1, 0), CURSOR, styles.accent);
    }
}

/// Draws a tile in the colour `face`, with an `edge` of one pixel under it. The tile spreads into
/// the gaps above and below it, until two pixels are left between it and the next tile. The edge
/// takes the upper one of those.
fn draw_tile(canvas: &mut Canvas, geometry: &Geometry, place: Rect, face: Colour, edge: Colour) {
    if !canvas.styles.can_paint() {
        return canvas.tint(place, face.paper());
    }
    let overhang = geometry.scale.gap.height - 1;
    fill_with_overhang(canvas, place, overhang, face.ink());
    let edge: Style = edge.ink();
    (place.left()..place.right())
        .for_each(|x| canvas.pixel(x, 2 * place.bottom() + overhang, edge));
}
