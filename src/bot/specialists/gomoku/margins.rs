//! The numbers that shape the search, tuned by self-play.
//!
//! Scores and priorities are on the network's scales, and depths in eighths of a ply.

/// How far the score is expected to move from one depth to the next.
pub(super) const WINDOW: i32 = 44;

/// A quiet position that is ahead of the window by this much for each ply is not searched.
pub(super) const AHEAD: i32 = 62;
/// Nor is one that is behind it by the first for each ply, and the second for each ply squared.
pub(super) const BEHIND: i32 = 118;
pub(super) const BEHIND_SQUARED: i32 = 25;
/// A pass is tried with this lead.
pub(super) const PASS_LEAD: i32 = 60;

/// How many moves are tried, and how many more for every four plies of depth.
pub(super) const BREADTH: i32 = 7;
pub(super) const BREADTH_BY_DEPTH: i32 = 8;
/// How far a move's priority may be below the best, and how much further for each ply of depth.
pub(super) const GAP: i32 = 390;
pub(super) const GAP_BY_DEPTH: i32 = 72;

/// The reduction of a late move: for its place in the order, and for its gap in priority.
pub(super) const LATENESS: i32 = 43;
pub(super) const UNLIKELINESS: i32 = 45;
/// How much less that is on the main line.
pub(super) const MAIN_LINE: i32 = 3;

/// The depth that the answer to a threat uses up.
pub(super) const ANSWER_TO_THREE: i32 = 6;
pub(super) const ANSWER_TO_FOURS: i32 = 4;
/// The priority that a move gains by having been good enough in a neighbouring position.
pub(super) const KILLER: i32 = 240;
/// Up to this depth, a three is answered only by a block, and not by a four.
pub(super) const SKIP_FOURS: i32 = 22;
/// The search for a win by threats alone gets one node for this many of alpha-beta's.
pub(super) const THREATS_SHARE: i32 = 11;
