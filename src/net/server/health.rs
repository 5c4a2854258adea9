//! Whether the server can store a move, which is what `/health` reports.

use std::time::{Duration, Instant};

use tokio::sync::mpsc::Sender;
use tokio::sync::oneshot;

use super::event::HubEvent;
use super::store::Store;

/// How long the result of a check is reused, so that many requests for `/health` cause few writes.
const CHECK_LIFETIME: Duration = Duration::from_millis(250);

/// Asks the hub whether the store takes writes. If the hub has died, the answer is no.
pub(super) async fn is_healthy(hub: &Sender<HubEvent>) -> bool {
    let (asker, answer) = oneshot::channel();
    hub.send(HubEvent::HealthCheck(asker)).await.is_ok() && answer.await == Ok(true)
}

/// The hub's side of the health check.
#[derive(Default)]
pub(super) struct Health {
    /// The requests that are waiting for an answer.
    askers: Vec<oneshot::Sender<bool>>,
    /// Whether the store took the latest write that was tried for a check, and when.
    last_check: Option<(bool, Instant)>,
}

impl Health {
    pub(super) fn add_asker(&mut self, asker: oneshot::Sender<bool>) {
        self.askers.push(asker);
    }

    /// Counts a batch that could not be stored as a check that failed.
    pub(super) fn note_failure(&mut self) {
        self.last_check = Some((false, Instant::now()));
    }

    /// Answers the waiting requests. It may commit a write of its own, so the hub must have no
    /// transaction open.
    pub(super) fn answer_askers(&mut self, store: &Store) {
        for asker in self.askers.drain(..) {
            // A result that is too old is forgotten, so that the store is probed again.
            self.last_check.take_if(|(_, checked_at)| checked_at.elapsed() > CHECK_LIFETIME);
            let probe = || (store.probe().is_ok(), Instant::now());
            let (is_healthy, _) = *self.last_check.get_or_insert_with(probe);
            // An asker that has hung up needs no answer.
            let _ = asker.send(is_healthy);
        }
    }
}
