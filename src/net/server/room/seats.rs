//! A room's seats, their tokens, and the clients that hold them.

use std::time::Instant;

use ring::digest::{SHA256, digest};

use super::{ClientId, Room};
use crate::engine::Seat;
use crate::net::protocol::{Refusal, refuse};
use crate::session::{LONGEST_NAME, Player, PlayerKind};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn hash(token: &str) -> String {
    hex(digest(&SHA256, token.as_bytes()).as_ref())
}

pub(crate) fn room_full() -> Refusal {
    Refusal::new("room_full", "every seat in that room is taken")
}

impl Room {
    /// Gives out the first free seat, with its token.
    pub(crate) fn sit_down(&mut self, name: &str) -> Result<(Seat, String), Refusal> {
        if name.chars().count() > LONGEST_NAME {
            refuse!("limit", "a name may have at most {LONGEST_NAME} characters");
        }
        let seat = self.free_seat().ok_or_else(room_full)?;
        let token = hex(&rand::random::<[u8; 16]>());
        self.holders[seat.index()].token_hash = Some(hash(&token));
        if !name.trim().is_empty() {
            self.session.reseat(seat, Player::new(name, PlayerKind::Human));
        }
        Ok((seat, token))
    }

    /// Returns the client that had the seat until now.
    pub(crate) fn connect(&mut self, seat: Seat, client: ClientId) -> Option<ClientId> {
        self.holders[seat.index()].client.replace(client)
    }

    pub(crate) fn disconnect(&mut self, client: ClientId, now: Instant) {
        for holder in self.holders.iter_mut().filter(|holder| holder.client == Some(client)) {
            (holder.client, holder.away_since) = (None, Some(now));
        }
        self.watchers.retain(|&other| other != client);
    }

    /// Takes over the clients of a later state of this room, which the store has lost. Those who
    /// sat down in that state have no seat here.
    pub(super) fn inherit(&mut self, lost: &Self) {
        for holder in self.holders.iter_mut().filter(|holder| holder.token_hash.is_some()) {
            let same = lost.holders.iter().find(|other| other.token_hash == holder.token_hash);
            holder.client = same.and_then(|other| other.client);
        }
        self.claim_after = lost.claim_after;
        self.watchers.clone_from(&lost.watchers);
    }

    pub(crate) fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.holders.iter().filter_map(|holder| holder.client).chain(self.watchers.iter().copied())
    }

    pub(crate) fn seat_of(&self, client: ClientId) -> Option<Seat> {
        self.seats().find(|(.., holder)| holder.client == Some(client)).map(|(seat, ..)| seat)
    }
}
