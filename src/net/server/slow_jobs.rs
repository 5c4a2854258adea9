//! The threads for work that grows with a message or a game: parsing a long message, and playing
//! through a room's moves. On the hub's thread, such work would hold up every room.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::Sender;
use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore};

use super::clients::ClientId;
use super::event::HubEvent;
use crate::table::worker::Pool;

/// A job on this many bytes or more is large. An ordinary game's `create` is smaller, and so is its
/// list of moves.
const LARGE_JOB: usize = 1 << 10;
/// For each of its bytes, a job is placed in the queue as if it had arrived this much later. So
/// smaller jobs overtake it, but not for ever.
const DELAY_PER_BYTE: Duration = Duration::from_micros(100);

/// Two threads, of which one takes only small jobs, so that those never wait for a large one to end.
#[derive(Clone)]
pub(super) struct SlowJobs {
    small_jobs: Pool,
    large_jobs: Pool,
    hub: Sender<HubEvent>,
}

impl SlowJobs {
    pub(super) fn start(hub: Sender<HubEvent>) -> Self {
        Self { small_jobs: Pool::start(1), large_jobs: Pool::start(1), hub }
    }

    /// Queues `work` on about `bytes` bytes for the request in `slot`, and sends its result to the
    /// hub. The work is skipped if the request's connection has closed by the time its turn comes.
    pub(super) fn submit(
        &self,
        slot: RequestSlot,
        bytes: usize,
        work: impl FnOnce(RequestSlot) -> HubEvent + Send + 'static,
    ) {
        let pool = if bytes < LARGE_JOB { &self.small_jobs } else { &self.large_jobs };
        let hub = self.hub.clone();
        pool.submit(DELAY_PER_BYTE * bytes as u32, move || {
            if !slot.is_connection_closed() {
                drop(hub.blocking_send(work(slot)));
            }
        });
    }
}

/// Lets a connection have one request in progress at a time. So its requests keep their order, and
/// it has only one place in any queue. Dropping the gate cancels the work that is still queued.
pub(super) struct RequestGate {
    client: ClientId,
    semaphore: Arc<Semaphore>,
}

/// Stands for the one request that a connection has in progress, and is passed along with it.
/// The connection's next request is not read until every clone of the slot has been dropped.
#[derive(Clone)]
pub(super) struct RequestSlot {
    pub(super) client: ClientId,
    /// The length of the request's message.
    pub(super) bytes: usize,
    permit: Arc<OwnedSemaphorePermit>,
}

impl RequestGate {
    pub(super) fn new(client: ClientId) -> Self {
        Self { client, semaphore: Arc::new(Semaphore::new(1)) }
    }

    /// Waits until the previous request is done with, and returns the slot for the next.
    pub(super) async fn next_slot(&self) -> Result<RequestSlot, AcquireError> {
        let permit = Arc::new(self.semaphore.clone().acquire_owned().await?);
        Ok(RequestSlot { client: self.client, bytes: 0, permit })
    }
}

impl Drop for RequestGate {
    fn drop(&mut self) {
        self.semaphore.close();
    }
}

impl RequestSlot {
    fn is_connection_closed(&self) -> bool {
        self.permit.semaphore().is_closed()
    }
}
