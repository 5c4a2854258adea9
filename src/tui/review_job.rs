//! Reviews a game in the background: quickly at first, and then with more care.

use std::time::{Duration, Instant};

use crate::bot::Budget;
use crate::engine::{Game, Step};
use crate::study::coach::{Coach, Review};
use crate::table::worker::{Job, Waker};

/// The time for each pass. A pass is the last if it needs less than half of its time.
const PASSES: [Duration; 3] =
    [Duration::from_millis(400), Duration::from_secs(2), Duration::from_secs(8)];

/// The default has no game yet.
#[derive(Default)]
pub(super) struct ReviewJob {
    pub(super) review: Review,
    /// The steps of the game that it is about.
    steps: Option<Vec<Step>>,
    /// Each result says whether it is the last.
    job: Option<Job<(Review, bool)>>,
}

impl ReviewJob {
    /// Starts on `game`, unless that is the one in hand. What is known of its first moves is kept.
    pub(super) fn follow(&mut self, game: &Game, waker: Waker) {
        if game.rules().players() != 2 || self.steps.as_deref() == Some(game.history()) {
            return;
        }
        let known = self.steps.replace(game.history().to_vec()).unwrap_or_default();
        self.review.cut_to(known.iter().zip(game.history()).take_while(|(a, b)| a == b).count());
        let (game, mut review) = (game.clone(), self.review.clone());
        self.job = (game.plies() > 0).then(|| {
            Job::stream(waker, move |stop, send| {
                let mut coach = Coach::new();
                for time in PASSES {
                    let (started, budget) = (
                        Instant::now(),
                        Budget::unlimited().with_time(time).with_stop(stop.clone()),
                    );
                    review = coach.improve(review, &game, &budget);
                    let is_last = !budget.share(0.5).is_spent(started) && review.is_thorough();
                    if is_last || stop.is_raised() {
                        break;
                    }
                    send((review.clone(), false));
                }
                send((review, true));
            })
        });
    }

    pub(super) fn poll(&mut self) {
        if let Some((review, is_last)) = self.job.as_ref().and_then(|job| job.results().last()) {
            self.review = review;
            self.job.take_if(|_| is_last);
        }
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.job.is_some()
    }
}
