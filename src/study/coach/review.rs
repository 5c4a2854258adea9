//! The review of a game for two: who stood better after each move, and every mistake.

use std::time::{Duration, Instant};

use super::judgement::Judgement;
use super::mistake::SuspectedMistake;
use super::{Coach, Mistake, reasons, slide, takeaway};
use crate::bot::ideas::Insight;
use crate::bot::{Aim, Budget, Verdict, estimate};
use crate::engine::{Game, Move, Seat, Status, Step};
use crate::text::Phrase;

/// The depth in plies of every estimate. It is the same throughout, so that estimates can be
/// compared along the game.
const ESTIMATE_DEPTH: u32 = 4;
/// Positions are proven in rounds, and a round's *slice* is the time that it allows for one
/// position. This is the first round's.
const FIRST_SLICE: Duration = Duration::from_millis(2);
/// Each round allows this many times as long as the one before.
const SLICE_GROWTH: u32 = 4;
/// The estimates end when this share of a review's time has passed.
const ESTIMATES_END: f64 = 0.25;
/// The proofs end when this share of a review's time has passed. The rest of the time goes into
/// explaining mistakes.
const PROOFS_END: f64 = 0.6;

/// What the coach has found out about a game so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Review {
    /// How each position stands for the first seat, indexed by the number of moves played. A
    /// position that is not judged yet has `None`.
    pub(crate) judgements: Vec<Option<Judgement>>,
    /// For each proven position, a move that keeps its verdict. It is indexed like `judgements`.
    best_moves: Vec<Option<Move>>,
    /// In the order of the game.
    pub(crate) mistakes: Vec<Mistake>,
    /// What was wrong with the loser's last move, if it allowed an immediate win that another move
    /// would have put off. Such a *slip* need not be a mistake, since the game may have been lost
    /// already. This is `None` if the move is among `mistakes`.
    pub(crate) last_slip: Option<Phrase>,
    /// The idea by which the game was in fact won. Its line is the whole game.
    pub(crate) ending: Option<Insight>,
}

impl Review {
    /// Whether every position is proven, so that no mistake can have been missed.
    pub(crate) fn is_certain(&self) -> bool {
        let is_proven = |found: &Option<Judgement>| matches!(found, Some(Judgement::Proven(_)));
        !self.judgements.is_empty() && self.judgements.iter().all(is_proven)
    }

    /// Whether every position is judged, and every mistake had time for its full explanation.
    pub(crate) fn is_thorough(&self) -> bool {
        self.judgements.iter().all(Option::is_some)
            && self.mistakes.iter().all(|mistake| mistake.is_explained)
    }

    /// The mistake that was made when `moves` moves had been played.
    pub(crate) fn mistake_after(&self, moves: usize) -> Option<&Mistake> {
        self.mistakes.iter().find(|mistake| mistake.moves_before == moves)
    }

    /// The move that decided the game: the last proven mistake of a seat that didn't win, or else
    /// its last estimated mistake.
    pub(crate) fn turning_point(&self, winner: Option<Seat>) -> Option<&Mistake> {
        let by_non_winners = self.mistakes.iter().filter(|mistake| Some(mistake.seat) != winner);
        by_non_winners.max_by_key(|mistake| (mistake.is_proven(), mistake.moves_before))
    }

    /// Forgets everything after the first `moves` moves.
    pub(crate) fn cut_to(&mut self, moves: usize) {
        self.judgements.truncate(moves + 1);
        self.best_moves.truncate(moves + 1);
        (self.last_slip, self.ending) = (None, None);
        self.mistakes.retain(|mistake| mistake.moves_before < moves);
    }

