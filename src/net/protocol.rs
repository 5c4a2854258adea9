//! The messages on the wire. `docs/reference/protocol.md` describes them for other programs.
//!
//! Seats are numbered from 1. Each enum that a server sends has an `Unknown` variant, because the
//! protocol has clients ignore what they don't know.

use std::ops::Not;

use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{Rejected, Seat};
use crate::session::{
    Choice, EndedOffer, MatchData, Offer, OfferEnding, OfferError, OfferId, OfferKind, Swap2,
};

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
        /// Set by a client that only asks. If its request crosses a rival's, it is then refused, and
        /// doesn't grant that one.
        #[serde(default)]
        new: bool,
    },
    /// Asks for a rematch, or agrees to the one that has been asked for.
    Rematch,
    /// Offers a draw, or accepts the one that is on offer.
    Draw,
    /// Accepts or declines the proposal with this `id`, and no other.
    Answer {
        id: u64,
        accept: bool,
    },
    /// Ends the sender's own proposal.
    Withdraw,
    /// Declines or withdraws the open proposal, whichever that is.
    Decline,
    /// Asks that a player who has kept the others waiting for too long lose the game.
    Claim,
    /// The room's host frees the seat of a player who is away, so that anyone may take it.
    Release {
        seat: u8,
    },
    /// Asks for a [`FromServer::Pong`]. A browser can't send the WebSocket's own ping.
    Ping,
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
    /// The token for the sender's seat, if the sender has made its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) new_token: Option<String>,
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
    /// A token that the client has made and stored, for the seat that it is about to take. If the
    /// answer is lost, the same `join` again leads to the same seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) new_token: Option<String>,
    pub(super) watch: bool,
}

/// A token of 128 random bits, in hexadecimal.
pub(super) fn new_token() -> String {
    format!("{:032x}", rand::random::<u128>())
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
    /// Someone has connected or disconnected, or the game can be claimed from other seats than before.
    Presence {
        seats: Vec<WireSeat>,
        watchers: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        clocks: Option<Vec<u64>>,
    },
    /// The open proposal has changed. `None` means that it was declined or withdrawn.
    Proposal {
        proposal: Option<Proposal>,
    },
    Ended(Ended),
    Pong,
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
    /// The milliseconds until the game can be claimed from this seat's player, who is away or has not
    /// begun to play. The clock of such a seat doesn't run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) claim_in: Option<u64>,
    /// Whether this seat's player made the room.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) is_host: bool,
    /// Whether the host may give this seat away.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) can_release: bool,
}

/// An open [`Offer`]. The protocol calls it a proposal.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Proposal {
    /// What an answer names. No other proposal in the room has it. The protocol lets a server leave
    /// it out, and such a proposal is accepted by asking for the same thing.
    pub(super) id: Option<u64>,
    pub(super) kind: ProposalKind,
    /// The seats in favour, beginning with the one that asked.
    pub(super) agreed: Vec<u8>,
    /// How many of the game's last steps a take-back would undo.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) undoes: Option<usize>,
}

/// Says how a [`Proposal`] has ended. It follows the message that reports the change.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Ended {
    pub(super) id: u64,
    pub(super) kind: ProposalKind,
    /// The seat that the asker had when they asked.
    pub(super) asker: u8,
    pub(super) how: WireEnding,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) undoes: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WireEnding {
    Accepted,
    Declined,
    Withdrawn,
    /// The game has changed, or another proposal has taken its place.
    Lapsed,
    #[serde(other)]
    Unknown,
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

impl From<OfferKind> for ProposalKind {
    fn from(kind: OfferKind) -> Self {
        match kind {
            OfferKind::Takeback => Self::Takeback,
            OfferKind::Rematch => Self::Rematch,
            OfferKind::Draw => Self::Draw,
        }
    }
}

impl ProposalKind {
    /// Returns `None` for a kind that this program doesn't know.
    pub(super) fn known(self) -> Option<OfferKind> {
        match self {
            Self::Takeback => Some(OfferKind::Takeback),
            Self::Rematch => Some(OfferKind::Rematch),
            Self::Draw => Some(OfferKind::Draw),
            Self::Unknown => None,
        }
    }
}

impl From<&Offer> for Proposal {
    fn from(offer: &Offer) -> Self {
        Self {
            id: Some(offer.id.0),
            kind: offer.kind.into(),
            agreed: offer.agreed.iter().map(|seat| seat.number()).collect(),
            undoes: (offer.kind == OfferKind::Takeback).then_some(offer.undoes),
        }
    }
}

impl From<EndedOffer> for Ended {
    fn from(EndedOffer { id, kind, asker, how, undone }: EndedOffer) -> Self {
        let how = match how {
            OfferEnding::Accepted => WireEnding::Accepted,
            OfferEnding::Declined => WireEnding::Declined,
            OfferEnding::Withdrawn => WireEnding::Withdrawn,
            OfferEnding::Lapsed => WireEnding::Lapsed,
        };
        let undoes = (undone > 0).then_some(undone);
        Self { id: id.0, kind: kind.into(), asker: asker.number(), how, undoes }
    }
}

impl Ended {
    /// Returns `None` for a proposal or an ending that this program doesn't know.
    pub(super) fn known(&self) -> Option<EndedOffer> {
        let how = match self.how {
            WireEnding::Accepted => OfferEnding::Accepted,
            WireEnding::Declined => OfferEnding::Declined,
            WireEnding::Withdrawn => OfferEnding::Withdrawn,
            WireEnding::Lapsed => OfferEnding::Lapsed,
            WireEnding::Unknown => return None,
        };
        let (kind, asker) = (self.kind.known()?, Seat::new(self.asker)?);
        Some(EndedOffer {
            id: OfferId(self.id),
            kind,
            asker,
            how,
            undone: self.undoes.unwrap_or(0),
        })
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

/// The kinds of [`Refusal`]. `docs/reference/protocol.md` says when each is sent.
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
    NotHosted,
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

impl From<OfferError> for Refusal {
    fn from(error: OfferError) -> Self {
        match error {
            OfferError::Stale => Self::new(ErrorCode::Stale, error),
            OfferError::Refused(reason) => reason.into(),
        }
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
