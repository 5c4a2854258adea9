//! Draws a board, with one file for each [`BoardKind`]. It sees cells, marks and legal moves, and
//! no rule. Whatever is told by a colour here is told by a character or a shape too.

mod chequered;
mod frame;
mod geometry;
mod marks;
mod notes;
mod rack;
mod ruled;

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

pub(super) use chequered::piece_symbol;
pub(super) use geometry::{Geometry, Scale, Viewport};
pub(super) use marks::{Brush, draw_mark};
pub(super) use notes::BoardNotes;
pub(super) use rack::FallingDisc;
pub(super) use ruled::cell_for_digit;

use super::canvas::Canvas;
use crate::engine::{BoardKind, Cell, Game, Seat};

/// A game, and what the screen adds to it.
pub(super) struct BoardWidget<'a> {
    pub(super) game: &'a Game,
    pub(super) cursor: Option<Cell>,
    /// The seat whose move the cursor would make.
    pub(super) mover: Option<Seat>,
    /// The piece that has been picked up.
    pub(super) held: Option<Cell>,
    /// The discs that have been played, and are still shown falling.
    pub(super) falls: &'a [FallingDisc],
}

impl BoardWidget<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, geometry: &Geometry) {
        frame::draw_coordinates(canvas, geometry, self.game.rules(), self.cursor);
        frame::draw_scroll_arrows(canvas, geometry, self.game.rules());
        match self.game.rules().board_kind() {
            BoardKind::Cells => ruled::draw(self, canvas, geometry),
            BoardKind::Columns => rack::draw(self, canvas, geometry),
            BoardKind::Pieces => chequered::draw(self, canvas, geometry),
        }
    }
}

/// Puts a pair of symbols to the left and right of a cell's middle.
fn flank(canvas: &mut Canvas, place: Rect, [left, right]: [char; 2], style: Style) {
    let (Position { x, y }, reach) = (middle(place), (place.width / 2).max(1));
    canvas.put(x - reach, y, left, style);
    canvas.put(x + reach, y, right, style);
}

const LAST_MOVE: [char; 2] = ['(', ')'];

fn draw_last_move(canvas: &mut Canvas, place: Rect, style: Style) {
    surround(canvas, place, [LAST_MOVE, ['╭', '╮'], ['╰', '╯']], style);
    if place.width == 1 {
        // The cursor's brackets take the place of these when it is next door.
        canvas.tint(place, Style::new().underlined());
    }
}

fn draw_cursor(canvas: &mut Canvas, place: Rect, style: Style) {
    surround(canvas, place, [['[', ']'], ['┏', '┓'], ['┗', '┛']], style);
}

/// Marks a cell of one row at its sides, and a larger one at its corners.
fn surround(canvas: &mut Canvas, place: Rect, [sides, top, bottom]: [[char; 2]; 3], style: Style) {
    let row = |y| Rect { y, height: 1, ..place };
    if place.height == 1 {
        flank(canvas, place, sides, style);
    } else {
        flank(canvas, row(place.y), top, style);
        flank(canvas, row(place.bottom() - 1), bottom, style);
    }
}

fn put_in_middle(canvas: &mut Canvas, place: Rect, symbol: char, style: Style) {
    canvas.put(middle(place).x, middle(place).y, symbol, style);
}

fn middle(place: Rect) -> Position {
    Position::new(place.x + place.width / 2, place.y + (place.height - 1) / 2)
}
