//! Reviews a game in the background: quickly at first, and then with more care.

use std::time::{Duration, Instant};

use crate::bot::{Budget, StopSignal};
use crate::engine::{Game, Step};
use crate::study::coach::{Coach, Review};
use crate::table::worker::{Job, Waker};

/// The time for each pass over the game. Each pass improves on the one before. The later passes are
/// skipped once a pass has judged every position and explained every mistake in half of its time.
const PASS_TIMES: [Duration; 3] =
    [Duration::from_millis(400), Duration::from_secs(2), Duration::from_secs(8)];

/// A review that fills in over time. The default one has no game, and an empty review.
#[derive(Default)]
pub(super) struct ReviewJob {
    review: Review,
    /// The steps of the game under review.
    steps: Option<Vec<Step>>,
    job: Option<Job<PassResult>>,
}

struct PassResult {
    review: Review,
    is_last: bool,
}

impl ReviewJob {
    /// What has been found so far.
    pub(super) fn review(&self) -> &Review {
        &self.review
    }

    /// Starts to review `game`, unless that is under review already, or is not for two players.
    /// If `game` begins with the same moves as the one reviewed before, their findings are kept.
    pub(super) fn follow(&mut self, game: &Game, waker: Waker) {
        if game.rules().players() != 2 || self.steps.as_deref() == Some(game.history()) {
            return;
        }
        let old_steps = self.steps.replace(game.history().to_vec()).unwrap_or_default();
        let shared = old_steps.iter().zip(game.history()).take_while(|(old, new)| old == new);
        self.review.cut_to(shared.count());
        let (game, review) = (game.clone(), self.review.clone());
        self.job = (game.plies() > 0)
            .then(|| Job::stream(waker, move |stop, send| run_passes(review, &game, &stop, send)));
    }

    /// Takes in the result of the latest pass, if one has finished.
    pub(super) fn poll(&mut self) {
        // A job that has panicked never sends its last result, and would seem to think for ever.
        self.job.take_if(|job| job.has_panicked());
        if let Some(result) = self.job.as_ref().and_then(|job| job.results().last()) {
            self.review = result.review;
            if result.is_last {
                self.job = None;
            }
        }
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.job.is_some()
    }
}

fn run_passes(mut review: Review, game: &Game, stop: &StopSignal, send: &dyn Fn(PassResult)) {
    let mut coach = Coach::new();
    for time in PASS_TIMES {
        let started = Instant::now();
        let budget = Budget::unlimited().with_time(time).with_stop(stop.clone());
        review = coach.improve(review, game, &budget);
        let had_time_to_spare = !budget.share(0.5).is_spent(started);
        if (had_time_to_spare && review.is_thorough()) || stop.is_raised() {
            break;
        }
        send(PassResult { review: review.clone(), is_last: false });
    }
    send(PassResult { review, is_last: true });
}
