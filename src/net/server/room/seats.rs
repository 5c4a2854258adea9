//! Who is in a room: who holds each seat, which client speaks for them, and who is watching.
//!
//! A person holds a seat by a *token*, a secret that is settled when they sit down. Only its hash
//! is kept, so a stolen store gives nobody a seat.

use std::time::Instant;

use ring::digest::{SHA256, digest};

use crate::engine::Seat;
use crate::net::server::clients::ClientId;
use crate::session::PlayerKind;

pub(crate) struct Seats {
    /// One for each seat, in turn order.
    holders: Vec<Holder>,
    watchers: Vec<ClientId>,
}

enum Holder {
    Bot,
    /// A person's seat that nobody has taken yet.
    Free,
    Person(Person),
}

struct Person {
    token_hash: String,
    /// The connection on which the person is playing, unless they are away.
    client: Option<ClientId>,
    /// When the person last left.
    left_at: Option<Instant>,
    /// Whether the person has yet to come back since the room was read from the store.
    is_awaited: bool,
}

/// The SHA-256 of a token, in hexadecimal.
pub(crate) fn hash(token: &str) -> String {
    digest(&SHA256, token.as_bytes()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Holder {
    /// A person who is not connected.
    fn with_token_hash(token_hash: String) -> Self {
        Self::Person(Person { token_hash, client: None, left_at: None, is_awaited: false })
    }

    fn person(&self) -> Option<&Person> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    fn person_mut(&mut self) -> Option<&mut Person> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }
}

impl Seats {
    /// Takes each seat's kind of player, and the hash of its token if a person has taken the seat.
    /// Nobody is connected yet.
    pub(super) fn new(seats: impl Iterator<Item = (PlayerKind, Option<String>)>) -> Self {
        let holders = seats.map(|seat| match seat {
            (PlayerKind::Human, Some(token_hash)) => Holder::with_token_hash(token_hash),
            (PlayerKind::Human, None) => Holder::Free,
            _ => Holder::Bot,
        });
        Self { holders: holders.collect(), watchers: Vec::new() }
    }

    pub(super) fn is_free(&self, seat: Seat) -> bool {
        matches!(self.holders[seat.index()], Holder::Free)
    }

    pub(super) fn first_free(&self) -> Option<Seat> {
        self.seats().find(|&seat| self.is_free(seat))
    }

    /// Gives a free seat to the holder of `token`.
    pub(super) fn take(&mut self, seat: Seat, token: &str) {
        self.holders[seat.index()] = Holder::with_token_hash(hash(token));
    }

    /// Makes a person's seat free again, so that their token holds nothing.
    pub(super) fn free(&mut self, seat: Seat) {
        self.holders[seat.index()] = Holder::Free;
    }

    pub(super) fn token_hash(&self, seat: Seat) -> Option<&str> {
        Some(&self.person(seat)?.token_hash)
    }

    /// Moves every holder this many `places` towards the first seat, wrapping round. The session
    /// does the same with its players after a rematch or a swap, and the two must stay in step.
    pub(super) fn move_up(&mut self, places: usize) {
        self.holders.rotate_left(places);
    }

    /// Lets `client` play for `seat`, or watch if there is no seat. Returns the client that has
    /// played for the seat until now.
    pub(crate) fn connect(&mut self, client: ClientId, seat: Option<Seat>) -> Option<ClientId> {
        let Some(seat) = seat else {
            self.watchers.push(client);
            return None;
        };
        let person = self.holders[seat.index()].person_mut()?;
        person.is_awaited = false;
        person.client.replace(client)
    }

    pub(crate) fn disconnect(&mut self, client: ClientId, now: Instant) {
        for person in self.people_mut().filter(|person| person.client == Some(client)) {
            (person.client, person.left_at) = (None, Some(now));
        }
        self.watchers.retain(|&watcher| watcher != client);
    }

    /// Takes over the connections of `unstored`, which is a later state of these seats that the
    /// store failed to keep. Whoever sat down in that state has no seat here, and is left out.
    pub(super) fn take_clients_from(&mut self, unstored: &Self) {
        for person in self.people_mut() {
            let same_person = unstored.people().find(|other| other.token_hash == person.token_hash);
            person.client = same_person.and_then(|other| other.client);
        }
        self.watchers.clone_from(&unstored.watchers);
    }

    /// Every client in the room: the players', and then the watchers'.
    pub(crate) fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.people().filter_map(|person| person.client).chain(self.watchers.iter().copied())
    }

    /// Whether no client is in the room.
    pub(crate) fn is_deserted(&self) -> bool {
        self.clients().next().is_none()
    }

    pub(crate) fn watcher_count(&self) -> usize {
        self.watchers.len()
    }

    /// The seat for which `client` plays. A watcher has none.
    pub(crate) fn seat_of(&self, client: ClientId) -> Option<Seat> {
        self.seats()
            .find(|&seat| self.person(seat).is_some_and(|person| person.client == Some(client)))
    }

    /// The client that plays for `seat`, if its person is connected.
    pub(crate) fn client_of(&self, seat: Seat) -> Option<ClientId> {
        self.person(seat)?.client
    }

    /// Whether the seat has a bot, or a person who is connected.
    pub(super) fn is_present(&self, seat: Seat) -> bool {
        match &self.holders[seat.index()] {
            Holder::Bot => true,
            Holder::Free => false,
            Holder::Person(person) => person.client.is_some(),
        }
    }

    /// When the person in `seat` left, if they are still away.
    pub(super) fn away_since(&self, seat: Seat) -> Option<Instant> {
        self.person(seat).filter(|person| person.client.is_none())?.left_at
    }

    /// Whether the person in `seat` has yet to come back since [`Self::await_the_absent`].
    pub(super) fn is_awaited(&self, seat: Seat) -> bool {
        self.person(seat).is_some_and(|person| person.is_awaited)
    }

    /// Makes everyone who is away count as having left at `now`, through no fault of their own.
    pub(super) fn await_the_absent(&mut self, now: Instant) {
        for person in self.people_mut().filter(|person| person.client.is_none()) {
            (person.left_at, person.is_awaited) = (Some(now), true);
        }
    }

    fn seats(&self) -> impl Iterator<Item = Seat> {
        Seat::all().take(self.holders.len())
    }

    fn person(&self, seat: Seat) -> Option<&Person> {
        self.holders[seat.index()].person()
    }

    fn people(&self) -> impl Iterator<Item = &Person> {
        self.holders.iter().filter_map(Holder::person)
    }

    fn people_mut(&mut self) -> impl Iterator<Item = &mut Person> {
        self.holders.iter_mut().filter_map(Holder::person_mut)
    }
}
