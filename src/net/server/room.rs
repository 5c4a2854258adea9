//! One room: a session, who holds each seat, and what they have agreed to. It does no I/O.

use anyhow::Result;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hub::ClientId;
use crate::engine::{Command, Event, Game, Rejected, Rules, Seat, Step, excerpt};
use crate::net::protocol::{
    Create, FromClient, FromServer, Proposal, Refusal, State, WAITING, WireSeat, WireStatus, Wish,
};
use crate::player::{LONGEST_NAME, Player, PlayerKind};
use crate::session::{Revision, Session};
use crate::table::{SeatChoice, lineup};
use crate::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Waiting,
    Playing,
    Finished,
}

/// What a player's request has done, and so what the room is to be told.
pub(super) enum Effect {
    Moved(FromServer),
    /// A proposal has been made, joined or declined. There is nothing to store.
    Proposed(FromServer),
    /// Everyone has agreed, and the game is another.
    Agreed,
}

/// Who holds a person's seat.
#[derive(Default)]
struct Holder {
    /// The SHA-256 of the seat's token. There is none until the seat is taken.
    token_hash: Option<String>,
    client: Option<ClientId>,
}

pub(super) struct Room {
    pub(super) code: String,
    session: Session,
    /// By seat.
    holders: Vec<Holder>,
    pub(super) watchers: Vec<ClientId>,
    rematches: u32,
    /// Any change to the game ends it.
    proposal: Option<Proposal>,
}

/// A room as the store holds it.
#[derive(Deserialize, Serialize)]
struct Stored {
    revision: u64,
    rematches: u32,
    rules: Value,
    /// Name, kind and token hash.
    seats: Vec<(String, String, Option<String>)>,
    moves: String,
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash(token: &str) -> String {
    hex(digest(&SHA256, token.as_bytes()).as_ref())
}

impl Room {
    pub(super) fn new(code: String, order: &Create) -> Result<Self, Refusal> {
        let bad = |why: String| Refusal::new("bad_rules", why);
        let rules = match (&order.rules, order.game.as_deref().unwrap_or("classic")) {
            (Some(file), _) => {
                Rules::from_json(file).map_err(|error| bad(error.message().into()))?
            }
            (None, name) => Rules::preset(name)
                .ok_or_else(|| bad(format!("there is no game \"{}\"", excerpt(name))))?,
        };
        let choice =
            |kind: &String| kind.parse::<SeatChoice>().ok().filter(|seat| seat.program.is_none());
        let seats = match order.seats.iter().map(choice).collect::<Option<Vec<_>>>() {
            Some(none) if none.is_empty() => vec![SeatChoice::HUMAN; rules.players().into()],
            Some(seats)
                if seats.len() == usize::from(rules.players())
                    && seats.iter().any(|seat| seat.kind == PlayerKind::Human) =>
            {
                seats
            }
            _ => {
                return Err(bad(
                    "give human or bot:LEVEL for each seat, with at least one human".into()
                ));
            }
        };
        let mut game = Game::new(rules);
        order
            .moves
            .iter()
            .try_for_each(|item| game.play_item(item))
            .map_err(|error| Refusal::new(error.reason.code(), error))?;
        let holders = seats.iter().map(|_| Holder::default()).collect();
        Ok(Self {
            code,
            session: Session::new(game, lineup(&seats)),
            holders,
            watchers: Vec::new(),
            rematches: 0,
            proposal: None,
        })
    }

    pub(super) fn from_json(code: &str, json: &str) -> Result<Self> {
        let Stored { revision, rematches, rules, seats, moves } = serde_json::from_str(json)?;
        let mut game = Game::new(Rules::from_json(&rules)?);
        game.play_list(&moves)?;
        anyhow::ensure!(
            seats.len() == usize::from(game.rules().players()),
            "the room's seats don't match its rules"
        );
        let players = seats
            .iter()
            .map(|(name, kind, _)| Ok(Player::new(name, kind.parse()?)))
            .collect::<Result<Vec<_>>>()?;
        let holders =
            seats.into_iter().map(|(.., token_hash)| Holder { token_hash, client: None }).collect();
        let session = Session::new(game, players).at_revision(Revision(revision));
        Ok(Self {
            code: code.into(),
            session,
            holders,
            watchers: Vec::new(),
            rematches,
            proposal: None,
        })
    }

