//! The hub: the one thread that owns every room, and carries out what clients and bots ask.
//!
//! It takes whatever events are waiting as one *batch*, stores their effects in one transaction, and
//! only then lets any reply out. So no client ever hears of a move that a crash could lose. If the
//! store fails, the rooms are put back as they were, and the whole batch is refused.
//!
//! The hub only coordinates. The state is in its parts: [`Rooms`], [`Clients`] and [`Bots`].
//!
//! A room is changed through [`Rooms::touch`], which notes it for the end of the batch. To *charge*
//! a client is to count its messages or bytes against its rate limit. A `code` is always a room's.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::mpsc::Receiver;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::alarms::Alarms;
use super::bots::{BotReply, Bots};
use super::clients::{ClientId, Clients};
use super::event::{HubEvent, ReplayedRoom};
use super::health::Health;
use super::limits::{Limits, WATCHERS_PER_ROOM};
use super::room::{Change, Phase, Room, room_full, view, wire};
use super::rooms::{Rooms, unreadable};
use super::scope::Scope;
use super::slow_jobs::{RequestSlot, SlowJobs};
use super::store::Store;
use crate::engine::Seat;
use crate::net::protocol::{
    Create, ErrorCode, FromClient, FromServer, Join, Joined, PROTOCOL, Refusal, refuse,
};
use crate::net::{Address, Invitation};
use crate::session::{Decision, Revision};

/// The most events in a batch. It is below the size of a client's outbox, so that one batch can't
/// overflow the outbox of a client that keeps reading.
const LARGEST_BATCH: usize = 200;
/// A host that has had no event for this long, not even a pulse, has been suspended.
const LONGEST_LULL: Duration = Duration::from_secs(2);

pub(super) struct Hub {
    rooms: Rooms,
    clients: Clients,
    bots: Bots,
    slow_jobs: SlowJobs,
    alarms: Alarms,
    health: Health,
    limits: Limits,
    scope: Scope,
    public_url: Option<Address>,
    /// The time at which the current event was taken up.
    now: Instant,
}

/// What has become of a request that was not refused.
enum Handled {
    Answered,
    /// The request's room is being replayed on another thread. The request is finished when
    /// [`HubEvent::Replayed`] comes.
    Deferred,
}

/// The place that a client is given in a room.
enum Place {
    NewSeat { seat: Seat, token: String },
    OwnSeat { seat: Seat, token: String },
    Watcher,
}

fn replaced() -> Refusal {
    Refusal::new(ErrorCode::Replaced, "your seat has been taken up in another window")
}

/// The loop, and the end of a batch.
impl Hub {
    pub(super) fn new(
        store: Store,
        limits: Limits,
        scope: Scope,
        public_url: Option<Address>,
        bots: Bots,
        slow_jobs: SlowJobs,
        alarms: Alarms,
    ) -> Self {
        Self {
            rooms: Rooms::new(store, limits.clone()),
            clients: Clients::default(),
            bots,
            slow_jobs,
            alarms,
            health: Health::default(),
            limits,
            scope,
            public_url,
            now: Instant::now(),
        }
    }

    /// Handles batches of events until one of them holds [`HubEvent::Shutdown`].
    pub(super) fn run(mut self, mut inbox: Receiver<HubEvent>) {
        let mut batch = Vec::new();
        // Unlike an `Instant`, the time of day goes on while a laptop sleeps.
        let mut woken_at = SystemTime::now();
        while inbox.blocking_recv_many(&mut batch, LARGEST_BATCH) > 0 {
            // The lull counts from the start of the last batch, since a suspension may begin in one.
            let lull_began = std::mem::replace(&mut woken_at, SystemTime::now());
            if self.scope.is_host()
                && woken_at.duration_since(lull_began).is_ok_and(|lull| lull > LONGEST_LULL)
            {
                self.recover_from_suspension();
            }
            let shutdown =
                batch.extract_if(.., |event| matches!(event, HubEvent::Shutdown(_))).next();
            for event in batch.drain(..) {
                self.handle(event);
            }
            if let Some(HubEvent::Shutdown(farewell)) = shutdown {
                return self.shut_down(farewell);
            }
            self.finish_batch();
        }
    }

