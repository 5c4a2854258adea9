//! The review of a game for two: who stood better after each move, and every mistake.

use std::time::{Duration, Instant};

use super::judgement::Judgement;
use super::mistake::Suspect;
use super::{Coach, Mistake, reasons};
use crate::bot::{Aim, Budget, Verdict, estimate};
use crate::engine::{Game, Move, Seat, Status, Step};

/// One depth for every estimate, so that they can be compared along the game.
const DEPTH: u32 = 4;
/// The time to prove one position in the first round. Each later round allows four times more.
const FIRST_SLICE: Duration = Duration::from_millis(2);
/// Of a review's time, the estimates end within the first share, and the proofs within the second.
/// The rest goes into the mistakes' reasons.
const SHARES: (f64, f64) = (0.25, 0.6);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Review {
    /// By the number of moves played. A position that is not judged yet has none.
    pub(crate) judgements: Vec<Option<Judgement>>,
    /// For each position that is proven, a move that keeps its verdict.
    keepers: Vec<Option<Move>>,
    /// In the order of the game.
    pub(crate) mistakes: Vec<Mistake>,
    /// What was wrong with the loser's last move, if that ended a lost game sooner than it had to.
    pub(crate) last_slip: Option<String>,
}

impl Review {
    /// Whether every position is proven, so that no mistake can have been missed.
    pub(crate) fn is_certain(&self) -> bool {
        let is_proven = |found: &Option<Judgement>| matches!(found, Some(Judgement::Proven(_)));
        !self.judgements.is_empty() && self.judgements.iter().all(is_proven)
    }

    /// Whether no position and no reason was given up for lack of time.
    pub(crate) fn is_thorough(&self) -> bool {
        self.judgements.iter().all(Option::is_some)
            && self.mistakes.iter().all(|it| it.is_explained)
    }

    /// The mistake that was made after so many moves.
    pub(crate) fn mistake_after(&self, moves: usize) -> Option<&Mistake> {
        self.mistakes.iter().find(|mistake| mistake.after == moves)
    }

    /// The last mistake of a seat that didn't win: a proven one, if there is any.
    pub(crate) fn turning_point(&self, winner: Option<Seat>) -> Option<&Mistake> {
        let of_others = self.mistakes.iter().filter(|mistake| Some(mistake.seat) != winner);
        of_others.max_by_key(|mistake| (mistake.is_proven(), mistake.after))
    }

    /// Forgets all that came after so many moves.
    pub(crate) fn cut_to(&mut self, moves: usize) {
        self.judgements.truncate(moves + 1);
        self.last_slip = None;
        self.mistakes.retain(|mistake| mistake.after < moves);
    }

    fn judgement_for(&self, seat: Seat, moves: usize) -> Option<Judgement> {
        self.judgements.get(moves)?.map(|judgement| judgement.seen_by(seat))
    }

    fn is_proven(&self, moves: usize) -> bool {
        matches!(self.judgements[moves], Some(Judgement::Proven(_)))
    }
}

impl Coach {
    /// Reviews a game within the budget's time. There is no review for more than two players.
    pub(crate) fn review(&mut self, game: &Game, budget: &Budget) -> Option<Review> {
        (game.rules().players() == 2).then(|| self.improve(Review::default(), game, budget))
    }

    /// Spends more time on a review of `game`, or of its first moves.
    pub(crate) fn improve(&mut self, mut review: Review, game: &Game, budget: &Budget) -> Review {
        let (started, mut position) = (Instant::now(), game.clone());
        review.judgements.resize(game.plies() + 1, None);
        review.keepers.resize(game.plies() + 1, None);
        let (for_estimates, for_proofs) = (budget.share(SHARES.0), budget.share(SHARES.1));

        let mut slice = FIRST_SLICE;
        let mut may_gain = self.prove_all(&mut review, &mut position, slice, &for_estimates);
        estimate_all(&mut review, &mut position, &for_estimates.left_since(started));
        while may_gain && !for_proofs.is_spent(started) {
            slice = slice.saturating_mul(4);
            may_gain =
                self.prove_all(&mut review, &mut position, slice, &for_proofs.left_since(started));
        }
        self.find_mistakes(&mut review, game, &budget.left_since(started));
        let is_listed = review.mistake_after(game.plies().saturating_sub(2)).is_some();
        review.last_slip = reasons::last_slip(game).filter(|_| !is_listed);
        review
    }

