//! Wakes the hub when a clock in one of its rooms runs out, or a game there can be claimed.

use std::collections::HashMap;
use std::time::Instant;

use tokio::runtime::Handle;
use tokio::sync::mpsc::Sender;
use tokio::task::JoinHandle;

use super::event::HubEvent;

pub(super) struct Alarms {
    runtime: Handle,
    hub: Sender<HubEvent>,
    /// By room code, the task that sleeps until the alarm is due.
    timers: HashMap<String, JoinHandle<()>>,
}

impl Alarms {
    pub(super) fn new(runtime: Handle, hub: Sender<HubEvent>) -> Self {
        Self { runtime, hub, timers: HashMap::new() }
    }

    /// Cancels a room's alarm, and sets a new one if a time is `due`.
    pub(super) fn set(&mut self, code: &str, due: Option<Instant>) {
        if let Some(timer) = self.timers.remove(code) {
            timer.abort();
        }
        let Some(due) = due else { return };
        let (hub, event) = (self.hub.clone(), HubEvent::Alarm(code.into()));
        let ring = async move {
            tokio::time::sleep_until(due.into()).await;
            drop(hub.send(event).await);
        };
        self.timers.insert(code.into(), self.runtime.spawn(ring));
    }
}
