//! What a player needs to get their seat back after a restart: one small file to a seat.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::files::home::{
    Fields, Home, check_is_file, open_lock_file, read_within, write_atomically,
};
use crate::net::{Address, Invitation};
use crate::rulebook::encoding::decode;

const VERSION: u64 = 1;
/// In bytes.
const LARGEST: usize = 64 << 10;
/// A server keeps a finished room for a day, in which a rematch may revive it.
const KEPT_WHEN_CLOSED: Duration = Duration::from_hours(24);

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Ticket {
    version: u64,
    pub(crate) invitation: Invitation,
    pub(super) token: String,
    /// Where our own server listened last, if we were the host.
    pub(super) hosting: Option<SocketAddr>,
    /// The port on which it began, if it has had to move.
    pub(super) first_port: Option<u16>,
    /// What our own server was told of a proxy before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::net) public_url: Option<Address>,
    /// The name that `join` was given.
    #[serde(default)]
    pub(super) name: String,
    #[serde(default)]
    pub(super) last_seen: LastSeen,
    /// Whether the room had a series that nobody had won. It is no variant of [`LastSeen`], because
    /// an older program passes over a key that it doesn't know, but refuses such a value.
    #[serde(default)]
    pub(super) has_open_series: bool,
    #[serde(skip)]
    path: PathBuf,
}

/// How the room's game stood when we last came. `resume` leads only to an open game or series, and
/// `join` to any.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LastSeen {
    #[default]
    Open,
    Finished,
    /// The server didn't know it. Its host may have moved, and left the port to another.
    Missing,
}

impl Ticket {
    pub(super) fn new(home: &Home, invitation: Invitation, token: String, name: String) -> Self {
        // The file's name is our own: nothing that a server says becomes a path.
        let path = home.tickets_folder().join(format!("{:016x}.json", rand::random::<u64>()));
        let (hosting, first_port, last_seen, has_open_series) = Default::default();
        Self {
            version: VERSION,
            invitation,
            token,
            hosting,
            first_port,
            public_url: None,
            name,
            last_seen,
            has_open_series,
            path,
        }
    }

    pub(in crate::net) fn parse(content: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the online seat is damaged";
        ensure!(content.len() <= LARGEST, "{DAMAGED}: it is over 64 KiB");
        let text = decode(content);
        let version = Fields::parse(&text).and_then(|mut file| file.number("version"));
        if let Some(newer) = version.context(DAMAGED)?.filter(|&version| version > VERSION) {
            bail!("this online seat is format version {newer}, which needs a newer tictactoe");
        }
        let mut ticket: Self = serde_json::from_str(&text).context(DAMAGED)?;
        let public_url = ticket.public_url.map(Address::fit_to_be_public).transpose();
        ticket.public_url = public_url.context(DAMAGED)?;
        Ok(ticket)
    }

