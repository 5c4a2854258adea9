//! The constants that tune ultimate's search. The techniques have their names from chess
//! programming.
//!
//! Scores are on the network's scale, on which 200 means odds of e to 1. In the formulas, `depth`
//! is the number of plies left to search.

/// The aspiration window: an iteration first searches within this margin of the last one's score.
pub(super) const ASPIRATION: i32 = 30;

/// Reverse futility pruning: a position isn't searched if its estimate is above beta by
/// `FUTILITY_PER_PLY * depth`.
pub(super) const FUTILITY_PER_PLY: i32 = 50;

/// Razoring: a position is searched one ply less deep if its estimate is below alpha by
/// `RAZOR_BASE + RAZOR_PER_PLY * depth`.
pub(super) const RAZOR_BASE: i32 = 60;
pub(super) const RAZOR_PER_PLY: i32 = 40;

/// Late move pruning: only the first `MOVE_LIMIT_BASE + depth²` moves are tried.
pub(super) const MOVE_LIMIT_BASE: i32 = 6;

/// Late move reductions: the `n`th move is first searched less deep by
/// `(LMR_BASE + LMR_SCALE * 4 log₂(depth) * 4 log₂(n)) / 1024` plies.
pub(super) const LMR_BASE: i32 = 600;
pub(super) const LMR_SCALE: i32 = 14;

/// Move ordering: the bonus for a move that wins a small board.
pub(super) const WINS_BOARD_BONUS: i32 = 300;
/// Move ordering: the bonus for taking a cell on which the opponent would win a small board.
pub(super) const BLOCK_BONUS: i32 = 80;
/// Move ordering: the penalty for sending the opponent to a closed board, and so to a free choice.
pub(super) const FREE_CHOICE_PENALTY: i32 = 300;
/// Move ordering: the penalty for sending the opponent to a board that it can win at once.
pub(super) const GIVES_BOARD_PENALTY: i32 = 200;

/// The history heuristic: a move that causes a beta cut-off gains about
/// `HISTORY_BONUS_PER_PLY * depth` of history, and each move that was tried before it loses as
/// much.
pub(super) const HISTORY_BONUS_PER_PLY: i32 = 150;
/// A move's history adds `history / HISTORY_DIVISOR` to its priority in move ordering.
pub(super) const HISTORY_DIVISOR: i32 = 24;
