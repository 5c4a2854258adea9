//! Draws a board. Each [`Look`], or way to draw one, has a file: a grid, stones on wood, a rack
//! (the upright frame of Connect Four), and so on. The code reads cells, marks and legal moves from
//! the game, and applies no rules. Whatever a colour shows is also shown by a character, a shape or
//! brightness.
//!
//! Throughout this folder, a cell's `place` is its rectangle on the screen, in characters. A pixel
//! is the upper or lower half of a character (see [`paint`]). A colour becomes a style with `ink`
//! (as the foreground), `paper` (as the background) or `chip` (as the background of readable text).

mod chequered;
mod frame;
mod geometry;
mod grid;
mod labels;
mod layers;
mod look;
mod marks;
mod motion;
mod notes;
mod paint;
mod rack;
mod regions;
mod scale;
mod signs;
mod stones;
mod strike;
mod tiles;

use std::collections::{BTreeMap, HashMap};

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

pub(super) use chequered::piece_symbol;
pub(super) use geometry::{Geometry, Viewport};
pub(super) use labels::draw_labels;
pub(super) use marks::{draw_mark, draw_number};
pub(super) use motion::Motion;
pub(super) use notes::{BoardNotes, label as outlook_label, style as outlook_style};
pub(super) use scale::Scale;

use super::canvas::Canvas;
use crate::engine::{Cell, Game, Mark, Move, Seat, Sign};
pub(super) use crate::text::Look;

/// A game's board, with what the screen adds to it: the cursor, labels and animations.
pub(super) struct BoardWidget<'a> {
    pub(super) game: &'a Game,
    /// The marks to draw in place of the game's, while a position is being set up.
    pub(super) marks: Option<&'a BTreeMap<Cell, Mark>>,
    pub(super) cursor: Option<Cell>,
    /// The seat whose mark the cursor would place, if the player may move now.
    pub(super) mover: Option<Seat>,
    /// The cell of the piece that the player has picked up to move.
    pub(super) held: Option<Cell>,
    pub(super) motion: &'a Motion,
    /// Whether the rows and columns are named.
    pub(super) has_labels: bool,
    /// Whether each mark shows the number of its move.
    pub(super) has_numbers: bool,
}

