//! Alpha-beta below the root. It prunes freely, but a forced result that it reports is certain.
//!
//! A move is pruned only when another is already known not to lose by force, so every defence has
//! been tried before a loss is reported. The margins are tuned by self-play.

use super::board::Board;
use super::evaluator::{Evaluator, GomokuNetwork};
use super::forbidden::{allows, is_stuck};
use super::moves::{Moves, Pressure};
use super::points::Point;
use super::tactics::FourSearch;
use super::{margins, tactics};
use crate::bot::search::score::Bound;
use crate::bot::specialists::shared_table::{Finding, SharedTable};
use crate::bot::specialists::short_score::{LOST, Score, backed_up, is_forced, win_in};
use crate::bot::{Interrupted, StopCheck};

/// Depth is counted in fractions of a ply, so that an answer to a threat can use less than one.
pub(super) const PLY: i32 = 8;
/// The longest win by fours that is looked for.
pub(crate) const FOURS_PLIES: u32 = 31;
/// The estimate for a mover whose every block loses, and who has only fours left to try.
const NEARLY_LOST: Score = -1_500;
const STOP_CHECK_INTERVAL: u64 = 64;

/// Which replies are tried before a win counts as forced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replies {
    /// Those in line with some stone, which is enough to play by.
    Nearby,
    /// All of them, which makes it a proof.
    All,
}

/// One position's window and depth.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
}