    /// Nobody could move while the host was suspended, so that counts as a restart: the clocks go on
    /// from the last event before it, and each waits until its player has connected again.
    fn recover_from_suspension(&mut self) {
        for client in self.clients.all() {
            self.remove_client(client, None);
        }
        for code in self.rooms.codes(|_| true) {
            if let Some(room) = self.rooms.touch(&code) {
                room.resume(Instant::now());
            }
        }
    }

    fn shut_down(mut self, farewell: Option<FromServer>) {
        self.now = Instant::now();
        self.save_running_clocks();
        self.finish_batch();
        if let Some(message) = farewell {
            self.clients.broadcast(self.clients.all().into_iter(), &message);
            self.clients.flush();
        }
    }

    fn handle(&mut self, event: HubEvent) {
        self.now = Instant::now();
        match event {
            HubEvent::Opened { client, address, guesser, outbox } => {
                self.clients.add(client, address, guesser, outbox)
            }
            HubEvent::Request(slot, request) if self.clients.is_served(slot.client) => {
                self.handle_request(&slot, request)
            }
            HubEvent::Replayed(slot, replayed) if self.clients.is_served(slot.client) => {
                let result = self.enter_replayed_room(&slot, *replayed);
                self.finish_request(slot.client, result);
            }
            HubEvent::Closed(client) => self.remove_client(client, None),
            HubEvent::BotMoved { code, reply } => self.play_bot_move(&code, reply),
            HubEvent::BotJudgedDraw { code, revision, seat, accepts } => {
                self.answer_draw_for_bot(&code, revision, seat, accepts)
            }
            HubEvent::Alarm(code) => {
                self.update_clocks(&code);
                self.announce_new_claims(&code);
            }
            HubEvent::HealthCheck(asker) => self.health.add_asker(asker),
            HubEvent::Tick => self.do_housekeeping(),
            HubEvent::Pulse => {}
            // A client that is gone or dismissed gets no answer, and `run` deals with a shutdown.
            HubEvent::Request(..) | HubEvent::Replayed(..) | HubEvent::Shutdown(_) => {}
        }
    }

    /// Stores the batch, sends its messages, and starts the clocks and the bots whose turn it is.
    fn finish_batch(&mut self) {
        // Removing a client tells its room, which makes another small batch.
        loop {
            let is_batch_stored = self.commit_or_refuse();
            let dismissals = self.clients.flush();
            for code in self.rooms.touched() {
                self.update_room(&code, is_batch_stored);
            }
            self.rooms.clear_touched();
            if dismissals.is_empty() {
                break;
            }
            for dismissal in dismissals {
                self.remove_client(dismissal.client, dismissal.reason);
            }
        }
        self.health.answer_askers(self.rooms.store());
    }

    /// Commits the batch, and returns whether that worked. If it didn't, every request in the batch
    /// is refused, and every room that it touched is sent the state that it has gone back to.
    fn commit_or_refuse(&mut self) -> bool {
        let Err(error) = self.rooms.commit() else { return true };
        tracing::error!("the store failed: {error:#}");
        self.health.note_failure();
        let why = "the server can't store that just now; try again";
        self.clients.refuse_batch(Refusal::new(ErrorCode::Storage, why));
        for client in self.rooms.roll_back(self.now) {
            self.clients.dismiss(client, None);
        }
        for code in self.rooms.touched() {
            self.send_state(&code);
        }
        false
    }

    /// Starts or stops a room's clock and its bot, and unloads the room if it is unused. If the batch
    /// was not stored, the alarm and the bot wait for the next tick, or they would fail again at once.
    fn update_room(&mut self, code: &str, is_batch_stored: bool) {
        let alarm = self.rooms.touch(code).and_then(|room| room.run_clock(Instant::now()));
        self.alarms.set(code, if is_batch_stored { alarm } else { None });
        self.rooms.unload_if_unused(code);
        match self.rooms.get(code) {
            Some(room) if is_batch_stored && let Some(level) = room.bot_to_move() => {
                self.bots.ask_for_move(code, level, room.snapshot())
            }
            _ => self.bots.cancel(code),
        }
    }

