//! What a batch of events has the hub store and send. Nothing is sent until all is stored.

use std::collections::{HashMap, HashSet};

use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::hub::{ClientId, Hub};
use super::room::Room;
use crate::net::protocol::{FromServer, Refusal, encode};

#[derive(Default)]
pub(super) struct Batch {
    pub(super) outgoing: Vec<(ClientId, Utf8Bytes)>,
    /// The rooms that may have changed.
    pub(super) rooms: HashSet<String>,
    /// The clients whose requests have been answered.
    pub(super) senders: Vec<ClientId>,
    pub(super) to_drop: Vec<ClientId>,
    failure: Option<anyhow::Error>,
}

impl Batch {
    /// Writes to the store, unless the batch is lost already.
    pub(super) fn write(&mut self, write: impl FnOnce() -> anyhow::Result<()>) {
        if self.failure.is_none() {
            self.failure = write().err();
        }
    }
}

impl Hub {
    pub(super) fn save(&mut self, code: &str) {
        self.batch.rooms.insert(code.into());
        if let Some(room) = self.rooms.get_mut(code) {
            self.batch.write(|| self.store.save(room));
        }
    }

    pub(super) fn send(&mut self, id: ClientId, message: &FromServer) {
        self.batch.outgoing.push((id, encode(message).into()));
    }

    pub(super) fn broadcast(&mut self, code: &str, message: &FromServer, but: Option<ClientId>) {
        let text = Utf8Bytes::from(encode(message));
        let clients = self.rooms.get(code).into_iter().flat_map(Room::clients);
        let copies = clients.filter(|&id| Some(id) != but).map(|id| (id, text.clone()));
        self.batch.outgoing.extend(copies);
    }

    pub(super) fn send_state(&mut self, code: &str) {
        let Some(room) = self.rooms.get(code) else { return };
        // The watchers share one text, however many they are.
        let mut texts = HashMap::new();
        for id in room.clients() {
            let text = texts.entry(room.seat_of(id));
            let text =
                text.or_insert_with_key(|&seat| Utf8Bytes::from(room.state_for(seat, self.now)));
            self.batch.outgoing.push((id, text.clone()));
        }
    }

    /// Tells a client why, and then closes its connection.
    pub(super) fn disconnect(&mut self, id: ClientId, code: &str, why: &str) {
        self.send(id, &FromServer::Error(Refusal::new(code, why)));
        self.batch.to_drop.push(id);
    }

    pub(super) fn finish_batch(&mut self) {
        // Dropping a client tells its room, which makes more messages to send.
        loop {
            let failure = self.batch.failure.take().or_else(|| self.store.commit().err());
            if let Some(error) = &failure {
                tracing::error!("the store failed: {error:#}");
                self.health.note_failure();
                self.roll_back_batch();
            }
            let Batch { outgoing, rooms, mut to_drop, .. } = std::mem::take(&mut self.batch);
            for (id, text) in outgoing {
                let client = self.clients.get(&id);
                let is_stalled = client.is_some_and(|client| client.outbox.try_send(text).is_err());
                to_drop.extend(is_stalled.then_some(id));
            }
            // After a failure, the bots try again at the next tick.
            rooms.iter().for_each(|code| self.update_room(code, failure.is_none()));
            if to_drop.is_empty() {
                return;
            }
            to_drop.into_iter().for_each(|id| self.drop_client(id));
        }
    }

    /// Puts every changed room back as the store has it, and refuses all that was asked.
    fn roll_back_batch(&mut self) {
        let lost = std::mem::take(&mut self.batch);
        if let Err(error) = self.store.roll_back() {
            tracing::error!("the store can't roll back: {error:#}");
        }
        let refusal = Refusal::new("storage", "the server can't store that just now; try again");
        lost.senders.iter().for_each(|&id| self.send(id, &FromServer::Error(refusal.clone())));
        for code in &lost.rooms {
            let Some(changed) = self.rooms.remove(code) else { continue };
            let stored = self.store.load(code).ok().flatten();
            let mut stored = stored.and_then(|stored| changed.rolled_back(&stored).ok());
            stored.iter_mut().for_each(|room| room.wake(self.now));
            let kept: Vec<_> = stored.iter().flat_map(Room::clients).collect();
            self.batch.to_drop.extend(changed.clients().filter(|id| !kept.contains(id)));
            self.rooms.extend(stored.map(|room| (changed.code.clone(), room)));
            self.send_state(&changed.code);
        }
        let explains_a_drop = |(id, text): &(ClientId, Utf8Bytes)| {
            lost.to_drop.contains(id) && text.starts_with(r#"{"type":"error""#)
        };
        self.batch.outgoing.extend(lost.outgoing.into_iter().filter(explains_a_drop));
        self.batch.to_drop.extend(lost.to_drop);
        self.batch.rooms = lost.rooms;
    }
}
