//! How good a position is, on one scale for estimates and for results.

/// Above 0 is good. About 100 is a clear edge, such as a pawn. A win is [`WIN`] less the plies
/// to it, so that the quickest win and the slowest loss score highest.
pub(super) type Score = i32;

pub(super) const WIN: Score = 1_000_000_000;
/// No estimate reaches this, and no result falls short of it.
pub(super) const DECISIVE: Score = WIN - 100_000;

/// The plies to the end, if the score is a win or a loss.
pub(super) fn plies_to_end(score: Score) -> Option<u32> {
    (score.abs() >= DECISIVE).then(|| WIN.abs_diff(score.abs()))
}

/// The same score as seen from `plies` further from the end.
pub(super) fn moved_back(score: Score, plies: i32) -> Score {
    if score.abs() >= DECISIVE { score - score.signum() * plies } else { score }
}