    fn do_housekeeping(&mut self) {
        self.clients.clean_up(self.limits.time_to_enter_a_room());
        // A failure of the store may have stopped a bot or an alarm. Touching its room makes
        // `update_room` start it again at the end of this batch.
        let is_waiting = |room: &Room| room.bot_to_move().is_some() || room.next_claim().is_some();
        for code in self.rooms.codes(is_waiting) {
            self.rooms.touch(&code);
        }
        self.save_running_clocks();
        // A host's rooms are its player's own games, which may be resumed at any time.
        if !self.scope.is_host() {
            self.rooms.delete_expired();
        }
    }
}

/// Requests from clients.
impl Hub {
    fn handle_request(&mut self, slot: &RequestSlot, request: Result<Box<FromClient>, Refusal>) {
        let client = slot.client;
        let is_a_move = matches!(request.as_deref(), Ok(FromClient::Move { .. }));
        let result = request.and_then(|request| match *request {
            FromClient::Create(request) => self.create(slot, request),
            FromClient::Join(request) => self.join(slot, request),
            FromClient::View => self.send_view(client),
            FromClient::Ping => {
                self.clients.send(client, &FromServer::Pong);
                Ok(Handled::Answered)
            }
            request => self.act(client, request),
        });
        // An accepted move is not charged, since a player can't move faster than their turns come.
        if !is_a_move || result.is_err() {
            self.clients.charge_message(client);
        }
        self.clients.charge_bytes(client, slot.bytes);
        self.finish_request(client, result);
    }

    fn finish_request(&mut self, client: ClientId, result: Result<Handled, Refusal>) {
        match result {
            Ok(Handled::Deferred) => return,
            Ok(Handled::Answered) => {}
            Err(refusal) => self.clients.send(client, &FromServer::Error(refusal)),
        }
        self.clients.finish_request(client);
    }

    /// The room that a client is in, with its clocks up to date.
    fn room_of(&mut self, client: ClientId) -> Result<&mut Room, Refusal> {
        let code = self.clients.room(client).unwrap_or_default().to_string();
        self.update_clocks(&code);
        let no_room = || Refusal::new(ErrorCode::NoRoom, "create or join a room first");
        self.rooms.touch(&code).ok_or_else(no_room)
    }

    /// Sends the `view` message, from which a browser draws the room. A view may be large, so it is
    /// sent only on request, and the client that asks is charged for its size.
    fn send_view(&mut self, client: ClientId) -> Result<Handled, Refusal> {
        let (now, room) = (self.now, self.room_of(client)?);
        let text = view::encode_for(room.seats.seat_of(client), room, now);
        self.clients.charge_bytes(client, text.len());
        self.clients.send_text(client, text.into());
        Ok(Handled::Answered)
    }

    /// Carries out a player's request for the seat that their connection holds. No message can act
    /// for another seat.
    fn act(&mut self, client: ClientId, request: FromClient) -> Result<Handled, Refusal> {
        let (now, room) = (self.now, self.room_of(client)?);
        let Some(seat) = room.seats.seat_of(client) else {
            refuse!(WrongTurn, "a watcher can't play");
        };
        let was_bot_judging_draw = room.bot_to_answer().is_some();
        let change = room.act(seat, request, now)?;
        let (code, move_bytes) = (room.code.clone(), room.moves.bytes());
        if matches!(change, Change::Rearranged) {
            // Everyone in the room is sent all the moves again, and the client that caused that
            // pays.
            self.clients.charge_bytes(client, move_bytes);
        }
        self.publish(&code, change);
        if !was_bot_judging_draw {
            self.ask_bot_about_draw(&code);
        }
        Ok(Handled::Answered)
    }
}

/// Coming into a room, and leaving it.
impl Hub {
    fn check_newcomer(&self, client: ClientId, protocol: Option<u64>) -> Result<(), Refusal> {
        if protocol.is_some_and(|protocol| protocol != PROTOCOL) {
            refuse!(Protocol, "this server speaks protocol {PROTOCOL}");
        }
        if self.clients.room(client).is_some() {
            refuse!(Illegal, "this connection is in a room already; open another");
        }
        Ok(())
    }

