//! The search at the root: ever deeper, dropping the moves that are shown to lose.

use rand::Rng;
use rand::seq::SliceRandom;

use super::moves::{Moves, Pressure};
use super::points::Point;
use super::search::{FOURS_PLIES, GomokuSearch, Node, PLY, Replies};
use super::tactics::Win;
use super::threat_search::{Attack, ThreatSearch};
use super::{margins, tactics};
use crate::bot::Interrupted;
use crate::bot::specialists::pace::RootSearch;
use crate::bot::specialists::short_score::{LOST, MAX_ESTIMATE, Score, is_forced, win_in};

/// The longest win by threats alone that is looked for.
const THREATS_PLIES: u32 = 23;
/// How many moves that don't lose are searched at depth 0. Each ply adds two.
const BREADTH: usize = 30;

/// What is known of the position so far.
pub(crate) struct Root<'a> {
    pub(crate) search: GomokuSearch<'a>,
    /// The moves that are not known to lose, best first. It is empty once the result is forced.
    open: Vec<Point>,
    best: Point,
    score: Score,
    pressure: Pressure,
    /// Whether the threat search has finished without finding a win.
    threats_ran_out: bool,
    /// The losing move that holds out longest.
    slowest_loss: (Score, Point),
}

impl<'a> Root<'a> {
    /// Lists the moves of a game that is not over.
    pub(crate) fn new(search: GomokuSearch<'a>) -> Self {
        let mut root = Self {
            search,
            open: Vec::new(),
            best: Point::default(),
            score: 0,
            pressure: Pressure::None,
            threats_ran_out: false,
            slowest_loss: (LOST, Point::default()),
        };
        let GomokuSearch { board, fours, evaluator, replies, .. } = &mut root.search;
        if let Some(win) = tactics::immediate_win(board).or_else(|| fours.win(board, FOURS_PLIES)) {
            root.settle(win);
            return root;
        }
        let mut moves = Moves::default();
        root.pressure = moves.list(board, fours, evaluator, FOURS_PLIES);
        root.open = moves.into_sorted();
        if root.pressure == Pressure::None && (*replies == Replies::All || root.open.is_empty()) {
            root.open.extend(board.remote());
        }
        root.best = root.open[0];
        root
    }

    fn settle(&mut self, win: Win) {
        (self.best, self.score) = (win.first, win_in(win.plies));
        self.open.clear();
    }

    /// Shuffles moves of equal priority. The search keeps the first of equals, so this varies its
    /// play.
    pub(super) fn shuffle_ties(&mut self, rng: &mut impl Rng) {
        let search = &mut self.search;
        let mut priority = |point| search.evaluator.priority(&search.board, point);
        let ties = self.open.chunk_by_mut(|&a, &b| priority(a) == priority(b));
        ties.for_each(|tied| tied.shuffle(rng));
        self.best = self.open.first().copied().unwrap_or(self.best);
    }

    /// Those moves, with the likeliest first.
    #[cfg(feature = "train")]
    pub(crate) fn open(&self) -> &[Point] {
        &self.open
    }

    pub(super) fn threats_ran_out(&self) -> bool {
        self.threats_ran_out
    }

    /// Looks further, for about `nodes`, for a win by threats alone within `plies`.
    /// Alpha-beta is slow to find one whose first moves look poor.
    pub(super) fn follow_threats(&mut self, plies: u32, nodes: u64) {
        if !self.threats_ran_out && !self.open.is_empty() {
            let plies = plies.min(THREATS_PLIES);
            match ThreatSearch::new(&mut self.search, Attack::Threats, nodes).shortest_win(plies) {
                Ok(Some(win)) => self.settle(win),
                Ok(None) => self.threats_ran_out = true,
                Err(Interrupted) => {}
            }
        }
    }

    fn search_moves(&mut self, mut node: Node) -> Result<Score, Interrupted> {
        let breadth = BREADTH + 2 * (node.depth / PLY) as usize;
        let (mut best, mut index) = (LOST, 0);
        while let Some(&point) = self.open.get(index).filter(|_| best < node.beta) {
            if index >= breadth {
                break;
            }
            let score = self.search.try_move(
                point,
                node.after_move(self.pressure),
                node.reduction(index, 0),
            )?;
            best = best.max(score);
            if score < -MAX_ESTIMATE {
                self.open.remove(index);
                self.slowest_loss = self.slowest_loss.max((score, point));
            } else {
                if score > node.alpha {
                    node.alpha = score;
                    self.open[..=index].rotate_right(1);
                }
                index += 1;
            }
            self.best = self.open.first().copied().unwrap_or(self.slowest_loss.1);
        }
        if is_forced(best) {
            self.open.clear();
            best = best.max(self.slowest_loss.0);
        }
        Ok(best)
    }
}

impl RootSearch for Root<'_> {
    type Move = Point;

    const ASPIRATION_MARGIN: Score = margins::WINDOW;
    const ASPIRATION_GROWTH: Score = 3;

    fn search_window(&mut self, depth: u32, alpha: Score, beta: Score) -> Result<(), Interrupted> {
        self.score = self.search_moves(Node { alpha, beta, depth: depth as i32 * PLY })?;
        Ok(())
    }

    fn best_move(&self) -> Point {
        self.best
    }

    fn score(&self) -> Score {
        self.score
    }

    fn has_only_move(&self) -> bool {
        self.open.len() == 1
    }

    fn between_iterations(&mut self, max_depth: u32) {
        self.follow_threats(max_depth, self.search.board.nodes() / margins::THREATS_SHARE as u64);
    }
}
