//! One piece of work on another thread, which can be cancelled.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::bot::{SEARCH_STACK_BYTES, StopSignal};

/// Called from a job's thread, to tell the job's owner that there is a result to collect.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// A job's work, ready for a thread to run.
pub(super) type Task = Box<dyn FnOnce() + Send>;

/// Runs `task` on a new thread, with a stack that is large enough for a bot's search.
pub(super) fn run_on_a_thread(task: Task) {
    thread::Builder::new()
        .stack_size(SEARCH_STACK_BYTES)
        .spawn(task)
        .expect("the system has a thread to spare");
}

/// Work in progress. Dropping the job cancels the work and throws its results away, so an
/// outdated answer can never arrive. If the work panics, the job ends without a result.
pub(crate) struct Job<T> {
    stop: StopSignal,
    /// The task holds only a weak reference to this. So a task that is still in a queue can see
    /// that its job was dropped, and need not start.
    progress: Arc<Mutex<Progress<T>>>,
}

/// What a job's thread has to tell the job's owner.
struct Progress<T> {
    results: VecDeque<T>,
    has_panicked: bool,
}

fn lock<T>(progress: &Mutex<Progress<T>>) -> MutexGuard<'_, Progress<T>> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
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
        let progress = Progress { results: VecDeque::new(), has_panicked: false };
        let job = Self { stop: StopSignal::default(), progress: Arc::new(Mutex::new(progress)) };
        let (stop, progress) = (job.stop.clone(), Arc::downgrade(&job.progress));
        let task = move || {
            let was_job_dropped = progress.strong_count() == 0;
            if was_job_dropped {
                return;
            }
            let send = |result| {
                let Some(progress) = progress.upgrade() else { return };
                lock(&progress).results.push_back(result);
                waker();
            };
            if panic::catch_unwind(AssertUnwindSafe(|| work(stop, &send))).is_err()
                && let Some(progress) = progress.upgrade()
            {
                lock(&progress).has_panicked = true;
                waker();
            }
        };
        (job, Box::new(task))
    }

    /// Asks the work to stop soon, and to give its best result so far.
    pub(crate) fn hurry(&self) {
        self.stop.raise();
    }

    /// The results that have come since the last call.
    pub(crate) fn results(&self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| lock(&self.progress).results.pop_front())
    }

    /// Whether the work has panicked, so that no more results will come.
    pub(crate) fn has_panicked(&self) -> bool {
        lock(&self.progress).has_panicked
    }

    /// If `job` is done, sets it to `None` and returns its result. A job that has panicked is set
    /// to `None` too, so that nobody goes on waiting for it.
    pub(crate) fn finish(job: &mut Option<Self>) -> Option<T> {
        let result = job.as_ref()?.results().next();
        job.take_if(|job| result.is_some() || job.has_panicked());
        result
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_job_that_panics_wakes_its_owner_and_ends_without_a_result() {
        let (wake, woken) = mpsc::channel();
        let waker = Arc::new(move || wake.send(()).unwrap());
        let mut job = Some(Job::<u8>::spawn(waker, |_| panic!("a fault in a search")));
        woken.recv().unwrap();
        assert_eq!(Job::finish(&mut job), None);
        assert!(job.is_none());
    }
}