    /// Each ticket with the time of its last use, or what is wrong with its file.
    fn read_folder(home: &Home) -> impl Iterator<Item = Result<(SystemTime, Self)>> {
        let read = |path: PathBuf| {
            let ticket = Self::parse(&content_of(&path)?);
            let ticket = ticket.with_context(|| path.display().to_string())?;
            Ok((fs::metadata(&path)?.modified()?, Self { path, ..ticket }))
        };
        let entries = fs::read_dir(home.tickets_folder()).into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path());
        paths.filter(|path| path.extension() == Some("json".as_ref())).map(read)
    }

    /// What is wrong with each file that should be a ticket, and is none.
    pub(crate) fn damaged(home: &Home) -> impl Iterator<Item = anyhow::Error> {
        Self::read_folder(home).filter_map(Result::err)
    }

    /// Every ticket with the time of its last use, newest first. Spent ones are deleted.
    fn all(home: &Home) -> impl Iterator<Item = (SystemTime, Self)> {
        let is_spent = |(used, ticket): &(SystemTime, Self)| {
            !ticket.is_open() && used.elapsed().is_ok_and(|age| age > KEPT_WHEN_CLOSED)
        };
        let (spent, mut tickets): (Vec<_>, Vec<_>) =
            Self::read_folder(home).flatten().partition(is_spent);
        spent.iter().for_each(|(_, ticket)| ticket.discard());
        tickets.sort_by_key(|(used, _)| Reverse(*used));
        tickets.into_iter()
    }

    /// The unfinished one that was used last, unless a game has been saved since.
    pub(crate) fn latest(home: &Home, later_than: Option<Timestamp>) -> Option<Self> {
        let (used, ticket) = Self::all(home).find(|(_, ticket)| ticket.is_open())?;
        let is_later = |date| Timestamp::try_from(used).is_ok_and(|used| used >= date);
        later_than.is_none_or(is_later).then_some(ticket)
    }

    /// Our seats as a guest in that room, at which no running program sits. The port may differ,
    /// since a host may have moved, but a token is never shown to another host.
    pub(super) fn vacant_seats(
        home: &Home,
        Invitation { address, room }: &Invitation,
    ) -> Vec<Self> {
        let is_vacant_there = |ticket: &Self| {
            ticket.hosting.is_none()
                && ticket.invitation.room.eq_ignore_ascii_case(room)
                && ticket.invitation.address.is_same_host(address)
                && !ticket.is_in_use()
        };
        Self::all(home).map(|(_, ticket)| ticket).filter(is_vacant_there).collect()
    }

    fn is_open(&self) -> bool {
        match self.last_seen {
            LastSeen::Open => true,
            LastSeen::Finished => self.has_open_series,
            LastSeen::Missing => false,
        }
    }

    /// Notes where the room has been found.
    pub(super) fn renew(&mut self, invitation: Invitation, hosting: Option<SocketAddr>) {
        let left_port =
            self.hosting.filter(|&before| Some(before) != hosting).map(|before| before.port());
        self.first_port = self.first_port.or(left_port);
        (self.invitation, self.hosting) = (invitation, hosting);
    }

    /// Whether guests may hold an invitation that leads nowhere.
    pub(super) fn has_moved(&self) -> bool {
        self.first_port.is_some()
    }

    /// Marks the seat as in use, until the file is dropped or the program ends in any way.
    pub(super) fn claim(&self) -> Option<File> {
        open_lock_file(&self.lock_path()).ok().filter(|lock| lock.try_lock_shared().is_ok())
    }

    pub(super) fn is_in_use(&self) -> bool {
        // Windows may take its time over a lock that is only closed.
        let is_held = |lock: File| {
            matches!(lock.try_lock().map(|()| lock.unlock()), Err(TryLockError::WouldBlock))
        };
        open_lock_file(&self.lock_path()).is_ok_and(is_held)
    }

    fn lock_path(&self) -> PathBuf {
        self.path.with_extension("lock")
    }

    pub(super) fn keep(&self) -> Result<()> {
        let content = serde_json::to_vec(self)?;
        if content_of(&self.path).is_ok_and(|kept| kept == content) {
            return Ok(self.date(SystemTime::now())?);
        }
        let mut folder = fs::DirBuilder::new();
        // A token is as good as the seat, so other users may not read it.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(self.path.parent().unwrap_or(&self.path))?;
        write_atomically(&self.path, &content)?;
        // A file system's own clock is coarse, and could date it before the program's start.
        Ok(self.date(SystemTime::now())?)
    }

    /// Makes it the oldest, so that any other unfinished game comes first.
    pub(super) fn set_aside(&self) {
        let _ = self.date(SystemTime::UNIX_EPOCH);
    }

    fn date(&self, used: SystemTime) -> std::io::Result<()> {
        File::options().write(true).open(&self.path)?.set_modified(used)
    }

    pub(super) fn note_missing(&self) {
        if (Self { last_seen: LastSeen::Missing, ..self.clone() }).keep().is_err() {
            self.set_aside();
        }
    }

    fn discard(&self) {
        // What can't be deleted does no harm, and is tried again next time.
        let _ = [self.path.clone(), self.lock_path()].map(fs::remove_file);
    }
}

fn content_of(path: &Path) -> Result<Vec<u8>> {
    check_is_file(path).and_then(|()| read_within(path, LARGEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = include_str!("../../../tests/fixtures/tickets-v1/first.json");
    const MOVED: &str = include_str!("../../../tests/fixtures/tickets-v1/moved.json");

    #[test]
    fn tickets_of_format_version_1_open_whole() {
        let [first, moved] = [FIRST, MOVED].map(|text| Ticket::parse(text.as_bytes()).unwrap());
        assert_eq!(first.invitation.to_string(), "192.168.1.5:7878/KXWPRT");
        assert_eq!((first.token.as_str(), first.hosting), ("abc", "0.0.0.0:7878".parse().ok()));
        assert!(first.is_open() && !first.has_moved());
        assert_eq!(serde_json::to_string(&moved).unwrap(), MOVED);
    }

    #[test]
    fn a_ticket_that_is_newer_or_would_make_a_wrong_route_is_refused_by_name() {
        let refusal = |text: String| format!("{:#}", Ticket::parse(text.as_bytes()).unwrap_err());
        assert!(refusal(r#"{"version": 2}"#.into()).contains("needs a newer tictactoe"));
        assert!(refusal(MOVED.replace("/play", "/:x")).contains("its path may have only"));
        assert!(refusal(" ".repeat(70_000) + FIRST).contains("over 64 KiB"));
    }
}
