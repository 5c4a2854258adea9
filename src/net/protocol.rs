//! The messages on the wire. `docs/protocol.md` describes them for other programs.
//!
//! Seats are numbered from 1. Each enum that a server sends has an `Unknown` variant, because the
//! protocol has clients ignore what they don't know.

use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::Rejected;
use crate::session::{Choice, MatchData, Offer, OfferKind, Swap2};

/// The version of the protocol.
pub(super) const PROTOCOL: u64 = 1;

/// A message from a client. A `revision` is the latest that the client has seen of its room.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FromClient {
    Create(Create),
    Join(Join),
    Move {
        revision: u64,
        #[serde(rename = "move")]
        text: String,
    },
    /// Makes the choice in a swap2 opening.
    Choose {
        revision: u64,
        choice: Choice,
    },
    Resign,
    /// Asks for a take-back, or agrees to the one that has been asked for.
    Takeback {
        revision: u64,
    },
    /// Asks for a rematch, or agrees to the one that has been asked for.
    Rematch,
    /// Offers a draw, or accepts the one that is on offer.
    Draw,
    /// Declines or withdraws the open proposal: a take-back, a rematch or a draw.
    Decline,
    /// Asks that a player who has been disconnected for too long lose the game.
    Claim,
    /// Asks for everything that is needed to draw the room, including the board and the legal
    /// moves. It is for a client that doesn't know the rules, such as the browser's page.
    View,
}

/// Asks for a new room, and for its first human seat. A client may leave out any field.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Create {
    pub(super) protocol: Option<u64>,
    /// The name of a preset. It is used only if there are no `rules`.
    pub(super) game: Option<String>,
    /// A rule file. It is checked later, so that a mistake in it gets `bad_rules` and not `syntax`.
    pub(super) rules: Option<Value>,
    /// The sender's name.
    pub(super) name: String,
    /// `human` or `bot:LEVEL` for each seat. If the list is empty, every seat is a person's.
    pub(super) seats: Vec<String>,
    /// The moves from which the game starts.
    pub(super) moves: Vec<String>,
    /// The time control, such as `3+2`.
    pub(super) clock: Option<String>,
    /// The number of games that a player must win to win the series.
    pub(super) first_to: Option<u32>,
    /// `swap2`, if the games are to open that way.
    pub(super) opening: Option<String>,
}

/// Asks to enter a room. With a `token`, the client returns to the seat that the token was given
/// for. Without one, it takes a free seat, or only watches if `watch` is set.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Join {
    pub(super) protocol: Option<u64>,
    /// The room's code, in any letter case.
    pub(super) room: String,
    pub(super) name: String,
    pub(super) token: Option<String>,
    pub(super) watch: bool,
}

impl Join {
    /// Asks for a free seat in `room`, without giving a name.
    pub(super) fn to(room: String) -> Self {
        Self { protocol: Some(PROTOCOL), room, ..Self::default() }
    }
}

/// A message from the server. `clocks` are the milliseconds that each seat has left.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FromServer {
    Joined(Joined),
    State(Box<State>),
    /// A step has been added to the game: a move, a resignation, a time-out or an agreed draw.
    Moved {
        revision: u64,
        seat: u8,
        #[serde(rename = "move")]
        text: String,
        #[serde(flatten)]
        progress: Progress,
        #[serde(skip_serializing_if = "Option::is_none")]
        clocks: Option<Vec<u64>>,
    },
    /// A player or a watcher has connected or disconnected.
    Presence {
        seats: Vec<WireSeat>,
        watchers: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        clocks: Option<Vec<u64>>,
    },
    /// The open proposal has changed. `None` means that it was declined.
    Proposal {
        proposal: Option<Proposal>,
    },
    Error(Refusal),
    /// The host is leaving the game, so the server that runs inside the host's program will stop.
    HostLeft,
    #[serde(other)]
    Unknown,
}

/// Tells a client that it has been let into a room. A [`State`] follows.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Joined {
    /// The room's code.
    pub(super) room: String,
    /// A watcher has no seat, and no token.
    pub(super) seat: Option<u8>,
    /// The secret with which the client can return to its seat.
    pub(super) token: Option<String>,
    /// The address of the room's page, if the server has been told its public URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) link: Option<String>,
}

