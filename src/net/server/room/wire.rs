//! A room, as its clients are told of it.

use serde::Serialize;

use super::{MoveLog, Phase, Room, SeatHolder};
use crate::engine::Seat;
use crate::net::protocol::{FromServer, State, WAITING, WireSeat, WireStatus, encode};
use crate::player::Player;
use crate::text::words;

/// Encodes as [`FromServer::State`] does, without a copy of each move.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Borrowed<'a> {
    State(State<&'a MoveLog>),
}

impl Room {
    pub(super) fn standing(&self) -> WireStatus {
        let status = self.game().status();
        match self.phase() {
            Phase::Waiting => WireStatus { status: WAITING.into(), turn: None, winner: None },
            _ => WireStatus {
                status: words::status_code(status).into(),
                turn: status.turn().map(Seat::number),
                winner: status.winner().map(Seat::number),
            },
        }
    }

    fn wire_seats(&self) -> Vec<WireSeat> {
        let describe = |(_, player, holder): (Seat, &Player, &SeatHolder)| WireSeat {
            name: (!player.is_human() || holder.token_hash.is_some()).then(|| player.name().into()),
            connected: !player.is_human() || holder.client.is_some(),
            kind: player.kind().to_string(),
        };
        self.seats().map(describe).collect()
    }

    /// The text of the `state` message for a seat, or for the watchers.
    pub(crate) fn state_for(&self, seat: Option<Seat>) -> String {
        let (wins, draws) = self.session.snapshot().earlier_score();
        encode(&Borrowed::State(State {
            wins,
            draws,
            revision: self.revision(),
            moves: &self.moves,
            standing: self.standing(),
            rules: self.game().rules().to_json(),
            seats: self.wire_seats(),
            seat: seat.map(Seat::number),
            watchers: self.watchers.len(),
            rematches: self.rematches,
            proposal: self.proposal.clone(),
        }))
    }

    pub(crate) fn presence(&self) -> FromServer {
        FromServer::Presence { seats: self.wire_seats(), watchers: self.watchers.len() }
    }

    pub(super) fn proposal(&self) -> FromServer {
        FromServer::Proposal { proposal: self.proposal.clone() }
    }
}