    pub(super) fn to_json(&self) -> String {
        let seat = |(_, player, holder): (Seat, &Player, &Holder)| {
            (player.name().into(), player.kind().to_string(), holder.token_hash.clone())
        };
        let (rules, seats, moves) = (
            self.game().rules().to_json(),
            self.seats().map(seat).collect(),
            self.game().move_list(),
        );
        crate::net::protocol::encode(&Stored {
            revision: self.revision(),
            rematches: self.rematches,
            rules,
            seats,
            moves,
        })
    }

    pub(super) fn game(&self) -> &Game {
        self.session.snapshot().game()
    }

    pub(super) fn revision(&self) -> u64 {
        self.session.snapshot().revision().0
    }

    fn seats(&self) -> impl Iterator<Item = (Seat, &Player, &Holder)> {
        Seat::all()
            .zip(self.session.snapshot().players())
            .zip(&self.holders)
            .map(|((seat, player), holder)| (seat, player, holder))
    }

    fn free_seat(&self) -> Option<Seat> {
        self.seats()
            .find(|(_, player, holder)| player.is_human() && holder.token_hash.is_none())
            .map(|(seat, ..)| seat)
    }

    pub(super) fn phase(&self) -> Phase {
        match self.free_seat() {
            Some(_) => Phase::Waiting,
            None if self.game().status().is_over() => Phase::Finished,
            None => Phase::Playing,
        }
    }

    pub(super) fn kind_to_move(&self) -> Option<PlayerKind> {
        let seat = self.game().status().turn().filter(|_| self.phase() == Phase::Playing)?;
        Some(self.session.snapshot().players()[seat.index()].kind())
    }

    // Coming and going.

    /// Gives out the first free seat, with its token.
    pub(super) fn sit_down(&mut self, name: &str) -> Result<(Seat, String), Refusal> {
        if name.chars().count() > LONGEST_NAME {
            return Err(Refusal::new(
                "limit",
                format!("a name may have at most {LONGEST_NAME} characters"),
            ));
        }
        let seat = self
            .free_seat()
            .ok_or_else(|| Refusal::new("room_full", "every seat in that room is taken"))?;
        let token = hex(&rand::random::<[u8; 16]>());
        self.holders[seat.index()].token_hash = Some(hash(&token));
        if !name.trim().is_empty() {
            self.session.reseat(seat, Player::new(name, PlayerKind::Human));
        }
        Ok((seat, token))
    }

    pub(super) fn seat_for(&self, token: &str) -> Option<Seat> {
        let token_hash = Some(hash(token));
        self.seats().find(|(.., holder)| holder.token_hash == token_hash).map(|(seat, ..)| seat)
    }

    /// Returns the client that had the seat until now.
    pub(super) fn connect(&mut self, seat: Seat, client: ClientId) -> Option<ClientId> {
        self.holders[seat.index()].client.replace(client)
    }

    pub(super) fn disconnect(&mut self, client: ClientId) {
        self.holders
            .iter_mut()
            .for_each(|holder| holder.client = holder.client.filter(|&other| other != client));
        self.watchers.retain(|&other| other != client);
    }

    /// Takes over the clients of a later state of this room, which the store has lost. Those who
    /// sat down in that state have no seat here.
    pub(super) fn inherit(&mut self, lost: &Self) {
        for holder in self.holders.iter_mut().filter(|holder| holder.token_hash.is_some()) {
            holder.client = lost
                .holders
                .iter()
                .find(|other| other.token_hash == holder.token_hash)
                .and_then(|other| other.client);
        }
        self.watchers.clone_from(&lost.watchers);
    }

    pub(super) fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.holders.iter().filter_map(|holder| holder.client).chain(self.watchers.iter().copied())
    }

    pub(super) fn seat_of(&self, client: ClientId) -> Option<Seat> {
        self.seats().find(|(.., holder)| holder.client == Some(client)).map(|(seat, ..)| seat)
    }

    // Playing.

    pub(super) fn act(&mut self, seat: Seat, request: FromClient) -> Result<Effect, Refusal> {
        match request {
            FromClient::Move { revision, text } => {
                self.play(seat, revision, &text).map(Effect::Moved)
            }
            FromClient::Resign => self.submit(seat, Command::Resign).map(Effect::Moved),
            FromClient::Takeback { revision } => self.wish(seat, Wish::Takeback, revision),
            FromClient::Rematch => self.wish(seat, Wish::Rematch, self.revision()),
            FromClient::Decline if self.proposal.take().is_some() => {
                Ok(Effect::Proposed(self.proposal()))
            }
            FromClient::Decline => Err(Refusal::new("illegal", "there is nothing to decline")),
            FromClient::Create(_) | FromClient::Join(_) => {
                Err(Refusal::new("illegal", "this connection is in a room already"))
            }
        }
    }

