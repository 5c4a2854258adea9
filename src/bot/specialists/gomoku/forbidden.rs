//! Renju's forbidden points. Under other rules nothing is forbidden.
//!
//! Unless it makes five, black may not make an *overline* (six or more in a row), two fours, or two
//! true threes. A three is *true* if one more legal stone turns it into a *straight four*: four in
//! a row that can become five at either end. Otherwise it is *false*. So the test is recursive.
//!
//! Forbidden points are worked out on demand. They aren't kept up to date like the board's shapes,
//! because a stone far from a point can make one of its threes true or false.

use super::board::Board;
use super::points::Point;
use super::shape::{LineView, RADIUS, Shape};

pub(super) const BLACK: usize = 0;
const WHITE: usize = 1;

/// Whether `side` may play on a free point.
#[inline]
pub(super) fn allows(board: &Board, side: usize, point: Point) -> bool {
    !board.has_forbidden_points(side) || !HypotheticalBoard::of(board).is_forbidden(point)
}

/// Whether `side` may play on a free point, whatever stones the other side adds first. White's
/// stones never give black a three or a four, but they can turn a false three into a true one.
#[inline]
pub(super) fn always_allows(board: &Board, side: usize, point: Point) -> bool {
    !board.has_forbidden_points(side)
        || matches!(
            HypotheticalBoard::of(board).check_lines(point),
            LineCheck::Five | LineCheck::NoFoul
        )
}

/// Whether the mover, by playing on `four`, makes a four that the opponent is forbidden to block.
pub(super) fn has_forbidden_block(board: &Board, four: Point) -> bool {
    // Only black has forbidden points, so past the first test the mover is white.
    let current = HypotheticalBoard::of(board);
    board.has_forbidden_points(board.opponent())
        && board.completions(WHITE, four).any(|block| current.with(four, WHITE).is_forbidden(block))
}

/// A legal move to play when every move loses: the cell where the opponent would make its
/// strongest threat. Returns `None` if there is no legal move.
pub(super) fn fallback_move(board: &Board) -> Option<Point> {
    let allowed = board.free().filter(|&point| allows(board, board.mover(), point));
    allowed.max_by_key(|&point| board.threat(board.opponent(), point))
}

/// Whether the mover has no legal move, which draws the game.
#[inline]
pub(super) fn has_no_move(board: &Board) -> bool {
    let mover = board.mover();
    board.free_cells() == 0
        || (board.has_forbidden_points(mover)
            && !board.free().any(|point| allows(board, mover, point)))
}

/// Whether `side` is sure not to run out of allowed points on its next two turns. If it might, a
/// threat against it could end in a draw.
#[inline]
pub(super) fn has_spare_moves(board: &Board, side: usize) -> bool {
    // Up to three stones are placed before its second turn, so four safe points are enough.
    !board.has_forbidden_points(side)
        || board.free().filter(|&point| stays_allowed(board, point)).nth(3).is_some()
}

/// Whether `point` is sure to be allowed even after one more black stone. A foul needs two lines
/// with two other black stones in each, or one line with more than that. If no line through the
/// point has two stones yet, one more stone is not enough for either.
fn stays_allowed(board: &Board, point: Point) -> bool {
    (0..4).all(|direction| {
        board.shape_table().supporting_stones(board.view(point, direction), BLACK) < 2
    })
}

/// What the four lines through a black stone show about whether it is forbidden.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineCheck {
    /// It makes five, which wins whatever else it makes.
    Five,
    NoFoul,
    /// It makes two or more threes, and is forbidden if two of them are true.
    SeveralThrees,
    /// It makes an overline or two fours, and is forbidden.
    Foul,
}

/// The board with some extra stones that are only imagined, which is far cheaper than placing them.
/// The extra stones form a linked list on the call stack.
#[derive(Clone, Copy)]
struct HypotheticalBoard<'a> {
    board: &'a Board,
    /// The latest extra stone, its side, and the position before it.
    last_stone: Option<(Point, usize, &'a HypotheticalBoard<'a>)>,
}

impl<'a> HypotheticalBoard<'a> {
    fn of(board: &'a Board) -> Self {
        Self { board, last_stone: None }
    }

    /// This position with one more stone of `side`'s.
    fn with(&'a self, point: Point, side: usize) -> Self {
        Self { board: self.board, last_stone: Some((point, side, self)) }
    }

    /// The line through `point`, including the extra stones.
    fn view(&self, point: Point, direction: usize) -> LineView {
        let Some((stone, side, before)) = self.last_stone else {
            return self.board.view(point, direction);
        };
        let step = self.board.step(direction);
        // How far the stone is from the first cell of the view, as a difference of points.
        let offset = stone.index() as isize - point.index() as isize + RADIUS as isize * step;
        let is_in_view = offset % step == 0 && (0..=2 * RADIUS as isize).contains(&(offset / step));
        let bit = if is_in_view { 1 << (2 * (offset / step) as usize + side) } else { 0 };
        before.view(point, direction) | bit
    }

    fn is_forbidden(&self, point: Point) -> bool {
        match self.check_lines(point) {
            LineCheck::Five | LineCheck::NoFoul => false,
            LineCheck::SeveralThrees => {
                let mut true_threes =
                    (0..4).filter(|&direction| self.is_true_three(point, direction));
                true_threes.nth(1).is_some()
            }
            LineCheck::Foul => true,
        }
    }

    fn check_lines(&self, point: Point) -> LineCheck {
        let (mut is_overline, mut fours, mut threes) = (false, 0, 0);
        for view in (0..4).map(|direction| self.view(point, direction)) {
            let run = || self.board.shape_table().run(view, BLACK);
            match self.board.shape_table().shape(view, BLACK) {
                Shape::Five => return LineCheck::Five,
                // Unless its four stones are in a row, this is two fours, as in `X.XXX.X`.
                Shape::OpenFour if run() < 4 => fours += 2,
                Shape::OpenFour | Shape::Four => fours += 1,
                Shape::OpenThree | Shape::WideThree => threes += 1,
                // An overline is not a five for black, so the table classes it as dead.
                Shape::Dead => is_overline |= run() > 5,
                _ => {}
            }
        }
        match (is_overline, fours, threes) {
            (true, _, _) | (_, 2.., _) => LineCheck::Foul,
            (_, _, 2..) => LineCheck::SeveralThrees,
            _ => LineCheck::NoFoul,
        }
    }

    /// Whether a black stone on `point` makes a true three in `direction`: one that can become a
    /// straight four by a move that is allowed, and that doesn't make five.
    fn is_true_three(&self, point: Point, direction: usize) -> bool {
        let (after, step) = (self.with(point, BLACK), self.board.step(direction));
        let fours = self.board.shape_table().straight_fours(self.view(point, direction), BLACK);
        fours
            .map(|steps| point.plus(steps * step))
            .any(|four| after.check_lines(four) != LineCheck::Five && !after.is_forbidden(four))
    }
}
