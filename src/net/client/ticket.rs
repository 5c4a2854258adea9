//! What a player needs to get their seat back after a restart: one small file to a seat.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::home::{Home, read_within, write_atomically};
use crate::net::Invitation;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Ticket {
    version: u32,
    pub(crate) invitation: Invitation,
    pub(super) token: String,
    /// Where our own server listened, if we were the host.
    pub(super) hosting: Option<SocketAddr>,
    #[serde(skip)]
    path: PathBuf,
}

fn folder(home: &Home) -> PathBuf {
    home.data_folder().join("online")
}

impl Ticket {
    pub(super) fn new(
        home: &Home,
        invitation: Invitation,
        token: String,
        hosting: Option<SocketAddr>,
    ) -> Self {
        // The name is our own: nothing that a server says becomes a path.
        let path = folder(home).join(format!("{:016x}.json", rand::random::<u64>()));
        Self { version: 1, invitation, token, hosting, path }
    }

    /// The one that was used last, unless a game has been saved since.
    pub(crate) fn latest(home: &Home, later_than: Option<Timestamp>) -> Option<Self> {
        let read = |entry: fs::DirEntry| {
            let ticket: Self =
                serde_json::from_slice(&read_within(&entry.path(), 1 << 16).ok()?).ok()?;
            Some((entry.metadata().ok()?.modified().ok()?, Self { path: entry.path(), ..ticket }))
        };
        let tickets = fs::read_dir(folder(home)).into_iter().flatten().flatten().filter_map(read);
        let is_current = |(used, ticket): &(SystemTime, Self)| {
            ticket.version == 1
                && later_than
                    .is_none_or(|date| Timestamp::try_from(*used).is_ok_and(|used| used >= date))
        };
        tickets.filter(is_current).max_by_key(|(used, _)| *used).map(|(_, ticket)| ticket)
    }

    pub(super) fn keep(&self) -> Result<()> {
        if self.date(SystemTime::now()).is_ok() {
            return Ok(());
        }
        let mut folder = fs::DirBuilder::new();
        // A token is as good as the seat, so other users may not read it.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(self.path.parent().unwrap_or(&self.path))?;
        Ok(write_atomically(&self.path, &serde_json::to_vec(self)?)?)
    }

    /// Makes it the oldest, so that any other unfinished game comes first.
    pub(super) fn set_aside(&self) {
        let _ = self.date(SystemTime::UNIX_EPOCH);
    }

    fn date(&self, used: SystemTime) -> std::io::Result<()> {
        fs::File::options().write(true).open(&self.path)?.set_modified(used)
    }

    pub(super) fn discard(&self) {
        // It may never have been kept.
        let _ = fs::remove_file(&self.path);
    }
}
