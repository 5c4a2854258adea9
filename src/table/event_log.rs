//! The `--log` file: an observer that writes one line for each event.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{News, Post};
use crate::engine::Event;
use crate::session::{Observer, Snapshot, Update};
use crate::text::words;

#[derive(Clone)]
pub(crate) struct EventLog(Arc<File>);

impl EventLog {
    /// Opens the file to add to it.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        Ok(Self(Arc::new(file.with_context(|| format!("can't write the log {}", path.display()))?)))
    }

    /// An observer for one session. It warns once if the file can't be written.
    pub(super) fn observer(self, post: Post) -> impl Observer {
        let mut has_warned = false;
        move |update: &Update, now: &Snapshot| {
            let written = self.0.as_ref().write_all(line(update, now).as_bytes());
            if let (Err(error), false) = (written, has_warned) {
                has_warned = true;
                post(News::Warning(format!("can't write the log: {error}")));
            }
        }
    }
}

fn line(update: &Update, now: &Snapshot) -> String {
    let game = now.game();
    let (kind, what) = match update {
        Update::Started if game.history().is_empty() => (
            "start",
            format!(
                "{}; {}",
                words::title(game.rules()),
                words::lineup(game.rules(), now.players())
            ),
        ),
        Update::Started => {
            let (title, lineup) =
                (words::title(game.rules()), words::lineup(game.rules(), now.players()));
            ("start", format!("{title}; {lineup}; after {}", game.move_list()))
        }
        Update::Applied(event) => {
            let kind = match event {
                Event::Done(step) if step.played().is_some() => "move",
                Event::Done(_) => "resign",
                Event::Undone(_) => "undo",
                Event::Redone(_) => "redo",
            };
            (kind, words::event(*event, game))
        }
        Update::Reseated => ("seats", words::lineup(game.rules(), now.players())),
        Update::Rejected(seat, reason) => {
            ("refused", format!("{}: {reason}", game.rules().side_name(*seat)))
        }
    };
    format!("{} {kind}: {what}; {}\n", now.revision(), words::status_in_full(game))
}
