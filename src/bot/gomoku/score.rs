//! Gomoku's scores, which are small enough for a compact entry in the transposition table.

use super::points::Point;
use crate::bot::score::Bound;
use crate::bot::transposition::{TableEntry, TranspositionTable};

/// How well the mover stands. Beyond `±MAX_ESTIMATE` it is a forced result; a quicker one is
/// larger.
pub(super) type Score = i32;

const WON: Score = 30_000;
/// Estimates and search windows stay within this. A forced result therefore always lies outside the
/// window, and is proven, never just a bound.
pub(super) const MAX_ESTIMATE: Score = 10_000;
pub(super) const LOST: Score = -WON;

pub(super) fn win_in(plies: u32) -> Score {
    WON - plies as Score
}

/// About how far off a forced result is.
pub(super) fn plies_to(result: Score) -> u32 {
    (WON - result.abs()) as u32
}

pub(super) fn is_forced(score: Score) -> bool {
    score.abs() > MAX_ESTIMATE
}

/// The score of the move that leads to a position of this score.
pub(super) fn backed_up(score: Score) -> Score {
    if is_forced(score) { score.signum() - score } else { -score }
}

#[derive(Clone, Copy, Default)]
pub(super) struct GomokuEntry {
    pub(super) score: i16,
    pub(super) bound: Bound,
    pub(super) depth: i16,
    pub(super) best: Point,
}

impl TableEntry for GomokuEntry {
    fn cost(&self) -> u32 {
        self.depth.max(0) as u32
    }
}

pub(super) type GomokuTable = TranspositionTable<GomokuEntry>;
