//! Whether the server can store a move, which is what `/health` reports.

use std::time::{Duration, Instant};

use tokio::sync::mpsc::Sender;
use tokio::sync::oneshot;

use super::hub::Event;
use super::store::Store;

/// How long a finding holds. It keeps a flood of checks from becoming a flood of writes.
const FRESH: Duration = Duration::from_millis(250);

/// Asks the hub, so a hub that has died is not healthy either.
pub(super) async fn is_healthy(hub: &Sender<Event>) -> bool {
    let (asker, answer) = oneshot::channel();
    hub.send(Event::HealthCheck(asker)).await.is_ok() && answer.await == Ok(true)
}

#[derive(Default)]
pub(super) struct Health {
    pub(super) askers: Vec<oneshot::Sender<bool>>,
    /// Whether the store took a write, and when.
    finding: Option<(bool, Instant)>,
}

impl Health {
    pub(super) fn note_failure(&mut self) {
        self.finding = Some((false, Instant::now()));
    }

    /// This must come between two batches, since it may commit a write of its own.
    pub(super) fn answer_askers(&mut self, store: &Store) {
        for asker in self.askers.drain(..) {
            self.finding.take_if(|(_, found)| found.elapsed() > FRESH);
            let probe = || (store.probe().is_ok(), Instant::now());
            // An asker that has hung up needs no answer.
            let _ = asker.send(self.finding.get_or_insert_with(probe).0);
        }
    }
}
