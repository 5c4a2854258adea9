//! How good a position is. Proven wins and losses share one scale with *estimates*, which are the
//! scores of positions whose result is unknown.

/// How good a position is for one side. Above 0 is good, and about 100 is a clear advantage, such
/// as a pawn. A win scores [`WIN`] minus the plies to it, so a search prefers the quickest win and
/// the slowest loss.
pub(crate) type Score = i32;

/// The score of a game that is already won. A lost one scores `-WIN`.
pub(crate) const WIN: Score = 1_000_000_000;
/// Every win scores at least this, and every estimate less.
pub(crate) const DECISIVE: Score = WIN - 100_000;

/// The plies to the end, if the score is a win or a loss.
pub(crate) fn plies_to_end(score: Score) -> Option<u32> {
    (score.abs() >= DECISIVE).then(|| WIN.abs_diff(score.abs()))
}

/// Converts a score to that of a position `plies` earlier on the same line. A win or a loss is then
/// that much further off, and an estimate doesn't change. A negative `plies` gives the score of a
/// later position.
pub(crate) fn moved_back(score: Score, plies: i32) -> Score {
    if score.abs() >= DECISIVE { score - score.signum() * plies } else { score }
}

/// How a score from an alpha-beta search relates to the true score. A search that is cut off finds
/// only a lower or an upper bound.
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

    /// Whether `score`, with this bound, shows that the true score is at most `alpha` or at least
    /// `beta`.
    pub(crate) fn is_outside(self, score: Score, alpha: Score, beta: Score) -> bool {
        (self != Self::AtMost && score >= beta) || (self != Self::AtLeast && score <= alpha)
    }
}
