//! Ultimate's alpha-beta search, in negamax form: every score is for the side to move. The
//! formulas for its pruning are in [`margins`].
//!
//! It prunes by estimates, yet a forced win or loss that it reports is certain, because a move is
//! skipped only when another is known not to lose by force. Nothing is skipped or reduced once the
//! depth reaches the end of the game, so the score of such a search is exact.

use super::evaluator::{Accumulator, UltimateNetwork};
use super::margins;
use super::position::{Position, Square, completions};
use crate::bot::search::hardware::with_best_simd;
use crate::bot::search::score::Bound;
use crate::bot::specialists::pace::RootSearch;
use crate::bot::specialists::shared_table::{SharedTable, TableEntry};
use crate::bot::specialists::short_score::{
    LOST, MAX_ESTIMATE, Score, is_forced, parent_score, win_in,
};
use crate::bot::{Interrupted, StopCheck};

/// The number of nodes between two looks at the clock.
const STOP_CHECK_INTERVAL: u64 = 256;
/// A move's history stays within `±MAX_HISTORY`.
const MAX_HISTORY: i32 = 1 << 13;

/// One thread's search of one root position.
pub(crate) struct UltimateSearch<'a> {
    network: &'a UltimateNetwork,
    table: &'a SharedTable,
    pub(crate) stop: StopCheck,
    /// The positions on the path that is being searched, indexed by the ply from the root.
    stack: Vec<(Position, Accumulator)>,
    /// For each position in `stack`, its moves with their priorities in move ordering.
    move_lists: Vec<Vec<(i32, Square)>>,
    /// The history heuristic: by side and square, how often a move there has lately caused a beta
    /// cut-off, less how often it failed to. Moves with a good history are tried first.
    history: [[i32; Square::COUNT]; 2],
    /// The best move at the root so far.
    best: Square,
    /// The score of the root.
    score: Score,
}

