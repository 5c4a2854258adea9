//! One room: a session, who holds each seat, and what they have agreed to. It does no I/O.

mod board_view;
mod move_log;
mod opening;
mod play;
mod seats;
mod stored;
mod time;
mod view;
mod wire;

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use super::hub::ClientId;
use crate::engine::{Game, Rules, Seat, excerpt};
use crate::net::protocol::{Create, Proposal, Refusal, refuse};
use crate::session::{ClockError, Level, MatchState, Player, PlayerKind, Session, Snapshot};
use crate::table::{SeatChoice, Stopwatch, name_players};
use board_view::Boards;
use move_log::MoveLog;
pub(super) use move_log::PAGE;
pub(super) use play::Effect;
pub(super) use seats::room_full;
pub(super) use stored::{Header, StoredRoom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Waiting,
    Playing,
    /// A game has ended, and its series goes on.
    BetweenGames,
    Finished,
}

/// Who holds a person's seat.
#[derive(Default)]
struct SeatHolder {
    /// The SHA-256 of the seat's token. There is none until the seat is taken.
    token_hash: Option<String>,
    client: Option<ClientId>,
    /// When its client last left.
    away_since: Option<Instant>,
}

impl SeatHolder {
    fn is_here(&self, player: &Player) -> bool {
        !player.is_human() || self.client.is_some()
    }
}

pub(crate) struct Room {
    pub(super) code: String,
    session: Session,
    /// It follows the session's history, after each change to that.
    pub(super) moves: MoveLog,
    /// By seat.
    holders: Vec<SeatHolder>,
    pub(super) watchers: Vec<ClientId>,
    rematches: u32,
    /// Any change to the game ends it.
    proposal: Option<Proposal>,
    stopwatch: Stopwatch,
    boards: Boards,
    /// How long a player may be away while no clock is running. The hub sets it.
    pub(super) claim_after: Duration,
}

impl Room {
    /// Plays through the order's moves, which takes too long for the hub.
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
        let clock = order.clock.as_deref().map(str::parse).transpose();
        let clock = clock.map_err(|error: ClockError| bad(error.to_string()))?;
        let first_to = order
            .first_to
            .map(|wins| NonZeroU32::new(wins).ok_or(bad("first_to must be 1 or more".into())));
        let swap2 = order.opening.as_deref().map(|name| opening::named(name, &game)).transpose()?;
        let match_state =
            MatchState { swap2, ..MatchState::new(clock, first_to.transpose()?, &game) };
        let mut room = Self::around(code, Session::new(game, name_players(&seats)));
        *room.session.match_state_mut() = match_state;
        room.log_moves();
        Ok(room)
    }

    /// An empty room for a session.
    fn around(code: String, session: Session) -> Self {
        let holders = session.snapshot().players().iter().map(|_| SeatHolder::default()).collect();
        let (moves, watchers, stopwatch, claim_after) = Default::default();
        Self {
            code,
            session,
            moves,
            holders,
            watchers,
            rematches: 0,
            proposal: None,
            stopwatch,
            boards: Boards::default(),
            claim_after,
        }
    }

    fn log_moves(&mut self) {
        self.moves.follow(self.session.snapshot().game().history());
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
            None if self.snapshot().is_finished() => Phase::Finished,
            None if self.game().status().is_over() => Phase::BetweenGames,
            None => Phase::Playing,
        }
    }

    pub(super) fn bot_to_move(&self) -> Option<Level> {
        let seat = self.snapshot().actor().filter(|_| self.phase() == Phase::Playing)?;
        self.snapshot().players()[seat.index()].kind().level()
    }
}
