//! Draws black and white stones on the crossings of a wooden board, as in gomoku.
//!
//! The last move's stone has a shape of its own, and the cursor's brackets stand beside its
//! crossing, so neither hides the other.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, centre, draw_shape, is_in_disc, is_in_ring};
use super::strike::Pen;
use super::{
    BoardWidget, CURSOR, Geometry, Look, draw_last_move, expanded, middle, put_at_sides,
    put_in_middle, put_number,
};
use crate::engine::{Cell, Seat, Size};
use crate::tui::Canvas;

/// What a stone shows besides its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Annotation {
    None,
    /// It is the last move.
    Last,
    /// It is part of the win.
    Won,
    /// The number of its move.
    Number(usize),
}

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles, winning) = (board.game, canvas.styles, board.winning_cells());
    let (numbers, is_large) = (board.numbers(), geometry.scale.gap.height > 0 && !styles.ascii);
    let highlight = styles.palette.wood_signs.ink().bold();
    canvas.tint(geometry.surface(), styles.palette.wood.paper());
    for (cell, place) in geometry.cells() {
        draw_crossing(canvas, geometry, game.rules().size(), cell, place);
    }
    for (cell, place) in geometry.cells() {
        let Some(seat) = board.mark(cell).map(|mark| mark.seat()) else { continue };
        let annotation = match numbers.get(&cell) {
            Some(&number) => Annotation::Number(number),
            None if winning.contains(&cell) => Annotation::Won,
            None if board.last_cell() == Some(cell) => Annotation::Last,
            None => Annotation::None,
        };
        match is_large {
            true => {
                draw_large_stone(canvas, place, geometry.scale.gap.height + 1, seat, annotation)
            }
            false => draw_small_stone(canvas, place, seat, annotation),
        }
    }
    if is_large && styles.has_colour() && numbers.is_empty() {
        let pen = Pen { style: highlight, half_width: 0.6, overshoot: 0.0, y_offset: 0.0 };
        let winning_lines = board.winning_lines();
        winning_lines
            .iter()
            .for_each(|line| line.strike(canvas, geometry, pen, board.motion.strike_progress()));
    }
    if let Some(place) = board.cursor.and_then(|cell| geometry.place(cell)) {
        let style = if styles.has_colour() { styles.palette.wood_signs.chip() } else { highlight };
        put_at_sides(canvas, place, CURSOR, style.not_dim());
    }
}

/// Draws a crossing, and the lines from it to the next ones to the right and below.
fn draw_crossing(canvas: &mut Canvas, geometry: &Geometry, size: Size, cell: Cell, place: Rect) {
    let (styles, at, scale) = (canvas.styles, middle(place), geometry.scale);
    let ink = styles.palette.wood_lines.ink();
    if styles.ascii {
        return canvas.put(at.x, at.y, if is_star_point(size, cell) { '+' } else { '.' }, ink);
    }
    let style = if styles.has_colour() { ink } else { ink.dim() };
    // The crossing's shape depends on where it is along each axis: 0 on the board's first line, 2
    // on its last, and 1 between them. Rows count from the bottom.
    let zone = |index: u8, count: u8| usize::from(index > 0) + usize::from(index + 1 == count);
    let (across, up) = (zone(cell.column(), size.width()), zone(cell.row(), size.height()));
    let (is_in_last_column, is_in_bottom_row) = (across == 2, up == 0);
    let crossing = [['└', '┴', '┘'], ['├', '┼', '┤'], ['┌', '┬', '┐']][up][across];
    canvas.put(at.x, at.y, if is_star_point(size, cell) { '╋' } else { crossing }, style);
    if !is_in_last_column {
        let line = Rect::new(at.x + 1, at.y, scale.cell.width + scale.gap.width - 1, 1);
        canvas.fill(line.intersection(geometry.surface()), '─', style);
    }
    if !is_in_bottom_row {
        canvas.fill(
            Rect::new(at.x, at.y + 1, 1, scale.gap.height).intersection(geometry.surface()),
            '│',
            style,
        );
    }
}