impl<'a> BoardWidget<'a> {
    /// The board alone, with no cursor, labels or animation.
    pub(super) fn of(game: &'a Game) -> Self {
        static STILL: Motion = Motion::STILL;
        Self {
            game,
            marks: None,
            cursor: None,
            mover: None,
            held: None,
            motion: &STILL,
            has_labels: false,
            has_numbers: false,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let look = Look::of(self.game);
        match look {
            Look::Grid if geometry.scale.is_large() => grid::draw(self, canvas, geometry),
            Look::Grid => tiles::draw(self, canvas, geometry),
            Look::Layers => layers::draw(self, canvas, geometry),
            Look::Regions => regions::draw(self, canvas, geometry),
            Look::Stones => stones::draw(self, canvas, geometry),
            Look::Rack => rack::draw(self, canvas, geometry),
            Look::Chequered => chequered::draw(self, canvas, geometry),
        }
        signs::draw(self, canvas, geometry);
        // In play, a rack's cursor is a whole column. But any hole of it can be set up.
        if let (Look::Rack, Some(_), Some(place)) =
            (look, self.marks, self.cursor.and_then(|cell| geometry.place(cell)))
        {
            draw_cursor(canvas, place, canvas.styles.palette.accent.chip());
        }
        // A rack has the names of its columns on its foot.
        if self.has_labels && look != Look::Rack {
            frame::draw_coordinates(canvas, geometry, self.cursor);
        }
        frame::draw_scroll_arrows(canvas, geometry, self.game.rules());
    }

    fn mark(&self, cell: Cell) -> Option<Mark> {
        self.marks.map_or_else(|| self.game.mark(cell), |marks| marks.get(&cell).copied())
    }

    /// The cells that won the game, sorted. The list stays empty while a disc is still falling.
    fn winning_cells(&self) -> Vec<Cell> {
        if self.motion.has_falling_discs() { Vec::new() } else { self.game.winning_cells() }
    }

    /// The lines to strike through. A board whose edges wrap round has none, because a line there
    /// may leave at one edge and go on at the other.
    fn winning_lines(&self) -> Vec<strike::WinningLine> {
        let wraps = self.game.rules().as_grid().is_some_and(|grid| grid.variations.wrap);
        if wraps {
            Vec::new()
        } else {
            strike::winning_lines(&self.winning_cells(), strike::ADJACENT)
        }
    }

    /// Returns a test for the marks to draw faintly: after a win, those that are no part of it, and
    /// in a game of vanishing marks, the one that vanishes next.
    fn fade_test(&self) -> impl Fn(Cell) -> bool + use<> {
        let (winning, signs) = (self.winning_cells(), self.game.signs());
        move |cell| {
            let is_outside_the_win = !winning.is_empty() && !winning.contains(&cell);
            is_outside_the_win || signs.contains(&(cell, Sign::NextToGo))
        }
    }

    fn last_cell(&self) -> Option<Cell> {
        self.game.last_move().map(Move::cell)
    }

    /// The number of the move that took each cell, if numbers are shown.
    fn numbers(&self) -> HashMap<Cell, usize> {
        if !self.has_numbers {
            return HashMap::new();
        }
        let moves = self.game.history().iter().filter_map(|step| step.played());
        moves.map(Move::cell).zip(1..).collect()
    }
}

/// Puts a pair of symbols at the left and right ends of a cell's middle row. If the cell is one
/// character wide, they go just outside it.
fn put_at_sides(canvas: &mut Canvas, place: Rect, [left, right]: [char; 2], style: Style) {
    let (Position { x, y }, reach) = (middle(place), (place.width / 2).max(1));
    canvas.put(x.saturating_sub(reach), y, left, style);
    canvas.put(x + reach, y, right, style);
}

const CURSOR: [char; 2] = ['[', ']'];
const LAST_MOVE: [char; 2] = ['(', ')'];

/// Marks the cell of the last move with brackets. A cell of one character is reversed instead,
/// because a cursor on its neighbour would overwrite the brackets.
fn draw_last_move(canvas: &mut Canvas, place: Rect, style: Style) {
    match place.width {
        1 => canvas.tint(place, Style::new().reversed()),
        _ => surround(canvas, place, [LAST_MOVE, ['╭', '╮'], ['╰', '╯']], style),
    }
}

fn draw_cursor(canvas: &mut Canvas, place: Rect, style: Style) {
    surround(canvas, place, [CURSOR, ['┏', '┓'], ['┗', '┛']], style);
}

/// Marks a cell with pairs of a left and a right symbol. A cell of one row gets the pair `sides`,
/// and a taller one gets `top` and `bottom` in its corners.
fn surround(canvas: &mut Canvas, place: Rect, [sides, top, bottom]: [[char; 2]; 3], style: Style) {
    let row = |y| Rect { y, height: 1, ..place };
    let (top, bottom) = if canvas.styles.ascii { (sides, sides) } else { (top, bottom) };
    if place.height == 1 {
        put_at_sides(canvas, place, sides, style);
    } else {
        put_at_sides(canvas, row(place.y), top, style);
        put_at_sides(canvas, row(place.bottom() - 1), bottom, style);
    }
}

fn put_in_middle(canvas: &mut Canvas, place: Rect, symbol: char, style: Style) {
    canvas.put(middle(place).x, middle(place).y, symbol, style);
}

/// Writes a move's number in the middle of a cell. A narrow cell gets its last two digits.
fn put_number(canvas: &mut Canvas, place: Rect, number: usize, style: Style) {
    let digits = (if place.width < 3 { number % 100 } else { number }).to_string();
    let Position { x, y } = middle(place);
    canvas.word(x.saturating_sub((digits.len() as u16 - 1) / 2), y, &digits, style);
}

/// The character in the middle of `place`. With an even height, it is the upper of the two.
fn middle(place: Rect) -> Position {
    Position::new(place.x + place.width / 2, place.y + (place.height - 1) / 2)
}

/// `area`, extended on each side by `columns` and `rows`.
fn expanded(area: Rect, columns: u16, rows: u16) -> Rect {
    let (x, y) = (area.x.saturating_sub(columns), area.y.saturating_sub(rows));
    Rect::new(x, y, area.right() + columns - x, area.bottom() + rows - y)
}
