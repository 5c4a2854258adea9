//! The thread that owns every room. It takes whatever events are waiting as one batch, stores
//! their effects in one transaction, and only then lets any reply out.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::time::Instant;

use tokio::sync::mpsc::{Receiver, Sender};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::bots::{Bots, Thinking};
use super::limits::{Allowance, Limits};
use super::room::{Effect, Room};
use super::store::Store;
use crate::engine::{Command, Move, Seat};
use crate::net::protocol::{FromClient, FromServer, Refusal, encode};
use crate::player::PlayerKind;

/// Well below a client's outbox, so that one batch can't overflow a reader that keeps up.
const LARGEST_BATCH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClientId(pub(super) u64);

pub(super) enum Event {
    /// With the address that it is counted under, and the way to it.
    Opened(ClientId, Option<IpAddr>, Sender<Utf8Bytes>),
    Request(ClientId, Result<Box<FromClient>, Refusal>),
    Closed(ClientId),
    BotMoved {
        room: String,
        revision: u64,
        mv: Move,
    },
    Tick,
    Shutdown,
}

pub(super) struct Client {
    pub(super) address: Option<IpAddr>,
    pub(super) room: Option<String>,
    pub(super) wrong_guesses: u32,
    pub(super) since: Instant,
    outbox: Sender<Utf8Bytes>,
    allowance: Allowance,
}

/// What a batch has done, and not yet told anyone.
#[derive(Default)]
pub(super) struct Batch {
    mail: Vec<(ClientId, Utf8Bytes)>,
    /// The rooms that have changed.
    pub(super) rooms: HashSet<String>,
    /// The clients that asked for something.
    askers: Vec<ClientId>,
    pub(super) to_drop: Vec<ClientId>,
    pub(super) failure: Option<anyhow::Error>,
}

pub(super) struct Hub {
    pub(super) store: Store,
    pub(super) limits: Limits,
    /// Those with someone in them. The others are only in the store.
    pub(super) rooms: HashMap<String, Room>,
    pub(super) clients: HashMap<ClientId, Client>,
    pub(super) guesses: HashMap<IpAddr, Allowance>,
    pub(super) batch: Batch,
    bots: Bots,
    thinking: HashMap<String, Thinking>,
}

impl Hub {
    pub(super) fn new(store: Store, limits: Limits, events: &Sender<Event>) -> Self {
        let bots = Bots::start(&limits, events);
        let (rooms, clients, guesses, thinking) = Default::default();
        Self { store, limits, rooms, clients, guesses, batch: Batch::default(), bots, thinking }
    }

