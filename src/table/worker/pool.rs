//! A few threads that work through one queue, in which a quick task may overtake slow ones.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::job::{Task, run_on_a_thread};

/// A handle to the threads. Clones share them, and the threads end when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Pool(Arc<CloseOnDrop>);

/// Closes the queue when the last [`Pool`] is dropped. The threads hold the queue itself, and so
/// don't keep this alive.
struct CloseOnDrop(Arc<Queue>);

#[derive(Default)]
struct Queue {
    waiting: Mutex<Waiting>,
    has_changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    /// The tasks in the order in which they will run: by arrival time plus delay, and then by
    /// serial number.
    tasks: BTreeMap<(Instant, u64), Task>,
    /// The number of tasks that were ever submitted, which gives each its serial number.
    submitted: u64,
    is_closed: bool,
}

impl Pool {
    pub(crate) fn start(threads: usize) -> Self {
        let queue = Arc::new(Queue::default());
        for _ in 0..threads {
            let queue = queue.clone();
            run_on_a_thread(Box::new(move || {
                while let Some(task) = queue.next() {
                    // A task that panics must not take the pool's thread with it.
                    let _ = panic::catch_unwind(AssertUnwindSafe(task));
                }
            }));
        }
        Self(Arc::new(CloseOnDrop(queue)))
    }

    /// Queues a task as if it had arrived `delay` later than it did, so that other tasks may
    /// overtake it, but not for ever. A thread that is free still starts it at once.
    pub(crate) fn submit(&self, delay: Duration, task: impl FnOnce() + Send + 'static) {
        let CloseOnDrop(queue) = &*self.0;
        let mut waiting = queue.lock();
        waiting.submitted += 1;
        let place = (Instant::now() + delay, waiting.submitted);
        waiting.tasks.insert(place, Box::new(task));
        queue.has_changed.notify_one();
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the next task. Returns `None` once the queue is closed.
    fn next(&self) -> Option<Task> {
        let is_idle = |waiting: &mut Waiting| waiting.tasks.is_empty() && !waiting.is_closed;
        let mut waiting = self.has_changed.wait_while(self.lock(), is_idle).ok()?;
        let (_, task) = waiting.tasks.pop_first()?;
        if waiting.is_closed {
            return None;
        }
        Some(task)
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.has_changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_delayed_task_is_overtaken_and_equal_ones_keep_their_order() {
        let pool = Pool::start(1);
        let (blocker, blocked) = mpsc::channel::<()>();
        let (done, order) = mpsc::channel();
        // This keeps the only thread busy until `blocker` is dropped, so that the other tasks
        // queue.
        pool.submit(Duration::ZERO, move || blocked.iter().for_each(drop));
        for (name, delay_in_hours) in [('a', 2), ('b', 0), ('c', 1), ('d', 0)] {
            let done = done.clone();
            pool.submit(Duration::from_hours(delay_in_hours), move || done.send(name).unwrap());
        }
        drop((blocker, done));
        assert_eq!(String::from_iter(order), "bdca");
    }

    #[test]
    fn a_task_that_panics_leaves_the_thread_to_the_next() {
        let (pool, (done, result)) = (Pool::start(1), mpsc::channel());
        pool.submit(Duration::ZERO, || panic!("a fault in a task"));
        pool.submit(Duration::ZERO, move || done.send("done").unwrap());
        assert_eq!(result.recv(), Ok("done"));
    }
}
