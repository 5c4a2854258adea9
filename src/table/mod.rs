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
pub(crate) use local::LocalTable;
pub(crate) use venue::{BotOptions, Sitting, Venue};

use crate::bot::Advice;
use crate::engine::Move;
use crate::session::{Snapshot, Update};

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
}

#[derive(Clone, Debug)]
pub(crate) enum News {
    /// The session's word to its observers, with the state that it left.
    Update(Update, Arc<Snapshot>),
    /// The table turned a request down before it reached the game.
    Refused(String),
    Advice(Advice),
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
