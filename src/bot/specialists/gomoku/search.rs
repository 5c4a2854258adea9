//! Gomoku's alpha-beta search below the root, in negamax form: every score is for the side to move.
//! The formulas for its pruning are in [`margins`], and the terms of gomoku in [the parent](super).
//!
//! It prunes by estimates, yet a forced win or loss that it reports is certain. A move is skipped
//! only when another is known not to lose by force, so a loss means that every defence was tried.

use super::board::Board;
use super::evaluator::{Evaluator, GomokuNetwork};
use super::forbidden::{allows, has_no_move};
use super::moves::{IncomingThreat, MoveList};
use super::points::Point;
use super::tactics::VcfSearch;
use super::{margins, tactics};
use crate::bot::search::score::Bound;
use crate::bot::specialists::shared_table::{SharedTable, TableEntry};
use crate::bot::specialists::short_score::{LOST, Score, is_forced, parent_score, win_in};
use crate::bot::{Interrupted, StopCheck};

/// One ply, in the units of depth. Depth is counted in eighths of a ply, so that a reply to a
/// threat can use up less than a whole one.
pub(super) const PLY: i32 = 8;
/// The longest VCF (victory by continuous fours) that is looked for.
pub(crate) const MAX_VCF_PLIES: u32 = 31;
/// The score that is used when every block of an open three loses, but the mover's own fours were
/// not tried. It is very low, yet it is an estimate and not a proven loss.
const NEARLY_LOST: Score = -1_500;
/// The priority that the transposition table's move gains, so that it is tried first.
const TABLE_MOVE_BONUS: i32 = 10_000;
/// The number of nodes between two looks at the clock.
const STOP_CHECK_INTERVAL: u64 = 64;

/// Which replies are tried before a win counts as forced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replies {
    /// Only the cells that are near a stone and in line with it, which is enough for good play.
    Nearby,
    /// Every free cell, which a proof needs.
    All,
}

/// The alpha-beta window and the depth with which one position is searched.
#[derive(Clone, Copy)]
pub(super) struct NodeLimits {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    /// The depth left, in units of which [`PLY`] make a ply.
    pub(super) depth: i32,
}

impl NodeLimits {
    /// Whether this is a *null window*, with no score between alpha and beta, so that the search
    /// only asks if the score is above alpha.
    fn is_null_window(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// Whether the transposition table's `entry` can be returned without a search.
    fn is_settled_by(self, entry: &TableEntry) -> bool {
        let score = entry.score.into();
        let is_deep_enough = i32::from(entry.depth) >= self.depth;
        is_forced(score) || (is_deep_enough && entry.bound.is_outside(score, self.alpha, self.beta))
    }

    /// Late move pruning and policy pruning: whether to search a move that comes after `tried`
    /// others, and whose priority is `gap` below the highest.
    fn is_worth_trying(self, tried: usize, gap: i32) -> bool {
        let depth = self.depth.max(0);
        let move_limit =
            margins::MOVE_LIMIT_BASE + depth * margins::MOVE_LIMIT_PER_4_PLIES / (4 * PLY);
        let max_gap = margins::MAX_GAP_BASE + depth * margins::MAX_GAP_PER_PLY / PLY;
        (tried as i32) < move_limit && gap <= max_gap
    }

    /// The late move reduction: how much less deep a move is searched at first, if it comes after
    /// `tried` others and its priority is `gap` below the highest. It is `None` for the first move,
    /// which is searched at full depth and in the full window.
    pub(super) fn reduction(self, tried: usize, gap: i32) -> Option<i32> {
        let four_log2 = |number: u64| number.max(1).pow(4).ilog2() as i32;
        let lateness = four_log2((self.depth.max(0) / PLY) as u64) * four_log2(tried as u64 + 1);
        let reduction = lateness * margins::LMR_SCALE / 256
            + gap * margins::LMR_PER_1000_GAP / 1000
            - if self.is_null_window() { 0 } else { margins::LMR_PV_DISCOUNT };
        // The reduction must leave some depth after the move's own ply has been taken off.
        (tried > 0).then(|| reduction.min(self.depth - PLY - 1).max(0))
    }

    /// These limits, less the depth that a move uses up. A reply to a threat uses less than a ply,
    /// as there are few such replies.
    pub(super) fn after_move(self, incoming: IncomingThreat) -> Self {
        let cost = match incoming {
            IncomingThreat::Four => 0,
            IncomingThreat::OpenThree => margins::OPEN_THREE_REPLY_COST,
            IncomingThreat::Vcf => margins::VCF_REPLY_COST,
            IncomingThreat::None => PLY,
        };
        Self { depth: self.depth - cost, ..self }
    }
}

/// One thread's search: the board on which it tries moves, and all that it needs to judge them.
pub(crate) struct GomokuSearch<'a> {
    pub(crate) board: Board,
    pub(super) table: &'a SharedTable,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) vcf: VcfSearch,
    pub(super) replies: Replies,
    /// Move lists to reuse, so that searching a position allocates nothing.
    pub(super) spare_lists: Vec<MoveList>,
    /// The killer moves: the move that last caused a beta cut-off, indexed by the number of free
    /// cells modulo 64. It is tried early in other positions with as many stones.
    killers: [Point; 64],
    stop: StopCheck,
}

