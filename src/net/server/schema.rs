//! The store's tables, and how those of an earlier release become them.

use anyhow::{Result, ensure};
use rusqlite::{Connection, params};
use serde_json::{Map, Value};

use super::room::PAGE;

/// In `PRAGMA user_version`. A later one must come with a migration from this.
const VERSION: u32 = 2;

/// A new store starts from these, and is migrated like any other.
const TABLES_OF_VERSION_1: &str = "
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        finished INTEGER NOT NULL,
        expires INTEGER NOT NULL,
        creator TEXT
    );
    CREATE INDEX rooms_by_creator ON rooms (creator) WHERE creator IS NOT NULL;";

/// The rules and the moves have tables of their own, since SQLite writes a changed row whole.
const TABLES_OF_VERSION_2: &str = "
    ALTER TABLE rooms RENAME COLUMN state TO header;
    CREATE INDEX finished_rooms ON rooms (code) WHERE finished;
    CREATE TABLE rules (code TEXT PRIMARY KEY, file TEXT NOT NULL);
    CREATE TABLE moves (
        code TEXT NOT NULL,
        page INTEGER NOT NULL,
        list TEXT NOT NULL,
        PRIMARY KEY (code, page)
    ) WITHOUT ROWID;
    CREATE TABLE probe (id INTEGER PRIMARY KEY, filler BLOB NOT NULL);";

/// Makes a database ready for use. If that fails, its tables are as they were.
pub(super) fn prepare(database: &Connection) -> Result<()> {
    let version: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(version <= VERSION, "it has schema version {version}, which needs a newer tictactoe");
    // Without `fullfsync`, a sync on macOS leaves the data in the drive's own cache.
    database.execute_batch(
        "PRAGMA fullfsync = ON; PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL;",
    )?;
    if version == VERSION {
        return Ok(());
    }
    let migration = database.unchecked_transaction()?;
    if version < 1 {
        migration.execute_batch(TABLES_OF_VERSION_1)?;
    }
    migration.execute_batch(TABLES_OF_VERSION_2)?;
    split_states(&migration)?;
    migration.pragma_update(None, "user_version", VERSION)?;
    Ok(migration.commit()?)
}

fn split_states(database: &Connection) -> Result<()> {
    let mut query = database.prepare("SELECT code FROM rooms")?;
    let codes: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for code in codes {
        let state: String =
            database
                .query_row("SELECT header FROM rooms WHERE code = ?1", [&code], |row| row.get(0))?;
        // A damaged room stays as it is, and keeps no other from being opened.
        let Some((header, rules, pages)) = split(&state) else { continue };
        database.execute("UPDATE rooms SET header = ?2 WHERE code = ?1", [&code, &header])?;
        database.execute("INSERT INTO rules VALUES (?1, ?2)", [&code, &rules])?;
        for (number, page) in (0u32..).zip(pages) {
            database
                .execute("INSERT INTO moves VALUES (?1, ?2, ?3)", params![code, number, page])?;
        }
    }
    Ok(())
}

/// Version 1 holds a room as one JSON object. What is left without its rules and its pages of moves is
/// its header, which comes first here.
pub(super) fn split(state: &str) -> Option<(String, String, Vec<String>)> {
    let mut header: Map<String, Value> = serde_json::from_str(state).ok()?;
    let (rules, moves) = (header.remove("rules")?, header.remove("moves")?);
    let items = Vec::from_iter(moves.as_str()?.split_whitespace());
    let pages = items.chunks(PAGE).map(|page| page.join(" ")).collect();
    Some((Value::from(header).to_string(), rules.to_string(), pages))
}
