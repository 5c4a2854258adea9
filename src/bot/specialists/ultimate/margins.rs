//! The numbers that shape the search. Scores are on the network's scale.

/// How far the score is expected to move from one depth to the next.
pub(super) const WINDOW: i32 = 30;
/// A position that is ahead of the window by this much for each ply is not searched.
pub(super) const AHEAD: i32 = 50;
/// One that is behind it by the first, and the second for each ply, is searched a ply less deep.
pub(super) const BEHIND: i32 = 60;
pub(super) const BEHIND_A_PLY: i32 = 40;
/// How many moves are tried, besides the square of the depth.
pub(super) const BREADTH: i32 = 6;
/// The reduction of a late move, in 1024ths of a ply: how it grows, and where it starts.
pub(super) const LATENESS: i32 = 14;
pub(super) const LEAST_LATENESS: i32 = 600;

// What a move's rank is made of.
pub(super) const TAKES: i32 = 300;
pub(super) const BLOCKS: i32 = 80;
pub(super) const GIVES_A_CHOICE: i32 = 300;
pub(super) const GIVES_A_BOARD: i32 = 200;
pub(super) const HISTORY_DIVISOR: i32 = 24;
pub(super) const HISTORY_BONUS: i32 = 150;