impl<'a> GomokuSearch<'a> {
    pub(crate) fn new(
        board: Board,
        network: &'a GomokuNetwork,
        table: &'a SharedTable,
        replies: Replies,
        stop: &StopCheck,
    ) -> Self {
        let mut evaluator = Evaluator::new(network);
        // This fills the root's accumulator, from which every later estimate is updated.
        evaluator.estimate(&board);
        Self {
            board,
            table,
            evaluator,
            vcf: VcfSearch::default(),
            replies,
            spare_lists: Vec::new(),
            killers: [Point::NONE; 64],
            stop: stop.fork(STOP_CHECK_INTERVAL),
        }
    }

    /// Interrupts the search after this many more nodes.
    #[cfg(feature = "train")]
    pub(crate) fn allow(&mut self, nodes: u64) {
        self.stop.allow(nodes);
    }

    /// Fails if the budget is spent. Each stone that the search has placed counts as one node.
    pub(super) fn check_stop(&mut self) -> Result<(), Interrupted> {
        self.stop.count_up_to(self.board.nodes())
    }

    /// Plays on `point`, searches, takes the move back, and returns its score for the side that
    /// played it. `node` has that side's window, and the depth left after the move. With no
    /// `reduction`, the move is searched at that depth and in the full window straight away.
    pub(super) fn try_move(
        &mut self,
        point: Point,
        node: NodeLimits,
        reduction: Option<i32>,
    ) -> Result<Score, Interrupted> {
        self.board.place(point);
        self.table.prefetch(self.board.hash());
        let score = self.search_child(node, reduction);
        self.board.undo();
        score
    }

    /// Scores the move that was just played, by principal variation search.
    ///
    /// A move with a `reduction` is expected to be no better than alpha, so it is first searched
    /// less deep and with a null window. If it beats alpha, it is searched again at full depth, and
    /// then in the full window.
    fn search_child(
        &mut self,
        node: NodeLimits,
        reduction: Option<i32>,
    ) -> Result<Score, Interrupted> {
        let NodeLimits { alpha, beta, depth } = node;
        let mut reply = |beta: Score, depth| {
            self.alpha_beta(NodeLimits { alpha: -beta, beta: -alpha, depth }).map(parent_score)
        };
        let Some(reduction) = reduction else { return reply(beta, depth) };
        let mut score = reply(alpha + 1, depth - reduction)?;
        if reduction > 0 && score > alpha && !is_forced(score) {
            score = reply(alpha + 1, depth)?;
        }
        if score > alpha && score < beta { reply(beta, depth) } else { Ok(score) }
    }

    /// The score of the position on the board, for the side to move.
    fn alpha_beta(&mut self, mut node: NodeLimits) -> Result<Score, Interrupted> {
        self.check_stop()?;
        if let Some(win) = tactics::immediate_win(&self.board) {
            return Ok(win_in(win.plies));
        }
        if let Some(block) = tactics::forced_block(&self.board) {
            if allows(&self.board, self.board.mover(), block) {
                // The block is the only move, so it uses up no depth and is not reduced.
                return self.try_move(block, node, None);
            }
            // In renju the block may be forbidden. That loses, unless having no move at all draws.
            return Ok(if has_no_move(&self.board) { 0 } else { -win_in(2) });
        }
        if self.board.free_cells() == 0 {
            return Ok(0);
        }
        // Only a quiet position, with no open three to answer, is judged by its estimate.
        let is_quiet = tactics::threatened_open_four(&self.board).is_none();
        let estimate = if is_quiet { self.evaluator.estimate(&self.board) } else { 0 };
        if is_quiet && node.depth <= 0 && estimate >= node.beta {
            return Ok(estimate);
        }
        let stored = self.table.get(self.board.hash());
        if let Some(entry) = stored.filter(|entry| node.is_settled_by(entry)) {
            return Ok(entry.score.into());
        }
        // A position in the table has already been searched for a VCF.
        if stored.is_none()
            && let Some(win) = self.vcf.win(&mut self.board, MAX_VCF_PLIES)
        {
            return Ok(win_in(win.plies));
        }
        if is_quiet && let Some(score) = self.prune(node, estimate)? {
            return Ok(score);
        }
        // Internal iterative reduction: a position that no earlier search stored is unlikely to
        // matter.
        if stored.is_none() && node.depth >= 4 * PLY {
            node.depth -= PLY;
        }
        let mut moves = self.spare_lists.pop().unwrap_or_default();
        let table_move = stored.map(|entry| entry.best.into());
        let (score, best) = self.search_moves(&mut moves, node, table_move)?;
        self.spare_lists.push(moves);
        let bound = Bound::of(score, node.alpha, node.beta);
        let entry =
            TableEntry { score: score as i16, bound, depth: node.depth as i16, best: best.into() };
        self.table.put(self.board.hash(), entry);
        Ok(score)
    }