    fn create(&mut self, slot: &RequestSlot, request: Create) -> Result<Handled, Refusal> {
        self.check_newcomer(slot.client, request.protocol)?;
        self.scope.check_create(&request)?;
        self.rooms.check_limits(self.creator(slot.client))?;
        Ok(self.defer(slot, slot.bytes, move || ReplayedRoom::Created {
            room: Room::create(&request),
            request,
        }))
    }

    /// The address against which a client's new room is counted. A host's own rooms have no such limit.
    fn creator(&self, client: ClientId) -> Option<IpAddr> {
        self.clients.address(client).filter(|_| !self.scope.is_host())
    }

    fn join(&mut self, slot: &RequestSlot, request: Join) -> Result<Handled, Refusal> {
        let (client, code) = (slot.client, request.room.trim().to_ascii_uppercase());
        self.check_newcomer(client, request.protocol)?;
        let own_seat = self.check_admission(client, &code, &request)?;
        self.update_clocks(&code);
        let Some(room) = self.rooms.touch(&code) else { return self.load(slot, code, request) };
        let place = if let Some((seat, token)) = own_seat {
            // A client that gave up on a stalled connection has made a later one. If the stalled
            // `join` arrives after all, it must not throw the client out of its own seat.
            if room.seats.client_of(seat).is_some_and(|holder| holder > client) {
                self.clients.dismiss(client, Some(replaced()));
                return Ok(Handled::Answered);
            }
            Place::OwnSeat { seat, token }
        } else if !request.watch {
            let (seat, token) = room.sit_down(&request.name, request.new_token)?;
            self.rooms.save(&code);
            Place::NewSeat { seat, token }
        } else if room.seats.watcher_count() < WATCHERS_PER_ROOM {
            Place::Watcher
        } else {
            refuse!(Limit, "that room has too many watchers");
        };
        self.welcome(client, &code, place);
        Ok(Handled::Answered)
    }

    /// Checks that a `join` may enter its room. If its token holds a seat there, returns the two. Only
    /// the room's header (its seats and score, without its moves) is read, so a refusal never costs
    /// a replay of the game.
    fn check_admission(
        &mut self,
        client: ClientId,
        code: &str,
        request: &Join,
    ) -> Result<Option<(Seat, String)>, Refusal> {
        let header = self.rooms.header(code)?;
        let token = request.token.as_ref().or(request.new_token.as_ref());
        // A right token always works, so a guesser can't lock out players who share its address.
        if let (Some(header), Some(token)) = (&header, token)
            && let Some(seat) = header.seat_for(token)
        {
            self.scope.check_join(code)?;
            return Ok(Some((seat, token.clone())));
        }
        if self.clients.has_guessed_too_often(client) {
            refuse!(Limit, "too many wrong guesses; wait a minute, and connect again");
        }
        let Some(header) = header else {
            self.clients.count_wrong_guess(client);
            refuse!(NoRoom, "there is no such room");
        };
        if request.token.is_some() {
            self.clients.count_wrong_guess(client);
            refuse!(
                BadToken,
                "that token is for no seat in this room; its seat may have been given away"
            );
        }
        self.scope.check_join(code)?;
        if request.watch || header.has_free_seat() { Ok(None) } else { Err(room_full()) }
    }

    /// Starts to load the room that a `join` asks for from the store.
    fn load(
        &mut self,
        slot: &RequestSlot,
        code: String,
        request: Join,
    ) -> Result<Handled, Refusal> {
        let source = Box::new(self.rooms.read(&code)?);
        let bytes = source.move_bytes();
        tracing::debug!(bytes, "loading a room");
        self.clients.charge_bytes(slot.client, bytes);
        Ok(self.defer(slot, bytes, move || ReplayedRoom::Loaded {
            room: source.replay(&code),
            source,
            request,
        }))
    }

