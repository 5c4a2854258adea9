//! The threads on which bots think, for a local table and for a server's rooms alike.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::job::{Job, Task, Waker};
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::Move;
use crate::session::{Revision, Snapshot};

/// A bot, shared between its owner and the thread on which it thinks.
pub(crate) type SharedBot = Arc<Mutex<Box<dyn Strategy>>>;

/// A queue of moves to think about. Its threads end when it is dropped.
pub(crate) struct BotWorker(Sender<Task>);

/// A move that a bot has been asked for. Dropping this cancels it.
pub(crate) struct PendingMove {
    /// The move is only for this revision. After an undo it may still be legal, but it is stale.
    pub(crate) revision: Revision,
    pub(crate) job: Job<Result<Move, NoMove>>,
}

impl BotWorker {
    pub(crate) fn start(threads: usize) -> Self {
        let (sender, queue) = mpsc::channel::<Task>();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..threads {
            let queue = queue.clone();
            let tasks = std::iter::from_fn(move || queue.lock().ok()?.recv().ok());
            thread::spawn(move || tasks.for_each(|task| task()));
        }
        Self(sender)
    }

    /// Queues a request for `bot`'s move in the snapshot's game.
    pub(crate) fn ask(
        &self,
        bot: SharedBot,
        snapshot: &Snapshot,
        budget: Budget,
        waker: Waker,
    ) -> PendingMove {
        let game = snapshot.game().clone();
        let (job, task) = Job::prepare(waker, move |stop, send| {
            let mut bot = bot.lock().unwrap_or_else(PoisonError::into_inner);
            let budget = budget.with_stop(stop);
            // A bot that panics must not take the thread, and so the other bots, with it.
            let choice = panic::catch_unwind(AssertUnwindSafe(|| bot.choose(&game, &budget)));
            send(choice.unwrap_or_else(|_| Err(NoMove::Failed("it broke down".into()))));
        });
        // The threads outlive the sender, so this can't fail.
        let _ = self.0.send(task);
        PendingMove { revision: snapshot.revision(), job }
    }
}
