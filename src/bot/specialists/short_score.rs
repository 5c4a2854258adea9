//! The scores of the searches that ask a [network](super::network). They fit in 16 bits.

use crate::engine::Move;

/// How well the mover stands. Beyond `±MAX_ESTIMATE` it is a forced result; a quicker one is
/// larger.
pub(crate) type Score = i32;

const WON: Score = 30_000;
/// Estimates and search windows stay within this. A forced result therefore always lies outside the
/// window, and is proven, never just a bound.
pub(crate) const MAX_ESTIMATE: Score = 10_000;
pub(crate) const LOST: Score = -WON;

pub(crate) fn win_in(plies: u32) -> Score {
    WON - plies as Score
}

/// About how far off a forced result is.
pub(crate) fn plies_to(result: Score) -> u32 {
    (WON - result.abs()) as u32
}

pub(crate) fn is_forced(score: Score) -> bool {
    score.abs() > MAX_ESTIMATE
}

/// The score of the move that leads to a position of this score.
pub(crate) fn backed_up(score: Score) -> Score {
    if is_forced(score) { score.signum() - score } else { -score }
}

/// A search's opinion of a position.
#[derive(Clone, Copy)]
pub(crate) struct Assessment {
    pub(crate) score: Score,
    pub(crate) best: Move,
}
