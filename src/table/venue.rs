//! What every table of one run of the program shares, and the opening of a table.

use std::sync::Arc;
use std::time::Duration;

use super::{EventLog, LocalTable, News, Post};
use crate::bot::{Budget, Strategy};
use crate::engine::{Game, Seat, mix};
use crate::player::{Level, Player};
use crate::record::{Archive, Autosave, Opened, Slot};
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

/// A game, and who plays it.
#[derive(Clone, Debug)]
pub(crate) struct Sitting {
    pub(crate) game: Game,
    pub(crate) players: Vec<Player>,
    /// Where the game is saved, if it is being resumed.
    slot: Option<Slot>,
}

impl Sitting {
    pub(crate) fn new(game: Game, players: Vec<Player>) -> Self {
        Self { game, players, slot: None }
    }
}

impl From<Opened> for Sitting {
    fn from(Opened { record, slot }: Opened) -> Self {
        Self { game: record.game, players: record.players, slot }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Venue {
    pub(crate) archive: Option<Archive>,
    pub(crate) bots: BotOptions,
    pub(crate) log: Option<EventLog>,
    /// The least time that a move takes when only bots play, so that people can follow.
    pub(crate) pace: Duration,
}

impl Venue {
    /// Starts a session, and subscribes its observers: the front end behind `post`, the autosave
    /// and the log.
    pub(crate) fn open(&self, Sitting { game, players, slot }: Sitting, post: Post) -> LocalTable {
        let mut session = Session::new(game, players);
        let front_end = post.clone();
        session.subscribe(move |update: &Update, now: &Snapshot| {
            front_end(News::Update(update.clone(), Arc::new(now.clone())));
        });
        if let Some(archive) = self.archive.clone() {
            let post = post.clone();
            let report =
                move |trouble: Option<String>| post(trouble.map_or(News::Recovered, News::Warning));
            session.subscribe(Autosave::new(archive, slot, report));
        }
        if let Some(log) = self.log.clone() {
            session.subscribe(log.observer(post.clone()));
        }
        LocalTable::new(session, self, post)
    }
}
