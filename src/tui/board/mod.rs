//! Draws a board. Whatever is told by a colour here is told by a character or a shape too.

mod frame;
mod geometry;
mod marks;

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

pub(super) use geometry::{Geometry, Scale};
pub(super) use marks::{Pen, draw_mark};

use super::canvas::Canvas;
use crate::engine::{Cell, Game, Mark, Move, Rules, Seat, Size};

/// The cell that a digit key plays: on 3×3 they are numbered like a telephone's keys.
pub(super) fn cell_for_digit(rules: &Rules, digit: u8) -> Option<Cell> {
    let is_numbered = rules.size() == Size::CLASSIC && (1..=9).contains(&digit);
    is_numbered.then(|| Cell::new((digit - 1) % 3, 2 - (digit - 1) / 3))
}

/// A game, and what the screen adds to it.
pub(super) struct BoardView<'a> {
    pub(super) game: &'a Game,
    pub(super) cursor: Option<Cell>,
    /// The seat whose move the cursor would make.
    pub(super) mover: Option<Seat>,
}

impl BoardView<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, geometry: &Geometry) {
        frame::draw_lines(canvas, geometry);
        frame::draw_coordinates(canvas, geometry, self.cursor);
        frame::draw_scroll_arrows(canvas, geometry, self.game.rules());

        let winning = self.game.winning_cells();
        for (cell, place) in geometry.cells() {
            let has_won = winning.binary_search(&cell).is_ok();
            if self.cursor == Some(cell) && !has_won {
                canvas.tint(place, canvas.look.cursor());
            }
            match self.game.mark(cell) {
                Some(mark) => draw_taken(canvas, place, mark, has_won),
                None => self.draw_free(canvas, place, cell),
            }
        }

        let place_of =
            |cell: Cell| Some((geometry.place(cell)?, winning.binary_search(&cell).is_ok()));
        if let Some((place, false)) = self.game.last_move().map(Move::cell).and_then(place_of) {
            draw_last_move(canvas, place);
        }
        if let Some((place, has_won)) = self.cursor.and_then(place_of) {
            draw_cursor(canvas, place, if has_won { Style::new() } else { canvas.look.accent() });
        }
    }

    fn draw_free(&self, canvas: &mut Canvas, place: Rect, cell: Cell) {
        let (look, Position { x, y }) = (canvas.look, middle(place));
        match self.mover.filter(|_| self.cursor == Some(cell)) {
            Some(seat) if place.height >= 3 => {
                let is_solid = look.has_colour() && !look.ascii;
                let pen = if is_solid { Pen::Blocks } else { Pen::Symbol('.') };
                draw_mark(canvas, place, seat, pen, look.ghost(seat));
                self.draw_digit(canvas, x, place.y, cell);
            }
            Some(seat) => canvas.put(x, y, seat.letter().to_ascii_lowercase(), look.muted()),
            None => {
                if place.width == 1 {
                    canvas.put(x, y, look.dot(), look.grid());
                }
                self.draw_digit(canvas, x, y, cell);
            }
        }
    }

    fn draw_digit(&self, canvas: &mut Canvas, x: u16, y: u16, cell: Cell) {
        let digit = (1..=9).find(|&digit| cell_for_digit(self.game.rules(), digit) == Some(cell));
        if let (Some(digit), Some(_)) = (digit, self.mover) {
            canvas.put(x, y, char::from(b'0' + digit), canvas.look.muted());
        }
    }
}

fn draw_taken(canvas: &mut Canvas, place: Rect, mark: Mark, has_won: bool) {
    let style = canvas.look.seat(mark.seat());
    if has_won {
        canvas.tint(place, style.reversed());
    }
    if place.height >= 3 {
        draw_mark(canvas, place, mark.seat(), Pen::solid(canvas, mark.letter()), style);
    } else {
        canvas.put(middle(place).x, middle(place).y, mark.letter(), style);
    }
}

fn draw_last_move(canvas: &mut Canvas, place: Rect) {
    let (style, Position { x, y }) = (canvas.look.muted(), middle(place));
    let reach = (place.width / 2).max(1);
    canvas.put(x - reach, y, '(', style);
    canvas.put(x + reach, y, ')', style);
}

fn draw_cursor(canvas: &mut Canvas, place: Rect, style: Style) {
    let (Position { x, y }, reach) = (middle(place), (place.width / 2).max(1));
    let (left, right, bottom) = (x - reach, x + reach, place.bottom() - 1);
    if place.height == 1 {
        canvas.put(left, y, '[', style);
        canvas.put(right, y, ']', style);
    } else {
        for (x, y, corner) in
            [(left, place.y, '┏'), (right, place.y, '┓'), (left, bottom, '┗'), (right, bottom, '┛')]
        {
            canvas.put(x, y, corner, style);
        }
    }
}

fn middle(place: Rect) -> Position {
    Position::new(place.x + place.width / 2, place.y + (place.height - 1) / 2)
}
