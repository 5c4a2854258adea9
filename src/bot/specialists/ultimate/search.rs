//! Alpha-beta for ultimate. It prunes freely, but a forced result that it reports is certain.
//!
//! A move is skipped only when another is known not to lose by force. Nothing is skipped or reduced
//! once the depth reaches the end of the game, so the score of such a search is exact.

use super::evaluator::{BoardSums, UltimateNetwork};
use super::margins;
use super::position::{Position, Square, completions};
use crate::bot::search::hardware::with_best_instructions;
use crate::bot::search::score::Bound;
use crate::bot::specialists::pace::RootSearch;
use crate::bot::specialists::shared_table::{Finding, SharedTable};
use crate::bot::specialists::short_score::{
    LOST, MAX_ESTIMATE, Score, backed_up, is_forced, win_in,
};
use crate::bot::{Interrupted, StopCheck};

const STOP_CHECK_INTERVAL: u64 = 256;
/// A move's history stays within this.
const MOST_HISTORY: i32 = 1 << 13;

pub(crate) struct UltimateSearch<'a> {
    network: &'a UltimateNetwork,
    table: &'a SharedTable,
    pub(crate) stop: StopCheck,
    /// By the ply from the root: the position and its sums, and its moves with their ranks.
    line: Vec<(Position, BoardSums)>,
    ranked: Vec<Vec<(i32, Square)>>,
    /// By side and square: how often a move there has lately been good enough, or not.
    history: [[i32; Square::COUNT]; 2],
    /// The best move at the root so far.
    best: Square,
    score: Score,
}

impl<'a> UltimateSearch<'a> {
    /// The game is not over.
    pub(crate) fn new(
        root: Position,
        network: &'a UltimateNetwork,
        table: &'a SharedTable,
        stop: &StopCheck,
    ) -> Self {
        let (win, plies) = (root.winning_square(), usize::from(root.free_cells) + 1);
        Self {
            network,
            table,
            stop: stop.fork(STOP_CHECK_INTERVAL),
            line: vec![(root, BoardSums::of(network, &root)); plies],
            ranked: vec![Vec::new(); plies],
            history: [[0; _]; 2],
            best: win.or(root.squares().next()).unwrap_or_default(),
            score: if win.is_some() { win_in(1) } else { 0 },
        }
    }

    /// The score of the position after `square`, for its mover. It is not a move that wins the game.
    fn after(
        &mut self,
        ply: usize,
        square: Square,
        alpha: Score,
        beta: Score,
        depth: i32,
    ) -> Result<Score, Interrupted> {
        self.stop.count_node()?;
        let position = self.line[ply].0.after(square);
        if position.winning_square().is_some() {
            return Ok(win_in(1));
        }
        let [may_win, may_lose] =
            [position.mover, 1 - position.mover].map(|side| position.can_win(side));
        if (!may_win && (!may_lose || alpha >= 0)) || (!may_lose && beta <= 0) {
            return Ok(0);
        }
        let known = (depth > 0).then(|| self.table.get(position.hash())).flatten();
        if let Some(Finding { score, bound, depth: searched, .. }) = known
            && (is_forced(score.into())
                || (i32::from(searched) >= depth && bound.is_outside(score.into(), alpha, beta)))
        {
            return Ok(score.into());
        }
        let estimate = self.step_to(ply, square, position);
        let estimate = estimate.clamp(
            if may_lose { 1 - MAX_ESTIMATE } else { 0 },
            if may_win { MAX_ESTIMATE - 1 } else { 0 },
        );
        let may_guess = depth < position.free_cells.into() && beta == alpha + 1;
        if depth <= 0 || (may_guess && estimate - margins::AHEAD * depth >= beta) {
            return Ok(estimate);
        }
        let is_far_behind = estimate + margins::BEHIND + margins::BEHIND_A_PLY * depth <= alpha;
        let depth = depth - i32::from(may_guess && is_far_behind);
        if depth == 0 {
            return Ok(estimate);
        }
        self.best_of(ply + 1, alpha, beta, depth, known.map(|known| Square(known.best as u8)))
    }

    /// Puts the position after `square` next on the line, and estimates it.
    fn step_to(&mut self, ply: usize, square: Square, position: Position) -> Score {
        let [(before, old_sums), (after, sums)] = &mut self.line[ply..ply + 2] else {
            unreachable!()
        };
        with_best_instructions!(|vectors| {
            (*after, *sums) = (position, *old_sums);
            sums.follow(vectors, self.network, square.board(), [before, after]);
            sums.estimate(vectors, self.network, after)
        })
    }

