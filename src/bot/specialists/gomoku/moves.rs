//! The moves worth trying in a position, best first.

use super::board::Board;
use super::evaluator::Evaluator;
use super::forbidden::{allows, any_move};
use super::points::Point;
use super::tactics;
use super::tactics::FourSearch;
use super::threats::Threat;

/// The opponent's threat that the mover must answer. Any move that ignores it loses by force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pressure {
    Four,
    Three,
    /// A win by a series of fours.
    Fours,
    /// No threat. Only the nearby cells are listed, though a remote one might be as good.
    None,
}

/// The moves of one position that have yet to be tried.
#[derive(Default)]
pub(crate) struct Moves {
    /// A priority in the high half and a point in the low half, so the greatest is the best move.
    ranked: Vec<i32>,
    points: Vec<Point>,
}

impl Moves {
    /// Lists the legal moves of a mover who has no [`tactics::immediate_win`]. The opponent's wins
    /// by fours count as pressure if they take at most `plies`.
    pub(crate) fn list(
        &mut self,
        board: &mut Board,
        fours: &mut FourSearch,
        evaluator: &mut Evaluator,
        plies: u32,
    ) -> Pressure {
        self.points.clear();
        self.ranked.clear();
        let pressure = if let Some(block) = tactics::forced_block(board) {
            self.points.push(block);
            Pressure::Four
        } else if tactics::open_four_ahead(board).is_some() {
            tactics::list_blocks(board, &mut self.points);
            self.points.extend(tactics::fours(board, board.mover()));
            // Where black is short of room, white's open four is no immediate win.
            if board.restricts(board.opponent()) {
                self.points.extend(board.cells(board.mover(), Threat::OpenFour).iter());
            }
            Pressure::Three
        } else if fours.add_defences(board, plies, &mut self.points) {
            Pressure::Fours
        } else {
            self.add(board, evaluator, board.nearby());
            if board.restricts(board.mover()) {
                self.retain(|point| allows(board, board.mover(), point));
            }
            return Pressure::None;
        };
        self.points.sort_unstable();
        self.points.dedup();
        if board.restricts(board.mover()) {
            self.points.retain(|&point| allows(board, board.mover(), point));
            // With every defence forbidden the game is lost, but it still needs a move.
            if self.points.is_empty() {
                self.points.extend(any_move(board));
            }
        }
        let ranks = self.points.iter().map(|&point| rank(evaluator.priority(board, point), point));
        self.ranked.extend(ranks);
        pressure
    }

    fn add(
        &mut self,
        board: &Board,
        evaluator: &mut Evaluator,
        points: impl Iterator<Item = Point>,
    ) {
        points.for_each(|point| self.ranked.push(rank(evaluator.priority(board, point), point)));
    }

    /// Adds to the priority of `point`, if it is listed.
    pub(super) fn favour(&mut self, point: Point, bonus: i32) {
        if let Some(ranked) = self.ranked.iter_mut().find(|ranked| point_of(**ranked) == point) {
            *ranked += bonus << 16;
        }
    }

    /// Takes the best move that is left. Most positions need only a few, so none are sorted.
    pub(super) fn take(&mut self) -> Option<Point> {
        let best = self.ranked.iter().copied().max()?;
        let index = self.ranked.iter().position(|&ranked| ranked == best)?;
        Some(point_of(self.ranked.swap_remove(index)))
    }

    /// Like [`Self::take`], but if `has_remote` it adds the remote cells once the list is empty.
    pub(super) fn take_or_remote(
        &mut self,
        board: &Board,
        evaluator: &mut Evaluator,
        has_remote: &mut bool,
    ) -> Option<Point> {
        if self.ranked.is_empty() && std::mem::take(has_remote) {
            self.add(board, evaluator, board.remote());
        }
        self.take()
    }

    /// Drops the moves that `keeps` refuses, and says whether there were any.
    pub(super) fn retain(&mut self, mut keeps: impl FnMut(Point) -> bool) -> bool {
        let before = self.ranked.len();
        self.ranked.retain(|&ranked| keeps(point_of(ranked)));
        self.ranked.len() < before
    }

    #[cfg(feature = "train")]
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.ranked.iter().copied().map(point_of)
    }

    pub(super) fn into_sorted(mut self) -> Vec<Point> {
        self.ranked.sort_unstable();
        self.ranked.into_iter().rev().map(point_of).collect()
    }
}

fn rank(priority: i32, point: Point) -> i32 {
    priority << 16 | point.index() as i32
}

fn point_of(ranked: i32) -> Point {
    Point::new(ranked as usize & 0xffff)
}
