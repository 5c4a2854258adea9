//! Where a game is played. A front end submits [`Request`]s to a table and hears [`News`]; it
//! never changes a game itself, and never waits for a bot.

pub(crate) mod entry;
mod event_log;
mod job;
mod lineup;
mod local;
mod venue;

use std::sync::Arc;

pub(crate) use event_log::EventLog;
pub(crate) use job::Job;
pub(crate) use lineup::{SeatChoice, lineup};
pub(crate) use venue::{BotOptions, Sitting, Venue};

use crate::bot::Advice;
use crate::engine::{Move, Seat};
use crate::session::{Snapshot, Update};

pub(crate) const COACH_IS_OFF: &str = "the coach is off until an online game ends";

/// A game in this program or on a server. They look the same to a front end.
pub(crate) trait Table {
    fn snapshot(&self) -> &Snapshot;

    /// Whether a person at this front end plays `seat`.
    fn controls(&self, seat: Seat) -> bool;

    /// Whether news is on its way, with no further request.
    fn is_busy(&self) -> bool;

    /// Returns at once. What comes of the request is news.
    fn submit(&mut self, request: Request);

    /// Takes in what other threads have finished.
    fn poll(&mut self);

    /// Only an online table has any.
    fn company(&self) -> Option<Company> {
        None
    }

    /// The seat for which a person at this front end may move now.
    fn mover(&self) -> Option<Seat> {
        let turn = self.snapshot().game().status().turn();
        turn.filter(|&seat| {
            self.controls(seat) && self.company().is_none_or(|company| company.is_open)
        })
    }

    fn allows_coach(&self) -> bool {
        self.company().is_none() || self.snapshot().game().status().is_over()
    }
}

/// The others at an online table, and the state of the way to them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Company {
    /// By seat.
    pub(crate) connected: Vec<bool>,
    pub(crate) watchers: usize,
    /// What holds the game up, or asks for an answer.
    pub(crate) headline: Option<String>,
    /// Whether a seat is still free.
    pub(crate) is_waiting: bool,
    /// Whether moves can be made.
    pub(crate) is_open: bool,
    /// Whether the others wait for us to accept or decline.
    pub(crate) is_asked: bool,
    /// Whether the connection is gone for good.
    pub(crate) has_ended: bool,
}

/// What the people at a front end ask for. The table knows which seat they speak for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Play(Move),
    Undo,
    Redo,
    Resign,
    Hint,
    NextGame,
    /// Stop the bots, or let them go on.
    Pause,
    /// Make the bot that is thinking move with what it has.
    MoveNow,
    /// Online: agree to what another player has asked for.
    Accept,
    Decline,
}

#[derive(Clone, Debug)]
pub(crate) enum News {
    /// The session's word to its observers, with the state that it left.
    Update(Update, Arc<Snapshot>),
    /// The table turned a request down before it reached the game.
    Refused(String),
    Advice(Advice),
    /// Something beside the game has happened, such as a player coming in.
    Notice(String),
    Paused(bool),
    /// Something went wrong beside the game, which goes on.
    Warning(String),
    /// What was warned of works again.
    Recovered,
    /// Work on another thread has finished: call `poll`.
    Wake,
}

/// Takes news, from any thread, to a front end's inbox.
pub(crate) type Post = Arc<dyn Fn(News) + Send + Sync>;
