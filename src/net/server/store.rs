//! Every room, in one SQLite file. Writes gather in a transaction until [`Store::commit`].

use std::cell::Cell;
use std::fs::{self, File};
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, params, params_from_iter};

use super::limits::LARGEST_MESSAGE;
use super::room::{Header, Phase, Room, StoredRoom};
use super::schema;
use crate::files::home::open_lock_file;
use crate::net::protocol::encode;

#[derive(Debug, thiserror::Error)]
#[error("another server is using it; give this one its own --data")]
pub(crate) struct StoreInUse;

/// Which rooms may be deleted.
#[derive(Clone, Copy)]
pub(super) enum Deletable {
    /// The rooms whose [`lifetime`] is over by this time.
    ExpiredBy(Timestamp),
    /// The finished rooms that were made from the address `creator`, or all finished rooms.
    Finished { creator: Option<IpAddr> },
}

/// An hour, in seconds.
const HOUR: i64 = 60 * 60;

/// How long a room is kept after anyone was last in it, in seconds.
fn lifetime(room: &Room) -> i64 {
    match room.phase() {
        Phase::Waiting if !room.has_been_played_in() => HOUR,
        Phase::Waiting | Phase::Playing | Phase::BetweenGames => 7 * 24 * HOUR,
        Phase::Finished => 24 * HOUR,
    }
}

pub(super) struct Store {
    database: Connection,
    /// Whether the tables have been made or migrated. That fails on a full disk, and is then tried
    /// again at each use.
    is_prepared: Cell<bool>,
    opened_at: Timestamp,
    /// Whether there are writes to commit. Asking SQLite is not enough, since on some errors it
    /// drops a transaction by itself, even during a read.
    has_writes: Cell<bool>,
    /// Keeps a second server out. Two servers would each keep rooms in memory, and overwrite each
    /// other's moves.
    _lock: File,
}