    pub(super) fn run(mut self, mut inbox: Receiver<Event>) {
        let mut events = Vec::new();
        while inbox.blocking_recv_many(&mut events, LARGEST_BATCH) > 0 {
            let is_last = events.iter().any(|event| matches!(event, Event::Shutdown));
            events.drain(..).for_each(|event| self.handle(event));
            self.finish_batch();
            if is_last {
                break;
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Opened(id, address, outbox) => {
                let (since, allowance) = (Instant::now(), Allowance::of_messages());
                self.clients.insert(
                    id,
                    Client { address, room: None, wrong_guesses: 0, since, outbox, allowance },
                );
            }
            Event::Request(id, request)
                if self.clients.contains_key(&id) && !self.batch.to_drop.contains(&id) =>
            {
                self.request(id, request)
            }
            Event::Closed(id) => self.drop_client(id),
            Event::BotMoved { room, revision, mv } => self.bot_moved(&room, revision, mv),
            Event::Tick => self.tidy(),
            Event::Request(..) | Event::Shutdown => {}
        }
    }

    fn bot_moved(&mut self, code: &str, revision: u64, mv: Move) {
        let Some(room) = self.rooms.get_mut(code).filter(|room| room.revision() == revision) else {
            return;
        };
        if let Some(Ok(moved)) =
            room.game().status().turn().map(|seat| room.submit(seat, Command::Play(mv)))
        {
            self.publish(code, &moved);
        }
    }

    fn request(&mut self, id: ClientId, request: Result<Box<FromClient>, Refusal>) {
        self.batch.askers.push(id);
        let is_a_move = matches!(request.as_deref(), Ok(FromClient::Move { .. }));
        let result = request.and_then(|request| match *request {
            FromClient::Create(order) => self.create(id, &order),
            FromClient::Join(order) => self.join(id, &order),
            in_a_room => self.act(id, in_a_room),
        });
        let is_free = is_a_move && result.is_ok();
        if let Err(refusal) = result {
            self.send(id, &FromServer::Error(refusal));
        }
        if let Some(client) = self.clients.get_mut(&id)
            && !is_free
        {
            client.allowance.spend();
            if client.allowance.is_spent() {
                self.expel(
                    id,
                    Refusal::new("limit", "too many messages; send at most 20 a second"),
                );
            }
        }
    }

    /// The seat is the one that the connection holds. No message can name another.
    fn act(&mut self, id: ClientId, request: FromClient) -> Result<(), Refusal> {
        let room =
            self.clients.get(&id).and_then(|client| self.rooms.get_mut(client.room.as_ref()?));
        let room = room.ok_or_else(|| Refusal::new("no_room", "create or join a room first"))?;
        let seat: Seat =
            room.seat_of(id).ok_or_else(|| Refusal::new("wrong_turn", "a watcher can't play"))?;
        let code = room.code.clone();
        self.batch.rooms.insert(code.clone());
        match room.act(seat, request)? {
            Effect::Moved(moved) => self.publish(&code, &moved),
            Effect::Proposed(proposal) => self.broadcast(&code, &proposal, None),
            Effect::Agreed => {
                self.save(&code, None);
                self.send_state(&code);
            }
        }
        Ok(())
    }

    fn publish(&mut self, code: &str, moved: &FromServer) {
        self.save(code, None);
        self.broadcast(code, moved, None);
    }

    pub(super) fn save(&mut self, code: &str, creator: Option<&str>) {
        self.batch.rooms.insert(code.into());
        if let (Some(room), None) = (self.rooms.get(code), &self.batch.failure) {
            self.batch.failure = self.store.save(room, creator).err();
        }
    }

    pub(super) fn send(&mut self, id: ClientId, message: &FromServer) {
        self.batch.mail.push((id, encode(message).into()));
    }

    pub(super) fn broadcast(&mut self, code: &str, message: &FromServer, but: Option<ClientId>) {
        let (text, clients) = (
            Utf8Bytes::from(encode(message)),
            self.rooms.get(code).into_iter().flat_map(Room::clients),
        );
        self.batch.mail.extend(clients.filter(|&id| Some(id) != but).map(|id| (id, text.clone())));
    }

    pub(super) fn send_state(&mut self, code: &str) {
        if let Some(room) = self.rooms.get(code) {
            self.batch
                .mail
                .extend(room.clients().map(|id| (id, encode(&room.state_for(id)).into())));
        }
    }

    /// Tells a client why, and then closes its connection.
    pub(super) fn expel(&mut self, id: ClientId, why: Refusal) {
        self.send(id, &FromServer::Error(why));
        self.batch.to_drop.push(id);
    }

    fn finish_batch(&mut self) {
        // Dropping a client tells its room, which is more mail.
        loop {
            let failure = self.batch.failure.take().or_else(|| self.store.commit().err());
            if let Some(error) = &failure {
                tracing::error!("the store failed: {error:#}");
                self.take_back_batch();
            }
            let Batch { mail, rooms, mut to_drop, .. } = std::mem::take(&mut self.batch);
            for (id, text) in mail {
                let is_stalled = self
                    .clients
                    .get(&id)
                    .is_some_and(|client| client.outbox.try_send(text).is_err());
                to_drop.extend(is_stalled.then_some(id));
            }
            // After a failure, the bots try again at the next tick.
            rooms.iter().for_each(|code| self.settle(code, failure.is_none()));
            if to_drop.is_empty() {
                return;
            }
            to_drop.into_iter().for_each(|id| self.drop_client(id));
        }
    }

    /// Puts every changed room back as the store has it, and refuses all that was asked.
    fn take_back_batch(&mut self) {
        let lost = std::mem::take(&mut self.batch);
        if let Err(error) = self.store.roll_back() {
            tracing::error!("the store can't roll back: {error:#}");
        }
        for id in lost.askers {
            self.send(
                id,
                &FromServer::Error(Refusal::new(
                    "storage",
                    "the server can't store that just now; try again",
                )),
            );
        }
        for changed in
            lost.rooms.iter().filter_map(|code| self.rooms.remove(code)).collect::<Vec<_>>()
        {
            let mut stored = self.store.load(&changed.code).ok().flatten();
            stored.iter_mut().for_each(|room| room.inherit(&changed));
            self.batch.to_drop.extend(
                changed
                    .clients()
                    .filter(|&id| !stored.iter().flat_map(Room::clients).any(|kept| kept == id)),
            );
            self.rooms.extend(stored.map(|room| (changed.code.clone(), room)));
            self.send_state(&changed.code);
        }
        let is_a_farewell = |(id, text): &(ClientId, Utf8Bytes)| {
            lost.to_drop.contains(id) && text.starts_with(r#"{"type":"error""#)
        };
        self.batch.mail.extend(lost.mail.into_iter().filter(is_a_farewell));
        self.batch.to_drop.extend(lost.to_drop);
        self.batch.rooms = lost.rooms;
    }

    /// Forgets a room that is empty, and sets its bot thinking if that is to move.
    pub(super) fn settle(&mut self, code: &str, may_think: bool) {
        if self.rooms.get(code).is_some_and(|room| room.clients().next().is_none()) {
            self.rooms.remove(code);
        }
        match self.rooms.get(code).filter(|_| may_think).map(|room| (room, room.kind_to_move())) {
            Some((room, _))
                if self
                    .thinking
                    .get(code)
                    .is_some_and(|asked| asked.revision == room.revision()) => {}
            Some((room, Some(PlayerKind::Bot(level)))) => {
                self.thinking
                    .insert(code.into(), self.bots.ask(code, room.revision(), room.game(), level));
            }
            _ => drop(self.thinking.remove(code)),
        }
    }
}