    fn check_current(&self, revision: u64) -> Result<(), Refusal> {
        match self.phase() {
            Phase::Waiting => {
                Err(Refusal::new(WAITING, "the game starts when every seat is taken"))
            }
            _ if revision != self.revision() => {
                Err(Refusal::new("stale", "the game has moved on since"))
            }
            _ => Ok(()),
        }
    }

    fn play(&mut self, seat: Seat, revision: u64, text: &str) -> Result<FromServer, Refusal> {
        self.check_current(revision)?;
        if self.game().status().turn().is_some_and(|turn| turn != seat) {
            return Err(Rejected::WrongTurn.into());
        }
        self.submit(seat, Command::Play(self.game().parse_move(text)?))
    }

    pub(super) fn submit(&mut self, seat: Seat, command: Command) -> Result<FromServer, Refusal> {
        self.check_current(self.revision())?;
        let (Event::Done(step) | Event::Undone(step) | Event::Redone(step)) =
            self.session.submit(seat, command)?;
        self.proposal = None;
        Ok(FromServer::Moved {
            revision: self.revision(),
            seat: seat.number(),
            text: step.to_string(),
            standing: self.standing(),
        })
    }

    /// Counts `seat` in favour, and carries the wish out if that makes everyone.
    fn wish(&mut self, seat: Seat, kind: Wish, revision: u64) -> Result<Effect, Refusal> {
        self.check_current(revision)?;
        let mut proposal = self
            .proposal
            .clone()
            .filter(|open| open.kind == kind)
            .unwrap_or(Proposal { kind, agreed: Vec::new() });
        if !proposal.agreed.contains(&seat.number()) {
            proposal.agreed.push(seat.number());
        }
        let history = self.game().history();
        let steps = history
            .iter()
            .rev()
            .position(|step| step.seat().number() == proposal.agreed[0])
            .map(|later| later + 1);
        let is_agreed = self.seats().all(|(seat, player, _)| {
            !player.is_human() || proposal.agreed.contains(&seat.number())
        });
        match (kind, steps) {
            (Wish::Takeback, None) => return Err(Rejected::NothingToUndo.into()),
            (Wish::Rematch, _) if self.phase() != Phase::Finished => {
                return Err(Refusal::new("illegal", "finish or resign this game first"));
            }
            _ if !is_agreed => {}
            (Wish::Takeback, Some(steps)) => {
                (0..steps).try_for_each(|_| self.session.submit(seat, Command::Undo).map(drop))?
            }
            _ => {
                self.session.next_game();
                self.holders.rotate_left(1);
                self.rematches += 1;
            }
        }
        self.proposal = (!is_agreed).then_some(proposal);
        Ok(if is_agreed { Effect::Agreed } else { Effect::Proposed(self.proposal()) })
    }

    // What clients are told.

    fn standing(&self) -> WireStatus {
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
        let describe = |(_, player, holder): (Seat, &Player, &Holder)| WireSeat {
            name: (!player.is_human() || holder.token_hash.is_some()).then(|| player.name().into()),
            connected: !player.is_human() || holder.client.is_some(),
            kind: player.kind().to_string(),
        };
        self.seats().map(describe).collect()
    }

    pub(super) fn state_for(&self, client: ClientId) -> FromServer {
        FromServer::State(Box::new(State {
            revision: self.revision(),
            moves: self.game().history().iter().map(Step::to_string).collect(),
            standing: self.standing(),
            rules: self.game().rules().to_json(),
            seats: self.wire_seats(),
            seat: self.seat_of(client).map(Seat::number),
            watchers: self.watchers.len(),
            rematches: self.rematches,
            proposal: self.proposal.clone(),
        }))
    }

    pub(super) fn presence(&self) -> FromServer {
        FromServer::Presence { seats: self.wire_seats(), watchers: self.watchers.len() }
    }

    fn proposal(&self) -> FromServer {
        FromServer::Proposal { proposal: self.proposal.clone() }
    }
}