/// A whole room. `Moves` lets the server write the list of moves from its own log, without a copy.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct State<Moves = Vec<String>> {
    pub(super) revision: u64,
    pub(super) moves: Moves,
    #[serde(flatten)]
    pub(super) progress: Progress,
    /// A rule file.
    pub(super) rules: Value,
    pub(super) seats: Vec<WireSeat>,
    /// The receiver's own seat, which a rematch or a swap changes. A watcher has none.
    pub(super) seat: Option<u8>,
    pub(super) watchers: usize,
    /// The number of games before this one in the room.
    pub(super) rematches: u32,
    pub(super) proposal: Option<Proposal>,
    /// The score, the series and the clocks. Its `swap2` is not sent here, but in `progress`.
    #[serde(flatten)]
    pub(super) match_data: MatchData,
}

/// How far a room's game has come.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Progress {
    pub(super) status: WireStatus,
    /// The seat to move.
    pub(super) turn: Option<u8>,
    pub(super) winner: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) opening: Option<WireOpening>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WireStatus {
    /// A seat is still free.
    Waiting,
    Ongoing,
    Win,
    Draw,
    #[serde(other)]
    Unknown,
}

/// How far a swap2 opening has come. In swap2, one player places the first stones, and the other
/// then chooses a side.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct WireOpening {
    pub(super) stage: WireStage,
    /// The seat whose player is to place a stone or to choose.
    pub(super) actor: Option<u8>,
    #[serde(flatten)]
    pub(super) swap2: Swap2,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WireStage {
    Place,
    Choose,
    Over,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct WireSeat {
    /// The player's name. A free seat has none.
    pub(super) name: Option<String>,
    pub(super) connected: bool,
    /// `human` or `bot:LEVEL`.
    pub(super) kind: String,
    /// The milliseconds until the game can be claimed from this seat's player, who is away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) claim_in: Option<u64>,
}

/// An open [`Offer`]. The protocol calls it a proposal.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Proposal {
    pub(super) kind: ProposalKind,
    /// The seats in favour, beginning with the one that asked.
    pub(super) agreed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ProposalKind {
    Takeback,
    Rematch,
    Draw,
    #[serde(other)]
    Unknown,
}

impl From<&Offer> for Proposal {
    fn from(offer: &Offer) -> Self {
        let kind = match offer.kind() {
            OfferKind::Takeback => ProposalKind::Takeback,
            OfferKind::Rematch => ProposalKind::Rematch,
            OfferKind::Draw => ProposalKind::Draw,
        };
        Self { kind, agreed: offer.agreed().iter().map(|seat| seat.number()).collect() }
    }
}

/// The server's `error` message: why it won't do what a client has asked.
#[derive(Clone, Debug, Deserialize, Serialize, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    #[serde(rename = "error")]
    pub(super) code: ErrorCode,
    /// The reason, in words for a person.
    pub(super) message: String,
}

/// The kinds of [`Refusal`]. `docs/protocol.md` says when each is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ErrorCode {
    Syntax,
    OutOfBounds,
    Occupied,
    Illegal,
    GameOver,
    WrongTurn,
    Stale,
    Waiting,
    NoRoom,
    RoomFull,
    BadToken,
    BadRules,
    Protocol,
    Limit,
    Storage,
    Replaced,
    #[serde(other)]
    Unknown,
}

impl From<&Rejected> for ErrorCode {
    /// The wire uses the engine's own code for each reason, so the code is looked up by its name.
    fn from(reason: &Rejected) -> Self {
        Self::deserialize(StrDeserializer::<ValueError>::new(reason.code()))
            .unwrap_or(Self::Unknown)
    }
}

impl Refusal {
    pub(super) fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl From<Rejected> for Refusal {
    fn from(reason: Rejected) -> Self {
        Self::new(ErrorCode::from(&reason), reason)
    }
}

/// Returns early with a [`Refusal`], as `bail!` does with an error. It takes the name of an
/// [`ErrorCode`], and then the arguments of `format!`.
macro_rules! refuse {
    ($code:ident, $($message:tt)+) => {
        return Err($crate::net::protocol::Refusal::new(
            $crate::net::protocol::ErrorCode::$code,
            format!($($message)+),
        ))
    };
}
pub(super) use refuse;

/// Writes a message as JSON.
pub(super) fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("every key of a message is a string")
}
