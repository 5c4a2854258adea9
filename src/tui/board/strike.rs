//! Finds the straight lines among the winning cells, and strikes them through.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, Point, centre, distance, draw_shape};
use super::{Geometry, expanded};
use crate::engine::Cell;
use crate::tui::Canvas;

/// Each direction as columns right and rows up, with the character that runs that way.
const DIRECTIONS: [((i8, i8), char); 4] =
    [((1, 0), '='), ((0, 1), '|'), ((1, 1), '/'), ((1, -1), '\\')];

/// The `spacing` of a line whose cells touch each other.
pub(super) const ADJACENT: i8 = 1;

/// Winning cells that lie in a line.
pub(super) struct WinningLine {
    pub(super) cells: Vec<Cell>,
    /// What the line is drawn with if only ASCII may be used.
    symbol: char,
}

/// The lines among `winning`. `spacing` is the distance from one cell of a line to the next, in
/// cells. A winning shape such as a square has no lines.
pub(super) fn winning_lines(winning: &[Cell], spacing: i8) -> Vec<WinningLine> {
    let mut lines = Vec::new();
    for ((right, up), symbol) in DIRECTIONS {
        let next = |cell: &Cell, step: i8| {
            let column = cell.column().checked_add_signed(right * step)?;
            Some(Cell::new(column, cell.row().checked_add_signed(up * step)?))
                .filter(|next| winning.contains(next))
        };
        // A line starts at each winning cell that has no winning cell before it.
        for &first in winning.iter().filter(|cell| next(cell, -spacing).is_none()) {
            let cells = std::iter::successors(Some(first), |cell| next(cell, spacing)).collect();
            lines.push(WinningLine { cells, symbol });
        }
    }
    // Two cells side by side are no line, unless they are the whole win.
    lines.retain(|line| line.cells.len() >= winning.len().clamp(2, 3));
    lines
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) style: Style,
    /// Half the line's thickness, in pixels.
    pub(super) half_width: f32,
    /// How far the line runs on past the centres of its end cells, as a fraction of the distance
    /// between two cells.
    pub(super) overshoot: f32,
    /// How many pixels the line lies below the centres of the cells.
    pub(super) y_offset: f32,
}

impl WinningLine {
    /// Strikes through the cells that are in view. `progress`, from 0 to 1, is how much of the line
    /// the animation has drawn.
    pub(super) fn strike(&self, canvas: &mut Canvas, geometry: &Geometry, pen: Pen, progress: f32) {
        let places: Vec<Rect> =
            self.cells.iter().filter_map(|&cell| geometry.place(cell)).collect();
        let [first, .., last] = places[..] else { return };
        let (from, to) = (centre(first), centre(last));
        // A point on the line. `along` is 0 at the first cell's centre, and 1 at the last cell's.
        let at = |along: f32| -> Point {
            let (x, y) =
                (from.0 + (to.0 - from.0) * along, from.1 + (to.1 - from.1) * along + pen.y_offset);
            // A level line between two rows of pixels would take both, and be twice as thick.
            (x, if from.1 == to.1 { y.floor() } else { y })
        };
        // The overshoot, as a fraction of the whole line.
        let beyond = pen.overshoot / (places.len() - 1) as f32;
        let stroke = (at(-beyond), at(-beyond + (1.0 + 2.0 * beyond) * progress));
        let brush = Brush::solid(canvas, self.symbol);
        // A symbol stands for two pixels, and a thinner line could pass between two rows.
        let half_width = if brush == Brush::Blocks { pen.half_width } else { 1.0 };
        let bounds = expanded(geometry.inner(), 1, 1).intersection(geometry.surface());
        draw_shape(canvas, bounds, (0.0, 0.0), (brush, pen.style), |x, y| {
            distance(stroke, (x, y)) <= half_width
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Game, Rules};

    /// How many cells each winning line has, after `moves` in the game `preset`.
    fn lengths(preset: &str, moves: &str) -> Vec<usize> {
        let mut game = Game::new(Rules::preset(preset).unwrap());
        game.play_list(moves).unwrap();
        winning_lines(&game.winning_cells(), ADJACENT).iter().map(|line| line.cells.len()).collect()
    }

    #[test]
    fn each_line_of_a_win_is_struck_and_a_square_is_not() {
        assert_eq!(lengths("classic", "a1 a2 b1 b2 c1"), [3]);
        assert_eq!(lengths("classic", "a1 a2 b1 b2 c2 a3 c3 b3 c1"), [3, 3]);
        assert!(lengths("squares", "a1 f6 a2 f4 b1 d6 b2").is_empty());
    }
}