impl<'a> UltimateSearch<'a> {
    /// Prepares to search `root`, in which the game must not be over.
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
            stack: vec![(root, Accumulator::of(network, &root)); plies],
            move_lists: vec![Vec::new(); plies],
            history: [[0; _]; 2],
            best: win.or(root.squares().next()).unwrap_or_default(),
            score: if win.is_some() { win_in(1) } else { 0 },
        }
    }

    /// Plays `square` in the position at `ply`, and returns the score of the new position for its
    /// own mover. The move must not be one that wins the game.
    fn search_child(
        &mut self,
        ply: usize,
        square: Square,
        alpha: Score,
        beta: Score,
        depth: i32,
    ) -> Result<Score, Interrupted> {
        self.stop.count_node()?;
        let position = self.stack[ply].0.after(square);
        if position.winning_square().is_some() {
            return Ok(win_in(1));
        }
        let [may_win, may_lose] =
            [position.mover, 1 - position.mover].map(|side| position.can_win(side));
        // A side with no line of small boards left draws at best. That settles the search if
        // neither side can win, or if a draw already lies outside the window.
        let is_drawn = !may_win && !may_lose;
        let cannot_beat_alpha = !may_win && alpha >= 0;
        let must_reach_beta = !may_lose && beta <= 0;
        if is_drawn || cannot_beat_alpha || must_reach_beta {
            return Ok(0);
        }
        let entry = if depth > 0 { self.table.get(position.hash()) } else { None };
        if let Some(TableEntry { score, bound, depth: entry_depth, .. }) = entry
            && (is_forced(score.into())
                || (i32::from(entry_depth) >= depth && bound.is_outside(score.into(), alpha, beta)))
        {
            return Ok(score.into());
        }
        let estimate = self.push_and_estimate(ply, square, position);
        // The estimate must not look like a forced result, nor favour a side that can't win.
        let estimate = estimate.clamp(
            if may_lose { 1 - MAX_ESTIMATE } else { 0 },
            if may_win { MAX_ESTIMATE - 1 } else { 0 },
        );
        // Only a null-window search that stops short of the end of the game is pruned.
        let may_prune = depth < position.free_cells.into() && beta == alpha + 1;
        // The estimate stands if no depth is left, or if the mover is too far ahead to need a
        // search (reverse futility pruning).
        if depth <= 0 || (may_prune && estimate - margins::FUTILITY_PER_PLY * depth >= beta) {
            return Ok(estimate);
        }
        // Razoring: a position in which the mover is far behind is searched less deep.
        let is_far_behind =
            estimate + margins::RAZOR_BASE + margins::RAZOR_PER_PLY * depth <= alpha;
        let depth = depth - i32::from(may_prune && is_far_behind);
        if depth == 0 {
            return Ok(estimate);
        }
        let table_move = entry.map(|entry| Square(entry.best as u8));
        self.search_moves(ply + 1, alpha, beta, depth, table_move)
    }

    /// Puts `position`, which follows from `square` at `ply`, on the stack, and returns the
    /// network's estimate of it.
    fn push_and_estimate(&mut self, ply: usize, square: Square, position: Position) -> Score {
        let [(before, old_accumulator), (after, accumulator)] = &mut self.stack[ply..ply + 2]
        else {
            unreachable!()
        };
        with_best_simd!(|vectors| {
            (*after, *accumulator) = (position, *old_accumulator);
            accumulator.update(vectors, self.network, square.board(), [before, after]);
            accumulator.estimate(vectors, self.network, after)
        })
    }

    /// Searches the moves of the position at `ply`, starting with `table_move`, the best move of an
    /// earlier search. Returns the best score, and stores it in the table.
    fn search_moves(
        &mut self,
        ply: usize,
        original_alpha: Score,
        beta: Score,
        depth: i32,
        table_move: Option<Square>,
    ) -> Result<Score, Interrupted> {
        let position = self.stack[ply].0;
        self.list_moves(ply, table_move);
        let count = self.move_lists[ply].len();
        let may_prune = depth < position.free_cells.into();
        let (mut alpha, mut best, mut best_square) =
            (original_alpha, LOST, table_move.unwrap_or_default());
        for tried in 0..count {
            // Late move pruning: moves far down the order are skipped, except at the root.
            let is_late = tried as i32 >= margins::MOVE_LIMIT_BASE + depth * depth;
            if may_prune && is_late && ply > 0 && !is_forced(best) {
                break;
            }
            let square = self.next_move(ply, tried);
            // If there is only one legal move, it uses up no depth.
            let child_depth = depth - i32::from(count > 1);
            let is_pv_node = beta > original_alpha + 1;
            let reduction =
                if may_prune { late_move_reduction(depth, tried, is_pv_node) } else { 0 };
            let mut reply = |beta: Score, depth| {
                self.search_child(ply, square, -beta, -alpha, depth).map(parent_score)
            };
            // Principal variation search: after the first move, a null window only asks whether a
            // move beats alpha. One that does is searched again, at full depth and then in the
            // full window.
            let mut score =
                reply(if tried == 0 { beta } else { alpha + 1 }, child_depth - reduction)?;
            if reduction > 0 && score > alpha && !is_forced(score) {
                score = reply(alpha + 1, child_depth)?;
            }
            if tried > 0 && score > alpha && score < beta {
                score = reply(beta, child_depth)?;
            }
            // A score of alpha or less is only an upper bound, and says too little to prefer this
            // move, unless all the moves before it lose by force.
            let delays_a_forced_loss = is_forced(best) && score > best;
            if score > alpha || delays_a_forced_loss {
                best_square = square;
                // The first move has no move before it, and only beats the first value of `best`.
                if ply == 0 && (score > alpha || tried > 0) {
                    self.best = square;
                }
            }
            (best, alpha) = (best.max(score), alpha.max(score));
            if score >= beta {
                self.update_history(ply, tried, depth);
                break;
            }
        }
        let bound = Bound::of(best, original_alpha, beta);
        let entry = TableEntry {
            score: best as i16,
            bound,
            depth: depth as i16,
            best: best_square.0.into(),
        };
        self.table.put(position.hash(), entry);
        Ok(best)
    }

    /// Fills `move_lists[ply]` with the legal moves and their priorities, unsorted.
    fn list_moves(&mut self, ply: usize, table_move: Option<Square>) {
        let (position, moves) = (&self.stack[ply].0, &mut self.move_lists[ply]);
        let (mover, opponent) = (position.mover, 1 - position.mover);
        // The open boards that the opponent could win with one move, and those of them that would
        // win it the game.
        let is_threatened = |board| position.board_winning_places(opponent, board) != 0;
        let threatened =
            (0..9).fold(0, |boards, board| boards | u16::from(is_threatened(board)) << board);
        let threatened = threatened & !position.closed;
        let game_winning = threatened & completions(position.won[opponent]);
        moves.clear();
        // The places on which a move would send the opponent to a board that wins it the game, or
        // give it a free choice while there is such a board.
        let losing = if game_winning == 0 { 0 } else { game_winning | position.closed };
        position.squares().for_each(|square| {
            let (board, place) = (square.board(), square.place());
            // A move's place in its small board is also the board to which it sends the opponent.
            // This gives `amount` if the move's place is among `places`, and otherwise 0.
            let if_in = |places: u16, amount: i32| i32::from(places >> place & 1) * amount;
            let priority = self.history[mover][usize::from(square.0)] / margins::HISTORY_DIVISOR
                + if_in(position.board_winning_places(mover, board), margins::WINS_BOARD_BONUS)
                + if_in(position.board_winning_places(opponent, board), margins::BLOCK_BONUS)
                - if_in(position.closed, margins::FREE_CHOICE_PENALTY)
                - if_in(threatened, margins::GIVES_BOARD_PENALTY)
                - if_in(losing, MAX_HISTORY);
            moves.push((if Some(square) == table_move { i32::MAX } else { priority }, square));
        });
    }

    /// Swaps the best untried move to index `tried`, and returns it. This is cheaper than sorting,
    /// since most positions need only a few moves.
    fn next_move(&mut self, ply: usize, tried: usize) -> Square {
        let rest = &mut self.move_lists[ply][tried..];
        rest.swap(0, (0..rest.len()).max_by_key(|&index| rest[index].0).unwrap_or(0));
        rest[0].1
    }

    /// Rewards the move at `cut_off_index`, which caused a beta cut-off, and penalises the moves
    /// that were tried before it.
    fn update_history(&mut self, ply: usize, cut_off_index: usize, depth: i32) {
        let history = &mut self.history[self.stack[ply].0.mover];
        let bonus = (margins::HISTORY_BONUS_PER_PLY * depth).min(MAX_HISTORY / 4);
        for (tried, (_, square)) in self.move_lists[ply][..=cut_off_index].iter().enumerate() {
            let history = &mut history[usize::from(square.0)];
            let change = if tried == cut_off_index { bonus } else { -bonus };
            // The second term pulls the history towards 0, which keeps it within its limit.
            *history += change - *history * bonus / MAX_HISTORY;
        }
    }
}

