//! All the server's rooms: those in memory, and the store that holds every one.
//!
//! The hub handles events in batches. A batch's writes gather in one transaction, which ends in
//! [`Rooms::commit`] or in [`Rooms::roll_back`].

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::time::Instant;

use anyhow::Context;
use jiff::Timestamp;

use super::clients::ClientId;
use super::limits::Limits;
use super::room::{Header, Room, StoredRoom};
use super::store::{Deletable, Store};
use crate::net::invitation::{CODE_LENGTH, CODE_LETTERS};
use crate::net::protocol::{ErrorCode, Refusal, refuse};

/// The most rooms that are deleted in one batch, so that play goes on in between.
const DELETED_AT_ONCE: usize = 50;

pub(super) struct Rooms {
    store: Store,
    limits: Limits,
    /// By code, the rooms that have someone in them or a clock running. The others are only in the
    /// store.
    loaded: HashMap<String, Room>,
    /// The codes of the rooms that this batch may have changed.
    touched: HashSet<String>,
    /// The first write of this batch that failed. No other is tried after it.
    failure: Option<anyhow::Error>,
}

/// Logs why the store can't be read, and returns what the client is told.
pub(super) fn unreadable(error: anyhow::Error) -> Refusal {
    tracing::error!("the store can't be read: {error:#}");
    Refusal::new(ErrorCode::Storage, "the server can't read its rooms just now; try again")
}

impl Rooms {
    pub(super) fn new(store: Store, limits: Limits) -> Self {
        Self { store, limits, loaded: HashMap::new(), touched: HashSet::new(), failure: None }
    }

    pub(super) fn store(&self) -> &Store {
        &self.store
    }

    /// The room with this code, if it is in memory.
    pub(super) fn get(&self, code: &str) -> Option<&Room> {
        self.loaded.get(code)
    }

    /// The room with this code, if it is in memory. The room then counts as touched by this batch.
    pub(super) fn touch(&mut self, code: &str) -> Option<&mut Room> {
        let room = self.loaded.get_mut(code)?;
        if !self.touched.contains(code) {
            self.touched.insert(code.into());
        }
        Some(room)
    }

    /// The codes of the rooms in memory that `is_wanted` accepts.
    pub(super) fn codes(&self, is_wanted: impl Fn(&Room) -> bool) -> Vec<String> {
        self.loaded.values().filter(|room| is_wanted(room)).map(|room| room.code.clone()).collect()
    }

    /// The header of the room with this code, which is all of it but the rules and the moves. The
    /// room may be in memory, or only in the store.
    pub(super) fn header(&self, code: &str) -> Result<Option<Header>, Refusal> {
        match self.loaded.get(code) {
            Some(room) => Ok(Some(Header::of(room))),
            None => self.store.header(code).map_err(unreadable),
        }
    }

    /// Reads a room from the store. Its moves have yet to be played through.
    pub(super) fn read(&self, code: &str) -> Result<StoredRoom, Refusal> {
        self.store.load(code).and_then(|room| room.context("the room is gone")).map_err(unreadable)
    }

    /// Keeps in memory a `room` that was replayed from `source` on another thread. The room is thrown
    /// away if, meanwhile, another copy has been loaded or the stored room has changed.
    pub(super) fn insert_replayed(
        &mut self,
        mut room: Room,
        source: &StoredRoom,
        now: Instant,
    ) -> Result<(), Refusal> {
        if !self.loaded.contains_key(&room.code)
            && self.store.load(&room.code).map_err(unreadable)?.as_ref() == Some(source)
        {
            room.resume(now);
            self.insert(room);
        }
        Ok(())
    }

    /// Gives a new room an unused code, and stores it. Returns the code.
    pub(super) fn add(
        &mut self,
        mut room: Room,
        creator: Option<IpAddr>,
    ) -> Result<String, Refusal> {
        self.check_limits(creator)?;
        let code = self.unused_code()?;
        room.code.clone_from(&code);
        tracing::debug!(game = room.game().rules().name(), "room created");
        if self.failure.is_none() {
            self.failure = self.store.add(&room, creator).err();
        }
        self.insert(room);
        self.save(&code);
        Ok(code)
    }

    /// Keeps a room in memory. It counts as touched, so it is unloaded after this batch if nobody
    /// enters it.
    fn insert(&mut self, mut room: Room) {
        room.claim_after = self.limits.claim_after();
        self.touched.insert(room.code.clone());
        self.loaded.insert(room.code.clone(), room);
    }