impl Store {
    /// Opens the store in `folder`, or makes a new one there.
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("rooms.sqlite");
        let open = || {
            fs::create_dir_all(folder)?;
            let lock = open_lock_file(&folder.join("rooms.lock"))?;
            match lock.try_lock() {
                Err(fs::TryLockError::WouldBlock) => return Err(StoreInUse.into()),
                locked => locked.context("can't lock it")?,
            }
            ensure!(path.is_file() || !path.exists(), "this is not a file");
            let database = Connection::open(&path)?;
            database.busy_timeout(Duration::from_millis(250))?;
            let store = Self {
                database,
                is_prepared: Cell::new(false),
                opened_at: Timestamp::now(),
                has_writes: Cell::new(false),
                _lock: lock,
            };
            // Preparing the tables here makes a damaged or newer store an error at the start.
            match store.database() {
                Err(error) if is_disk_failure(&error) => {
                    tracing::error!("the store failed: {error:#}")
                }
                Err(error) => return Err(error),
                Ok(_) => {}
            }
            anyhow::Ok(store)
        };
        open().with_context(|| format!("can't open {}", path.display()))
    }

    /// The connection, once its tables are ready.
    fn database(&self) -> Result<&Connection> {
        if !self.is_prepared.get() {
            schema::prepare(&self.database)?;
            self.is_prepared.set(true);
        }
        Ok(&self.database)
    }

    pub(super) fn header(&self, code: &str) -> Result<Option<Header>> {
        let header = self.read("SELECT header FROM rooms WHERE code = ?1", code)?;
        Ok(header.map(|header| serde_json::from_str(&header)).transpose()?)
    }

    pub(super) fn load(&self, code: &str) -> Result<Option<StoredRoom>> {
        let Some(header) = self.header(code)? else { return Ok(None) };
        let rules = self.read("SELECT file FROM rules WHERE code = ?1", code)?;
        let mut query = self
            .database()?
            .prepare_cached("SELECT list FROM moves WHERE code = ?1 ORDER BY page")?;
        let pages = query.query_map([code], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(Some(StoredRoom { header, rules: rules.context("the room has no rules")?, pages }))
    }

    /// Stores the parts of a new room that never change: its code, its creator and its rules. The
    /// header and the other columns get placeholders, so [`Self::save`] must follow.
    pub(super) fn add(&self, room: &Room, creator: Option<IpAddr>) -> Result<()> {
        let creator = creator.map(|address| address.to_string());
        self.write("INSERT INTO rooms VALUES (?1, '', 0, 0, ?2)", params![room.code, creator])?;
        let rules = encode(&room.game().rules().to_json());
        self.write("INSERT INTO rules VALUES (?1, ?2)", [&room.code, &rules])
    }

    /// Writes a room's header and the pages of moves that have changed, and renews its expiry date.
    pub(super) fn save(&self, room: &mut Room) -> Result<()> {
        let expires = Timestamp::now().as_second() + lifetime(room);
        let finished = room.phase() == Phase::Finished;
        self.write(
            "UPDATE rooms SET header = ?2, finished = ?3, expires = ?4 WHERE code = ?1",
            params![room.code, encode(&Header::of(room)), finished, expires],
        )?;
        let first_changed = room.moves.take_first_unstored();
        let (code, pages) = (&room.code, room.moves.pages());
        for (page, list) in (0u32..).zip(pages).skip(first_changed) {
            let sql = "INSERT INTO moves VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET list = ?3";
            self.write(sql, params![code, page, list])?;
        }
        // After a take-back or a rematch, there may be fewer pages than before.
        self.write(
            "DELETE FROM moves WHERE code = ?1 AND page >= ?2",
            params![code, pages.len() as u32],
        )
    }

    pub(super) fn delete(&self, code: &str) -> Result<()> {
        let delete = |table| self.write(&format!("DELETE FROM {table} WHERE code = ?1"), [code]);
        ["rooms", "rules", "moves"].into_iter().try_for_each(delete)
    }

    /// The number of rooms that were made from the address `creator`, or of all rooms.
    pub(super) fn count(&self, creator: Option<IpAddr>) -> Result<u32> {
        let creator = creator.map(|address| address.to_string());
        let filter = if creator.is_some() { "WHERE creator = ?1" } else { "" };
        let mut query =
            self.database()?.prepare_cached(&format!("SELECT count(*) FROM rooms {filter}"))?;
        Ok(query.query_row(params_from_iter(creator), |row| row.get(0))?)
    }

    /// The codes of up to `most` rooms of this kind, from among those for which `is_unused` is
    /// true.
    pub(super) fn deletable(
        &self,
        kind: Deletable,
        most: usize,
        is_unused: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        // Nobody could come while the server was down, so no room expires in its first hour.
        let grace_ends = self.opened_at.as_second() + HOUR;
        let (filter, value) = match kind {
            Deletable::ExpiredBy(now) if now.as_second() <= grace_ends => return Ok(Vec::new()),
            Deletable::ExpiredBy(now) => ("expires < ?1", Some(Value::from(now.as_second()))),
            Deletable::Finished { creator: Some(creator) } => {
                ("finished AND creator = ?1", Some(creator.to_string().into()))
            }
            Deletable::Finished { creator: None } => ("finished", None),
        };
        let mut query =
            self.database()?.prepare_cached(&format!("SELECT code FROM rooms WHERE {filter}"))?;
        let codes = query.query_map(params_from_iter(value), |row| row.get::<_, String>(0))?;
        // An error passes the filter, so that `collect` returns it.
        let unused = codes.filter(|code| code.as_deref().map_or(true, &is_unused));
        Ok(unused.take(most).collect::<Result<_, _>>()?)
    }

    /// Commits a write as large as a message can be, to find out whether the disk takes one.
    pub(super) fn probe(&self) -> Result<()> {
        let written =
            self.write("REPLACE INTO probe VALUES (1, randomblob(?1))", [LARGEST_MESSAGE as u32]);
        let committed = written.and_then(|()| self.commit());
        if committed.is_err() {
            let _ = self.roll_back();
        }
        committed
    }

    /// Runs a query for one text about the room with this `code`.
    fn read(&self, sql: &str, code: &str) -> Result<Option<String>> {
        Ok(self.database()?.prepare_cached(sql)?.query_row([code], |row| row.get(0)).optional()?)
    }

    /// Runs a statement in the current transaction, which it begins if there is none.
    fn write(&self, sql: &str, values: impl Params) -> Result<()> {
        if !self.has_writes.get() {
            self.database()?.execute_batch("BEGIN IMMEDIATE")?;
            self.has_writes.set(true);
        }
        ensure!(!self.database.is_autocommit(), "the transaction was lost");
        self.database.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    /// Ends the transaction. When this returns `Ok`, what was written is on the disk.
    pub(super) fn commit(&self) -> Result<()> {
        if self.has_writes.take() {
            self.database.execute_batch("COMMIT")?;
        }
        Ok(())
    }

    pub(super) fn roll_back(&self) -> Result<()> {
        self.has_writes.set(false);
        if !self.database.is_autocommit() {
            self.database.execute_batch("ROLLBACK")?;
        }
        Ok(())
    }
}

/// Whether the disk is full or failing. That may pass, so the server starts in spite of it.
fn is_disk_failure(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    matches!(code, Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::net::protocol::Create;

    #[test]
    fn rooms_that_never_started_expire_first_then_finished_then_abandoned_ones() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        // Each room has a code, a number of seats taken, and moves. `resign:1` is seat 1's
        // resignation.
        for (code, seats_taken, moves) in
            [("WAITS", 1, ""), ("PLAYS", 2, ""), ("ENDED", 2, "resign:1")]
        {
            let moves = moves.split_whitespace().map(String::from).collect();
            let mut room = Room::create(&Create { moves, ..Create::default() }).unwrap();
            room.code = code.into();
            (0..seats_taken).for_each(|_| drop(room.sit_down("", None).unwrap()));
            store.add(&room, None).and_then(|()| store.save(&mut room)).unwrap();
        }
        let expired_after_minutes = |minutes| {
            let then = Timestamp::now() + SignedDuration::from_mins(minutes);
            let mut codes =
                store.deletable(Deletable::ExpiredBy(then), usize::MAX, |_| true).unwrap();
            codes.sort();
            codes.join(" ")
        };
        let expected = ["", "WAITS", "ENDED WAITS", "ENDED PLAYS WAITS"];
        assert_eq!([5, 61, 25 * 60, 8 * 24 * 60].map(expired_after_minutes), expected);
    }

    #[test]
    fn a_series_is_finished_only_once_it_is_won() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        // Each room has had one game, which is enough to win only the first of these series.
        for (code, wins_needed) in [("WON", 1), ("OPEN", 2)] {
            let (moves, first_to) = (vec!["resign:1".into()], Some(wins_needed));
            let request = Create { moves, first_to, ..Create::default() };
            let mut room = Room::create(&request).unwrap();
            room.code = code.into();
            (0..2).for_each(|_| drop(room.sit_down("", None).unwrap()));
            store.add(&room, None).and_then(|()| store.save(&mut room)).unwrap();
        }
        let in_two_days = Timestamp::now() + SignedDuration::from_hours(48);
        for kind in [Deletable::Finished { creator: None }, Deletable::ExpiredBy(in_two_days)] {
            assert_eq!(store.deletable(kind, usize::MAX, |_| true).unwrap(), ["WON"]);
        }
    }

    #[test]
    fn a_commit_is_synced_in_full_on_every_platform() {
        let folder = tempfile::tempdir().unwrap();
        let database = Store::open(folder.path()).unwrap().database;
        let setting = |name| database.pragma_query_value(None, name, |row| row.get::<_, u8>(0));
        let (on, full) = (1, 2);
        assert_eq!(["fullfsync", "synchronous"].map(setting), [Ok(on), Ok(full)]);
    }

    #[test]
    fn a_transaction_that_sqlite_has_dropped_does_not_commit() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        store.delete("ANY").unwrap();
        store.database.execute_batch("ROLLBACK").unwrap();
        assert!(store.delete("ANY").is_err() && store.commit().is_err());
    }
}
