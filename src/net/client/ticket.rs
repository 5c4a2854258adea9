//! Tickets: what a player needs to get their seat in an online game back after a restart.
//!
//! Each seat has one small file. The file's modification time says when the ticket was last used.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::files::home::{Home, check_is_file, open_lock_file, read_within, write_atomically};
use crate::files::record::{Archive, LoadedGame, Record};
use crate::net::{Address, Invitation};
use crate::rulebook::encoding::decode;

const VERSION: u64 = 2;
/// The most bytes in a ticket's file.
const LARGEST_FILE: usize = 64 << 10;
/// How long a ticket is kept once its game is finished or missing. A server keeps a finished room for
/// as long, since a rematch may revive it.
const KEPT_WHEN_CLOSED: Duration = Duration::from_hours(24);

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Ticket {
    version: u64,
    pub(crate) invitation: Invitation,
    /// The secret by which the server knows our seat.
    pub(super) token: String,
    /// Where our own server listened last, if we were the host.
    pub(super) hosting: Option<SocketAddr>,
    /// The port on which our own server began, if it has had to move to another.
    pub(super) first_port: Option<u16>,
    /// The `--public-url` of our own server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::net) public_url: Option<Address>,
    /// The player's name, as it was given to `join`.
    #[serde(default)]
    pub(super) name: String,
    #[serde(default)]
    pub(super) last_seen: LastSeen,
    /// Whether the file is of version 1, whose games were saved only when they ended.
    #[serde(skip)]
    has_no_save: bool,
    #[serde(skip)]
    path: PathBuf,
}

/// The keys that are read from a ticket's file before the rest.
#[derive(Deserialize)]
struct Preamble {
    version: Option<u64>,
    /// Version 1 spells [`LastSeen::BetweenGames`] as `finished` with this key set.
    #[serde(default)]
    has_open_series: bool,
}

/// How the room's game stood when we were last connected. `resume` uses a ticket only if its game
/// or its series was unfinished, but `join` uses any ticket.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LastSeen {
    /// We have asked for a seat with the ticket's token, and have had no answer.
    Asked,
    /// The game had not ended.
    #[default]
    Open,
    /// A game had ended, and its series had not.
    BetweenGames,
    Finished,
    /// The server didn't know the room. The ticket is kept, since the host's server may have
    /// changed its port, and another server may have answered on the old one.
    Missing,
}

impl Ticket {
    pub(super) fn new(home: &Home, invitation: Invitation, token: String) -> Self {
        // The file's name is our own: nothing that a server says becomes a path.
        let path = home.tickets_folder().join(format!("{:016x}.json", rand::random::<u64>()));
        Self {
            version: VERSION,
            invitation,
            token,
            hosting: None,
            first_port: None,
            public_url: None,
            name: String::new(),
            last_seen: LastSeen::Open,
            has_no_save: false,
            path,
        }
    }

