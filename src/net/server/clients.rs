//! The hub's connected clients: how much each may still ask, and the messages that wait for them.
//!
//! The hub handles events in batches. Messages are only queued here during a batch, and go out in
//! [`Clients::flush`], once the batch's changes are on the disk.

use std::collections::HashMap;
use std::mem;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::Sender;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::guesses::{Guesser, Guesses};
use super::limits::{LONG_MESSAGE, RateLimit, WRONG_GUESSES_PER_CONNECTION};
use crate::net::protocol::{ErrorCode, FromServer, Refusal, encode};

/// Names one connection. A later connection has a higher id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClientId(pub(super) u64);

/// What the hub puts in a connection's outbox. The connection closes when the outbox is dropped.
pub(super) enum Outgoing {
    /// A message, as JSON.
    Text(Utf8Bytes),
    /// Closes the connection with the WebSocket code "policy violation", since the client broke a
    /// limit.
    CloseOverLimit,
}

/// A client that is to be disconnected at the end of the batch.
pub(super) struct Dismissal {
    pub(super) client: ClientId,
    /// The last message that the client is sent.
    pub(super) reason: Option<Refusal>,
}

struct Client {
    /// The IP address whose limits apply to the client, or `None` if the client is exempt.
    address: Option<IpAddr>,
    guesser: Guesser,
    /// The code of the room that the client is in.
    room: Option<String>,
    /// How many wrong room codes and tokens the client has tried.
    wrong_guesses: u32,
    connected_at: Instant,
    outbox: Sender<Outgoing>,
    rate_limit: RateLimit,
}

#[derive(Default)]
pub(super) struct Clients {
    connected: HashMap<ClientId, Client>,
    guesses: Guesses,
    /// This batch's messages.
    queued: Vec<(ClientId, Utf8Bytes)>,
    /// The sender of each request that this batch has answered.
    answered: Vec<ClientId>,
    dismissals: Vec<Dismissal>,
}

impl Clients {
    pub(super) fn add(
        &mut self,
        id: ClientId,
        address: Option<IpAddr>,
        guesser: Guesser,
        outbox: Sender<Outgoing>,
    ) {
        let client = Client {
            address,
            guesser,
            room: None,
            wrong_guesses: 0,
            connected_at: Instant::now(),
            outbox,
            rate_limit: RateLimit::of_messages(),
        };
        self.connected.insert(id, client);
    }

    /// Forgets a client, and sends it the `reason`. Its connection closes once its outbox is empty.
    /// Returns the code of the room that it was in.
    pub(super) fn remove(&mut self, id: ClientId, reason: Option<Refusal>) -> Option<String> {
        let client = self.connected.remove(&id)?;
        if let Some(reason) = reason {
            let is_over_limit = reason.code == ErrorCode::Limit;
            // A client whose outbox is full isn't reading, and would not see this anyway.
            let _ =
                client.outbox.try_send(Outgoing::Text(encode(&FromServer::Error(reason)).into()));
            if is_over_limit {
                let _ = client.outbox.try_send(Outgoing::CloseOverLimit);
            }
        }
        client.room
    }

    pub(super) fn all(&self) -> Vec<ClientId> {
        self.connected.keys().copied().collect()
    }

    /// Whether the client is connected, and not about to be disconnected.
    pub(super) fn is_served(&self, id: ClientId) -> bool {
        self.connected.contains_key(&id) && self.dismissals.iter().all(|other| other.client != id)
    }

    /// The IP address whose limits apply to a client, or `None` if the client is exempt.
    pub(super) fn address(&self, id: ClientId) -> Option<IpAddr> {
        self.connected.get(&id)?.address
    }

    /// The code of the room that a client is in.
    pub(super) fn room(&self, id: ClientId) -> Option<&str> {
        self.connected.get(&id)?.room.as_deref()
    }

    pub(super) fn set_room(&mut self, id: ClientId, code: &str) {
        if let Some(client) = self.connected.get_mut(&id) {
            client.room = Some(code.into());
        }
    }