    /// Scores a quiet position without searching its moves, where that is possible: when no depth
    /// is left, when the estimate is far above beta (reverse futility pruning) or far below alpha
    /// (razoring), or by null-move pruning.
    fn prune(&mut self, node: NodeLimits, estimate: Score) -> Result<Option<Score>, Interrupted> {
        let NodeLimits { alpha, beta, depth } = node;
        let is_far_ahead = estimate - margins::FUTILITY_PER_PLY * depth / PLY >= beta;
        let razor_margin =
            (margins::RAZOR_PER_PLY + margins::RAZOR_PER_PLY_SQUARED * depth / PLY) * depth / PLY;
        let is_far_behind = estimate + razor_margin <= alpha;
        if depth <= 0 || (node.is_null_window() && (is_far_ahead || is_far_behind)) {
            return Ok(Some(estimate));
        }
        // Null-move pruning: if even a pass keeps the score at beta, some move will too.
        if node.is_null_window() && depth >= 3 * PLY && estimate >= beta + margins::NULL_MOVE_MARGIN
        {
            // The pass is searched much less deep than a real move, so that the test is cheap.
            let depth = depth * 2 / 3 - 2 * PLY;
            self.board.pass();
            let reply = self.alpha_beta(NodeLimits { alpha: -beta, beta: -alpha, depth });
            self.board.pass();
            return Ok((-reply? >= beta).then_some(beta));
        }
        Ok(None)
    }

    /// Searches the moves, most promising first, and returns the best score and the best move.
    /// `moves` is a scratch list.
    fn search_moves(
        &mut self,
        moves: &mut MoveList,
        mut node: NodeLimits,
        table_move: Option<Point>,
    ) -> Result<(Score, Point), Interrupted> {
        let incoming =
            moves.list(&mut self.board, &mut self.vcf, &mut self.evaluator, MAX_VCF_PLIES);
        let killer_slot = self.board.free_cells() % self.killers.len();
        moves.add_bonus(self.killers[killer_slot], margins::KILLER_BONUS);
        if let Some(table_move) = table_move {
            moves.add_bonus(table_move, TABLE_MOVE_BONUS);
        }
        // Against the horizon effect: with little depth left, making a four would only push the
        // opponent's open three out of the search's sight.
        let mut skipped_fours = false;
        if incoming == IncomingThreat::OpenThree
            && node.depth <= margins::BLOCKS_ONLY_DEPTH
            && let Some(four) = tactics::threatened_open_four(&self.board)
        {
            let is_block =
                |point| tactics::blocks_of(&self.board, four).any(|block| block == point);
            skipped_fours = moves.retain(is_block);
        }
        let mut may_add_remote = incoming == IncomingThreat::None && self.replies == Replies::All;
        let (mut best, mut best_move) = (LOST, Point::NONE);
        let (mut tried, mut top_priority) = (0, i32::MIN);
        while let Some(point) =
            moves.take_or_remote(&self.board, &mut self.evaluator, &mut may_add_remote)
        {
            let priority = self.evaluator.priority(&self.board, point);
            top_priority = top_priority.max(priority);
            let gap = top_priority - priority;
            if !is_forced(best) && !node.is_worth_trying(tried, gap) {
                break;
            }
            let reduction = node.reduction(tried, gap);
            let score = self.try_move(point, node.after_move(incoming), reduction)?;
            // A score of alpha or less is only an upper bound, which doesn't rank the moves. It
            // counts only while every move so far loses by force.
            if score > node.alpha || (is_forced(best) && score > best) {
                best_move = point;
            }
            best = best.max(score);
            node.alpha = node.alpha.max(score);
            tried += 1;
            if score >= node.beta {
                // A reply to an open three is of no use in positions that lack that three.
                if incoming != IncomingThreat::OpenThree {
                    self.killers[killer_slot] = point;
                }
                break;
            }
        }
        let lowest_score = match tried {
            // A four that was skipped might still save the game, so a loss is not proven.
            _ if skipped_fours => NEARLY_LOST,
            // A side with no legal move draws.
            0 => 0,
            _ => LOST,
        };
        Ok((best.max(lowest_score), best_move))
    }
}