    /// Gives each open position a `slice`, and returns whether a longer one might prove more. It
    /// goes backwards from the end, so that each proof can reuse the table of the one after it.
    fn prove_all(
        &mut self,
        review: &mut Review,
        position: &mut Game,
        slice: Duration,
        budget: &Budget,
    ) -> bool {
        let (started, mut failures) = (Instant::now(), 0);
        let mut may_gain = false;
        for moves in (0..review.judgements.len()).rev() {
            if review.is_proven(moves) {
                failures = 0;
                continue;
            }
            position.seek(moves);
            // The further a position is from a proven one, the less likely it is to be proven.
            let (began, slice) =
                (Instant::now(), budget.left_since(started).at_most(slice / (1 + failures).min(8)));
            match self.verdict(position, review, &slice) {
                Some((seat, verdict, keeper)) => {
                    review.judgements[moves] = Some(Judgement::Proven(verdict).seen_by(seat));
                    (review.keepers[moves], failures) = (keeper, 0);
                }
                None => (failures, may_gain) = (failures + 1, may_gain || slice.is_spent(began)),
            }
        }
        may_gain
    }

    /// A position's verdict, with the seat for which it holds and a move that keeps it.
    fn verdict(
        &mut self,
        position: &Game,
        review: &Review,
        budget: &Budget,
    ) -> Option<(Seat, Verdict, Option<Move>)> {
        let next = |seat| review.judgement_for(seat, position.history().len() + 1);
        match position.status() {
            Status::Won { seat, .. } => Some((seat, Verdict::Win, None)),
            Status::Drawn(_) => Some((Seat::FIRST, Verdict::Draw, None)),
            Status::Turn(seat) if next(seat) == Some(Judgement::Proven(Verdict::Win)) => {
                Some((seat, Verdict::Win, position.undone().first()?.played()))
            }
            Status::Turn(_) if budget.is_spent(Instant::now()) => None,
            Status::Turn(seat) => {
                let proof = self.solver.solve(position, Aim::Verdict, budget)?;
                Some((seat, proof.verdict, Some(proof.best)))
            }
        }
    }

    /// Looks into each move after which its seat stands worse. What was found before is kept, unless
    /// more has been proven since.
    fn find_mistakes(&mut self, review: &mut Review, game: &Game, budget: &Budget) {
        let started = Instant::now();
        let suspect = |(after, step): (usize, &Step)| {
            let judgement = |moves| review.judgement_for(step.seat(), moves);
            let (before, result) = (judgement(after)?, judgement(after + 1)?);
            let (better, reply) = (review.keepers[after], review.keepers[after + 1]);
            Some(Suspect { after, played: step.played()?, before, result, better, reply })
        };
        let suspects = game.history().iter().enumerate().filter_map(suspect);
        let (mut suspects, mut mistakes) =
            (Vec::from_iter(suspects.filter(Suspect::stands_worse)), Vec::new());
        // The late ones are quickest, and leave their time to the others.
        while let Some(suspect) = suspects.pop() {
            let known = review.mistake_after(suspect.after).filter(|known| known.settles(&suspect));
            let share = budget.left_since(started).share(1.0 / (suspects.len() + 1) as f64);
            mistakes.extend(known.cloned().or_else(|| self.examine(game, suspect, &share)));
        }
        mistakes.reverse();
        review.mistakes = mistakes;
    }
}

/// Estimates each position that is not judged, at a lesser depth where the time is short.
fn estimate_all(review: &mut Review, position: &mut Game, budget: &Budget) {
    let started = Instant::now();
    for moves in (0..review.judgements.len()).rev() {
        if review.judgements[moves].is_some() || budget.is_spent(started) {
            continue;
        }
        position.seek(moves);
        let slice = budget.left_since(started).share(2.0 / (moves + 2) as f64);
        let at = |depth| estimate::of_position(position, depth, &slice);
        let found = at(DEPTH).or_else(|| at(DEPTH / 2)).zip(position.status().turn());
        if let Some(((lead, _), seat)) = found {
            review.judgements[moves] = Some(Judgement::Estimated(lead).seen_by(seat));
        }
    }
}