impl Node {
    /// Whether the only question is on which side of the window the score lies.
    fn is_null_window(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// Whether `entry` makes a search needless.
    fn is_settled_by(self, entry: &Finding) -> bool {
        let score = entry.score.into();
        let is_deep_enough = i32::from(entry.depth) >= self.depth;
        is_forced(score) || (is_deep_enough && entry.bound.is_outside(score, self.alpha, self.beta))
    }

    /// Whether to search a move that follows `tried` others, with a priority `gap` below the best.
    fn is_worth_trying(self, tried: usize, gap: i32) -> bool {
        let depth = self.depth.max(0);
        (tried as i32) < margins::BREADTH + depth * margins::BREADTH_BY_DEPTH / (4 * PLY)
            && gap <= margins::GAP + depth * margins::GAP_BY_DEPTH / PLY
    }

    /// The late move reduction: how much less deeply such a move is searched at first. The first
    /// move has none.
    pub(super) fn reduction(self, tried: usize, gap: i32) -> Option<i32> {
        let quarter_log = |number: u64| number.max(1).pow(4).ilog2() as i32;
        let lateness =
            quarter_log((self.depth.max(0) / PLY) as u64) * quarter_log(tried as u64 + 1);
        let reduction = lateness * margins::LATENESS / 256 + gap * margins::UNLIKELINESS / 1000
            - if self.is_null_window() { 0 } else { margins::MAIN_LINE };
        (tried > 0).then(|| reduction.min(self.depth - PLY - 1).max(0))
    }

    /// The node after a move. A move under pressure uses up less depth, as there are few choices.
    pub(super) fn after_move(self, pressure: Pressure) -> Self {
        let cost = match pressure {
            Pressure::Four => 0,
            Pressure::Three => margins::ANSWER_TO_THREE,
            Pressure::Fours => margins::ANSWER_TO_FOURS,
            Pressure::None => PLY,
        };
        Self { depth: self.depth - cost, ..self }
    }
}

pub(crate) struct GomokuSearch<'a> {
    pub(crate) board: Board,
    pub(super) table: &'a SharedTable,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) fours: FourSearch,
    pub(super) replies: Replies,
    /// Lists to reuse, so that a position allocates nothing.
    pub(super) spare: Vec<Moves>,
    /// The move that last caused a cut-off, by the number of free cells.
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
        // Every later estimate starts from this one.
        evaluator.estimate(&board);
        let (fours, spare, killers) = (FourSearch::default(), Vec::new(), [Point::default(); 64]);
        Self {
            board,
            table,
            evaluator,
            fours,
            replies,
            spare,
            killers,
            stop: stop.fork(STOP_CHECK_INTERVAL),
        }
    }

    /// Lets the search try this many more stones.
    #[cfg(feature = "train")]
    pub(crate) fn allow(&mut self, nodes: u64) {
        self.stop.allow(nodes);
    }

    /// Counts the stones that have been tried as nodes, and fails if the budget is spent.
    pub(super) fn check_stop(&mut self) -> Result<(), Interrupted> {
        self.stop.count_up_to(self.board.nodes())
    }

    /// The score of a move. One with a `reduction` is expected to be no better than `alpha`, and is
    /// searched that much less deeply until it shows otherwise.
    pub(super) fn try_move(
        &mut self,
        point: Point,
        node: Node,
        reduction: Option<i32>,
    ) -> Result<Score, Interrupted> {
        self.board.place(point);
        self.table.prefetch(self.board.hash());
        let score = self.score_replies(node, reduction);
        self.board.undo();
        score
    }

    fn score_replies(&mut self, node: Node, reduction: Option<i32>) -> Result<Score, Interrupted> {
        let Node { alpha, beta, depth } = node;
        let mut reply = |beta: Score, depth| {
            self.score(Node { alpha: -beta, beta: -alpha, depth }).map(backed_up)
        };
        let Some(reduction) = reduction else { return reply(beta, depth) };
        let mut score = reply(alpha + 1, depth - reduction)?;
        if reduction > 0 && score > alpha && !is_forced(score) {
            score = reply(alpha + 1, depth)?;
        }
        if score > alpha && score < beta { reply(beta, depth) } else { Ok(score) }
    }

    fn score(&mut self, mut node: Node) -> Result<Score, Interrupted> {
        self.check_stop()?;
        if let Some(win) = tactics::immediate_win(&self.board) {
            return Ok(win_in(win.plies));
        }
        if let Some(block) = tactics::forced_block(&self.board) {
            if allows(&self.board, self.board.mover(), block) {
                return self.try_move(block, node, None);
            }
            return Ok(if is_stuck(&self.board) { 0 } else { -win_in(2) });
        }
        if self.board.free_cells() == 0 {
            return Ok(0);
        }
        let is_quiet = tactics::open_four_ahead(&self.board).is_none();
        let estimate = if is_quiet { self.evaluator.estimate(&self.board) } else { 0 };
        if is_quiet && node.depth <= 0 && estimate >= node.beta {
            return Ok(estimate);
        }
        let known = self.table.get(self.board.hash());
        if let Some(entry) = known.filter(|entry| node.is_settled_by(entry)) {
            return Ok(entry.score.into());
        }
        if known.is_none()
            && let Some(win) = self.fours.win(&mut self.board, FOURS_PLIES)
        {
            return Ok(win_in(win.plies));
        }
        if is_quiet && let Some(score) = self.prune(node, estimate)? {
            return Ok(score);
        }
        // A position that no shallower search came to is unlikely to matter.
        if known.is_none() && node.depth >= 4 * PLY {
            node.depth -= PLY;
        }
        let mut moves = self.spare.pop().unwrap_or_default();
        let (score, best) = self.best_of(&mut moves, node, known.map(|entry| entry.best.into()))?;
        self.spare.push(moves);
        let bound = Bound::of(score, node.alpha, node.beta);
        let entry =
            Finding { score: score as i16, bound, depth: node.depth as i16, best: best.into() };
        self.table.put(self.board.hash(), entry);
        Ok(score)
    }

    /// A score for a quiet position, if its moves need no search: it is at the horizon, or far
    /// outside the window, or good enough even after a pass (null-move pruning).
    fn prune(&mut self, node: Node, estimate: Score) -> Result<Option<Score>, Interrupted> {
        let Node { alpha, beta, depth } = node;
        let is_far_ahead = estimate - margins::AHEAD * depth / PLY >= beta;
        let is_far_behind = estimate
            + (margins::BEHIND + margins::BEHIND_SQUARED * depth / PLY) * depth / PLY
            <= alpha;
        if depth <= 0 || (node.is_null_window() && (is_far_ahead || is_far_behind)) {
            return Ok(Some(estimate));
        }
        if node.is_null_window() && depth >= 3 * PLY && estimate >= beta + margins::PASS_LEAD {
            self.board.pass();
            let reply =
                self.score(Node { alpha: -beta, beta: -alpha, depth: depth * 2 / 3 - 2 * PLY });
            self.board.pass();
            return Ok((-reply? >= beta).then_some(beta));
        }
        Ok(None)
    }

    fn best_of(
        &mut self,
        moves: &mut Moves,
        mut node: Node,
        table_move: Option<Point>,
    ) -> Result<(Score, Point), Interrupted> {
        let pressure =
            moves.list(&mut self.board, &mut self.fours, &mut self.evaluator, FOURS_PLIES);
        let killer = self.board.free_cells() % self.killers.len();
        moves.favour(self.killers[killer], margins::KILLER);
        table_move.inspect(|&table_move| moves.favour(table_move, 10_000));
        // Near the horizon, a four that leaves the opponent's three standing only hides the threat.
        let skips_fours = pressure == Pressure::Three
            && node.depth <= margins::SKIP_FOURS
            && tactics::open_four_ahead(&self.board).is_some_and(|four| {
                moves.retain(|point| {
                    tactics::blocks_of(&self.board, four).any(|block| block == point)
                })
            });
        let mut has_remote = pressure == Pressure::None && self.replies == Replies::All;
        let (mut best, mut best_move, mut tried, mut top) = (LOST, Point::default(), 0, i32::MIN);
        while let Some(point) =
            moves.take_or_remote(&self.board, &mut self.evaluator, &mut has_remote)
        {
            let priority = self.evaluator.priority(&self.board, point);
            top = top.max(priority);
            if !is_forced(best) && !node.is_worth_trying(tried, top - priority) {
                break;
            }
            let reduction = node.reduction(tried, top - priority);
            let score = self.try_move(point, node.after_move(pressure), reduction)?;
            // Scores below the window are only bounds, which don't rank the moves.
            if score > node.alpha || (is_forced(best) && score > best) {
                best_move = point;
            }
            (best, node.alpha, tried) = (best.max(score), node.alpha.max(score), tried + 1);
            if score >= node.beta {
                if pressure != Pressure::Three {
                    self.killers[killer] = point;
                }
                break;
            }
        }
        let floor = match tried {
            _ if skips_fours => NEARLY_LOST,
            0 => 0,
            _ => LOST,
        };
        Ok((best.max(floor), best_move))
    }
}
