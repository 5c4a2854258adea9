//! How clients get into rooms and out of them: creating, joining, leaving, and deleting old rooms.

use jiff::Timestamp;
use rand::seq::IndexedRandom;

use super::hub::{Client, ClientId, Hub};
use super::limits::{RateLimit, WATCHERS_PER_ROOM, WRONG_GUESSES};
use super::room::{Phase, Room};
use crate::engine::Seat;
use crate::net::protocol::{Create, FromServer, Join, PROTOCOL, Refusal, refuse};

/// No vowel, so that no code is a word.
const CODE_LETTERS: &[u8] = b"BCDFGHJKLMNPQRSTVWXZ";
const CODE_LENGTH: usize = 6;

fn unreadable(error: anyhow::Error) -> Refusal {
    tracing::error!("the store can't be read: {error:#}");
    Refusal::new("storage", "the server can't read its rooms just now; try again")
}

impl Hub {
    fn check_newcomer(&self, id: ClientId, protocol: Option<u64>) -> Result<(), Refusal> {
        if protocol.is_some_and(|protocol| protocol != PROTOCOL) {
            refuse!("protocol", "this server speaks protocol {PROTOCOL}");
        }
        match self.clients[&id].room {
            Some(_) => refuse!("illegal", "this connection is in a room already; open another"),
            None => Ok(()),
        }
    }

    pub(super) fn create(&mut self, id: ClientId, order: &Create) -> Result<(), Refusal> {
        self.check_newcomer(id, order.protocol)?;
        let creator = self.clients[&id].address.map(|address| address.to_string());
        self.check_room_limits(creator.as_deref())?;
        let mut room = Room::new(self.unused_code()?, order)?;
        let (seat, token) = room.sit_down(&order.name)?;
        let code = room.code.clone();
        tracing::debug!(game = room.game().rules().name(), "room created");
        self.rooms.insert(code.clone(), room);
        self.save(&code, creator.as_deref());
        self.welcome(id, &code, Some((seat, token)), false);
        Ok(())
    }

    fn check_room_limits(&mut self, creator: Option<&str>) -> Result<(), Refusal> {
        // Finished rooms count, since a rematch can revive them. Empty ones are deleted to make space.
        let has_too_many = |hub: &Self| {
            let rooms = creator.map(|creator| hub.store.count(Some(creator))).transpose();
            Ok::<_, Refusal>(rooms.map_err(unreadable)? >= Some(hub.limits.rooms_per_address))
        };
        let is_full = |hub: &Self| {
            hub.store.count(None).map(|rooms| rooms >= hub.limits.max_rooms).map_err(unreadable)
        };
        if has_too_many(self)? {
            self.free_rooms(creator);
        } else if is_full(self)? {
            self.free_rooms(Some("%"));
        }
        match (has_too_many(self)?, is_full(self)?) {
            (true, _) => refuse!("limit", "there are too many rooms from your address; finish one"),
            (_, true) => refuse!("limit", "the server has no room left; try again later"),
            _ => Ok(()),
        }
    }

    fn unused_code(&self) -> Result<String, Refusal> {
        loop {
            let letters =
                std::iter::repeat_with(|| CODE_LETTERS.choose(&mut rand::rng())).flatten();
            let code: String =
                letters.take(CODE_LENGTH).map(|&letter| char::from(letter)).collect();
            if self.store.load(&code).map_err(unreadable)?.is_none() {
                return Ok(code);
            }
        }
    }

