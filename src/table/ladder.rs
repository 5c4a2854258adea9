//! Remembers how strongly the adaptive bot plays against each person. Its strength is a rung on a
//! ladder, from 1 to 11. The rung goes up after a game that the bot loses, and down after any
//! other.

use super::{TableEvent, TableSender};
use crate::files::home::Home;
use crate::session::{Observer, Player, Rung, Snapshot, Update};

/// Reads and stores rungs in the user's settings.
#[derive(Clone)]
pub(crate) struct Ladder(pub(crate) Home);

/// The names of the people at the table.
fn people_at(snapshot: &Snapshot) -> Vec<&str> {
    snapshot.players().iter().filter(|player| player.is_human()).map(Player::name).collect()
}

impl Ladder {
    /// The rung that these people have reached in this game, if they have played it.
    pub(super) fn reached(&self, snapshot: &Snapshot) -> Option<Rung> {
        self.0.settings().ok()?.rung(&people_at(snapshot), snapshot.game().rules())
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
            let (people, rules) = (people_at(snapshot), snapshot.game().rules());
            let stored = self.0.change_settings(|settings| settings.set_rung(&people, rules, rung));
            if let Err(error) = stored {
                sender.send(TableEvent::Warning(format!("{error:#}")));
            }
        }
    }
}
