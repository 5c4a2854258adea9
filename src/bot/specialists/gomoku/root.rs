//! The root of gomoku's search. It keeps the candidate moves in order from one iteration of
//! iterative deepening to the next, and drops those that are proven to lose.

use rand::Rng;
use rand::seq::SliceRandom;

use super::moves::{IncomingThreat, MoveList};
use super::points::Point;
use super::search::{GomokuSearch, MAX_VCF_PLIES, NodeLimits, PLY, Replies};
use super::tactics::Win;
use super::threat_search::{AttackerMoves, ThreatSearch};
use super::{margins, tactics};
use crate::bot::Interrupted;
use crate::bot::specialists::pace::RootSearch;
use crate::bot::specialists::short_score::{LOST, MAX_ESTIMATE, Score, is_forced, win_in};

/// The longest VCT (victory by continuous threats) that is looked for.
const MAX_VCT_PLIES: u32 = 23;
/// An iteration searches only the first `MOVE_LIMIT_BASE + MOVE_LIMIT_PER_PLY * plies` candidates.
const MOVE_LIMIT_BASE: usize = 30;
const MOVE_LIMIT_PER_PLY: usize = 2;

/// A search, with what it has found out so far about the position at which it began.
pub(crate) struct Root<'a> {
    pub(crate) search: GomokuSearch<'a>,
    /// The moves that are not known to lose, best first. It is empty once the result is forced.
    candidates: Vec<Point>,
    best: Point,
    score: Score,
    /// The opponent's threat that the move must answer.
    incoming: IncomingThreat,
    /// Whether the search for a VCT has finished without finding one.
    vct_exhausted: bool,
    /// Among the moves that are proven to lose, the one that holds out longest, with its score.
    slowest_loss: (Score, Point),
}

impl<'a> Root<'a> {
    /// Lists the moves on `search`'s board, where the game must not be over. An immediate win or a
    /// VCF (victory by continuous fours) settles the result at once.
    pub(crate) fn new(search: GomokuSearch<'a>) -> Self {
        let mut root = Self {
            search,
            candidates: Vec::new(),
            best: Point::default(),
            score: 0,
            incoming: IncomingThreat::None,
            vct_exhausted: false,
            slowest_loss: (LOST, Point::default()),
        };
        let GomokuSearch { board, vcf, evaluator, replies, .. } = &mut root.search;
        if let Some(win) = tactics::immediate_win(board).or_else(|| vcf.win(board, MAX_VCF_PLIES)) {
            root.record_win(win);
            return root;
        }
        let mut moves = MoveList::default();
        root.incoming = moves.list(board, vcf, evaluator, MAX_VCF_PLIES);
        root.candidates = moves.into_sorted();
        // The cells far from every stone are needed for a proof, or if no other cell is free.
        if root.incoming == IncomingThreat::None
            && (*replies == Replies::All || root.candidates.is_empty())
        {
            root.candidates.extend(board.remote());
        }
        root.best = root.candidates[0];
        root
    }

    fn record_win(&mut self, win: Win) {
        (self.best, self.score) = (win.first, win_in(win.plies));
        self.candidates.clear();
    }

    /// Shuffles moves of equal priority. The search keeps the first of equally good moves, so this
    /// varies its play.
    pub(super) fn shuffle_ties(&mut self, rng: &mut impl Rng) {
        let search = &mut self.search;
        let mut priority = |point| search.evaluator.priority(&search.board, point);
        let ties = self.candidates.chunk_by_mut(|&a, &b| priority(a) == priority(b));
        ties.for_each(|tied| tied.shuffle(rng));
        self.best = self.candidates.first().copied().unwrap_or(self.best);
    }

    /// The moves that are not known to lose, best first.
    #[cfg(feature = "train")]
    pub(crate) fn candidates(&self) -> &[Point] {
        &self.candidates
    }

    pub(super) fn vct_exhausted(&self) -> bool {
        self.vct_exhausted
    }

    /// Spends about `nodes` nodes on looking for a VCT of at most `plies`. Alpha-beta is slow to
    /// find one whose first moves look poor.
    pub(super) fn search_vct(&mut self, plies: u32, nodes: u64) {
        if !self.vct_exhausted && !self.candidates.is_empty() {
            let plies = plies.min(MAX_VCT_PLIES);
            let vct = ThreatSearch::new(&mut self.search, AttackerMoves::ThreatsOnly, nodes);
            match vct.shortest_win(plies) {
                Ok(Some(win)) => self.record_win(win),
                Ok(None) => self.vct_exhausted = true,
                Err(Interrupted) => {}
            }
        }
    }

    /// Searches the candidates and returns the best score. A move that raises alpha goes to the
    /// front of the list, and one that loses by force is dropped.
    fn search_moves(&mut self, mut node: NodeLimits) -> Result<Score, Interrupted> {
        let move_limit = MOVE_LIMIT_BASE + MOVE_LIMIT_PER_PLY * (node.depth / PLY) as usize;
        let (mut best, mut index) = (LOST, 0);
        while index < self.candidates.len().min(move_limit) && best < node.beta {
            let point = self.candidates[index];
            // The candidates are in the order of earlier results, not of priority, so no gap in
            // priority adds to a move's reduction.
            let priority_gap = 0;
            let reduction = node.reduction(index, priority_gap);
            let score = self.search.try_move(point, node.after_move(self.incoming), reduction)?;
            best = best.max(score);
            let loses_by_force = score < -MAX_ESTIMATE;
            if loses_by_force {
                self.candidates.remove(index);
                self.slowest_loss = self.slowest_loss.max((score, point));
            } else {
                if score > node.alpha {
                    node.alpha = score;
                    self.candidates[..=index].rotate_right(1);
                }
                index += 1;
            }
            self.best = self.candidates.first().copied().unwrap_or(self.slowest_loss.1);
        }
        if is_forced(best) {
            self.candidates.clear();
            // If every move loses, one that an earlier iteration dropped may hold out longest.
            best = best.max(self.slowest_loss.0);
        }
        Ok(best)
    }
}

impl RootSearch for Root<'_> {
    type Move = Point;

    const ASPIRATION_MARGIN: Score = margins::ASPIRATION;
    const ASPIRATION_GROWTH: Score = 3;

    fn search_window(&mut self, depth: u32, alpha: Score, beta: Score) -> Result<(), Interrupted> {
        self.score = self.search_moves(NodeLimits { alpha, beta, depth: depth as i32 * PLY })?;
        Ok(())
    }

    fn best_move(&self) -> Point {
        self.best
    }

    fn score(&self) -> Score {
        self.score
    }

    fn has_only_move(&self) -> bool {
        self.candidates.len() == 1
    }

    fn between_iterations(&mut self, max_depth: u32) {
        self.search_vct(max_depth, self.search.board.nodes() / margins::VCT_NODE_DIVISOR);
    }
}
