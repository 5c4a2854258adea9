//! Everything that other threads and tasks can tell the hub.

use std::net::IpAddr;

use tokio::sync::mpsc::Sender;
use tokio::sync::oneshot;

use super::bots::BotReply;
use super::clients::{ClientId, Outgoing};
use super::guesses::Guesser;
use super::room::{Room, StoredRoom};
use super::slow_jobs::RequestSlot;
use crate::engine::Seat;
use crate::net::protocol::{Create, FromClient, FromServer, Join, Refusal};
use crate::session::Revision;

pub(super) enum HubEvent {
    /// A WebSocket has opened.
    Opened {
        client: ClientId,
        /// The IP address whose limits apply to the client, or `None` if the client is exempt.
        address: Option<IpAddr>,
        guesser: Guesser,
        outbox: Sender<Outgoing>,
    },
    /// A client has sent a request. If it could not be parsed, this holds the refusal to send back.
    Request(RequestSlot, Result<Box<FromClient>, Refusal>),
    /// The room that a request was waiting for is ready.
    Replayed(RequestSlot, Box<ReplayedRoom>),
    Closed(ClientId),
    /// The bot in the room with this `code` has chosen its move.
    BotMoved {
        code: String,
        reply: BotReply,
    },
    /// The bot in `seat` has judged the offer of a draw that was open at `revision`.
    BotJudgedDraw {
        code: String,
        revision: Revision,
        seat: Seat,
        accepts: bool,
    },
    /// A clock in the room with this code may have run out, or a player there may have stalled
    /// for too long.
    Alarm(String),
    /// Asks whether the store takes writes.
    HealthCheck(oneshot::Sender<bool>),
    /// Comes every few seconds, for housekeeping.
    Tick,
    /// Comes often on a host, so that a long wait for any event means that the program was suspended.
    Pulse,
    /// Stops the hub. The message, if there is one, goes to every client first.
    Shutdown(Option<FromServer>),
}

/// A room whose moves have been played through on another thread, with what is needed to finish the
/// request that asked for it.
pub(super) enum ReplayedRoom {
    Created { room: Result<Room, Refusal>, request: Create },
    Loaded { room: anyhow::Result<Room>, source: Box<StoredRoom>, request: Join },
}
