//! One room: a session, who holds each seat, and what they have agreed to. It does no I/O.

mod play;
mod seats;
mod wire;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hub::ClientId;
use crate::engine::{Game, Rules, Seat, excerpt};
use crate::net::protocol::{Create, Proposal, Refusal, encode, refuse};
use crate::player::{Level, Player, PlayerKind};
use crate::session::{Revision, Session, Snapshot};
use crate::table::{SeatChoice, name_players};
pub(super) use play::Effect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Waiting,
    Playing,
    Finished,
}

/// Who holds a person's seat.
#[derive(Default)]
struct SeatHolder {
    /// The SHA-256 of the seat's token. There is none until the seat is taken.
    token_hash: Option<String>,
    client: Option<ClientId>,
}

pub(crate) struct Room {
    pub(super) code: String,
    session: Session,
    /// By seat.
    holders: Vec<SeatHolder>,
    pub(super) watchers: Vec<ClientId>,
    rematches: u32,
    /// Any change to the game ends it.
    proposal: Option<Proposal>,
}

/// A room as the store holds it.
#[derive(Deserialize, Serialize)]
struct StoredRoom {
    revision: u64,
    rematches: u32,
    /// Wins by seat, and draws, in the games before this one.
    score: (Vec<u32>, u32),
    rules: Value,
    /// Name, kind and token hash.
    seats: Vec<(String, String, Option<String>)>,
    moves: String,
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
        let mut seats: Vec<_> = order.seats.iter().map_while(choice).collect();
        if order.seats.is_empty() {
            seats = vec![SeatChoice::HUMAN; rules.players().into()];
        }
        if seats.len() < order.seats.len()
            || seats.len() != usize::from(rules.players())
            || seats.iter().all(|seat| seat.kind != PlayerKind::Human)
        {
            refuse!("bad_rules", "give human or bot:LEVEL for each seat, with at least one human");
        }
        let mut game = Game::new(rules);
        let played = order.moves.iter().try_for_each(|item| game.play_item(item));
        played.map_err(|error| Refusal::new(error.reason.code(), error))?;
        Ok(Self::around(code, Session::new(game, name_players(&seats))))
    }

    /// An empty room for a session.
    fn around(code: String, session: Session) -> Self {
        let holders = session.snapshot().players().iter().map(|_| SeatHolder::default()).collect();
        Self { code, session, holders, watchers: Vec::new(), rematches: 0, proposal: None }
    }

    pub(super) fn from_json(code: &str, json: &str) -> Result<Self> {
        let StoredRoom { revision, rematches, score, rules, seats, moves } =
            serde_json::from_str(json)?;
        let mut game = Game::new(Rules::from_json(&rules)?);
        game.play_list(&moves)?;
        let seats_fit = seats.len() == usize::from(game.rules().players());
        anyhow::ensure!(seats_fit, "the room's seats don't match its rules");
        let players = seats.iter().map(|(name, kind, _)| Ok(Player::new(name, kind.parse()?)));
        let players = players.collect::<Result<Vec<_>>>()?;
        let mut session = Session::new(game, players).at_revision(Revision(revision));
        session.set_earlier_score(score);
        let holders =
            seats.into_iter().map(|(.., token_hash)| SeatHolder { token_hash, client: None });
        Ok(Self { holders: holders.collect(), rematches, ..Self::around(code.into(), session) })
    }

    pub(super) fn to_json(&self) -> String {
        let seat = |(_, player, holder): (Seat, &Player, &SeatHolder)| {
            (player.name().into(), player.kind().to_string(), holder.token_hash.clone())
        };
        encode(&StoredRoom {
            revision: self.revision(),
            rematches: self.rematches,
            score: self.snapshot().earlier_score(),
            rules: self.game().rules().to_json(),
            seats: self.seats().map(seat).collect(),
            moves: self.game().move_list(),
        })
    }

    pub(super) fn snapshot(&self) -> &Snapshot {
        self.session.snapshot()
    }

    pub(super) fn game(&self) -> &Game {
        self.session.snapshot().game()
    }

    pub(super) fn revision(&self) -> u64 {
        self.session.snapshot().revision().0
    }

    fn seats(&self) -> impl Iterator<Item = (Seat, &Player, &SeatHolder)> {
        let players = Seat::all().zip(self.snapshot().players());
        players.zip(&self.holders).map(|((seat, player), holder)| (seat, player, holder))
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

    pub(super) fn bot_to_move(&self) -> Option<Level> {
        let seat = self.game().status().turn().filter(|_| self.phase() == Phase::Playing)?;
        self.snapshot().players()[seat.index()].kind().level()
    }
}
