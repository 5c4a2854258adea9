//! Remembers how strongly the adaptive bot plays against each person. Its strength is a rung on a
//! ladder, which goes up when the bot loses and down when it doesn't.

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
        let error = snapshot.next_rung().and_then(|_| self.0.settings().err())?;
        Some(TableEvent::Warning(format!("{error:#}")))
    }

    /// An observer that stores the rung whenever a game ends, or its end is undone.
    pub(super) fn observer(self, sender: TableSender) -> impl Observer {
        let mut was_over = false;
        move |update: &Update, snapshot: &Snapshot| {
            let is_over = snapshot.game().status().is_over();
            let has_changed = std::mem::replace(&mut was_over, is_over) != is_over;
            let (Update::Applied(_), true, Some(rung)) =
                (update, has_changed, snapshot.next_rung())
            else {
                return;
            };
            let (people, game) = settings_keys(snapshot);
            let stored = self.0.change_settings(|settings| {
                settings.rungs.entry(people).or_default().insert(game, rung.number().into());
            });
            if let Err(error) = stored {
                sender.send(TableEvent::Warning(format!("{error:#}")));
            }
        }
    }
}
