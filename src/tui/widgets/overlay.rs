//! Keeps the coach's notes on a position coming in, without ever holding up a key.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::bot::{Budget, Coach, Value};
use crate::engine::{Game, Move};
use crate::table::{Job, Post};
use crate::tui::board::Notes;

/// After this long on one position, the program is idle again.
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) struct Overlay {
    pub(crate) notes: Notes,
    /// Shared with the job, and kept for the next position.
    coach: Arc<Mutex<Coach>>,
    job: Option<Job<(Move, Value)>>,
    post: Post,
}

impl Overlay {
    pub(crate) fn new(post: &Post) -> Self {
        Self {
            notes: Notes::default(),
            coach: Arc::new(Mutex::new(Coach::new())),
            job: None,
            post: post.clone(),
        }
    }

    /// Starts on a new position. Its moves are weighed only `with_values`, so that a bot that is
    /// thinking has the processor to itself.
    pub(crate) fn look_at(&mut self, game: &Game, with_values: bool) {
        self.notes = Notes { threats: game.threats(), ..Notes::default() };
        let (game, coach) = (game.clone(), self.coach.clone());
        self.job = with_values.then(|| {
            Job::stream(&self.post, move |stop, give| {
                let budget = Budget::unlimited().with_time(PATIENCE).with_stop(stop);
                coach.lock().unwrap_or_else(PoisonError::into_inner).survey(
                    &game,
                    &budget,
                    |mv, value| give((mv, value)),
                );
            })
        });
    }

    /// Takes in what has been proven meanwhile.
    pub(crate) fn poll(&mut self) {
        self.notes.values.extend(self.job.iter().flat_map(Job::results));
    }
}
