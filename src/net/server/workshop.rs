//! The threads for work that grows with a message or a game: reading a long message, and playing
//! through a room's moves. On the hub, such work would hold up every room.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::Sender;
use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore};

use super::hub::{ClientId, Event};
use crate::table::worker::Pool;

/// In bytes. The `create` of an ordinary game is smaller, and so are its moves.
const LARGE_JOB: usize = 1 << 10;

/// Gives out a connection's turns, one at a time. Dropping it cancels the work that still waits.
pub(super) struct Turns {
    client: ClientId,
    semaphore: Arc<Semaphore>,
}

/// A connection's one request in progress. Its next is not read until every clone of this has
/// been dropped, so its requests keep their order, and it has only one place in any queue.
#[derive(Clone)]
pub(super) struct Turn {
    pub(super) client: ClientId,
    /// Of the message, in bytes.
    pub(super) size: usize,
    permit: Arc<OwnedSemaphorePermit>,
}

impl Turns {
    pub(super) fn of(client: ClientId) -> Self {
        Self { client, semaphore: Arc::new(Semaphore::new(1)) }
    }

    /// Waits until the last turn has ended.
    pub(super) async fn next(&self) -> Result<Turn, AcquireError> {
        let permit = Arc::new(self.semaphore.clone().acquire_owned().await?);
        Ok(Turn { client: self.client, size: 0, permit })
    }
}

impl Drop for Turns {
    fn drop(&mut self) {
        self.semaphore.close();
    }
}

/// Small jobs have a thread to themselves, so that they never wait for a large one to end.
#[derive(Clone)]
pub(super) struct Workshop {
    small_jobs: Pool,
    large_jobs: Pool,
    hub: Sender<Event>,
}

impl Workshop {
    pub(super) fn start(hub: Sender<Event>) -> Self {
        Self { small_jobs: Pool::start(1), large_jobs: Pool::start(1), hub }
    }

    /// Does `work` on about `size` bytes, smaller jobs first, and gives its result to the hub.
    pub(super) fn submit(
        &self,
        turn: Turn,
        size: usize,
        work: impl FnOnce(Turn) -> Event + Send + 'static,
    ) {
        let pool = if size < LARGE_JOB { &self.small_jobs } else { &self.large_jobs };
        let (hub, handicap) = (self.hub.clone(), Duration::from_micros(100 * size as u64));
        pool.submit(handicap, move || {
            if !turn.permit.semaphore().is_closed() {
                drop(hub.blocking_send(work(turn)));
            }
        });
    }
}
