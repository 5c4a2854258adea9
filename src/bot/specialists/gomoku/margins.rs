//! The constants that tune gomoku's search, found by self-play. The techniques have their names
//! from chess programming.
//!
//! Scores are on the scale of the network's value, on which 200 means odds of e to 1. A move's
//! *priority* comes from the network's policy: 100 more means e times as likely to be best. In the
//! formulas, `plies` is the depth left to search. A constant that is itself a depth is in eighths
//! of a ply. A position is *quiet* if the opponent threatens neither five nor an open four.

/// The aspiration window: an iteration first searches within this margin of the last one's score.
pub(super) const ASPIRATION: i32 = 44;

/// Reverse futility pruning: a quiet position isn't searched if its estimate is above beta by
/// `FUTILITY_PER_PLY * plies`.
pub(super) const FUTILITY_PER_PLY: i32 = 62;

/// Razoring: a quiet position isn't searched if its estimate is below alpha by
/// `RAZOR_PER_PLY * plies + RAZOR_PER_PLY_SQUARED * plies²`.
pub(super) const RAZOR_PER_PLY: i32 = 118;
pub(super) const RAZOR_PER_PLY_SQUARED: i32 = 25;

/// Null-move pruning: a pass is tried if the estimate is above beta by `NULL_MOVE_MARGIN`.
pub(super) const NULL_MOVE_MARGIN: i32 = 60;

/// Late move pruning: only the first `MOVE_LIMIT_BASE + MOVE_LIMIT_PER_4_PLIES * plies / 4` moves
/// are tried.
pub(super) const MOVE_LIMIT_BASE: i32 = 7;
pub(super) const MOVE_LIMIT_PER_4_PLIES: i32 = 8;

/// Policy pruning: a move's *gap* is how far its priority is below the highest so far. No more
/// moves are tried after one whose gap exceeds `MAX_GAP_BASE + MAX_GAP_PER_PLY * plies`.
pub(super) const MAX_GAP_BASE: i32 = 390;
pub(super) const MAX_GAP_PER_PLY: i32 = 72;

/// Late move reductions: the `n`th move is first searched less deep, in eighths of a ply, by
/// `LMR_SCALE * 4 log₂(plies) * 4 log₂(n) / 256 + LMR_PER_1000_GAP * gap / 1000`.
pub(super) const LMR_SCALE: i32 = 43;
pub(super) const LMR_PER_1000_GAP: i32 = 45;
/// The reduction is smaller by this depth at a PV node: one searched with more than a null window.
pub(super) const LMR_PV_DISCOUNT: i32 = 3;

/// Threat extension: the depth that a reply to an open three uses up, in place of a whole ply.
pub(super) const OPEN_THREE_REPLY_COST: i32 = 6;
/// Threat extension: the depth that a reply to the threat of a VCF (victory by continuous fours)
/// uses up.
pub(super) const VCF_REPLY_COST: i32 = 4;

/// The killer heuristic: the priority that a move gains if it caused the last beta cut-off among
/// positions with the same number of stones.
pub(super) const KILLER_BONUS: i32 = 240;

/// With no more than this depth left, an open three is answered only by blocking it, and never by
/// making a four.
pub(super) const BLOCKS_ONLY_DEPTH: i32 = 22;

/// After each iteration, the search for a VCT (victory by continuous threats) may use
/// `nodes so far / VCT_NODE_DIVISOR` nodes.
pub(super) const VCT_NODE_DIVISOR: u64 = 11;