    fn best_of(
        &mut self,
        ply: usize,
        first_alpha: Score,
        beta: Score,
        depth: i32,
        first: Option<Square>,
    ) -> Result<Score, Interrupted> {
        let position = self.line[ply].0;
        self.rank_moves(ply, first);
        let count = self.ranked[ply].len();
        let may_guess = depth < position.free_cells.into();
        let (mut alpha, mut best, mut best_square) = (first_alpha, LOST, first.unwrap_or_default());
        for tried in 0..count {
            let is_late = tried as i32 >= margins::BREADTH + depth * depth;
            if may_guess && is_late && ply > 0 && !is_forced(best) {
                break;
            }
            let square = self.next_move(ply, tried);
            // A move that is the only one uses up no depth.
            let deeper = depth - i32::from(count > 1);
            let reduction =
                if may_guess { reduction(depth, tried, beta > first_alpha + 1) } else { 0 };
            let mut reply =
                |beta: Score, depth| self.after(ply, square, -beta, -alpha, depth).map(backed_up);
            let mut score = reply(if tried == 0 { beta } else { alpha + 1 }, deeper - reduction)?;
            if reduction > 0 && score > alpha && !is_forced(score) {
                score = reply(alpha + 1, deeper)?;
            }
            if tried > 0 && score > alpha && score < beta {
                score = reply(beta, deeper)?;
            }
            if score > alpha || (is_forced(best) && score > best) {
                best_square = square;
                // A move that only fails low is no reason to give up the last best, unless that loses.
                if ply == 0 && (score > alpha || tried > 0) {
                    self.best = square;
                }
            }
            (best, alpha) = (best.max(score), alpha.max(score));
            if score >= beta {
                self.note_cut_off(ply, tried, depth);
                break;
            }
        }
        let bound = Bound::of(best, first_alpha, beta);
        let finding =
            Finding { score: best as i16, bound, depth: depth as i16, best: best_square.0.into() };
        self.table.put(position.hash(), finding);
        Ok(best)
    }

    fn rank_moves(&mut self, ply: usize, first: Option<Square>) {
        let (position, ranked) = (&self.line[ply].0, &mut self.ranked[ply]);
        let (mover, rival) = (position.mover, 1 - position.mover);
        let threatened =
            (0..9).fold(0, |boards, at| boards | u16::from(position.takes(rival, at) != 0) << at);
        let threatened = threatened & !position.closed;
        let fatal = threatened & completions(position.won[rival]);
        ranked.clear();
        position.squares().for_each(|square| {
            let (board, place) = (square.board(), square.place());
            let worth = |places: u16, worth: i32| i32::from(places >> place & 1) * worth;
            let rank = self.history[mover][usize::from(square.0)] / margins::HISTORY_DIVISOR
                + worth(position.takes(mover, board), margins::TAKES)
                + worth(position.takes(rival, board), margins::BLOCKS)
                - worth(position.closed, margins::GIVES_A_CHOICE)
                - worth(threatened, margins::GIVES_A_BOARD)
                - worth(if fatal == 0 { 0 } else { fatal | position.closed }, MOST_HISTORY);
            ranked.push((if Some(square) == first { i32::MAX } else { rank }, square));
        });
    }

    /// Moves the best of the untried moves next in the list. Most positions need only a few.
    fn next_move(&mut self, ply: usize, tried: usize) -> Square {
        let rest = &mut self.ranked[ply][tried..];
        rest.swap(0, (0..rest.len()).max_by_key(|&at| rest[at].0).unwrap_or(0));
        rest[0].1
    }

    fn note_cut_off(&mut self, ply: usize, last: usize, depth: i32) {
        let history = &mut self.history[self.line[ply].0.mover];
        let bonus = (margins::HISTORY_BONUS * depth).min(MOST_HISTORY / 4);
        for (tried, (_, square)) in self.ranked[ply][..=last].iter().enumerate() {
            let history = &mut history[usize::from(square.0)];
            *history +=
                if tried == last { bonus } else { -bonus } - *history * bonus / MOST_HISTORY;
        }
    }
}

impl RootSearch for UltimateSearch<'_> {
    type Move = Square;

    const ASPIRATION_MARGIN: Score = margins::WINDOW;
    const ASPIRATION_GROWTH: Score = 2;

    fn search_window(&mut self, depth: u32, alpha: Score, beta: Score) -> Result<(), Interrupted> {
        self.score = self.best_of(0, alpha, beta, depth as i32, Some(self.best))?;
        Ok(())
    }

    fn best_move(&self) -> Square {
        self.best
    }

    fn score(&self) -> Score {
        self.score
    }
}

/// The late move reduction: how much less deeply a move is searched at first, after `tried` others.
fn reduction(depth: i32, tried: usize, is_main_line: bool) -> i32 {
    let quarter_log = |number: u32| u64::from(number.max(1)).pow(4).ilog2() as i32;
    let lateness = quarter_log(depth as u32) * quarter_log(tried as u32 + 1) * margins::LATENESS;
    let reduction = (lateness + margins::LEAST_LATENESS) / 1024 - i32::from(is_main_line);
    if tried == 0 { 0 } else { reduction.min(depth - 2).max(0) }
}
