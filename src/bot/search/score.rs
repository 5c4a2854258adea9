//! How good a position is, on one scale for estimates and for results.

/// Above 0 is good. About 100 is a clear edge, such as a pawn. A win is [`WIN`] less the plies
/// to it, so that the quickest win and the slowest loss score highest.
pub(crate) type Score = i32;

pub(crate) const WIN: Score = 1_000_000_000;
/// Every win scores at least this, and every estimate less.
pub(crate) const DECISIVE: Score = WIN - 100_000;

/// The plies to the end, if the score is a win or a loss.
pub(crate) fn plies_to_end(score: Score) -> Option<u32> {
    (score.abs() >= DECISIVE).then(|| WIN.abs_diff(score.abs()))
}

/// The same score as seen from `plies` further from the end.
pub(crate) fn moved_back(score: Score, plies: i32) -> Score {
    if score.abs() >= DECISIVE { score - score.signum() * plies } else { score }
}

/// What a score from an alpha-beta search says of the true score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Bound {
    #[default]
    Exact,
    AtLeast,
    AtMost,
}

impl Bound {
    /// The bound for a `score` that was found with the window from `alpha` to `beta`.
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match score {
            _ if score >= beta => Self::AtLeast,
            _ if score <= alpha => Self::AtMost,
            _ => Self::Exact,
        }
    }

    /// Whether a `score` with this bound shows the true score to be outside a window.
    pub(crate) fn is_outside(self, score: Score, alpha: Score, beta: Score) -> bool {
        (self != Self::AtMost && score >= beta) || (self != Self::AtLeast && score <= alpha)
    }
}
