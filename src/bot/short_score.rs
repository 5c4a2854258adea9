//! The scores of the searches that ask a [network](super::network). They fit in 16 bits.

use crate::engine::Move;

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

/// A search's opinion of a position.
#[derive(Clone, Copy)]
pub(super) struct Assessment {
    pub(super) score: Score,
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the coach reads it"))]
    pub(super) best: Move,
}
