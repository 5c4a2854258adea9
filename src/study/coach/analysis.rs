//! The result of analysing a position: what is known of each move, and which moves to show.

use crate::bot::estimate::{self, Lead};
use crate::bot::{Value, Verdict};
use crate::engine::{Game, Move};

/// A position with no more legal moves than this has all of them listed.
const FEW_MOVES: usize = 16;
/// How many moves are listed in a position with more than [`FEW_MOVES`].
pub(crate) const BEST_FEW: usize = 5;

/// What a move leads to for the seat that makes it: a proven result, or else an estimated lead.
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

    /// A number by which outlooks sort. From high to low, they are: quick wins, slow wins,
    /// estimates, slow losses and quick losses. A proven draw comes just above an estimate of 0.
    pub(super) fn sort_key(self) -> f32 {
        // The nearer the end of the game is, the higher this number. It is from 1 to 2, and so is
        // greater than any lead.
        let nearness = |value: Value| 1.0 + value.plies.map_or(0.0, |plies| 1.0 / plies as f32);
        match self {
            Self::Proven(value) if value.verdict == Verdict::Win => nearness(value),
            Self::Proven(value) if value.verdict == Verdict::Loss => -nearness(value),
            Self::Proven(_) => f32::EPSILON,
            Self::Estimated(lead) => lead,
        }
    }

    /// An estimate as the mover's chance of winning, in per cent. Only a game with a network has
    /// estimates that are chances. A draw counts as half a win.
    pub(crate) fn percentage(self, game: &Game) -> Option<u32> {
        let Self::Estimated(lead) = self else { return None };
        estimate::is_a_chance(game)
            .then(|| (100.0 * lead.midpoint(1.0)).round().clamp(1.0, 99.0) as u32)
    }

    /// "wins in 3 moves", "seems good (71%)", or where the estimate is no chance "seems good (+0.41)".
    pub(crate) fn in_words(self, game: &Game) -> String {
        let (word, lead) = match self {
            Self::Proven(value) => return value.to_string(),
            Self::Estimated(lead @ 0.3..) => ("good", lead),
            Self::Estimated(lead @ -0.3..) => ("even", lead),
            Self::Estimated(lead) => ("bad", lead),
        };
        let figure =
            self.percentage(game).map_or(format!("{lead:+.2}"), |chance| format!("{chance}%"));
        format!("seems {word} ({figure})")
    }
}

/// A legal move, and what it leads to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) mv: Move,
    pub(crate) outlook: Outlook,
    /// The moves of both sides that are expected to follow it.
    pub(crate) replies: Vec<Move>,
}

/// What the coach has found out about a position so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Analysis {
    /// Best first. A move of which nothing is known yet is left out.
    pub(crate) candidates: Vec<Candidate>,
    /// The number of legal moves, including those that `candidates` leaves out.
    pub(crate) legal_moves: usize,
    /// The depth in plies of the search that gave the best moves their estimates.
    pub(crate) depth: u32,
    /// Whether the coach has stopped thinking.
    pub(crate) is_finished: bool,
}

impl Analysis {
    /// How many moves to list for a position that has `legal_moves`.
    pub(crate) fn worth_listing(legal_moves: usize) -> usize {
        if legal_moves <= FEW_MOVES { legal_moves } else { BEST_FEW }
    }

    /// Whether the position has so few moves that all of them are listed.
    pub(crate) fn has_few_moves(&self) -> bool {
        self.legal_moves <= FEW_MOVES
    }

    pub(crate) fn outlook(&self, mv: Move) -> Option<Outlook> {
        Some(self.candidates.iter().find(|candidate| candidate.mv == mv)?.outlook)
    }

    pub(crate) fn moves_not_proven_to_lose(&self) -> usize {
        let loses = |candidate: &&Candidate| candidate.outlook.verdict() == Some(Verdict::Loss);
        self.legal_moves - self.candidates.iter().filter(loses).count()
    }

    /// The moves to point out, which are at most [`BEST_FEW`]. Moves that are proven to lose are
    /// left out. If all moves lose, it returns those that hold out longer than the worst move does,
    /// or just the first if they are all alike.
    pub(crate) fn highlights(&self) -> &[Candidate] {
        let may_not_lose =
            |candidate: &Candidate| candidate.outlook.verdict() != Some(Verdict::Loss);
        // The candidates are sorted best first, so the proven losses are at the end.
        let mut count = self.candidates.partition_point(may_not_lose);
        if count == 0
            && let Some(worst) = self.candidates.last()
        {
            count = self.candidates.partition_point(|other| other.outlook != worst.outlook).max(1);
        }
        &self.candidates[..count.min(BEST_FEW)]
    }
}
