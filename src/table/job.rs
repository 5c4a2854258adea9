//! Slow work on a thread of its own.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::{process, thread};

use super::{News, Post};
use crate::bot::StopSignal;

/// Work in progress. Dropping the job cancels the work and throws its results away, so an
/// answer to a question that is no longer asked can never arrive.
pub(crate) struct Job<T> {
    stop: StopSignal,
    results: Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and posts [`News::Wake`] when it is done.
    pub(crate) fn spawn(post: &Post, work: impl FnOnce(StopSignal) -> T + Send + 'static) -> Self {
        Self::stream(post, |stop, give| give(work(stop)))
    }

    /// Starts `work`, and posts [`News::Wake`] for each result that it gives.
    pub(crate) fn stream(
        post: &Post,
        work: impl FnOnce(StopSignal, &dyn Fn(T)) + Send + 'static,
    ) -> Self {
        let (stop, (sender, results)) = (StopSignal::default(), mpsc::channel());
        let (signal, post) = (stop.clone(), post.clone());
        let give = move |result| sender.send(result).map_or((), |()| post(News::Wake));
        // Whoever waits for this job would wait for ever, so a panic here ends the program.
        thread::spawn(move || {
            panic::catch_unwind(AssertUnwindSafe(|| work(signal, &give)))
                .unwrap_or_else(|_| process::exit(101))
        });
        Self { stop, results }
    }

    /// Asks for the best result so far.
    pub(crate) fn hurry(&self) {
        self.stop.raise();
    }

    /// The results that have come since the last call.
    pub(crate) fn results(&self) -> impl Iterator<Item = T> {
        self.results.try_iter()
    }

    /// Empties `slot` and returns the result, if it holds a job that is done.
    pub(crate) fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.results().next()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.raise();
    }
}
