//! The scores of the searches that use a [network](super::network). They fit in 16 bits, so that a
//! transposition table entry fits in one word.

use crate::engine::Move;

/// How well the side to move stands. Within `±MAX_ESTIMATE` it is an estimate. Beyond that it is a
/// *forced* win or loss, like a mate score in chess: the sooner the end, the further from 0.
pub(crate) type Score = i32;

/// The score of a game that is already won.
const WON: Score = 30_000;
/// Estimates and alpha-beta windows stay within `±MAX_ESTIMATE`. A search can therefore return a
/// score beyond this limit only when it has proven a win or a loss.
pub(crate) const MAX_ESTIMATE: Score = 10_000;
/// The score of a game that is already lost. Every other score is higher.
pub(crate) const LOST: Score = -WON;

/// The score of a forced win that takes `plies`.
pub(crate) fn win_in(plies: u32) -> Score {
    WON - plies as Score
}

/// The plies until a forced win or loss ends the game. It is approximate, since a search settles
/// for the first forced line that it finds.
pub(crate) fn plies_to(result: Score) -> u32 {
    (WON - result.abs()) as u32
}

/// Whether `score` is a proven win or loss, and not an estimate.
pub(crate) fn is_forced(score: Score) -> bool {
    score.abs() > MAX_ESTIMATE
}

/// Turns a position's score into the score of the move that led there, as in negamax: the sign
/// flips, and a forced result is one ply further off, which brings its score 1 closer to 0.
pub(crate) fn parent_score(score: Score) -> Score {
    if is_forced(score) { -score + score.signum() } else { -score }
}

/// A search's opinion of a position: how well the side to move stands, and its best move.
#[derive(Clone, Copy)]
pub(crate) struct Assessment {
    pub(crate) score: Score,
    pub(crate) best: Move,
}
