//! The messages that describe a room to its clients.

use std::time::Instant;

use serde::Serialize;

use super::{MoveLog, Phase, Room};
use crate::engine::{Seat, Status, Step};
use crate::net::protocol::{
    FromServer, Progress, Proposal, State, WireOpening, WireSeat, WireStage, WireStatus, encode,
};
use crate::session::{Clocks, MatchData, Player, Snapshot, Stage};

/// Encodes as [`FromServer::State`] does, but takes the moves straight from the room's log.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum BorrowedMessage<'a> {
    State(State<&'a MoveLog>),
}

/// The JSON of the `state` message for the player in `seat`, or for a watcher.
pub(crate) fn encode_state(room: &Room, seat: Option<Seat>, now: Instant) -> String {
    let snapshot = room.snapshot();
    let mut match_data = MatchData::new(snapshot.match_state(), room.game(), snapshot.players());
    // On the wire, the opening is part of the progress.
    match_data.swap2 = None;
    encode(&BorrowedMessage::State(State {
        revision: room.revision(),
        moves: &room.moves,
        progress: progress(room),
        rules: room.game().rules().to_json(),
        seats: seats(room, now),
        seat: seat.map(Seat::number),
        watchers: room.seats.watcher_count(),
        rematches: room.rematches,
        proposal: proposal(room),
        match_data,
    }))
}

/// The message for a `step` that has just been added to the room's game.
pub(crate) fn moved(room: &Room, step: Step) -> FromServer {
    FromServer::Moved {
        revision: room.revision(),
        seat: step.seat().number(),
        text: step.to_string(),
        progress: progress(room),
        clocks: clocks(room),
    }
}

/// The message that says who is in the room.
pub(crate) fn presence(room: &Room, now: Instant) -> FromServer {
    FromServer::Presence {
        seats: seats(room, now),
        watchers: room.seats.watcher_count(),
        clocks: clocks(room),
    }
}

pub(crate) fn proposal(room: &Room) -> Option<Proposal> {
    room.session.open_offer().map(Proposal::from)
}

pub(super) fn progress(room: &Room) -> Progress {
    let (status, turn, winner) = match room.game().status() {
        _ if room.phase() == Phase::Waiting => (WireStatus::Waiting, None, None),
        Status::Turn(seat) => (WireStatus::Ongoing, Some(seat), None),
        Status::Drawn(_) => (WireStatus::Draw, None, None),
        won @ Status::Won { .. } => (WireStatus::Win, None, won.winner()),
    };
    Progress {
        status,
        turn: turn.map(Seat::number),
        winner: winner.map(Seat::number),
        opening: opening(room.snapshot()),
    }
}

fn opening(snapshot: &Snapshot) -> Option<WireOpening> {
    let swap2 = snapshot.swap2()?;
    let (stage, actor) = match snapshot.stage() {
        Some(Stage::Place { .. }) => (WireStage::Place, snapshot.actor()),
        Some(Stage::Choose { .. }) => (WireStage::Choose, snapshot.actor()),
        None => (WireStage::Over, None),
    };
    Some(WireOpening { stage, actor: actor.map(Seat::number), swap2 })
}

/// The milliseconds that each seat has left, if the game has clocks.
pub(super) fn clocks(room: &Room) -> Option<Vec<u64>> {
    room.snapshot().match_state().clocks.as_ref().map(Clocks::millis)
}

pub(super) fn seats(room: &Room, now: Instant) -> Vec<WireSeat> {
    let describe = |(seat, player): (Seat, &Player)| WireSeat {
        name: (!room.seats.is_free(seat)).then(|| player.name().into()),
        connected: room.seats.is_present(seat),
        kind: player.kind().to_string(),
        claim_in: room.claim_in(seat, now).map(|wait| wait.as_millis() as u64),
        is_host: room.host() == Some(seat),
        can_release: room.can_release(seat),
    };
    Seat::all().zip(room.snapshot().players()).map(describe).collect()
}