    /// Counts one message against a client's rate limit.
    pub(super) fn charge_message(&mut self, id: ClientId) {
        self.charge(id, 1);
    }

    /// Counts the `bytes` that the server has read or sent for a client against that client's rate
    /// limit. Each whole [`LONG_MESSAGE`] of them counts as one message.
    pub(super) fn charge_bytes(&mut self, id: ClientId, bytes: usize) {
        self.charge(id, (bytes / LONG_MESSAGE) as u32);
    }

    fn charge(&mut self, id: ClientId, messages: u32) {
        if let Some(client) = self.connected.get_mut(&id) {
            client.rate_limit.spend(messages);
        }
    }

    /// Counts a wrong room code or token against the client, and against its address.
    pub(super) fn count_wrong_guess(&mut self, id: ClientId) {
        let Some(client) = self.connected.get_mut(&id) else { return };
        client.wrong_guesses += 1;
        self.guesses.count(client.guesser);
    }

    pub(super) fn has_guessed_too_often(&self, id: ClientId) -> bool {
        self.connected.get(&id).is_some_and(|client| {
            client.wrong_guesses >= WRONG_GUESSES_PER_CONNECTION
                || self.guesses.are_too_many(client.guesser)
        })
    }

    /// Dismisses the clients that have stayed outside any room for longer than `allowed`, and
    /// forgets the wrong guesses that no longer count.
    pub(super) fn clean_up(&mut self, allowed: Duration) {
        self.guesses.forget_old();
        for (&id, client) in &self.connected {
            if client.room.is_none() && client.connected_at.elapsed() > allowed {
                let why = "this connection has taken too long to enter a room";
                let reason = Some(Refusal::new(ErrorCode::Limit, why));
                self.dismissals.push(Dismissal { client: id, reason });
            }
        }
    }

    pub(super) fn send(&mut self, id: ClientId, message: &FromServer) {
        self.send_text(id, encode(message).into());
    }

    /// Queues a message that has been encoded already.
    pub(super) fn send_text(&mut self, id: ClientId, text: Utf8Bytes) {
        self.queued.push((id, text));
    }

    pub(super) fn broadcast(&mut self, to: impl Iterator<Item = ClientId>, message: &FromServer) {
        let text = Utf8Bytes::from(encode(message));
        self.queued.extend(to.map(|id| (id, text.clone())));
    }

    /// Notes that a client's request has been answered. Dismisses the client if it has asked too much.
    pub(super) fn finish_request(&mut self, id: ClientId) {
        self.answered.push(id);
        if self.connected.get(&id).is_some_and(|client| client.rate_limit.is_exceeded()) {
            let why = "too many messages; send at most 20 a second, and fewer if they are long";
            self.dismiss(id, Some(Refusal::new(ErrorCode::Limit, why)));
        }
    }

    /// Marks a client to be disconnected at the end of the batch.
    pub(super) fn dismiss(&mut self, client: ClientId, reason: Option<Refusal>) {
        self.dismissals.push(Dismissal { client, reason });
    }

    /// Throws the batch's messages away, and answers each of its requests with `refusal` instead.
    /// The clients that were dismissed are still disconnected.
    pub(super) fn refuse_batch(&mut self, refusal: Refusal) {
        self.queued.clear();
        let senders = mem::take(&mut self.answered);
        self.broadcast(senders.into_iter(), &FromServer::Error(refusal));
    }

    /// Sends the batch's messages. Returns the clients that the caller is to remove: those that were
    /// dismissed, and those whose outboxes are full because they have stopped reading.
    pub(super) fn flush(&mut self) -> Vec<Dismissal> {
        self.answered.clear();
        for (id, text) in mem::take(&mut self.queued) {
            let Some(client) = self.connected.get(&id) else { continue };
            if client.outbox.try_send(Outgoing::Text(text)).is_err() {
                self.dismiss(id, None);
            }
        }
        mem::take(&mut self.dismissals)
    }
}