    /// The name by which a saved game refers to this ticket.
    pub(crate) fn id(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(in crate::net) fn parse(content: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the online seat is damaged";
        ensure!(content.len() <= LARGEST_FILE, "{DAMAGED}: it is over 64 KiB");
        let text = decode(content);
        let preamble: Preamble = serde_json::from_str(&text).context(DAMAGED)?;
        if let Some(newer) = preamble.version.filter(|&version| version > VERSION) {
            bail!("this online seat is format version {newer}, which needs a newer tictactoe");
        }
        let mut ticket = Self { version: VERSION, ..serde_json::from_str(&text).context(DAMAGED)? };
        if ticket.last_seen == LastSeen::Finished && preamble.has_open_series {
            ticket.last_seen = LastSeen::BetweenGames;
        }
        ticket.has_no_save = preamble.version != Some(VERSION);
        let public_url = ticket.public_url.map(Address::checked_as_public).transpose();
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

    /// An error for each file in the tickets' folder that can't be read as a ticket.
    pub(crate) fn damaged(home: &Home) -> impl Iterator<Item = anyhow::Error> {
        Self::read_folder(home).filter_map(Result::err)
    }

    /// Every ticket with the time of its last use, newest first. Expired tickets are deleted.
    fn all(home: &Home) -> impl Iterator<Item = (SystemTime, Self)> {
        let is_expired = |(used, ticket): &(SystemTime, Self)| {
            !ticket.is_open() && used.elapsed().is_ok_and(|age| age > KEPT_WHEN_CLOSED)
        };
        let (expired, mut tickets): (Vec<_>, Vec<_>) =
            Self::read_folder(home).flatten().partition(is_expired);
        for (_, ticket) in expired {
            ticket.delete();
        }
        tickets.sort_by_key(|(used, _)| Reverse(*used));
        tickets.into_iter()
    }

    /// The most recently used ticket whose game or series is unfinished. Returns `None` if that
    /// ticket was last used before `later_than`, which may be the date of the latest saved game,
    /// for example.
    pub(crate) fn latest(home: &Home, later_than: Option<Timestamp>) -> Option<Self> {
        let (used, ticket) = Self::all(home).find(|(_, ticket)| ticket.is_open())?;
        let is_later = |date| Timestamp::try_from(used).is_ok_and(|used| used >= date);
        later_than.is_none_or(is_later).then_some(ticket)
    }

    /// The ticket that leads back to the room of a saved game, if there is more to play there.
    pub(crate) fn for_saved_game(home: &Home, record: &Record) -> Option<Self> {
        let id = &record.online.as_ref()?.ticket;
        Self::all(home)
            .map(|(_, ticket)| ticket)
            .find(|ticket| ticket.is_open() && ticket.id() == *id)
    }

    /// The tickets of unfinished games that no save leads to. Going back to such a game saves it.
    pub(crate) fn without_saves(home: &Home) -> impl Iterator<Item = Self> {
        Self::all(home)
            .map(|(_, ticket)| ticket)
            .filter(|ticket| ticket.is_open() && ticket.has_no_save)
    }

    /// Deletes a saved game. If it is an unfinished online game, `resume` no longer goes back to its
    /// room, which would save it again.
    pub(crate) fn delete_saved_game(home: &Home, path: &Path) -> Result<()> {
        let archive = Archive::of(home);
        let loaded = archive.open(path).ok().and_then(|mut games| games.next()?.ok());
        archive.delete(path)?;
        if let Some(LoadedGame { record, .. }) = loaded
            && record.is_unfinished()
            && let Some(ticket) = Self::for_saved_game(home, &record)
        {
            ticket.mark_missing();
        }
        Ok(())
    }

    /// The tickets for seats that we took as a guest in the invitation's room, and that no running
    /// program is using. A ticket's port may differ from the invitation's, since the host's server
    /// may have changed its port. The machine must be the same, so that a token is never sent to
    /// another.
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

    /// Whether there was more to play when we were last connected.
    fn is_open(&self) -> bool {
        matches!(self.last_seen, LastSeen::Open | LastSeen::BetweenGames)
    }

    /// Notes where the room has been found. If our own server has moved, its first port is remembered.
    pub(super) fn update_address(&mut self, invitation: Invitation, hosting: Option<SocketAddr>) {
        if self.first_port.is_none() && self.hosting != hosting {
            self.first_port = self.hosting.map(|previous| previous.port());
        }
        (self.invitation, self.hosting) = (invitation, hosting);
    }

    /// Whether our own server has moved to another port, so that earlier invitations lead nowhere.
    pub(super) fn has_changed_port(&self) -> bool {
        self.first_port.is_some()
    }

    /// Marks the seat as in use, until the returned file is dropped or the program ends in any way.
    pub(super) fn lock_seat(&self) -> Option<File> {
        open_lock_file(&self.lock_path()).ok().filter(|lock| lock.try_lock_shared().is_ok())
    }

    /// Whether a running program holds the lock of [`Self::lock_seat`].
    pub(super) fn is_in_use(&self) -> bool {
        // The trial lock is released explicitly, since Windows may be slow to do that on closing.
        let is_held = |lock: File| {
            matches!(lock.try_lock().map(|()| lock.unlock()), Err(TryLockError::WouldBlock))
        };
        open_lock_file(&self.lock_path()).is_ok_and(is_held)
    }

    fn lock_path(&self) -> PathBuf {
        self.path.with_extension("lock")
    }

    /// Writes the ticket if it has changed, and marks it as used just now.
    pub(super) fn save(&self) -> Result<()> {
        let content = serde_json::to_vec(self)?;
        if content_of(&self.path).is_ok_and(|kept| kept == content) {
            return Ok(self.set_last_used(SystemTime::now())?);
        }
        let mut folder = fs::DirBuilder::new();
        // Anyone who knows the token can take the seat, so other users may not read the folder.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(self.path.parent().unwrap_or(&self.path))?;
        write_atomically(&self.path, &content)?;
        // A file system's own clock is coarse, and could date the ticket before the program's start.
        Ok(self.set_last_used(SystemTime::now())?)
    }

    /// Makes this the oldest ticket, so that `resume` picks any other unfinished game first.
    pub(super) fn mark_oldest(&self) {
        let _ = self.set_last_used(SystemTime::UNIX_EPOCH);
    }

    fn set_last_used(&self, used: SystemTime) -> std::io::Result<()> {
        File::options().write(true).open(&self.path)?.set_modified(used)
    }

    /// Notes that the server doesn't know the room or the token, so that `resume` passes it over.
    pub(super) fn mark_missing(&self) {
        if (Self { last_seen: LastSeen::Missing, ..self.clone() }).save().is_err() {
            self.mark_oldest();
        }
    }

    pub(super) fn delete(&self) {
        // What can't be deleted does no harm, and is tried again next time.
        let _ = [self.path.clone(), self.lock_path()].map(fs::remove_file);
    }
}

fn content_of(path: &Path) -> Result<Vec<u8>> {
    check_is_file(path).and_then(|()| read_within(path, LARGEST_FILE))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticket of a host whose server is on its first port.
    const FIRST: &str = include_str!("../../../tests/fixtures/tickets-v1/first.json");
    /// The ticket of a host whose server has changed its port, and whose public URL ends in
    /// `/play`.
    const MOVED: &str = include_str!("../../../tests/fixtures/tickets-v1/moved.json");

    #[test]
    fn tickets_of_format_version_1_open_whole() {
        let [first, moved] = [FIRST, MOVED].map(|text| Ticket::parse(text.as_bytes()).unwrap());
        assert_eq!(first.invitation.to_string(), "192.168.1.5:7878/KXWPRT");
        assert_eq!((first.token.as_str(), first.hosting), ("abc", "0.0.0.0:7878".parse().ok()));
        assert!(first.is_open() && !first.has_changed_port());
        // Written as version 2, it differs only in the spelling of `BetweenGames`.
        let rewritten = MOVED
            .replace(r#""version":1"#, r#""version":2"#)
            .replace(r#""finished","has_open_series":true"#, r#""between_games""#);
        assert_eq!(serde_json::to_string(&moved).unwrap(), rewritten);
        assert!(moved.is_open());
    }

    #[test]
    fn tickets_of_format_version_2_open_whole() {
        for (text, last_seen) in [
            (include_str!("../../../tests/fixtures/tickets-v2/asked.json"), LastSeen::Asked),
            (
                include_str!("../../../tests/fixtures/tickets-v2/series.json"),
                LastSeen::BetweenGames,
            ),
        ] {
            let ticket = Ticket::parse(text.as_bytes()).unwrap();
            assert_eq!(ticket.last_seen, last_seen);
            assert_eq!(serde_json::to_string(&ticket).unwrap(), text);
        }
    }

    #[test]
    fn a_ticket_that_is_newer_or_would_make_a_wrong_route_is_refused_by_name() {
        let refusal = |text: String| format!("{:#}", Ticket::parse(text.as_bytes()).unwrap_err());
        assert!(refusal(r#"{"version": 99}"#.into()).contains("needs a newer tictactoe"));
        assert!(refusal(MOVED.replace("/play", "/:x")).contains("its path may have only"));
        assert!(refusal(" ".repeat(70_000) + FIRST).contains("over 64 KiB"));
    }
}