    /// How the position after `moves` moves stands for `seat`.
    pub(crate) fn judgement_for(&self, seat: Seat, moves: usize) -> Option<Judgement> {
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

    /// Spends more time on `review`, which is of `game` or of its first moves.
    pub(crate) fn improve(&mut self, mut review: Review, game: &Game, budget: &Budget) -> Review {
        let (started, mut position) = (Instant::now(), game.clone());
        review.judgements.resize(game.plies() + 1, None);
        review.best_moves.resize(game.plies() + 1, None);
        let (for_estimates, for_proofs) = (budget.share(ESTIMATES_END), budget.share(PROOFS_END));

        let mut slice = FIRST_SLICE;
        let mut more_time_may_help =
            self.prove_all(&mut review, &mut position, slice, &for_estimates);
        estimate_all(&mut review, &mut position, &for_estimates.left_since(started));
        while more_time_may_help && !for_proofs.is_spent(started) {
            slice = slice.saturating_mul(SLICE_GROWTH);
            more_time_may_help =
                self.prove_all(&mut review, &mut position, slice, &for_proofs.left_since(started));
        }
        self.find_mistakes(&mut review, game, &budget.left_since(started));
        // The loser's last move is the one before the winning move.
        let is_listed_as_mistake = review.mistake_after(game.plies().saturating_sub(2)).is_some();
        review.last_slip = if is_listed_as_mistake { None } else { reasons::last_slip(game) };
        review.ending = takeaway::ending_of(game);
        review
    }

    /// Tries to prove each unproven position within `slice`, and returns whether a longer slice
    /// might prove more. It goes backwards from the end, so that each proof can reuse what the
    /// solver learnt from the position after it.
    fn prove_all(
        &mut self,
        review: &mut Review,
        position: &mut Game,
        slice: Duration,
        budget: &Budget,
    ) -> bool {
        let (started, mut failures_in_a_row) = (Instant::now(), 0);
        let mut more_time_may_help = false;
        for moves in (0..review.judgements.len()).rev() {
            if review.is_proven(moves) {
                failures_in_a_row = 0;
                continue;
            }
            position.seek(moves);
            // The further a position is from a proven one, the less likely it is to be proven, and
            // the less time it gets.
            let began = Instant::now();
            let for_position =
                budget.left_since(started).at_most(slice / (1 + failures_in_a_row).min(8));
            match self.verdict(position, review, &for_position) {
                Some((seat, verdict, best)) => {
                    review.judgements[moves] =
                        Some(Judgement::Proven(verdict).for_first_seat(seat));
                    (review.best_moves[moves], failures_in_a_row) = (best, 0);
                }
                None => {
                    failures_in_a_row += 1;
                    more_time_may_help |= for_position.is_spent(began);
                }
            }
        }
        more_time_may_help
    }

    /// A position's verdict, with the seat for which it holds and a move that keeps it.
    fn verdict(
        &mut self,
        position: &Game,
        review: &Review,
        budget: &Budget,
    ) -> Option<(Seat, Verdict, Option<Move>)> {
        let after_next_move = |seat| review.judgement_for(seat, position.history().len() + 1);
        match position.status() {
            Status::Won { seat, .. } => Some((seat, Verdict::Win, None)),
            Status::Drawn(_) => Some((Seat::FIRST, Verdict::Draw, None)),
            // The move that the game went on with is proven to win, so no search is needed.
            // `position` was wound back to here, so that move is the first of those undone.
            Status::Turn(seat)
                if after_next_move(seat) == Some(Judgement::Proven(Verdict::Win)) =>
            {
                Some((seat, Verdict::Win, position.undone().first()?.played()))
            }
            // The solver isn't started if no time is left, or the review has been stopped.
            Status::Turn(_) if budget.is_spent(Instant::now()) => None,
            Status::Turn(seat) => {
                let proof = self.solver.solve(position, Aim::Verdict, budget)?;
                Some((seat, proof.verdict, Some(proof.best)))
            }
        }
    }

    /// Examines each move that deserves a look. A mistake that was found earlier is
    /// kept as it is, unless more has been proven since.
    fn find_mistakes(&mut self, review: &mut Review, game: &Game, budget: &Budget) {
        let started = Instant::now();
        let suspect = |(moves_before, step): (usize, &Step)| {
            Some(SuspectedMistake {
                moves_before,
                played: step.played()?,
                judgement_before: review.judgement_for(step.seat(), moves_before)?,
                judgement_after: review.judgement_for(step.seat(), moves_before + 1)?,
                better: review.best_moves[moves_before],
                reply: review.best_moves[moves_before + 1],
            })
        };
        let moves: Vec<_> = game.history().iter().enumerate().filter_map(suspect).collect();
        let mut suspects: Vec<_> =
            moves.iter().copied().filter(|suspect| suspect.deserves_a_look(game)).collect();
        let mut mistakes = Vec::new();
        // The last moves go first. They are quickest to examine, and leave their time to the
        // others.
        while let Some(suspect) = suspects.pop() {
            let known = review
                .mistake_after(suspect.moves_before)
                .filter(|known| known.is_up_to_date_for(&suspect));
            let share = budget.left_since(started).share(1.0 / (suspects.len() + 1) as f64);
            mistakes.extend(known.cloned().or_else(|| self.examine(game, suspect, &share)));
        }
        mistakes.extend(slide::steps(game, &moves, &mistakes, &budget.left_since(started)));
        mistakes.sort_by_key(|mistake| mistake.moves_before);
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
        // A position may take about twice its even share of the time that is left, since most
        // positions need less than their share.
        let slice = budget.left_since(started).share(2.0 / (moves + 2) as f64);
        let at_depth = |depth| estimate::of_position(position, depth, &slice);
        let found = at_depth(ESTIMATE_DEPTH)
            .or_else(|| at_depth(ESTIMATE_DEPTH / 2))
            .zip(position.status().turn());
        if let Some(((lead, _), seat)) = found {
            review.judgements[moves] = Some(Judgement::Estimated(lead).for_first_seat(seat));
        }
    }
}
