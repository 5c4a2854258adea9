//! A room, as its clients are told of it.

use std::num::NonZeroU32;
use std::time::Instant;

use serde::Serialize;

use super::{MoveLog, Phase, Room, SeatHolder};
use crate::engine::Seat;
use crate::net::protocol::{FromServer, State, WAITING, WireSeat, WireStatus, encode};
use crate::session::{Clocks, Player};
use crate::text::words;

/// Encodes as [`FromServer::State`] does, without a copy of each move.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Borrowed<'a> {
    State(State<&'a MoveLog>),
}

impl Room {
    pub(super) fn standing(&self) -> WireStatus {
        let (status, clocks) = (self.game().status(), self.clocks());
        let opening = self.wire_opening();
        match self.phase() {
            Phase::Waiting => {
                WireStatus { status: WAITING.into(), turn: None, winner: None, clocks, opening }
            }
            _ => WireStatus {
                status: words::status_code(status).into(),
                turn: status.turn().map(Seat::number),
                winner: status.winner().map(Seat::number),
                clocks,
                opening,
            },
        }
    }

    fn clocks(&self) -> Option<Vec<u64>> {
        self.snapshot().match_state().clocks.as_ref().map(Clocks::millis)
    }

    pub(super) fn wire_seats(&self, now: Instant) -> Vec<WireSeat> {
        let describe = |(seat, player, holder): (Seat, &Player, &SeatHolder)| WireSeat {
            name: (!player.is_human() || holder.token_hash.is_some()).then(|| player.name().into()),
            connected: holder.is_here(player),
            claim_in: self.claim_in(seat, now).map(|wait| wait.as_millis() as u64),
            kind: player.kind().to_string(),
        };
        self.seats().map(describe).collect()
    }

    /// The text of the `state` message for a seat, or for the watchers.
    pub(crate) fn state_for(&self, seat: Option<Seat>, now: Instant) -> String {
        let state = self.snapshot().match_state();
        let mut wins = state.earlier_wins.clone();
        wins.resize(self.holders.len(), 0);
        encode(&Borrowed::State(State {
            wins,
            draws: state.earlier_draws,
            clock: state.control().map(|control| control.to_string()),
            first_to: state.first_to.map(NonZeroU32::get),
            rung: self.snapshot().next_rung().map(|_| state.rung.number()),
            revision: self.revision(),
            moves: &self.moves,
            standing: self.standing(),
            rules: self.game().rules().to_json(),
            seats: self.wire_seats(now),
            seat: seat.map(Seat::number),
            watchers: self.watchers.len(),
            rematches: self.rematches,
            proposal: self.proposal.clone(),
        }))
    }

    pub(crate) fn presence(&self, now: Instant) -> FromServer {
        FromServer::Presence {
            seats: self.wire_seats(now),
            watchers: self.watchers.len(),
            clocks: self.clocks(),
        }
    }

    pub(super) fn proposal(&self) -> FromServer {
        FromServer::Proposal { proposal: self.proposal.clone() }
    }
}
