//! A room as the store holds it, and the way back from that to a room in play.

use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::move_log::{MoveLog, PAGE};
use super::seats::hash;
use super::{Room, SeatHolder};
use crate::engine::{Game, Rules, Seat};
use crate::session::{MatchState, Player, PlayerKind, Revision, Rung, Session, Swap2};

/// All of a room but its rules and its moves. It is written whole, as JSON, with every change, so
/// nothing in it may grow with the game. A new field needs `#[serde(default)]`, and no new schema.
#[derive(Deserialize, PartialEq, Serialize)]
pub(crate) struct Header {
    revision: u64,
    rematches: u32,
    /// Wins by seat, and draws, in the games before this one.
    score: (Vec<u32>, u32),
    /// Name, kind and token hash.
    seats: Vec<(String, String, Option<String>)>,
    /// The time control, and the milliseconds left by seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clock: Option<(String, Vec<u64>)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_to: Option<NonZeroU32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rung: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    swap2: Option<Swap2>,
}

#[derive(PartialEq)]
pub(crate) struct StoredRoom {
    pub(crate) header: Header,
    /// A rule file, in JSON.
    pub(crate) rules: String,
    /// Those of a [`MoveLog`].
    pub(crate) pages: Vec<String>,
}

impl Header {
    pub(crate) fn seat_for(&self, token: &str) -> Option<Seat> {
        let token_hash = Some(hash(token));
        let mut seats = Seat::all().zip(&self.seats);
        seats.find(|(_, (.., held_by))| *held_by == token_hash).map(|(seat, _)| seat)
    }

    pub(crate) fn has_free_seat(&self) -> bool {
        let is_human =
            |kind: &str| kind.parse().is_ok_and(|kind: PlayerKind| kind == PlayerKind::Human);
        self.seats.iter().any(|(_, kind, token_hash)| is_human(kind) && token_hash.is_none())
    }
}

impl StoredRoom {
    /// Of its moves, in bytes.
    pub(crate) fn size(&self) -> usize {
        self.pages.iter().map(String::len).sum()
    }
}

impl Room {
    pub(crate) fn header(&self) -> Header {
        let seat = |(_, player, holder): (Seat, &Player, &SeatHolder)| {
            (player.name().into(), player.kind().to_string(), holder.token_hash.clone())
        };
        let state = self.snapshot().match_state();
        Header {
            revision: self.revision(),
            rematches: self.rematches,
            score: (state.earlier_wins.clone(), state.earlier_draws),
            clock: state
                .clocks
                .as_ref()
                .map(|clocks| (clocks.control.to_string(), clocks.millis())),
            first_to: state.first_to,
            rung: self.snapshot().next_rung().map(|_| state.rung.number()),
            swap2: state.swap2,
            seats: self.seats().map(seat).collect(),
        }
    }

    /// Plays through every move, which takes too long for the hub.
    pub(crate) fn load(code: &str, stored: &StoredRoom) -> Result<Self> {
        let rules = Rules::from_json(&serde_json::from_str(&stored.rules)?)?;
        Self::play_on(code, stored, Game::new(rules), 0)
    }

    /// This room as the store has it, after a failure to store its latest changes. Only the pages
    /// that differ are played again.
    pub(crate) fn rolled_back(&self, stored: &StoredRoom) -> Result<Self> {
        let pairs = self.moves.pages().iter().zip(&stored.pages);
        let shared = pairs.take_while(|(ours, stored)| ours == stored).count();
        let game = self.game().cut_to(self.game().history().len().min(shared * PAGE));
        let mut room = Self::play_on(&self.code, stored, game, shared)?;
        room.inherit(self);
        Ok(room)
    }

    /// Builds the room from a game in which its first `pages_played` pages have been played.
    fn play_on(
        code: &str,
        stored: &StoredRoom,
        mut game: Game,
        pages_played: usize,
    ) -> Result<Self> {
        let Header { revision, rematches, score, seats, clock, first_to, rung, swap2 } =
            &stored.header;
        stored.pages[pages_played..].iter().try_for_each(|page| game.play_list(page))?;
        let moves = MoveLog::stored(stored.pages.clone(), game.history().len());
        let moves = moves.context("the room's pages don't match its moves")?;
        let seats_fit = seats.len() == usize::from(game.rules().players());
        ensure!(seats_fit, "the room's seats don't match its rules");
        let players = seats.iter().map(|(name, kind, _)| Ok(Player::new(name, kind.parse()?)));
        let players = players.collect::<Result<Vec<_>>>()?;
        let mut state = MatchState::new(
            clock.as_ref().map(|(text, _)| text.parse()).transpose()?,
            *first_to,
            &game,
        );
        state
            .clocks
            .iter_mut()
            .zip(clock)
            .for_each(|(clocks, (_, millis))| clocks.set_millis(millis));
        (state.earlier_wins, state.earlier_draws) = score.clone();
        state.rung = rung.map_or(state.rung, |number| Rung::new(number.into()));
        state.swap2 = swap2.map(|swap2| swap2.checked(&game)).transpose()?;
        let mut session = Session::new(game, players).at_revision(Revision(*revision));
        *session.match_state_mut() = state;
        let holder = |(.., hash): &(_, _, Option<String>)| SeatHolder {
            token_hash: hash.clone(),
            ..SeatHolder::default()
        };
        let (holders, rematches) = (seats.iter().map(holder).collect(), *rematches);
        Ok(Self { holders, rematches, moves, ..Self::around(code.into(), session) })
    }
}
