//! Wakes the hub when a clock in one of its rooms runs out.

use std::collections::HashMap;
use std::time::Instant;

use tokio::runtime::Handle;
use tokio::sync::mpsc::Sender;
use tokio::task::JoinHandle;

use super::hub::Event;

pub(super) struct Alarms {
    runtime: Handle,
    hub: Sender<Event>,
    /// By room code.
    set: HashMap<String, JoinHandle<()>>,
}

impl Alarms {
    pub(super) fn new(runtime: Handle, hub: Sender<Event>) -> Self {
        Self { runtime, hub, set: HashMap::new() }
    }

    /// Replaces a room's alarm with one for this time, or with none.
    pub(super) fn set(&mut self, code: &str, due: Option<Instant>) {
        self.set.remove(code).inspect(JoinHandle::abort);
        let Some(due) = due else { return };
        let (hub, event) = (self.hub.clone(), Event::Alarm(code.into()));
        let ring = async move {
            tokio::time::sleep_until(due.into()).await;
            drop(hub.send(event).await);
        };
        self.set.insert(code.into(), self.runtime.spawn(ring));
    }
}
