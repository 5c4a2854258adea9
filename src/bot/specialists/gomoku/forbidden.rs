//! Renju's forbidden points: where black, which is side 0, may not play.
//!
//! They are worked out when asked for, and not kept up to date like shapes, because a stone far
//! from a point can make one of its threes true or false. Under other rules nothing is forbidden.

use super::board::Board;
use super::points::Point;
use super::shape::{RADIUS, Shape, View};

pub(super) const BLACK: usize = 0;
const WHITE: usize = 1;

/// Whether `side` may play on a free point.
#[inline]
pub(super) fn allows(board: &Board, side: usize, point: Point) -> bool {
    !board.restricts(side) || !Trial::of(board).is_forbidden(point)
}

/// Whether `side` may play on a free point, whatever stones the other side adds first. Those never
/// make a three or a four, but they can turn a false three into a true one.
#[inline]
pub(super) fn surely_allows(board: &Board, side: usize, point: Point) -> bool {
    !board.restricts(side) || matches!(Trial::of(board).makes(point), Makes::Five | Makes::NoFoul)
}

/// Whether the mover's four on `four` could be blocked only on a forbidden point.
pub(super) fn is_trap(board: &Board, four: Point) -> bool {
    let now = Trial::of(board);
    board.restricts(board.opponent())
        && board.completions(WHITE, four).any(|block| now.with(four, WHITE).is_forbidden(block))
}

/// Some move of the mover's. There is none if the game is drawn for lack of one.
pub(super) fn any_move(board: &Board) -> Option<Point> {
    let allowed = board.free().filter(|&point| allows(board, board.mover(), point));
    allowed.max_by_key(|&point| board.threat(board.opponent(), point))
}

/// Whether the mover has no move, which draws the game.
#[inline]
pub(super) fn is_stuck(board: &Board) -> bool {
    let mover = board.mover();
    board.free_cells() == 0
        || (board.restricts(mover) && !board.free().any(|point| allows(board, mover, point)))
}

/// Whether `side` is sure to have a move on each of its next two turns. If it might not, a threat
/// against it could end in a draw.
#[inline]
pub(super) fn has_room(board: &Board, side: usize) -> bool {
    // Up to three stones come before its second turn.
    !board.restricts(side) || board.free().filter(|&point| is_spare(board, point)).nth(3).is_some()
}

/// Whether `point` is still allowed after one more black stone. A three needs two stones in line
/// with the point, so that stone can give it only one.
fn is_spare(board: &Board, point: Point) -> bool {
    (0..4).all(|direction| board.shapes().helpers(board.view(point, direction), BLACK) < 2)
}

/// What a black stone makes, as far as the four lines through it show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Makes {
    /// This wins, whatever else it makes.
    Five,
    NoFoul,
    /// Two or more, of which some may be false.
    Threes,
    /// An overline, or two fours.
    Foul,
}

/// The board with some stones that are only imagined, which is far cheaper than placing them.
#[derive(Clone, Copy)]
struct Trial<'a> {
    board: &'a Board,
    /// The latest such stone, its side, and the position before it.
    latest: Option<(Point, usize, &'a Trial<'a>)>,
}

impl<'a> Trial<'a> {
    fn of(board: &'a Board) -> Self {
        Self { board, latest: None }
    }

    fn with(&'a self, point: Point, side: usize) -> Self {
        Self { board: self.board, latest: Some((point, side, self)) }
    }

    fn view(&self, point: Point, direction: usize) -> View {
        let Some((stone, side, before)) = self.latest else {
            return self.board.view(point, direction);
        };
        let step = self.board.step(direction);
        let offset = stone.index() as isize - point.index() as isize + RADIUS as isize * step;
        let is_in_view = offset % step == 0 && (0..=2 * RADIUS as isize).contains(&(offset / step));
        let bit = if is_in_view { 1 << (2 * (offset / step) as usize + side) } else { 0 };
        before.view(point, direction) | bit
    }

    fn is_forbidden(&self, point: Point) -> bool {
        match self.makes(point) {
            Makes::Five | Makes::NoFoul => false,
            Makes::Threes => (0..4).filter(|&way| self.is_true_three(point, way)).nth(1).is_some(),
            Makes::Foul => true,
        }
    }

    fn makes(&self, point: Point) -> Makes {
        let (mut is_overline, mut fours, mut threes) = (false, 0, 0);
        for view in (0..4).map(|direction| self.view(point, direction)) {
            let run = || self.board.shapes().run(view, BLACK);
            match self.board.shapes().shape(view, BLACK) {
                Shape::Five => return Makes::Five,
                // Unless its four stones are in a row, this is two fours, as in `X.XXX.X`.
                Shape::OpenFour if run() < 4 => fours += 2,
                Shape::OpenFour | Shape::Four => fours += 1,
                Shape::OpenThree | Shape::WideThree => threes += 1,
                Shape::Dead => is_overline |= run() > 5,
                _ => {}
            }
        }
        match (is_overline, fours, threes) {
            (true, _, _) | (_, 2.., _) => Makes::Foul,
            (_, _, 2..) => Makes::Threes,
            _ => Makes::NoFoul,
        }
    }

    /// Whether a black stone on `point` could go on to a straight four, by a move that is allowed
    /// and is not a five.
    fn is_true_three(&self, point: Point, direction: usize) -> bool {
        let (after, step) = (self.with(point, BLACK), self.board.step(direction));
        let fours = self.board.shapes().straight_fours(self.view(point, direction), BLACK);
        fours
            .map(|steps| point.plus(steps * step))
            .any(|four| after.makes(four) != Makes::Five && !after.is_forbidden(four))
    }
}
