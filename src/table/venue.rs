//! What every table of one run of the program shares, and the opening of a table.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::local::LocalTable;
use super::{EventLog, News, Post};
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Move, Seat, mix};
use crate::gomocup::Outside;
use crate::player::{Level, Player, PlayerKind};
use crate::record::{Archive, Autosave, Opened, Origin};
use crate::session::{Observer, Session, Snapshot, Update};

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
    /// One for each engine's seat, in order. They come from flags alone, and never from a file.
    pub(crate) programs: Vec<PathBuf>,
    origin: Origin,
}

impl Sitting {
    pub(crate) fn new(game: Game, players: Vec<Player>) -> Self {
        Self { game, players, programs: Vec::new(), origin: Origin::New }
    }

    /// A game that goes on from a position in a record.
    pub(crate) fn borrowed(game: Game, players: Vec<Player>) -> Self {
        Self { origin: Origin::Borrowed, ..Self::new(game, players) }
    }
}

impl From<Opened> for Sitting {
    fn from(Opened { record, slot }: Opened) -> Self {
        Self {
            origin: slot.map_or(Origin::Borrowed, Origin::Saved),
            ..Self::new(record.game, record.players)
        }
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
    /// Subscribes the front end behind `post`, the log, and perhaps an autosave, which hears only
    /// what it `saves`.
    fn observe(
        &self,
        session: &mut Session,
        origin: Option<Origin>,
        saves: fn(&Update, &Snapshot) -> bool,
        post: &Post,
    ) {
        let front_end = post.clone();
        session.subscribe(move |update: &Update, now: &Snapshot| {
            front_end(News::Update(update.clone(), Arc::new(now.clone())));
        });
        if let Some((archive, origin)) = self.archive.clone().zip(origin) {
            let post = post.clone();
            let mut autosave = Autosave::new(archive, origin, move |trouble: Option<String>| {
                post(trouble.map_or(News::Recovered, News::Warning))
            });
            session.subscribe(move |update: &Update, now: &Snapshot| {
                if saves(update, now) {
                    autosave.notify(update, now);
                }
            });
        }
        if let Some(log) = self.log.clone() {
            session.subscribe(log.observer(post.clone()));
        }
    }

    /// An online game lives on its server, and comes into a player's history when it has ended.
    pub(crate) fn observe_remote(&self, session: &mut Session, is_a_player: bool, post: &Post) {
        let origin = if session.snapshot().game().status().is_over() {
            Origin::New
        } else {
            Origin::Borrowed
        };
        let saves = |update: &Update, now: &Snapshot| {
            *update == Update::Started || now.game().status().is_over()
        };
        self.observe(session, is_a_player.then_some(origin), saves, post);
    }

    pub(crate) fn open(
        &self,
        Sitting { game, players, programs, origin }: Sitting,
        post: Post,
    ) -> LocalTable {
        let mut session = Session::new(game, players);
        self.observe(&mut session, Some(origin), |_, _| true, &post);
        let mut programs = programs.iter();
        let strategy = |(seat, player): (Seat, &Player)| match player.kind() {
            PlayerKind::Human => None,
            PlayerKind::Bot(level) => Some(self.bots.bot(level, seat)),
            PlayerKind::Engine => match programs.next() {
                Some(program) => Some(Box::new(Outside::new(program, None)) as Box<dyn Strategy>),
                None => Some(Box::new(Absent) as Box<dyn Strategy>),
            },
        };
        let strategies = Seat::all().zip(session.snapshot().players()).map(strategy).collect();
        LocalTable::new(session, strategies, self, post)
    }
}

/// The engine of a saved game, whose program was not named again.
struct Absent;

impl Strategy for Absent {
    fn choose(&mut self, _: &Game, _: &Budget) -> Result<Move, NoMove> {
        Err(NoMove::Failed("resume with --seat engine:PATH".into()))
    }
}