impl RootSearch for UltimateSearch<'_> {
    type Move = Square;

    const ASPIRATION_MARGIN: Score = margins::ASPIRATION;
    const ASPIRATION_GROWTH: Score = 2;

    fn search_window(&mut self, depth: u32, alpha: Score, beta: Score) -> Result<(), Interrupted> {
        let root_ply = 0;
        self.score = self.search_moves(root_ply, alpha, beta, depth as i32, Some(self.best))?;
        Ok(())
    }

    fn best_move(&self) -> Square {
        self.best
    }

    fn score(&self) -> Score {
        self.score
    }
}

/// How many plies less deep a move is searched at first, when `tried` others came before it. A PV
/// node, which is one searched with more than a null window, is reduced by one ply less.
fn late_move_reduction(depth: i32, tried: usize, is_pv_node: bool) -> i32 {
    // This is 4·log₂(number), in whole numbers. The two margins are in 1024ths of a ply.
    let four_log2 = |number: u32| u64::from(number.max(1)).pow(4).ilog2() as i32;
    let lateness = four_log2(depth as u32) * four_log2(tried as u32 + 1) * margins::LMR_SCALE;
    let reduction = (lateness + margins::LMR_BASE) / 1024 - i32::from(is_pv_node);
    if tried == 0 { 0 } else { reduction.min(depth - 2).max(0) }
}
