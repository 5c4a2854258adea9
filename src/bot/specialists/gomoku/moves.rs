//! Move generation and ordering: the moves worth trying in a position, most promising first.

use super::board::Board;
use super::evaluator::Evaluator;
use super::forbidden::{allows, fallback_move};
use super::points::Point;
use super::tactics;
use super::tactics::VcfSearch;
use super::threats::Threat;

/// The opponent's threat that the mover must answer. Any move that ignores it loses by force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IncomingThreat {
    /// The opponent can make five with its next stone.
    Four,
    /// The opponent can make an open four with its next stone.
    OpenThree,
    /// The opponent would have a VCF (victory by continuous fours) if it were to move.
    Vcf,
    /// There is no threat. Only the [nearby](Board::nearby) cells are listed as moves.
    None,
}

/// The moves of one position that have yet to be tried.
#[derive(Default)]
pub(crate) struct MoveList {
    /// The moves with their priorities, as [`pack`] joins them. The greatest is the most promising.
    packed: Vec<i32>,
    /// A scratch list, in which the replies to a threat are collected.
    points: Vec<Point>,
}

impl MoveList {
    /// Replaces the list with the legal moves worth trying, and returns the threat that they
    /// answer. Under a threat, those are only the moves that might stop it, and the mover's own
    /// fours.
    ///
    /// The mover must have no [`tactics::immediate_win`]. A VCF of the opponent's counts as a
    /// threat only if it takes at most `plies`.
    pub(crate) fn list(
        &mut self,
        board: &mut Board,
        vcf: &mut VcfSearch,
        evaluator: &mut Evaluator,
        plies: u32,
    ) -> IncomingThreat {
        self.points.clear();
        self.packed.clear();
        let incoming = if let Some(block) = tactics::forced_block(board) {
            self.points.push(block);
            IncomingThreat::Four
        } else if tactics::threatened_open_four(board).is_some() {
            tactics::list_blocks(board, &mut self.points);
            self.points.extend(tactics::fours(board, board.mover()));
            // In renju white may have an open four that is no immediate win, because black could
            // run out of legal moves and so draw. It must still be tried.
            if board.has_forbidden_points(board.opponent()) {
                self.points.extend(board.cells(board.mover(), Threat::OpenFour).iter());
            }
            IncomingThreat::OpenThree
        } else if vcf.add_defences(board, plies, &mut self.points) {
            IncomingThreat::Vcf
        } else {
            self.add(board, evaluator, board.nearby());
            if board.has_forbidden_points(board.mover()) {
                self.retain(|point| allows(board, board.mover(), point));
            }
            return IncomingThreat::None;
        };
        self.points.sort_unstable();
        self.points.dedup();
        if board.has_forbidden_points(board.mover()) {
            self.points.retain(|&point| allows(board, board.mover(), point));
            // If every defence is forbidden then the mover has lost, but must still make a move.
            if self.points.is_empty() {
                self.points.extend(fallback_move(board));
            }
        }
        let packed = self.points.iter().map(|&point| pack(evaluator.priority(board, point), point));
        self.packed.extend(packed);
        incoming
    }

    fn add(
        &mut self,
        board: &Board,
        evaluator: &mut Evaluator,
        points: impl Iterator<Item = Point>,
    ) {
        points.for_each(|point| self.packed.push(pack(evaluator.priority(board, point), point)));
    }

    /// Adds `bonus` to the priority of `point`, if it is listed.
    pub(super) fn add_bonus(&mut self, point: Point, bonus: i32) {
        if let Some(packed) = self.packed.iter_mut().find(|packed| point_of(**packed) == point) {
            *packed += bonus << POINT_BITS;
        }
    }

    /// Removes and returns the most promising move. This is cheaper than sorting, since most
    /// positions need only a few moves.
    pub(super) fn take(&mut self) -> Option<Point> {
        let best = self.packed.iter().copied().max()?;
        let index = self.packed.iter().position(|&packed| packed == best)?;
        Some(point_of(self.packed.swap_remove(index)))
    }

    /// Like [`Self::take`], but once the listed moves have run out it goes on to the
    /// [remote](Board::remote) cells, which are those far from every stone. That happens only if
    /// `may_add_remote` is set, and it clears the flag so that they are added only once.
    pub(super) fn take_or_remote(
        &mut self,
        board: &Board,
        evaluator: &mut Evaluator,
        may_add_remote: &mut bool,
    ) -> Option<Point> {
        if self.packed.is_empty() && *may_add_remote {
            *may_add_remote = false;
            self.add(board, evaluator, board.remote());
        }
        self.take()
    }

    /// Drops the moves for which `keep` is false, and says whether any were dropped.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(Point) -> bool) -> bool {
        let before = self.packed.len();
        self.packed.retain(|&packed| keep(point_of(packed)));
        self.packed.len() < before
    }

    #[cfg(feature = "train")]
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.packed.iter().copied().map(point_of)
    }

    /// The moves, most promising first.
    pub(super) fn into_sorted(mut self) -> Vec<Point> {
        self.packed.sort_unstable();
        self.packed.into_iter().rev().map(point_of).collect()
    }
}

/// The number of low bits that hold the point in a packed move.
const POINT_BITS: u32 = 16;

/// Puts a priority in the high 16 bits and a point in the low 16, so moves compare by priority.
fn pack(priority: i32, point: Point) -> i32 {
    priority << POINT_BITS | point.index() as i32
}

fn point_of(packed: i32) -> Point {
    Point::new(packed as usize & ((1 << POINT_BITS) - 1))
}
