//! A table is where one group of players plays its games, in this program or on a server.
//!
//! There is one way in, a [`Request`], and one way out, a [`TableUpdate`]. A front end never
//! changes a game itself, never asks a table a question, and never waits for a bot.
//!
//! A *bot* is one of our own computer players. An *engine* is an outside program that takes a seat.

mod event_log;
mod events;
pub(crate) mod gomocup;
mod ladder;
mod local;
mod programs;
mod services;
mod setup;
mod stopwatch;
mod view;
pub(crate) mod worker;

use std::time::Instant;

pub(crate) use event_log::EventLog;
pub(crate) use events::{EventSender, LoopEvent, TableEvent, TableSender, TableUpdate};
pub(crate) use ladder::Ladder;
pub(crate) use local::LocalTable;
pub(crate) use programs::Programs;
pub(crate) use services::{BotOptions, Services};
pub(crate) use setup::{GameSetup, SeatChoice, Terms, name_players};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use view::{Headline, Invite, OnlineStatus, Pause, TableStatus, TableView};

use crate::engine::{Move, Seat};
use crate::session::{Choice, Level, OfferId};

/// The refusal of a hint or an analysis during an online game.
pub(crate) const COACH_IS_OFF: &str = "the coach is off until an online game ends";

/// Local and online tables look the same to a front end. No method blocks or reads a clock.
pub(crate) trait Table {
    /// Carries out a request, or refuses it. Either way, the answer is a [`TableUpdate`].
    fn submit(&mut self, request: Request, now: Instant);

    /// Takes in what other threads have finished, such as a bot's move, and does what is due.
    fn poll(&mut self, now: Instant);
}

/// What the people at a front end ask for. The table knows which seat they speak for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Play(Move),
    /// In gomoku's swap2 opening: pick a side, or choose to place two more stones.
    Choose(Choice),
    Undo,
    Redo,
    Resign,
    Hint,
    NextGame,
    /// Stop the bots and the clocks, or let them go on.
    Pause,
    /// Make the bot that is thinking play its best move so far.
    MoveNow,
    /// Give the bots another level, between games.
    SetLevel(Level),
    /// Offer a draw, or accept the one that is on offer.
    OfferDraw,
    /// Online: claim the win, because another player has been away too long.
    Claim,
    /// Accept or decline the offer with this id. It is refused if that offer is no longer open.
    Answer {
        id: OfferId,
        accept: bool,
    },
    /// Take back our own offer.
    Withdraw,
    /// Online: free the seat of a player who is away, so that someone else can take it.
    Release(Seat),
}
