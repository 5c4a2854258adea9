//! A few threads that work through one queue, in which a quick task may overtake slow ones.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::job::{Task, run_on_a_thread};

/// Its clones share the threads, which end when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Pool(Arc<Owner>);

/// Closes the queue when it is dropped. The threads hold only the queue.
struct Owner(Arc<Queue>);

#[derive(Default)]
struct Queue {
    waiting: Mutex<Waiting>,
    has_changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    /// By when each counts as having come, and then by a number that keeps the keys apart.
    tasks: BTreeMap<(Instant, u64), Task>,
    submitted: u64,
    is_closed: bool,
}

impl Pool {
    pub(crate) fn start(threads: usize) -> Self {
        let queue = Arc::new(Queue::default());
        for _ in 0..threads {
            let queue = queue.clone();
            run_on_a_thread(Box::new(move || {
                std::iter::from_fn(|| queue.next()).for_each(|task| task())
            }));
        }
        Self(Arc::new(Owner(queue)))
    }

    /// Queues a task as if it came later by `handicap`. So others may overtake it, but not for
    /// ever. A thread that is free starts it at once.
    pub(crate) fn submit(&self, handicap: Duration, task: impl FnOnce() + Send + 'static) {
        let Owner(queue) = &*self.0;
        let mut waiting = queue.lock();
        waiting.submitted += 1;
        let place = (Instant::now() + handicap, waiting.submitted);
        waiting.tasks.insert(place, Box::new(task));
        queue.has_changed.notify_one();
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. There is none once the queue is closed.
    fn next(&self) -> Option<Task> {
        let is_idle = |waiting: &mut Waiting| waiting.tasks.is_empty() && !waiting.is_closed;
        let mut waiting = self.has_changed.wait_while(self.lock(), is_idle).ok()?;
        let (_, task) = waiting.tasks.pop_first().filter(|_| !waiting.is_closed)?;
        Some(task)
    }
}

impl Drop for Owner {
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
    fn a_task_with_a_handicap_is_overtaken_and_equal_ones_keep_their_order() {
        let (pool, (open, gate), (done, order)) =
            (Pool::start(1), mpsc::channel::<()>(), mpsc::channel());
        pool.submit(Duration::ZERO, move || gate.iter().for_each(drop));
        for (name, hours) in [('a', 2), ('b', 0), ('c', 1), ('d', 0)] {
            let done = done.clone();
            pool.submit(Duration::from_hours(hours), move || done.send(name).unwrap());
        }
        drop((open, done));
        assert_eq!(String::from_iter(order), "bdca");
    }
}
