//! The review of a game for two: who stood better after each move, and the deciding mistake.

use std::time::{Duration, Instant};

use super::Coach;
use crate::bot::score::Score;
use crate::bot::search::{SearchSettings, analyse};
use crate::bot::{Aim, Budget, Verdict};
use crate::engine::{Game, Move, Seat, Status, Step};

/// One depth for every estimate, so that they can be compared along the game.
const SETTINGS: SearchSettings =
    SearchSettings { depth: 4, finishes: false, ..SearchSettings::FULL };
/// An estimate of this much is half way to a win.
const CLEAR_LEAD: Score = 250;
/// A smaller drop in the estimate is no mistake worth naming.
const LEAST_SWING: f32 = 0.25;

/// How a position stands for the first seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Judgement {
    Proven(Verdict),
    /// From −1, as good as lost, to 1.
    Estimated(f32),
}

impl Judgement {
    pub(crate) fn lead(self) -> f32 {
        match self {
            Self::Proven(Verdict::Win) => 1.0,
            Self::Proven(Verdict::Draw) => 0.0,
            Self::Proven(Verdict::Loss) => -1.0,
            Self::Estimated(lead) => lead,
        }
    }

    /// Converts from the first seat's view to `seat`'s, or back.
    fn seen_by(self, seat: Seat) -> Self {
        match self {
            _ if seat == Seat::FIRST => self,
            Self::Proven(verdict) => Self::Proven(verdict.reversed()),
            Self::Estimated(lead) => Self::Estimated(-lead),
        }
    }

    fn verdict(self) -> Option<Verdict> {
        if let Self::Proven(verdict) = self { Some(verdict) } else { None }
    }
}

/// The move on which a game turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    /// The number of moves before it.
    pub(crate) after: usize,
    pub(crate) seat: Seat,
    pub(crate) played: Move,
    pub(crate) better: Move,
    /// What `better` and `played` lead to, if both are proven.
    pub(crate) proven: Option<(Verdict, Verdict)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Review {
    /// By the number of moves played. A position that is not judged yet has none.
    pub(crate) judgements: Vec<Option<Judgement>>,
    /// The best move in each of those positions.
    best: Vec<Option<Move>>,
    pub(crate) mistake: Option<Mistake>,
    pub(crate) is_finished: bool,
}

impl Coach {
    /// Reviews a game within the budget's time, and reports the review each time it has grown.
    /// There is none for more than two players.
    pub(crate) fn review(
        &mut self,
        game: &Game,
        budget: &Budget,
        mut report: impl FnMut(&Review),
    ) -> Option<Review> {
        let (started, moves) = (Instant::now(), game.plies());
        if game.rules().players() != 2 {
            return None;
        }
        let (judgements, best) = (vec![None; moves + 1], vec![None; moves + 1]);
        let mut review = Review { judgements, best, ..Review::default() };
        let slice = budget.share(0.25 / (moves + 1) as f64).at_most(Duration::from_millis(40));
        let mut position = game.clone();

        // Backwards from the end, so that each proof can reuse the table of the one after it.
        for index in (0..=moves).rev().take_while(|_| !budget.is_spent(started)) {
            position.seek(index);
            if !self.try_to_prove(&position, &mut review, &slice) {
                review.estimate(&position, &slice);
            }
            report(&review);
        }
        // The rest of the time goes into pushing the proofs further back.
        for index in (0..=moves).rev() {
            position.seek(index);
            let slice = budget.left_since(started).share(0.4);
            if review.verdict(index).is_none() && !self.try_to_prove(&position, &mut review, &slice)
            {
                break;
            }
        }
        review.mistake = review.turning_point(game);
        review.is_finished = true;
        Some(review)
    }

    fn try_to_prove(&mut self, position: &Game, review: &mut Review, budget: &Budget) -> bool {
        let index = position.history().len();
        let (seat, verdict, best) = match position.status() {
            Status::Won { seat, .. } => (seat, Verdict::Win, None),
            Status::Drawn(_) => (Seat::FIRST, Verdict::Draw, None),
            Status::Turn(seat) if review.verdict_for(seat, index + 1) == Some(Verdict::Win) => {
                (seat, Verdict::Win, position.undone().first().and_then(|step| step.played()))
            }
            Status::Turn(seat) => match self.solver.solve(position, Aim::Verdict, budget) {
                Some(proof) => (seat, proof.verdict(), Some(proof.best())),
                None => return false,
            },
        };
        (review.judgements[index], review.best[index]) =
            (Some(Judgement::Proven(verdict).seen_by(seat)), best);
        true
    }
}

impl Review {
    fn verdict(&self, index: usize) -> Option<Verdict> {
        self.verdict_for(Seat::FIRST, index)
    }

    fn verdict_for(&self, seat: Seat, index: usize) -> Option<Verdict> {
        (*self.judgements.get(index)?)?.seen_by(seat).verdict()
    }

    fn estimate(&mut self, position: &Game, budget: &Budget) {
        if let (Some(seat), Some(analysis)) =
            (position.status().turn(), analyse(position, SETTINGS, budget))
        {
            let lead = analysis.score as f32 / (analysis.score.abs() + CLEAR_LEAD) as f32;
            let index = position.history().len();
            (self.judgements[index], self.best[index]) =
                (Some(Judgement::Estimated(lead).seen_by(seat)), Some(analysis.best[0]));
        }
    }

    /// The loser's last move that made a proven result worse, or else their largest drop in the
    /// estimate. If nobody lost, either side's moves count.
    fn turning_point(&self, game: &Game) -> Option<Mistake> {
        let drop_at = |(after, step): (usize, &Step)| {
            let (seat, played, better) = (step.seat(), step.played()?, (*self.best.get(after)?)?);
            let [before, then] = [self.judgements[after]?, (*self.judgements.get(after + 1)?)?]
                .map(|judgement| judgement.seen_by(seat));
            let is_a_candidate = game.status().winner() != Some(seat)
                && better != played
                && before.lead() > then.lead();
            let proven = before.verdict().zip(then.verdict());
            let mistake = Mistake { after, seat, played, better, proven };
            is_a_candidate.then_some((mistake, before.lead() - then.lead()))
        };
        let drops: Vec<_> = game.history().iter().enumerate().filter_map(drop_at).collect();
        let proven = drops.iter().rfind(|(mistake, _)| mistake.proven.is_some());
        let largest = || {
            drops.iter().filter(|(_, drop)| *drop >= LEAST_SWING).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        proven.or_else(largest).map(|&(mistake, _)| mistake)
    }
}
