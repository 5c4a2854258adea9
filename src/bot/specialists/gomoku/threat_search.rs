//! An exact search for a win within a number of plies, which uses no estimates to prune.
//!
//! The *attacker* is the side that tries to win. If it may only make threats, this is a search for
//! a VCT (victory by continuous threats). If it may make any move, the search finds the true
//! distance to the end of the game.

use super::forbidden::{allows, fallback_move, has_no_move, has_spare_moves};
use super::moves::{IncomingThreat, MoveList};
use super::points::Point;
use super::search::GomokuSearch;
use super::shape::Shape;
use super::tactics;
use super::tactics::Win;
use crate::bot::Interrupted;
use crate::bot::specialists::shared_table::TableEntry;
use crate::engine::mix;

/// Which moves the attacker tries. The defender always tries all that might help.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AttackerMoves {
    /// Only moves that keep the defender answering threats.
    ThreatsOnly,
    All,
}

/// Borrows an alpha-beta search's board, table and move lists for one exact search.
pub(super) struct ThreatSearch<'s, 'a> {
    search: &'s mut GomokuSearch<'a>,
    attacker_moves: AttackerMoves,
    /// The search is interrupted once the board's count of nodes passes this number.
    node_limit: u64,
}

impl<'s, 'a> ThreatSearch<'s, 'a> {
    /// Prepares a search that is interrupted after about `nodes` nodes. Its results stay in the
    /// transposition table, so a later search gets further.
    pub(super) fn new(
        search: &'s mut GomokuSearch<'a>,
        attacker_moves: AttackerMoves,
        nodes: u64,
    ) -> Self {
        Self { node_limit: search.board.nodes().saturating_add(nodes), search, attacker_moves }
    }

    /// The mover's shortest win, if there is one within `plies`.
    pub(super) fn shortest_win(mut self, plies: u32) -> Result<Option<Win>, Interrupted> {
        for within in (1..=plies).step_by(2) {
            if let Some(first) = self.win(within)? {
                return Ok(Some(Win { first, plies: within }));
            }
        }
        Ok(None)
    }

    /// If the mover loses within `plies`: the move that holds out longest, and the plies to the
    /// end.
    pub(super) fn longest_defence(mut self, plies: u32) -> Option<(Point, u32)> {
        let board = &self.search.board;
        let block =
            tactics::forced_block(board).filter(|&point| allows(board, board.mover(), point));
        let mut defence = block.or_else(|| fallback_move(board))?;
        for within in (2..=plies).step_by(2) {
            match self.defence(within).ok()? {
                Some(point) => defence = point,
                None => return Some((defence, within)),
            }
        }
        None
    }

    /// A move by which the mover wins within `plies`.
    fn win(&mut self, plies: u32) -> Result<Option<Point>, Interrupted> {
        let GomokuSearch { board, vcf, .. } = &mut *self.search;
        if let Some(win) = tactics::immediate_win(board).filter(|win| win.plies <= plies) {
            return Ok(Some(win.first));
        }
        // `immediate_win` finds every win in one ply. It finds every win in three as well, unless
        // the mover must block a four, or the opponent might run out of moves in renju.
        let needs_no_search =
            || tactics::forced_block(board).is_none() && has_spare_moves(board, board.opponent());
        if plies < 3 || (plies == 3 && needs_no_search()) {
            return Ok(None);
        }
        if let Some(win) = vcf.win(board, plies) {
            return Ok(Some(win.first));
        }
        self.first_good_move(plies)
    }

    /// A move by which the mover is not shown to lose within `plies`.
    fn defence(&mut self, plies: u32) -> Result<Option<Point>, Interrupted> {
        match tactics::immediate_win(&self.search.board) {
            Some(win) => Ok(Some(win.first)),
            None => self.first_good_move(plies),
        }
    }

    /// The first move that wins within `plies`, if the attacker is to move, or that avoids losing
    /// within them, if the defender is. The attacker is to move when `plies` is odd.
    fn first_good_move(&mut self, plies: u32) -> Result<Option<Point>, Interrupted> {
        self.search.check_stop()?;
        if self.search.board.nodes() > self.node_limit {
            return Err(Interrupted);
        }
        // These results share alpha-beta's table. Mixing the plies and the kind of search into the
        // key keeps them apart from its entries, and from one another.
        let salt = 2 * u64::from(plies) + self.attacker_moves as u64;
        let hash = self.search.board.hash() ^ mix(!salt);
        if let Some(entry) = self.search.table.get(hash) {
            // An entry holds `Point::NONE` if no move is good enough.
            let best = Point::from(entry.best);
            return Ok((best != Point::NONE).then_some(best));
        }
        let mut moves = self.search.spare_lists.pop().unwrap_or_default();
        let good = self.try_moves(&mut moves, plies)?;
        self.search.spare_lists.push(moves);
        let entry = TableEntry { best: good.unwrap_or(Point::NONE).into(), ..Default::default() };
        self.search.table.put(hash, entry);
        Ok(good)
    }

    /// Does the work of [`Self::first_good_move`] when the table has no answer. `moves` is a
    /// scratch list.
    fn try_moves(
        &mut self,
        moves: &mut MoveList,
        plies: u32,
    ) -> Result<Option<Point>, Interrupted> {
        let is_attacker = plies % 2 == 1;
        let GomokuSearch { board, vcf, evaluator, .. } = &mut *self.search;
        let incoming = moves.list(board, vcf, evaluator, plies - 1);
        // With five plies or fewer, a move that threatens nothing is too slow to win. Renju is the
        // exception, as any stone there may change which points are forbidden.
        let needs_threats =
            self.attacker_moves == AttackerMoves::ThreatsOnly || (plies <= 5 && !board.is_renju());
        // Remote cells, far from every stone, are worth trying only with no threat to answer.
        let mut may_add_remote = incoming == IncomingThreat::None;
        // The attacker's last move threatened nothing, so any reply defends.
        if !is_attacker && needs_threats && incoming == IncomingThreat::None {
            return Ok(moves.take().or_else(|| board.remote().next()));
        }
        if is_attacker && needs_threats && incoming == IncomingThreat::None {
            // A closed three is a threat only where it prepares two fours at once. That is rare, so
            // only the exhaustive search tries it.
            let weakest_shape = if self.attacker_moves == AttackerMoves::ThreatsOnly {
                Shape::OpenThree
            } else {
                Shape::ClosedThree
            };
            moves.retain(|point| {
                let shapes = board.cell_shapes(board.mover(), point).by_direction();
                shapes.iter().any(|&shape| shape >= weakest_shape)
            });
            may_add_remote = false;
        }
        while let Some(point) = moves.take_or_remote(
            &self.search.board,
            &mut self.search.evaluator,
            &mut may_add_remote,
        ) {
            self.search.board.place(point);
            // If the other side has no move the game is drawn, which refutes an attack but not a
            // defence.
            let is_refuted = if has_no_move(&self.search.board) {
                Ok(is_attacker)
            } else if is_attacker {
                self.defence(plies - 1).map(|defence| defence.is_some())
            } else {
                self.win(plies - 1).map(|win| win.is_some())
            };
            // The move is taken back even if the search was interrupted.
            self.search.board.undo();
            if !is_refuted? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }
}
