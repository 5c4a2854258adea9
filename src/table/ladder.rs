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
