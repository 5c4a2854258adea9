//! Draws large marks between grid lines, as tic-tac-toe is drawn on paper.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::strike::Pen;
use super::{BoardWidget, Geometry, draw_cursor, draw_last_move, draw_mark};
use crate::engine::{Cell, Size};
use crate::tui::Canvas;

pub(super) fn draw(board: &BoardWidget, canvas: &mut Canvas, geometry: &Geometry) {
    let (game, styles, winning) = (board.game, canvas.styles, board.winning_cells());
    let (winning_lines, numbers) = (board.winning_lines(), board.numbers());
    let is_faded = board.fade_test();
    let is_classic = game.rules().size() == Size::CLASSIC;
    let grid_lines = if is_classic { HEAVY } else { LIGHT };
    draw_lines(canvas, geometry.cells(), geometry.inner(), grid_lines, styles.grid);

    for (cell, place) in geometry.cells() {
        if board.cursor == Some(cell) {
            canvas.tint(place, styles.cursor);
        }
        let Some(seat) = board.mark(cell).map(|mark| mark.seat()) else { continue };
        let has_won = winning.contains(&cell);
        let palette = &styles.palette;
        let colours = if is_faded(cell) { palette.faded_seats } else { palette.seats };
        draw_mark(canvas, place, seat, colours[seat.index()].ink());
        // Among nine cells, the last move is plain to see.
        let is_last = !is_classic && winning.is_empty() && board.last_cell() == Some(cell);
        // A win with no line to strike through, such as a square, gets the same brackets.
        if is_last || (has_won && winning_lines.is_empty()) {
            draw_last_move(canvas, place, styles.text.bold());
        }
        if let Some(number) = numbers.get(&cell) {
            canvas.word(place.x, place.y, &number.to_string(), styles.text);
        }
    }
    for line in winning_lines {
        let Some(mark) = game.mark(line.cells[0]) else { continue };
        let pen = pen(geometry.scale.cell.height, styles.seat(mark.seat()));
        line.strike(canvas, geometry, pen, board.motion.strike_progress());
    }
    if let Some(place) = board.cursor.and_then(|cell| geometry.place(cell)) {
        draw_cursor(canvas, place, board.mover.map_or(styles.muted, |seat| styles.seat(seat)));
    }
}

/// The pen for striking through marks that are `rows` tall. `style` should have the marks' own
/// colour, because a diagonal line in another colour would hide one stroke of each X.
pub(super) fn pen(rows: u16, style: Style) -> Pen {
    Pen { style, half_width: (f32::from(rows) / 8.0).max(0.75), overshoot: 0.42, y_offset: 0.0 }
}

/// The characters of a grid: a vertical line, a horizontal one, and their crossing.
pub(super) const LIGHT: [char; 3] = ['│', '─', '┼'];
const HEAVY: [char; 3] = ['┃', '━', '╋'];

/// Draws the lines between `cells`, which together fill `area`.
pub(super) fn draw_lines(
    canvas: &mut Canvas,
    cells: impl Iterator<Item = (Cell, Rect)>,
    area: Rect,
    [down, across, crossing]: [char; 3],
    style: Style,
) {
    let [down, across, crossing] =
        if canvas.styles.ascii { LIGHT } else { [down, across, crossing] };
    for (_, place) in cells {
        let (x, y) = (place.right(), place.bottom());
        canvas.fill(Rect { x, width: 1, ..place }.intersection(area), down, style);
        canvas.fill(Rect { y, height: 1, ..place }.intersection(area), across, style);
        canvas.fill(Rect::new(x, y, 1, 1).intersection(area), crossing, style);
    }
}
