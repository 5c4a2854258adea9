//! The `--log` file: an observer that writes one line for each event.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{TableEvent, TableSender};
use crate::engine::{Action, Event};
use crate::session::{Observer, Snapshot, Update};
use crate::text::{Commentary, opening, words};

#[derive(Clone)]
pub(crate) struct EventLog {
    file: Arc<File>,
    /// Where to send a warning if the file can't be written. It is `None` until
    /// [`Self::for_table`] sets it, and again after a warning, so that a table is warned only once.
    warn_to: Option<TableSender>,
}

impl EventLog {
    /// Opens the file to add to it.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        let file = file.with_context(|| format!("can't write the log {}", path.display()))?;
        Ok(Self { file: Arc::new(file), warn_to: None })
    }

    /// A log that writes to the same file, and sends its warning to one table.
    pub(super) fn for_table(&self, sender: &TableSender) -> Self {
        Self { file: self.file.clone(), warn_to: Some(sender.clone()) }
    }
}

impl Observer for EventLog {
    fn notify(&mut self, update: &Update, snapshot: &Snapshot) {
        if let Err(error) = self.file.as_ref().write_all(line(update, snapshot).as_bytes())
            && let Some(sender) = self.warn_to.take()
        {
            sender.send(TableEvent::Warning(format!("can't write the log: {error}")));
        }
    }
}

/// The line for an update, in the form `REVISION KIND: what happened; status`. The revision is
/// the session's count of its changes. The line is empty for an update that is not logged.
fn line(update: &Update, snapshot: &Snapshot) -> String {
    let (game, commentary) = (snapshot.game(), Commentary::of(snapshot).without_names());
    let (title, seats) =
        (words::title(game.rules()), words::lineup(game.rules(), snapshot.players()));
    let (kind, what) = match update {
        Update::Started if game.history().is_empty() => ("start", format!("{title}; {seats}")),
        Update::Started => ("start", format!("{title}; {seats}; after {}", game.move_list())),
        Update::Applied(event) => {
            let kind = match event {
                Event::Done(step) => match step.action() {
                    Action::Play(_) => "move",
                    Action::Resign => "resign",
                    Action::TimeOut => "timeout",
                    Action::AgreeDraw => "draw",
                },
                Event::Undone(_) => "undo",
                Event::Redone(_) => "redo",
            };
            (kind, commentary.event_with_squares(*event))
        }
        Update::Reseated => ("seats", seats),
        Update::Chosen => ("choice", opening::choice(snapshot).unwrap_or_default()),
        Update::TimePassed => return String::new(),
        Update::Rejected(seat, reason) => {
            ("refused", format!("{}: {reason}", game.rules().side_name(*seat)))
        }
    };
    format!("{} {kind}: {what}; {}\n", snapshot.revision(), commentary.status())
}
