//! What all the tables of one run of the program share: the saved games, the log and the bots'
//! settings.

use std::time::Duration;

use super::{EventLog, Ladder, TableEvent, TableSender};
use crate::bot::{Budget, Strategy};
use crate::engine::{Seat, mix};
use crate::files::record::{Archive, Autosave, OnlineAutosave, Origin, SaveNews, UnsavedWork};
use crate::session::{Level, Observer, Session};

/// How the bots think.
#[derive(Clone, Debug, Default)]
pub(crate) struct BotOptions {
    pub(crate) budget: Budget,
    pub(crate) seed: Option<u64>,
    /// The limits for each position on the analysis board. With `None`, the analysis goes on until
    /// every move is proven.
    pub(crate) analysis: Option<Budget>,
}

impl BotOptions {
    /// The bot for a seat. Each seat gets a different seed, derived from the one given.
    pub(crate) fn bot(&self, level: Level, seat: Seat) -> Box<dyn Strategy> {
        level.strategy(self.seed.map(|seed| mix(seed) ^ u64::from(seat.number())))
    }
}

/// What a table uses from outside itself. The default saves nothing and logs nothing, which suits
/// tests.
#[derive(Clone, Default)]
pub(crate) struct Services {
    /// Where games are saved.
    pub(crate) archive: Option<Archive>,
    /// Where the adaptive bot's strength is remembered.
    pub(crate) ladder: Option<Ladder>,
    /// The games and studies whose last save failed.
    pub(crate) unsaved: UnsavedWork,
    pub(crate) bots: BotOptions,
    pub(crate) log: Option<EventLog>,
    /// The least time that a bot's move takes, so that people can see whose turn it is.
    pub(crate) pace: Duration,
}

impl Services {
    /// Subscribes the observers to `session`: the renderer, the autosave and the log. `origin` says
    /// where the game came from, which decides its file. With `None`, there is no autosave.
    pub(crate) fn subscribe(
        &self,
        session: &mut Session,
        renderer: impl Observer + 'static,
        origin: Option<Origin>,
        sender: &TableSender,
    ) {
        session.subscribe(renderer);
        if let Some((archive, origin)) = self.archive.clone().zip(origin) {
            let report = report_saving(sender);
            session.subscribe(Autosave::new(archive, self.unsaved.clone(), origin, report));
        }
        if let Some(log) = &self.log {
            session.subscribe(log.for_table(sender));
        }
    }

    /// What saves the games of an online room. See [`OnlineAutosave::new`] for `has_seen_end`.
    pub(crate) fn online_autosave(
        &self,
        sender: &TableSender,
        has_seen_end: bool,
    ) -> Option<OnlineAutosave> {
        let (archive, report) = (self.archive.clone()?, report_saving(sender));
        Some(OnlineAutosave::new(archive, self.unsaved.clone(), has_seen_end, report))
    }
}

/// A function that passes news about saving on to the table's front end.
fn report_saving(sender: &TableSender) -> impl FnMut(SaveNews) + Send + use<> {
    let sender = sender.clone();
    move |news| match news {
        SaveNews::Created { .. } => {}
        SaveNews::Moved(words) => sender.send(TableEvent::Notice(words)),
        SaveNews::Failing(warning) => sender.send(TableEvent::Warning(warning)),
        SaveNews::Recovered => sender.send(TableEvent::Recovered),
    }
}
