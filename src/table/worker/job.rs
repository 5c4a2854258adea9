//! One piece of work on another thread, which can be cancelled.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};
use std::{process, thread};

use crate::bot::{STACK, StopSignal};

/// Called from a job's thread, to tell the job's owner that there is a result to collect.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// A job's work, ready for a thread to run.
pub(super) type Task = Box<dyn FnOnce() + Send>;

/// Runs `task` on a new thread, with the stack that a search needs. Whoever waits for a task that
/// has panicked would wait for ever, so that ends the program.
pub(super) fn run_on_a_thread(task: Task) {
    let run = || panic::catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|_| process::exit(101));
    thread::Builder::new().stack_size(STACK).spawn(run).expect("the system has a thread to spare");
}

/// Work in progress. Dropping the job cancels the work and throws its results away, so an
/// outdated answer can never arrive.
pub(crate) struct Job<T> {
    stop: StopSignal,
    /// The task holds this only weakly, so one that is still in a queue can see that its job was
    /// dropped, and not start.
    results: Arc<Mutex<VecDeque<T>>>,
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
        run_on_a_thread(task);
        job
    }

    /// Makes a job, and leaves it to the caller to run its task.
    pub(super) fn prepare(
        waker: Waker,
        work: impl FnOnce(StopSignal, &dyn Fn(T)) + Send + 'static,
    ) -> (Self, Task) {
        let job = Self { stop: StopSignal::default(), results: Arc::default() };
        let (stop, results) = (job.stop.clone(), Arc::downgrade(&job.results));
        let task = move || {
            let send = |result| {
                let Some(results) = results.upgrade() else { return };
                results.lock().unwrap_or_else(PoisonError::into_inner).push_back(result);
                waker();
            };
            if results.strong_count() > 0 {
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
        std::iter::from_fn(|| {
            self.results.lock().unwrap_or_else(PoisonError::into_inner).pop_front()
        })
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
