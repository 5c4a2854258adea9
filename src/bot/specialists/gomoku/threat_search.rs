//! An exact search for a win within a number of plies. If the attacker may only make threats, it is
//! a threat-space search. If the attacker may make any move, it finds the true distance.

use super::forbidden::{allows, any_move, has_room, is_stuck};
use super::moves::{Moves, Pressure};
use super::points::Point;
use super::search::GomokuSearch;
use super::shape::Shape;
use super::tactics;
use super::tactics::Win;
use crate::bot::Interrupted;
use crate::bot::specialists::shared_table::Finding;
use crate::engine::mix;

/// Which moves the attacker tries. The defender always tries all that might help.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attack {
    /// Only those that keep the defender answering threats.
    Threats,
    Everything,
}

pub(super) struct ThreatSearch<'s, 'a> {
    search: &'s mut GomokuSearch<'a>,
    attack: Attack,
    last_node: u64,
}

impl<'s, 'a> ThreatSearch<'s, 'a> {
    /// It is interrupted after about `nodes`. The table lets the next one go on from there.
    pub(super) fn new(search: &'s mut GomokuSearch<'a>, attack: Attack, nodes: u64) -> Self {
        Self { last_node: search.board.nodes().saturating_add(nodes), search, attack }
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

    /// If the mover loses within `plies`, the move that holds out longest, and for how many.
    pub(super) fn longest_defence(mut self, plies: u32) -> Option<(Point, u32)> {
        let board = &self.search.board;
        let block = tactics::forced_block(board).filter(|&at| allows(board, board.mover(), at));
        let mut defence = block.or_else(|| any_move(board))?;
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
        let GomokuSearch { board, fours, .. } = &mut *self.search;
        if let Some(win) = tactics::immediate_win(board).filter(|win| win.plies <= plies) {
            return Ok(Some(win.first));
        }
        // `immediate_win` finds every win in one, and every win in three that isn't also a block.
        let needs_no_search =
            || tactics::forced_block(board).is_none() && has_room(board, board.opponent());
        if plies < 3 || (plies == 3 && needs_no_search()) {
            return Ok(None);
        }
        if let Some(win) = fours.win(board, plies) {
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

    /// The attacker is the one to move when `plies` is odd.
    fn first_good_move(&mut self, plies: u32) -> Result<Option<Point>, Interrupted> {
        self.search.check_stop()?;
        if self.search.board.nodes() > self.last_node {
            return Err(Interrupted);
        }
        // These answers share alpha-beta's table, so their keys are salted to keep them apart.
        let salt = 2 * u64::from(plies) + self.attack as u64;
        let hash = self.search.board.hash() ^ mix(!salt);
        if let Some(entry) = self.search.table.get(hash) {
            return Ok(Some(entry.best.into()).filter(|&best| best != Point::NONE));
        }
        let mut moves = self.search.spare.pop().unwrap_or_default();
        let good = self.try_moves(&mut moves, plies)?;
        self.search.spare.push(moves);
        self.search
            .table
            .put(hash, Finding { best: good.unwrap_or(Point::NONE).into(), ..Default::default() });
        Ok(good)
    }

    fn try_moves(&mut self, moves: &mut Moves, plies: u32) -> Result<Option<Point>, Interrupted> {
        let attacks = plies % 2 == 1;
        let GomokuSearch { board, fours, evaluator, .. } = &mut *self.search;
        let pressure = moves.list(board, fours, evaluator, plies - 1);
        // With five plies or fewer, a move that threatens nothing is too slow to win. Not so in
        // renju, where it may change what is forbidden, and so may any reply.
        let needs_threats = self.attack == Attack::Threats || (plies <= 5 && !board.is_renju());
        let mut has_remote = pressure == Pressure::None;
        if !attacks && has_remote && needs_threats {
            return Ok(moves.take().or_else(|| board.remote().next()));
        }
        if attacks && needs_threats && pressure == Pressure::None {
            // A closed three is a threat only where it prepares two fours at once, which is rare.
            let least =
                if self.attack == Attack::Threats { Shape::OpenThree } else { Shape::ClosedThree };
            moves.retain(|point| {
                board.cross(board.mover(), point).shapes().iter().any(|&shape| shape >= least)
            });
            has_remote = false;
        }
        while let Some(point) =
            moves.take_or_remote(&self.search.board, &mut self.search.evaluator, &mut has_remote)
        {
            self.search.board.place(point);
            let reply = match is_stuck(&self.search.board) {
                true => Ok(attacks.then_some(point)),
                false if attacks => self.defence(plies - 1),
                false => self.win(plies - 1),
            };
            self.search.board.undo();
            if reply?.is_none() {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }
}
