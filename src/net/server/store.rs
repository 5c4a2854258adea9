//! Every room, in one SQLite file. Writes gather in a transaction until [`Store::commit`].

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Params, params};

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
        Phase::Finished => 10 * 60,
    }
}

pub(super) struct Store {
    database: Connection,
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
            ensure!(
                version <= SCHEMA_VERSION,
                "it has schema version {version}, which needs a newer tictactoe"
            );
            database.busy_timeout(Duration::from_millis(250))?;
            database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")?;
            if version == 0 {
                database.execute_batch(SCHEMA)?;
            }
            Ok(Self { database, _lock: lock })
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
        self.write(
            sql,
            params![room.code, room.to_json(), room.phase() == Phase::Finished, expires, creator],
        )
    }

    pub(super) fn delete(&self, code: &str) -> Result<()> {
        self.write("DELETE FROM rooms WHERE code = ?1", [code])
    }

    pub(super) fn count(&self) -> Result<u32> {
        Ok(self
            .database
            .prepare_cached("SELECT count(*) FROM rooms")?
            .query_row([], |row| row.get(0))?)
    }

    pub(super) fn count_unfinished_by(&self, creator: &str) -> Result<u32> {
        let mut query = self
            .database
            .prepare_cached("SELECT count(*) FROM rooms WHERE creator = ?1 AND NOT finished")?;
        Ok(query.query_row([creator], |row| row.get(0))?)
    }

    /// The rooms whose time is up at `now`, and perhaps all those that are finished.
    pub(super) fn spent(&self, now: Timestamp, with_finished: bool) -> Result<Vec<String>> {
        let mut query = self
            .database
            .prepare_cached("SELECT code FROM rooms WHERE expires < ?1 OR (finished AND ?2)")?;
        Ok(query
            .query_map(params![now.as_second(), with_finished], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    fn write(&self, sql: &str, values: impl Params) -> Result<()> {
        if self.database.is_autocommit() {
            self.database.execute_batch("BEGIN IMMEDIATE")?;
        }
        self.database.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    /// When this returns, what was written is on the disk.
    pub(super) fn commit(&self) -> Result<()> {
        self.end("COMMIT")
    }

    pub(super) fn roll_back(&self) -> Result<()> {
        self.end("ROLLBACK")
    }

    fn end(&self, how: &str) -> Result<()> {
        if self.database.is_autocommit() { Ok(()) } else { Ok(self.database.execute_batch(how)?) }
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::net::protocol::Create;

    #[test]
    fn finished_rooms_are_spent_first_then_empty_ones_then_abandoned_ones() {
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
                store.spent(Timestamp::now() + SignedDuration::from_mins(minutes), false).unwrap();
            codes.sort();
            codes.join(" ")
        };
        assert_eq!(
            [5, 11, 61, 8 * 24 * 60].map(spent_after),
            ["", "ENDED", "ENDED WAITS", "ENDED PLAYS WAITS"]
        );
    }
}
