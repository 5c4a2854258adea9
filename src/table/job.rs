//! Slow work on a thread of its own.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::{process, thread};

use super::{News, Post};
use crate::bot::StopSignal;

/// Work in progress. Dropping the job cancels the work and throws its result away, so an
/// answer to a question that is no longer asked can never arrive.
pub(crate) struct Job<T> {
    stop: StopSignal,
    result: Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and posts [`News::Wake`] when it is done.
    pub(crate) fn spawn(post: &Post, work: impl FnOnce(StopSignal) -> T + Send + 'static) -> Self {
        let (stop, (finished, result)) = (StopSignal::default(), mpsc::channel());
        let (signal, post) = (stop.clone(), post.clone());
        thread::spawn(move || {
            // Whoever waits for this job would wait for ever, so a panic here ends the program.
            let result = panic::catch_unwind(AssertUnwindSafe(|| work(signal)));
            if finished.send(result.unwrap_or_else(|_| process::exit(101))).is_ok() {
                post(News::Wake);
            }
        });
        Self { stop, result }
    }

    /// Asks for the best result so far.
    pub(crate) fn hurry(&self) {
        self.stop.raise();
    }

    /// Empties `slot` and returns the result, if it holds a job that is done.
    pub(crate) fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.raise();
    }
}
