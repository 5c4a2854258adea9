//! Every room, in one SQLite file. Writes gather in a transaction until [`Store::commit`].

use std::cell::Cell;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Params, params, params_from_iter};

use super::room::{Phase, Room};

/// In `PRAGMA user_version`. A later one must come with a migration from this.
const SCHEMA_VERSION: u32 = 1;
const SCHEMA: &str = "
    BEGIN;
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        finished INTEGER NOT NULL,
        expires INTEGER NOT NULL,
        creator TEXT
    );
    CREATE INDEX rooms_by_creator ON rooms (creator) WHERE creator IS NOT NULL;
    PRAGMA user_version = 1;
    COMMIT;";

/// How long a room is kept after anyone was last in it, in seconds.
fn lifetime(phase: Phase) -> i64 {
    match phase {
        Phase::Waiting => 60 * 60,
        Phase::Playing => 7 * 24 * 60 * 60,
        Phase::Finished => 24 * 60 * 60,
    }
}

pub(super) struct Store {
    database: Connection,
    /// Whether there are writes to commit. On some errors SQLite drops a transaction by itself,
    /// even during a read, so its own word on that is not enough.
    has_begun: Cell<bool>,
    /// Two servers on one store would each think that they know its rooms.
    _lock: File,
}

impl Store {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("rooms.sqlite");
        let open = || {
            fs::create_dir_all(folder)?;
            let lock = File::create(folder.join("rooms.lock"))?;
            lock.try_lock()
                .map_err(|_| anyhow!("another server is using it; give this one its own --data"))?;
            let database = Connection::open(&path)?;
            let version: u32 =
                database.pragma_query_value(None, "user_version", |row| row.get(0))?;
            let is_known = version <= SCHEMA_VERSION;
            ensure!(is_known, "it has schema version {version}, which needs a newer tictactoe");
            database.busy_timeout(Duration::from_millis(250))?;
            database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")?;
            if version == 0 {
                database.execute_batch(SCHEMA)?;
            }
            // Nobody could come while the server was down, so everyone gets time to come back.
            let soon = Timestamp::now().as_second() + lifetime(Phase::Waiting);
            database.execute("UPDATE rooms SET expires = ?1 WHERE expires < ?1", [soon])?;
            Ok(Self { database, has_begun: Cell::new(false), _lock: lock })
        };
        open().with_context(|| format!("can't open {}", path.display()))
    }

    pub(super) fn load(&self, code: &str) -> Result<Option<Room>> {
        let mut query = self.database.prepare_cached("SELECT state FROM rooms WHERE code = ?1")?;
        let state: Option<String> = query.query_row([code], |row| row.get(0)).optional()?;
        state.map(|state| Room::from_json(code, &state)).transpose()
    }

    /// A room's `creator` is kept from its first save.
    pub(super) fn save(&self, room: &Room, creator: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO rooms VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT (code) DO UPDATE SET state = ?2, finished = ?3, expires = ?4";
        let expires = Timestamp::now().as_second() + lifetime(room.phase());
        let finished = room.phase() == Phase::Finished;
        self.write(sql, params![room.code, room.to_json(), finished, expires, creator])
    }

    pub(super) fn delete(&self, code: &str) -> Result<()> {
        self.write("DELETE FROM rooms WHERE code = ?1", [code])
    }

    /// The number of rooms: all of them, or those of one creator.
    pub(super) fn count(&self, creator: Option<&str>) -> Result<u32> {
        let filter = if creator.is_some() { "WHERE creator = ?1" } else { "" };
        let mut query =
            self.database.prepare_cached(&format!("SELECT count(*) FROM rooms {filter}"))?;
        Ok(query.query_row(params_from_iter(creator), |row| row.get(0))?)
    }

    /// The rooms whose time is up at `now`, and the finished ones whose creator is `LIKE` the pattern.
    pub(super) fn expired(&self, now: Timestamp, finished_by: Option<&str>) -> Result<Vec<String>> {
        let mut query = self
            .database
            .prepare_cached("SELECT code FROM rooms WHERE expires < ?1 OR (finished AND ifnull(creator, '') LIKE ?2)")?;
        Ok(query
            .query_map(params![now.as_second(), finished_by], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    fn write(&self, sql: &str, values: impl Params) -> Result<()> {
        if !self.has_begun.get() {
            self.database.execute_batch("BEGIN IMMEDIATE")?;
            self.has_begun.set(true);
        }
        ensure!(!self.database.is_autocommit(), "the transaction was lost");
        self.database.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    /// When this returns, what was written is on the disk.
    pub(super) fn commit(&self) -> Result<()> {
        if self.has_begun.take() {
            self.database.execute_batch("COMMIT")?;
        }
        Ok(())
    }

    pub(super) fn roll_back(&self) -> Result<()> {
        self.has_begun.set(false);
        if !self.database.is_autocommit() {
            self.database.execute_batch("ROLLBACK")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::net::protocol::Create;

    #[test]
    fn rooms_that_never_started_are_spent_first_then_finished_then_abandoned_ones() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        for (code, guests, moves) in [("WAITS", 1, ""), ("PLAYS", 2, ""), ("ENDED", 2, "resign:1")]
        {
            let moves = moves.split_whitespace().map(String::from).collect();
            let mut room = Room::new(code.into(), &Create { moves, ..Create::default() }).unwrap();
            (0..guests).for_each(|_| drop(room.sit_down("").unwrap()));
            store.save(&room, None).unwrap();
        }
        let spent_after = |minutes| {
            let mut codes =
                store.expired(Timestamp::now() + SignedDuration::from_mins(minutes), None).unwrap();
            codes.sort();
            codes.join(" ")
        };
        let expected = ["", "WAITS", "ENDED WAITS", "ENDED PLAYS WAITS"];
        assert_eq!([5, 61, 25 * 60, 8 * 24 * 60].map(spent_after), expected);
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
