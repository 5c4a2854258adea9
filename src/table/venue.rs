//! What every table of one run of the program shares, and the opening of a table.

use std::sync::Arc;
use std::time::Duration;

use super::{EventLog, LocalTable, News, Post};
use crate::bot::{Budget, Strategy};
use crate::engine::{Game, Seat, mix};
use crate::player::{Level, Player};
use crate::session::{Session, Snapshot, Update};

/// How the bots think.
#[derive(Clone, Debug, Default)]
pub(crate) struct BotOptions {
    pub(crate) budget: Budget,
    pub(crate) seed: Option<u64>,
}

impl BotOptions {
    /// The bot for a seat. From one seed, each seat gets dice of its own.
    pub(crate) fn bot(&self, level: Level, seat: Seat) -> Box<dyn Strategy> {
        level.strategy(self.seed.map(|seed| mix(seed) ^ u64::from(seat.number())))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Venue {
    pub(crate) bots: BotOptions,
    pub(crate) log: Option<EventLog>,
    /// The least time that a move takes when only bots play, so that people can follow.
    pub(crate) pace: Duration,
}

impl Venue {
    /// Starts a session, and subscribes its observers: the log, and the front end behind `post`.
    pub(crate) fn open(&self, game: Game, players: Vec<Player>, post: Post) -> LocalTable {
        let mut session = Session::new(game, players);
        let front_end = post.clone();
        session.subscribe(move |update: &Update, now: &Snapshot| {
            front_end(News::Update(update.clone(), Arc::new(now.clone())));
        });
        if let Some(log) = self.log.clone() {
            session.subscribe(log.observer(post.clone()));
        }
        LocalTable::new(session, self, post)
    }
}