    /// Runs `replay` on another thread. `bytes` is about the size of what it reads, which decides
    /// its place in the queue.
    fn defer(
        &self,
        slot: &RequestSlot,
        bytes: usize,
        replay: impl FnOnce() -> ReplayedRoom + Send + 'static,
    ) -> Handled {
        let work = move |slot| HubEvent::Replayed(slot, Box::new(replay()));
        self.slow_jobs.submit(slot.clone(), bytes, work);
        Handled::Deferred
    }

    /// Goes on with a deferred `create` or `join`. Anything may have happened meanwhile, so the
    /// request's checks are made again.
    fn enter_replayed_room(
        &mut self,
        slot: &RequestSlot,
        replayed: ReplayedRoom,
    ) -> Result<Handled, Refusal> {
        match replayed {
            ReplayedRoom::Created { room, request } => {
                self.scope.check_create(&request)?;
                let mut room = room?;
                let (seat, token) = room.sit_down(&request.name, request.new_token)?;
                let code = self.rooms.add(room, self.creator(slot.client))?;
                self.scope.note_created(&code);
                self.welcome(slot.client, &code, Place::NewSeat { seat, token });
                Ok(Handled::Answered)
            }
            ReplayedRoom::Loaded { room, source, request } => {
                self.rooms.insert_replayed(room.map_err(unreadable)?, &source, self.now)?;
                self.join(slot, request)
            }
        }
    }

    /// Lets a client into its `place`, and tells the room. The token goes to that client alone.
    fn welcome(&mut self, client: ClientId, code: &str, place: Place) {
        let Some(room) = self.rooms.touch(code) else { return };
        let starts_game = matches!(place, Place::NewSeat { .. }) && room.phase() != Phase::Waiting;
        let (seat, token) = match place {
            Place::NewSeat { seat, token } | Place::OwnSeat { seat, token } => {
                (Some(seat), Some(token))
            }
            Place::Watcher => (None, None),
        };
        if let Some(earlier) = room.seats.connect(client, seat) {
            self.clients.dismiss(earlier, Some(replaced()));
        }
        self.clients.set_room(client, code);
        self.clients.charge_bytes(client, room.moves.bytes());

        let link =
            self.public_url.clone().map(|address| Invitation { address, room: code.into() }.link());
        let joined = Joined { room: code.into(), seat: seat.map(Seat::number), token, link };
        self.clients.send(client, &FromServer::Joined(joined));
        if starts_game {
            self.send_state(code);
        } else {
            room.note_claims(self.now);
            self.clients.send_text(client, wire::encode_state(room, seat, self.now).into());
            let others = room.seats.clients().filter(|&other| other != client);
            self.clients.broadcast(others, &wire::presence(room, self.now));
        }
    }

    /// Closes a client's connection, after sending it the `reason`, and tells its room.
    fn remove_client(&mut self, client: ClientId, reason: Option<Refusal>) {
        let Some(code) = self.clients.remove(client, reason) else { return };
        self.update_clocks(&code);
        let Some(room) = self.rooms.touch(&code) else { return };
        room.seats.disconnect(client, self.now);
        room.note_claims(self.now);
        self.clients.broadcast(room.seats.clients(), &wire::presence(room, self.now));
        if room.seats.is_deserted() {
            // Saving a room renews its expiry date, which counts from when its last client leaves.
            self.rooms.save(&code);
        }
    }
}

/// What happens in a room without a request: its clocks run, and its bots answer.
impl Hub {
    /// Brings a room's clocks up to now, and tells the room if one has run out.
    fn update_clocks(&mut self, code: &str) {
        if let Some(time_out) = self.rooms.touch(code).and_then(|room| room.update_clocks(self.now))
        {
            self.publish(code, time_out);
        }
    }

    /// Stores the clocks that are running, so that a restart gives little time back.
    fn save_running_clocks(&mut self) {
        for code in self.rooms.codes(Room::is_clock_running) {
            self.update_clocks(&code);
            self.rooms.save(&code);
        }
    }

