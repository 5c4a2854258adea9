//! The threads on which a table's bots think.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Job, Pool, Waker};
use crate::bot::{Budget, NoMove, Strategy, decide};
use crate::engine::Game;
use crate::session::{Decision, Revision, Snapshot, Stage};

/// A bot, shared between its owner and the thread on which it thinks.
pub(crate) type SharedBot = Arc<Mutex<Box<dyn Strategy>>>;

/// A queue of moves to think about. Its threads end when it is dropped.
pub(crate) struct BotWorker(Pool);

/// A move that a bot has been asked for. Dropping this cancels it.
pub(crate) struct PendingMove {
    /// The session's revision (its count of changes) when the move was asked for. If the game has
    /// changed since, as by an undo, the move must not be played, even if it is still legal.
    pub(crate) revision: Revision,
    pub(crate) job: Job<Result<Vec<Decision>, NoMove>>,
}

impl BotWorker {
    pub(crate) fn start(threads: usize) -> Self {
        Self(Pool::start(threads))
    }

    /// Queues a request for `bot`'s move in the snapshot's game.
    pub(crate) fn ask(
        &self,
        bot: SharedBot,
        snapshot: &Snapshot,
        budget: Budget,
        waker: Waker,
    ) -> PendingMove {
        let (game, stage) = (snapshot.game().clone(), snapshot.stage());
        let (job, task) = Job::prepare(waker, move |stop, send| {
            let mut bot = bot.lock().unwrap_or_else(PoisonError::into_inner);
            send(decide_or_fail(bot.as_mut(), &game, stage, &budget.with_stop(stop)));
        });
        let delay = Duration::ZERO;
        self.0.submit(delay, task);
        PendingMove { revision: snapshot.revision(), job }
    }
}

/// Asks `bot` what it does: one move, or at a `stage` of the swap2 opening, its stones or its
/// choice. If the bot panics, the panic becomes an error, so that the game can go on.
pub(crate) fn decide_or_fail(
    bot: &mut dyn Strategy,
    game: &Game,
    stage: Option<Stage>,
    budget: &Budget,
) -> Result<Vec<Decision>, NoMove> {
    let choice = panic::catch_unwind(AssertUnwindSafe(|| decide(bot, game, stage, budget)));
    choice.unwrap_or_else(|_| Err(NoMove::Failed("it broke down".into())))
}
