//! The line through a win.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::{Brush, Point, centre, distance, draw_shape};
use super::{Geometry, grown};
use crate::engine::Cell;
use crate::tui::Canvas;

/// Each direction as columns right and rows up, with the character that runs that way.
const DIRECTIONS: [((i8, i8), char); 4] =
    [((1, 0), '='), ((0, 1), '|'), ((1, 1), '/'), ((1, -1), '\\')];

/// Winning cells that lie in a line.
pub(super) struct Run {
    pub(super) cells: Vec<Cell>,
    symbol: char,
}

/// The lines among `winning`, whose cells are `step` apart. A shape such as a square has none.
pub(super) fn runs(winning: &[Cell], step: i8) -> Vec<Run> {
    let mut runs = Vec::new();
    for ((right, up), symbol) in DIRECTIONS {
        let next = |cell: &Cell, step: i8| {
            let column = cell.column().checked_add_signed(right * step)?;
            Some(Cell::new(column, cell.row().checked_add_signed(up * step)?))
                .filter(|next| winning.contains(next))
        };
        for &first in winning.iter().filter(|cell| next(cell, -step).is_none()) {
            let cells = std::iter::successors(Some(first), |cell| next(cell, step)).collect();
            runs.push(Run { cells, symbol });
        }
    }
    runs.retain(|run| run.cells.len() >= winning.len().clamp(2, 3));
    runs
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) style: Style,
    /// In pixels, from the line's middle to its edge.
    pub(super) reach: f32,
    /// How far it goes on beyond the middles of its end cells, as a share of one step.
    pub(super) overshoot: f32,
    /// Where its middle is, in pixels below the middle of a cell.
    pub(super) sag: f32,
}

impl Run {
    /// Draws the first `share` of the line, through those of its cells that are in view.
    pub(super) fn strike(&self, canvas: &mut Canvas, geometry: &Geometry, pen: Pen, share: f32) {
        let places: Vec<Rect> =
            self.cells.iter().filter_map(|&cell| geometry.place(cell)).collect();
        let [first, .., last] = places[..] else { return };
        let (from, to) = (centre(first), centre(last));
        let at = |along: f32| -> Point {
            let (x, y) =
                (from.0 + (to.0 - from.0) * along, from.1 + (to.1 - from.1) * along + pen.sag);
            // A level line between two rows of pixels would take both, and be twice as thick.
            (x, if from.1 == to.1 { y.floor() } else { y })
        };
        let beyond = pen.overshoot / (places.len() - 1) as f32;
        let stroke = (at(-beyond), at(-beyond + (1.0 + 2.0 * beyond) * share));
        let brush = Brush::solid(canvas, self.symbol);
        // A symbol stands for two pixels, and a thinner line could pass between two rows.
        let reach = if brush == Brush::Blocks { pen.reach } else { 1.0 };
        let bounds = grown(geometry.inner(), 1, 1).intersection(geometry.surface());
        draw_shape(canvas, bounds, (0.0, 0.0), (brush, pen.style), |x, y| {
            distance(stroke, (x, y)) <= reach
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Game, Rules};

    fn lengths(rules: &str, moves: &str) -> Vec<usize> {
        let mut game = Game::new(Rules::preset(rules).unwrap());
        game.play_list(moves).unwrap();
        runs(&game.winning_cells(), 1).iter().map(|run| run.cells.len()).collect()
    }

    #[test]
    fn each_line_of_a_win_is_struck_and_a_square_is_not() {
        assert_eq!(lengths("classic", "a1 a2 b1 b2 c1"), [3]);
        assert_eq!(lengths("classic", "a1 a2 b1 b2 c2 a3 c3 b3 c1"), [3, 3]);
        assert!(lengths("squares", "a1 f6 a2 f4 b1 d6 b2").is_empty());
    }
}