    /// Plays a bot's move, unless the game has changed since the bot was asked. A bot that has
    /// failed must not hang its room, so the first legal move is played for it.
    fn play_bot_move(&mut self, code: &str, reply: BotReply) {
        self.update_clocks(code);
        let Some(room) = self.rooms.get(code) else { return };
        let Some(result) = reply.if_wanted_at(room.snapshot().revision()) else { return };
        // A seat may have been released since the bot was asked, and the game then waits.
        let Some(level) = room.bot_to_move() else { return };
        let is_played = result.is_ok_and(|decisions| {
            decisions.into_iter().all(|decision| self.act_for_bot(code, decision))
        });
        if !is_played {
            tracing::error!(%level, "a bot broke down");
            let fallback =
                self.rooms.get(code).and_then(|room| room.snapshot().fallback_decision());
            if let Some(decision) = fallback {
                self.act_for_bot(code, decision);
            }
        }
    }

    /// Returns whether the room accepted the decision.
    fn act_for_bot(&mut self, code: &str, decision: Decision) -> bool {
        let Some(Ok(change)) = self.rooms.touch(code).map(|room| room.act_for_bot(decision)) else {
            return false;
        };
        self.publish(code, change);
        true
    }

    /// If a draw is on offer in the room, asks the next bot that has not yet answered whether it
    /// accepts.
    fn ask_bot_about_draw(&self, code: &str) {
        if let Some(room) = self.rooms.get(code)
            && let Some(seat) = room.bot_to_answer()
        {
            self.bots.ask_about_draw(code, seat, room.snapshot());
        }
    }

    /// Passes a bot's answer to its room. If the game has changed since the bot was asked, and a draw
    /// is still on offer, the bot is asked again.
    fn answer_draw_for_bot(&mut self, code: &str, revision: Revision, seat: Seat, accepts: bool) {
        self.update_clocks(code);
        let Some(room) = self.rooms.touch(code) else { return };
        if room.snapshot().revision() != revision || room.bot_to_answer() != Some(seat) {
            return self.ask_bot_about_draw(code);
        }
        let answer = if accepts { FromClient::Draw } else { FromClient::Decline };
        if let Ok(change) = room.act(seat, answer, self.now) {
            self.publish(code, change);
            self.ask_bot_about_draw(code);
        }
    }
}

/// Telling a room.
impl Hub {
    /// Stores a change to a room, and tells everyone in it.
    fn publish(&mut self, code: &str, change: Change) {
        let Some(room) = self.rooms.get(code) else { return };
        let proposal = wire::proposal(room);
        match change {
            Change::Stepped(step) => {
                self.broadcast(code, &wire::moved(room, step));
                // A client may take a step for the end of any offer, so one that stands is repeated.
                if proposal.is_some() {
                    self.broadcast(code, &FromServer::Proposal { proposal });
                }
            }
            Change::Rearranged => self.send_state(code),
            Change::Offer => self.broadcast(code, &FromServer::Proposal { proposal }),
        }
        for ended in self.rooms.touch(code).map(Room::take_ended_offers).unwrap_or_default() {
            self.broadcast(code, &FromServer::Ended(ended.into()));
        }
        self.announce_new_claims(code);
        // An open offer doesn't outlast a restart, but its id is stored, and so is never used again.
        self.rooms.save(code);
    }

    fn broadcast(&mut self, code: &str, message: &FromServer) {
        if let Some(room) = self.rooms.get(code) {
            self.clients.broadcast(room.seats.clients(), message);
        }
    }

    /// Tells a room if the game can be claimed from other seats than it was last told.
    fn announce_new_claims(&mut self, code: &str) {
        if let Some(room) = self.rooms.touch(code)
            && room.note_claims(self.now)
        {
            self.clients.broadcast(room.seats.clients(), &wire::presence(room, self.now));
        }
    }

    /// Sends the whole state to everyone in a room.
    fn send_state(&mut self, code: &str) {
        let Some(room) = self.rooms.touch(code) else { return };
        room.note_claims(self.now);
        // A state names its receiver's seat. The watchers have none, so they share one text.
        let mut text_by_seat = HashMap::new();
        for client in room.seats.clients() {
            let seat = room.seats.seat_of(client);
            let encode = || Utf8Bytes::from(wire::encode_state(room, seat, self.now));
            let text = text_by_seat.entry(seat).or_insert_with(encode);
            self.clients.send_text(client, text.clone());
        }
    }
}