    pub(super) fn join(&mut self, id: ClientId, order: &Join) -> Result<(), Refusal> {
        self.check_newcomer(id, order.protocol)?;
        let client = &self.clients[&id];
        let guesses = client.address.and_then(|address| self.guesses.get(&address));
        let is_barred =
            client.wrong_guesses >= WRONG_GUESSES || guesses.is_some_and(RateLimit::is_exceeded);
        let code = order.room.trim().to_ascii_uppercase();
        if !self.rooms.contains_key(&code) {
            let stored = self.store.load(&code).map_err(unreadable)?;
            self.rooms.extend(stored.map(|room| (code.clone(), room)));
        }
        // If nobody enters the room, it is unloaded again at the end of the batch.
        self.batch.rooms.insert(code.clone());
        // A guesser must not lock out the players who share its address.
        let room = self.rooms.get_mut(&code);
        let token = order.token.clone();
        let own_seat = token.and_then(|token| Some((room.as_ref()?.seat_for(&token)?, token)));
        if is_barred && own_seat.is_none() {
            refuse!("limit", "too many wrong guesses; wait a minute, and connect again");
        }
        let Some(room) = room else {
            return Err(self.wrong_guess(id, "no_room", "there is no such room"));
        };
        let seat = match &order.token {
            Some(_) if own_seat.is_some() => own_seat,
            Some(_) => {
                let why = "that token is for no seat in this room";
                return Err(self.wrong_guess(id, "bad_token", why));
            }
            None if order.watch && room.watchers.len() >= WATCHERS_PER_ROOM => {
                refuse!("limit", "that room has too many watchers")
            }
            None if order.watch => None,
            None => Some(room.sit_down(&order.name)?),
        };
        let is_new = order.token.is_none() && !order.watch;
        let has_filled = is_new && room.phase() != Phase::Waiting;
        if is_new {
            self.save(&code, None);
        }
        self.welcome(id, &code, seat, has_filled);
        Ok(())
    }

    fn wrong_guess(&mut self, id: ClientId, code: &str, why: &str) -> Refusal {
        if let Some(client) = self.clients.get_mut(&id) {
            client.wrong_guesses += 1;
            if let Some(address) = client.address {
                self.guesses.entry(address).or_insert_with(RateLimit::of_guesses).spend();
            }
        }
        Refusal::new(code, why)
    }

    /// Lets a client in, to a seat or to watch. The token goes to it alone.
    fn welcome(
        &mut self,
        id: ClientId,
        code: &str,
        place: Option<(Seat, String)>,
        has_filled: bool,
    ) {
        let (Some(room), Some(client)) = (self.rooms.get_mut(code), self.clients.get_mut(&id))
        else {
            return;
        };
        client.room = Some(code.into());
        let (seat, token) = place.unzip();
        room.watchers.extend(seat.is_none().then_some(id));
        let displaced = seat.and_then(|seat| room.connect(seat, id));
        let (state, presence) = (room.state_for(id), room.presence());

        let joined = FromServer::Joined { room: code.into(), seat: seat.map(Seat::number), token };
        self.send(id, &joined);
        if has_filled {
            self.send_state(code);
        } else {
            self.send(id, &state);
            self.broadcast(code, &presence, Some(id));
        }
        if let Some(other) = displaced {
            self.disconnect(other, "replaced", "your seat has been taken up in another window");
        }
    }

    /// Dropping its outbox closes its connection, once what is in there has gone out.
    pub(super) fn drop_client(&mut self, id: ClientId) {
        let code = self.clients.remove(&id).and_then(|client| client.room);
        let Some(room) = code.and_then(|code| self.rooms.get_mut(&code)) else { return };
        room.disconnect(id);
        let (code, presence) = (room.code.clone(), room.presence());
        if room.clients().next().is_none() {
            // Its time to live counts from now.
            self.save(&code, None);
        }
        self.broadcast(&code, &presence, None);
    }

    pub(super) fn clean_up(&mut self) {
        self.guesses.retain(|_, rate_limit| !rate_limit.is_unused());
        let patience = self.limits.timeout() * 6;
        let is_idle = |client: &Client| client.room.is_none() && client.since.elapsed() > patience;
        let idlers = self.clients.iter().filter(|(_, client)| is_idle(client));
        for id in idlers.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.disconnect(id, "limit", "this connection has taken too long to enter a room");
        }
        let waiting_for_bots = self.rooms.values().filter(|room| room.bot_to_move().is_some());
        self.batch.rooms.extend(waiting_for_bots.map(|room| room.code.clone()));
        self.free_rooms(None);
    }

    /// Deletes the empty rooms whose time is up, and when space is short, some finished ones.
    fn free_rooms(&mut self, finished_by: Option<&str>) {
        let freed = self.store.expired(Timestamp::now(), finished_by).and_then(|codes| {
            let mut empty = codes.iter().filter(|&code| !self.rooms.contains_key(code));
            empty.try_for_each(|code| self.store.delete(code))
        });
        self.batch.failure = self.batch.failure.take().or(freed.err());
    }
}
