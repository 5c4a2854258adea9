//! What is known of each move in a position, and which of them matter.

use std::fmt;

use crate::bot::estimate::Lead;
use crate::bot::{Value, Verdict};
use crate::engine::Move;

/// With no more legal moves than this, all of them are worth listing.
const FEW_MOVES: usize = 16;
/// Otherwise this many are.
pub(crate) const BEST_FEW: usize = 5;

/// What a move leads to, for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outlook {
    Proven(Value),
    Estimated(Lead),
}

impl Outlook {
    pub(crate) fn value(self) -> Option<Value> {
        if let Self::Proven(value) = self { Some(value) } else { None }
    }

    pub(crate) fn verdict(self) -> Option<Verdict> {
        self.value().map(|value| value.verdict)
    }

    /// Orders outlooks: quick wins, slow wins, estimates round a draw, slow losses, quick losses.
    pub(super) fn merit(self) -> f32 {
        let nearness = |value: Value| 1.0 + value.plies.map_or(0.0, |plies| 1.0 / plies as f32);
        match self {
            Self::Proven(value) if value.verdict == Verdict::Win => nearness(value),
            Self::Proven(value) if value.verdict == Verdict::Loss => -nearness(value),
            Self::Proven(_) => f32::EPSILON,
            Self::Estimated(lead) => lead,
        }
    }
}

/// "wins in 3 moves", or "seems good (+0.41)".
impl fmt::Display for Outlook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Proven(value) => value.fmt(f),
            Self::Estimated(lead @ 0.3..) => write!(f, "seems good ({lead:+.2})"),
            Self::Estimated(lead @ -0.3..) => write!(f, "seems even ({lead:+.2})"),
            Self::Estimated(lead) => write!(f, "seems bad ({lead:+.2})"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) mv: Move,
    pub(crate) outlook: Outlook,
    /// The play that is expected after it.
    pub(crate) replies: Vec<Move>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Analysis {
    /// Best first. A move of which nothing is known yet is left out.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) legal_moves: usize,
    /// In plies: how far the estimates of the best moves look.
    pub(crate) depth: u32,
    /// Whether the coach has stopped thinking.
    pub(crate) is_finished: bool,
}

impl Analysis {
    /// How many moves to list, of so many legal ones.
    pub(crate) fn worth_listing(legal_moves: usize) -> usize {
        if legal_moves <= FEW_MOVES { legal_moves } else { BEST_FEW }
    }

    pub(crate) fn has_few_moves(&self) -> bool {
        self.legal_moves <= FEW_MOVES
    }

    pub(crate) fn outlook(&self, mv: Move) -> Option<Outlook> {
        Some(self.candidates.iter().find(|candidate| candidate.mv == mv)?.outlook)
    }

    /// The number of moves that are not proven to lose.
    pub(crate) fn survivors(&self) -> usize {
        let loses = |candidate: &&Candidate| candidate.outlook.verdict() == Some(Verdict::Loss);
        self.legal_moves - self.candidates.iter().filter(loses).count()
    }

    /// The best few moves. A move that loses is among them only if all do, and then only if it
    /// is the best, or holds out longer than the worst.
    pub(crate) fn highlights(&self) -> &[Candidate] {
        let holds = |candidate: &Candidate| candidate.outlook.verdict() != Some(Verdict::Loss);
        let count = match self.candidates.partition_point(holds) {
            0 => {
                let worst = self.candidates.last().map(|candidate| candidate.outlook);
                let better = self.candidates.partition_point(|it| Some(it.outlook) != worst);
                better.max(1).min(self.candidates.len())
            }
            holding => holding,
        };
        &self.candidates[..count.min(BEST_FEW)]
    }
}
