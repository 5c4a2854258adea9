//! One piece of work on another thread, which can be cancelled.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{process, thread};

use crate::bot::StopSignal;

/// Called from a job's thread, to tell the job's owner that there is a result to collect.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// A job's work, ready for a thread to run.
pub(super) type Task = Box<dyn FnOnce() + Send>;

/// Its owner would wait for ever for a task that has panicked, so that ends the program.
pub(super) fn run_or_exit(task: Task) {
    panic::catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|_| process::exit(101))
}

/// Work in progress. Dropping the job cancels the work and throws its results away, so an
/// outdated answer can never arrive.
pub(crate) struct Job<T> {
    stop: StopSignal,
    results: Receiver<T>,
    /// Lets a task that is still in a queue see that its job was dropped, and not start.
    alive: Arc<()>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work` on a new thread.
    pub(crate) fn spawn(waker: Waker, work: impl FnOnce(StopSignal) -> T + Send + 'static) -> Self {
        Self::stream(waker, |stop, send| send(work(stop)))
    }

    /// Starts `work` on a new thread. It may send any number of results.
    pub(crate) fn stream(
        waker: Waker,
        work: impl FnOnce(StopSignal, &dyn Fn(T)) + Send + 'static,
    ) -> Self {
        let (job, task) = Self::prepare(waker, work);
        thread::spawn(move || run_or_exit(task));
        job
    }

    /// Makes a job, and leaves it to the caller to run its task.
    pub(super) fn prepare(
        waker: Waker,
        work: impl FnOnce(StopSignal, &dyn Fn(T)) + Send + 'static,
    ) -> (Self, Task) {
        let (sender, results) = mpsc::channel();
        let job = Self { stop: StopSignal::default(), results, alive: Arc::new(()) };
        let (stop, alive) = (job.stop.clone(), Arc::downgrade(&job.alive));
        let send = move |result| sender.send(result).map_or((), |()| waker());
        let task = move || {
            if alive.strong_count() > 0 {
                work(stop, &send);
            }
        };
        (job, Box::new(task))
    }

    /// Asks for the best result so far.
    pub(crate) fn hurry(&self) {
        self.stop.raise();
    }

    /// The results that have come since the last call.
    pub(crate) fn results(&self) -> impl Iterator<Item = T> {
        self.results.try_iter()
    }

    /// If `job` is done, sets it to `None` and returns its result.
    pub(crate) fn finish(job: &mut Option<Self>) -> Option<T> {
        let result = job.as_ref()?.results().next()?;
        *job = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}