    fn unused_code(&self) -> Result<String, Refusal> {
        let letter = |_| char::from(CODE_LETTERS[rand::random_range(..CODE_LETTERS.len())]);
        loop {
            let code: String = (0..CODE_LENGTH).map(letter).collect();
            if self.header(&code)?.is_none() {
                return Ok(code);
            }
        }
    }

    /// Checks that there is space for one more room from `creator`. Finished rooms count, since a
    /// rematch can revive them, but those that nobody is in are deleted to make space.
    pub(super) fn check_limits(&mut self, creator: Option<IpAddr>) -> Result<(), Refusal> {
        if self.has_too_many_from(creator)? {
            self.delete(Deletable::Finished { creator });
        } else if self.is_full()? {
            self.delete(Deletable::Finished { creator: None });
        }
        if self.has_too_many_from(creator)? {
            refuse!(Limit, "there are too many rooms from your address; finish one");
        }
        if self.is_full()? {
            refuse!(Limit, "the server has no room left; try again later");
        }
        Ok(())
    }

    /// Whether the address `creator` has made as many rooms as it may. `None` is an exempt address.
    fn has_too_many_from(&self, creator: Option<IpAddr>) -> Result<bool, Refusal> {
        Ok(creator.is_some()
            && self.store.count(creator).map_err(unreadable)? >= self.limits.rooms_per_address)
    }

    fn is_full(&self) -> Result<bool, Refusal> {
        Ok(self.store.count(None).map_err(unreadable)? >= self.limits.max_rooms)
    }

    /// Writes a room's changes into this batch's transaction.
    pub(super) fn save(&mut self, code: &str) {
        self.touch(code);
        if let (Some(room), None) = (self.loaded.get_mut(code), &self.failure) {
            self.failure = self.store.save(room).err();
        }
    }

    /// Drops a room from memory if nobody is in it, unless a clock in it may yet run out.
    pub(super) fn unload_if_unused(&mut self, code: &str) {
        let is_unused = |room: &Room| room.seats.is_deserted() && !room.is_clock_running();
        if self.loaded.get(code).is_some_and(is_unused) {
            self.loaded.remove(code);
        }
    }

    /// Deletes some of the rooms that nobody has been in for too long.
    pub(super) fn delete_expired(&mut self) {
        self.delete(Deletable::ExpiredBy(Timestamp::now()));
    }

    /// Deletes up to [`DELETED_AT_ONCE`] rooms of the kind `which`, but none that is in memory.
    fn delete(&mut self, which: Deletable) {
        if self.failure.is_none() {
            let is_unused = |code: &str| !self.loaded.contains_key(code);
            let codes = self.store.deletable(which, DELETED_AT_ONCE, is_unused);
            let delete_all =
                |codes: Vec<String>| codes.iter().try_for_each(|code| self.store.delete(code));
            self.failure = codes.and_then(delete_all).err();
        }
    }

    /// Puts this batch's writes on the disk. After an error, the caller must call [`Self::roll_back`].
    pub(super) fn commit(&mut self) -> anyhow::Result<()> {
        match self.failure.take() {
            Some(failure) => Err(failure),
            None => self.store.commit(),
        }
    }

    /// Puts every touched room back as the store has it. Returns the clients that are left with no
    /// place, because the store never got their room or their seat.
    pub(super) fn roll_back(&mut self, now: Instant) -> Vec<ClientId> {
        if let Err(error) = self.store.roll_back() {
            tracing::error!("the store can't roll back: {error:#}");
        }
        let mut displaced = Vec::new();
        for code in &self.touched {
            let Some(changed) = self.loaded.remove(code) else { continue };
            let stored = self.store.load(code).ok().flatten();
            let restored = stored.and_then(|stored| stored.restore(&changed).ok());
            let kept: Vec<_> = restored.iter().flat_map(|room| room.seats.clients()).collect();
            displaced.extend(changed.seats.clients().filter(|id| !kept.contains(id)));
            if let Some(mut room) = restored {
                room.resume(now);
                self.loaded.insert(code.clone(), room);
            }
        }
        displaced
    }

    /// The codes of the rooms that this batch may have changed.
    pub(super) fn touched(&self) -> HashSet<String> {
        self.touched.clone()
    }

    /// Ends the batch: no room counts as touched after this.
    pub(super) fn clear_touched(&mut self) {
        self.touched.clear();
    }
}