/// Whether a crossing is a star point, one of the dots that help the eye on a Go board. They are
/// the centre, and a point two or three lines in from each corner. From 19×19 up, there is also one
/// midway along each side.
fn is_star_point(size: Size, cell: Cell) -> bool {
    let is_near_end = |index: u8, count: u8| {
        let inset = if count >= 13 { 3 } else { 2 };
        index == inset || index + inset + 1 == count
    };
    let is_middle = |index: u8, count: u8| 2 * index + 1 == count;
    let axes = [(cell.column(), size.width()), (cell.row(), size.height())];
    let is_on_both =
        |test: &dyn Fn(u8, u8) -> bool| axes.iter().all(|&(index, count)| test(index, count));
    match size.shorter_side() {
        19.. => is_on_both(&|index, count| is_near_end(index, count) || is_middle(index, count)),
        _ => is_on_both(&is_near_end) || is_on_both(&is_middle),
    }
}

fn draw_small_stone(canvas: &mut Canvas, place: Rect, seat: Seat, annotation: Annotation) {
    let (styles, colour) = (canvas.styles, Look::Stones.colour(canvas.styles, seat));
    let is_hollow = !styles.has_colour() && seat == Seat::SECOND;
    let symbol = match (annotation != Annotation::None, is_hollow) {
        _ if styles.ascii => seat.letter(),
        (false, false) => '●',
        (false, true) => '○',
        (true, false) => '◉',
        (true, true) => '◎',
    };
    let style = colour.ink().bold().not_dim();
    // The board's lines are erased from the stone's cell, so that the stone stands out.
    canvas.fill(place, ' ', style);
    match annotation {
        // A number is written in its stone's colour, and not on it. Filled cells would run together.
        Annotation::Number(number) => {
            let style = if styles.has_colour() || is_hollow { style } else { style.underlined() };
            put_number(canvas, place, number, style);
        }
        Annotation::Won => {
            put_in_middle(canvas, place, symbol, style);
            canvas.tint(
                place,
                if styles.can_paint() { styles.palette.chosen.paper() } else { style.reversed() },
            );
        }
        Annotation::Last => {
            put_in_middle(canvas, place, symbol, style);
            draw_last_move(canvas, place, styles.palette.wood_signs.ink());
        }
        Annotation::None => put_in_middle(canvas, place, symbol, style),
    }
}

/// Draws a stone that is `rows` tall. Without colours, the second seat's stone is a ring.
fn draw_large_stone(
    canvas: &mut Canvas,
    place: Rect,
    rows: u16,
    seat: Seat,
    annotation: Annotation,
) {
    let (styles, colour) = (canvas.styles, Look::Stones.colour(canvas.styles, seat));
    let is_hollow = !styles.has_colour() && seat == Seat::SECOND;
    let bounds = expanded(place, 0, rows / 2);
    canvas.fill(place, ' ', Style::new().not_dim());
    canvas.tint(bounds, Style::new().not_dim());
    // A stone is one pixel smaller than the distance between two crossings, so that no two touch.
    // That pixel is taken from its lower edge.
    let (diameter, (x, y)) = (2 * rows - 1, centre(place));
    if rows == 2 {
        draw_round_corners(canvas, place, is_hollow, colour.ink());
    } else {
        let shape = if is_hollow { is_in_ring } else { is_in_disc };
        draw_shape(canvas, bounds, (x, y - 0.5), (Brush::Blocks, colour.ink()), |x, y| {
            shape((x, y), diameter)
        });
    }
    let style = if is_hollow { styles.text.bold() } else { colour.chip() };
    match annotation {
        Annotation::None => {}
        Annotation::Last => put_in_middle(canvas, place, '•', style),
        Annotation::Won => put_in_middle(canvas, place, '★', style),
        Annotation::Number(number) => put_number(canvas, place, number, style),
    }
}

/// Draws a stone that is three pixels across. As pixels it would be a square, so quarter blocks
/// take its corners off.
fn draw_round_corners(canvas: &mut Canvas, place: Rect, is_hollow: bool, style: Style) {
    let at = middle(place);
    canvas.word(at.x - 1, at.y - 1, "▗▄▖", style);
    canvas.word(at.x - 1, at.y, if is_hollow { "▚▄▞" } else { "▜█▛" }, style);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_have_their_usual_star_points() {
        let stars = |side| {
            let size = Size::new(side, side).unwrap();
            let stars = size.cells().filter(|&cell| is_star_point(size, cell));
            stars.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(stars(15), "d4 l4 h8 d12 l12");
        assert_eq!(stars(19), "d4 j4 p4 d10 j10 p10 d16 j16 p16");
        assert_eq!(stars(20), "d4 q4 d17 q17");
    }
}
