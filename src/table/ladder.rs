//! Remembers how strongly the adaptive bot plays against each person. Its strength is a rung on a
//! ladder, from 1 to 11. The rung goes up after a game that the bot loses, and down after any
//! other.

use super::{TableEvent, TableSender};
use crate::files::home::Home;
use crate::session::{Observer, Rung, Snapshot, Update};
use crate::text::words;

/// Reads and stores rungs in the user's settings.
#[derive(Clone)]
pub(crate) struct Ladder(pub(crate) Home);

/// The two keys under which a rung is stored: the names of the people at the table, and their
/// game's title.
fn settings_keys(snapshot: &Snapshot) -> (String, String) {
    let people = snapshot.players().iter().filter(|player| player.is_human());
    let mut names: Vec<_> = people.map(|player| player.name()).collect();
    names.sort();
    (names.join(" & "), words::title(snapshot.game().rules()))
}

impl Ladder {
    /// The rung that these people have reached in this game, if they have played it.
    pub(super) fn reached(&self, snapshot: &Snapshot) -> Option<Rung> {
        let (people, game) = settings_keys(snapshot);
        Some(Rung::new(*self.0.settings().ok()?.rungs.get(&people)?.get(&game)?))
    }

    /// A warning if this table has an adaptive bot, and the settings that hold its rung can't be
    /// read.
    pub(super) fn warning(&self, snapshot: &Snapshot) -> Option<TableEvent> {
        let has_adaptive_bot = snapshot.next_rung().is_some();
        if has_adaptive_bot && let Err(error) = self.0.settings() {
            return Some(TableEvent::Warning(format!("{error:#}")));
        }
        None
    }

    /// An observer that stores the rung whenever a game ends, or its end is undone.
    pub(super) fn observer(self, sender: TableSender) -> impl Observer {
        let mut was_over = false;
        move |update: &Update, snapshot: &Snapshot| {
            let is_over = snapshot.game().status().is_over();
            let has_ended_or_reopened = is_over != was_over;
            was_over = is_over;
            if !has_ended_or_reopened || !matches!(update, Update::Applied(_)) {
                return;
            }
            // There is no rung unless an adaptive bot is playing.
            let Some(rung) = snapshot.next_rung() else { return };
            let (people, game) = settings_keys(snapshot);
            let stored = self.0.change_settings(|settings| {
                settings
                    .rungs
                    .entry(people.clone())
                    .or_default()
                    .insert(game.clone(), rung.number().into());
            });
            if let Err(error) = stored {
                sender.send(TableEvent::Warning(format!("{error:#}")));
            }
        }
    }
}
