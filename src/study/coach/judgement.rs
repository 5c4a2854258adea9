//! Who stands better in one position of a reviewed game.

use crate::bot::Verdict;
use crate::bot::estimate::{self, Lead};
use crate::engine::{Game, Seat};

/// How a position stands for one seat. A [`Review`](super::Review) holds the first seat's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Judgement {
    Proven(Verdict),
    Estimated(Lead),
}

impl Judgement {
    /// The lead from −1 (lost) to 1 (won), as the search gave it. Mistakes are judged by this one.
    pub(super) fn lead(self) -> Lead {
        match self {
            Self::Proven(Verdict::Win) => 1.0,
            Self::Proven(Verdict::Draw) => 0.0,
            Self::Proven(Verdict::Loss) => -1.0,
            Self::Estimated(lead) => lead,
        }
    }

    /// The lead from −1 to 1 that is shown to the player. In a game with a neural network, it is
    /// rescaled to the chance of winning minus the chance of losing.
    pub(crate) fn shown_lead(self, game: &Game) -> Lead {
        match self {
            Self::Estimated(lead) => estimate::calibrated(game, lead),
            proven => proven.lead(),
        }
    }

    /// Converts from `seat`'s view to the first seat's.
    pub(super) fn for_first_seat(self, seat: Seat) -> Self {
        // With two seats, changing the view is its own inverse.
        self.seen_by(seat)
    }

    /// Converts from the first seat's view to `seat`'s.
    pub(crate) fn seen_by(self, seat: Seat) -> Self {
        match self {
            _ if seat == Seat::FIRST => self,
            Self::Proven(verdict) => Self::Proven(verdict.reversed()),
            Self::Estimated(lead) => Self::Estimated(-lead),
        }
    }

    pub(crate) fn verdict(self) -> Option<Verdict> {
        if let Self::Proven(verdict) = self { Some(verdict) } else { None }
    }
}
