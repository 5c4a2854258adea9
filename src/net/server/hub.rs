//! The thread that owns every room. It takes whatever events are waiting as one batch, stores
//! their effects in one transaction, and only then lets any reply out.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{Receiver, Sender};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::limits::{Limits, RateLimit};
use super::room::{Effect, Room};
use super::store::Store;
use crate::bot::Budget;
use crate::engine::{Command, Seat};
use crate::net::protocol::{FromClient, FromServer, Refusal, encode};
use crate::player::Level;
use crate::worker::{BotWorker, PendingMove};

/// Well below a client's outbox, so that one batch can't overflow a reader that keeps up.
const LARGEST_BATCH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClientId(pub(super) u64);

pub(super) enum Event {
    /// A new client, with the address that it is counted under, and its outbox.
    Opened(ClientId, Option<IpAddr>, Sender<Utf8Bytes>),
    Request(ClientId, Result<Box<FromClient>, Refusal>),
    Closed(ClientId),
    /// The bot of the room with this code has chosen its move.
    BotIsReady(String),
    Tick,
    Shutdown,
}

pub(super) struct Client {
    pub(super) address: Option<IpAddr>,
    pub(super) room: Option<String>,
    pub(super) wrong_guesses: u32,
    pub(super) since: Instant,
    outbox: Sender<Utf8Bytes>,
    rate_limit: RateLimit,
}

/// The effects of a batch of events. Nothing is sent until they are stored.
#[derive(Default)]
pub(super) struct Batch {
    outgoing: Vec<(ClientId, Utf8Bytes)>,
    /// The rooms that have changed.
    pub(super) rooms: HashSet<String>,
    /// The clients that asked for something.
    senders: Vec<ClientId>,
    pub(super) to_drop: Vec<ClientId>,
    pub(super) failure: Option<anyhow::Error>,
}

pub(super) struct Hub {
    pub(super) store: Store,
    pub(super) limits: Limits,
    /// Those with someone in them. The others are only in the store.
    pub(super) rooms: HashMap<String, Room>,
    pub(super) clients: HashMap<ClientId, Client>,
    pub(super) guesses: HashMap<IpAddr, RateLimit>,
    pub(super) batch: Batch,
    bots: BotWorker,
    /// By room code.
    bot_moves: HashMap<String, PendingMove>,
    /// The hub's own inbox, for the bots.
    events: Sender<Event>,
}

impl Hub {
    pub(super) fn new(store: Store, limits: Limits, events: &Sender<Event>) -> Self {
        let (bots, events) = (BotWorker::start(limits.bot_threads.into()), events.clone());
        let (rooms, clients, guesses, batch, bot_moves) = Default::default();
        Self { store, limits, rooms, clients, guesses, batch, bots, bot_moves, events }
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
                let (since, rate_limit) = (Instant::now(), RateLimit::of_messages());
                let client =
                    Client { address, room: None, wrong_guesses: 0, since, outbox, rate_limit };
                self.clients.insert(id, client);
            }
            Event::Request(id, request)
                if self.clients.contains_key(&id) && !self.batch.to_drop.contains(&id) =>
            {
                self.request(id, request)
            }
            Event::Closed(id) => self.drop_client(id),
            Event::BotIsReady(code) => self.play_bot_move(&code),
            Event::Tick => self.clean_up(),
            Event::Request(..) | Event::Shutdown => {}
        }
    }

    fn ask_bot(&self, room: &Room, level: Level) -> PendingMove {
        let (events, code) = (self.events.clone(), room.code.clone());
        let waker = Arc::new(move || drop(events.blocking_send(Event::BotIsReady(code.clone()))));
        let budget = Budget::unlimited().with_time(Duration::from_millis(self.limits.think.into()));
        self.bots.ask(Arc::new(Mutex::new(level.strategy(None))), room.snapshot(), budget, waker)
    }

    fn play_bot_move(&mut self, code: &str) {
        let Some((room, pending)) = self.rooms.get_mut(code).zip(self.bot_moves.get(code)) else {
            return;
        };
        let is_current = pending.revision == room.snapshot().revision();
        let Some(choice) = pending.job.results().next().filter(|_| is_current) else { return };
        // A bot that breaks down must not hang its room, so any legal move will do then.
        let legal = room.game().legal_moves();
        let mv = choice.ok().filter(|mv| legal.contains(mv)).or_else(|| {
            tracing::error!(level = room.bot_to_move().map(display), "a bot broke down");
            legal.first().copied()
        });
        if let Some((seat, mv)) = room.game().status().turn().zip(mv)
            && let Ok(moved) = room.submit(seat, Command::Play(mv))
        {
            self.publish(code, &moved);
        }
    }

    fn request(&mut self, id: ClientId, request: Result<Box<FromClient>, Refusal>) {
        self.batch.senders.push(id);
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
            client.rate_limit.spend();
            if client.rate_limit.is_exceeded() {
                self.disconnect(id, "limit", "too many messages; send at most 20 a second");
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
        let states = room.clients().map(|id| (id, encode(&room.state_for(id)).into()));
        self.batch.outgoing.extend(states);
    }

    /// Tells a client why, and then closes its connection.
    pub(super) fn disconnect(&mut self, id: ClientId, code: &str, why: &str) {
        self.send(id, &FromServer::Error(Refusal::new(code, why)));
        self.batch.to_drop.push(id);
    }

    fn finish_batch(&mut self) {
        // Dropping a client tells its room, which makes more messages to send.
        loop {
            let failure = self.batch.failure.take().or_else(|| self.store.commit().err());
            if let Some(error) = &failure {
                tracing::error!("the store failed: {error:#}");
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
            let mut stored = self.store.load(code).ok().flatten();
            stored.iter_mut().for_each(|room| room.inherit(&changed));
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

    /// Forgets a room that is empty, and sets its bot thinking if that is to move.
    pub(super) fn update_room(&mut self, code: &str, may_think: bool) {
        if self.rooms.get(code).is_some_and(|room| room.clients().next().is_none()) {
            self.rooms.remove(code);
        }
        let room = self.rooms.get(code).filter(|_| may_think);
        let Some((room, level)) = room.and_then(|room| Some((room, room.bot_to_move()?))) else {
            return drop(self.bot_moves.remove(code));
        };
        let revision = room.snapshot().revision();
        if self.bot_moves.get(code).is_none_or(|pending| pending.revision != revision) {
            self.bot_moves.insert(code.into(), self.ask_bot(room, level));
        }
    }
}
