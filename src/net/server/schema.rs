//! The store's tables, and the migrations that bring a store of an earlier version up to date.
//!
//! | Version | A room is |
//! |---|---|
//! | 1 | One JSON object |
//! | 2 | A small header in JSON, with the rules and the pages of moves in tables of their own |
//! | 3 | As in 2, but the header has the score and the clocks under the keys that a saved game uses, and each seat is an object |

use anyhow::{Result, ensure};
use rusqlite::{Connection, params};
use serde_json::{Map, Value};

use super::room::STEPS_PER_PAGE;

/// The schema's version, which SQLite keeps in `PRAGMA user_version`. Raising it needs a migration.
const VERSION: u32 = 3;

/// A new store starts from these tables, and is migrated like any other.
const TABLES_OF_VERSION_1: &str = "
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        finished INTEGER NOT NULL,
        expires INTEGER NOT NULL,
        creator TEXT
    );
    CREATE INDEX rooms_by_creator ON rooms (creator) WHERE creator IS NOT NULL;";

/// The rules and the moves have tables of their own, since SQLite writes a changed row whole. The
/// table `probe` is for the writes of the health check.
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

/// Makes a database ready for use. If that fails, its tables are as they were. A damaged room is
/// left as it is, and keeps no other from being migrated.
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
    if version < 2 {
        migrate_to_version_2(&migration)?;
    }
    migrate_to_version_3(&migration)?;
    migration.pragma_update(None, "user_version", VERSION)?;
    Ok(migration.commit()?)
}

fn migrate_to_version_2(database: &Connection) -> Result<()> {
    database.execute_batch(TABLES_OF_VERSION_2)?;
    // The renamed column `header` still holds each whole room.
    for (code, room) in all_headers(database)? {
        let Some((header, rules, pages)) = split_version_1(&room) else {
            continue;
        };
        write_header(database, &code, &header)?;
        database.execute("INSERT INTO rules VALUES (?1, ?2)", [&code, &rules])?;
        for (number, page) in (0u32..).zip(pages) {
            database
                .execute("INSERT INTO moves VALUES (?1, ?2, ?3)", params![code, number, page])?;
        }
    }
    Ok(())
}

fn migrate_to_version_3(database: &Connection) -> Result<()> {
    for (code, header) in all_headers(database)? {
        if let Some(header) = upgrade_version_2(&header) {
            write_header(database, &code, &header)?;
        }
    }
    Ok(())
}

/// Each room's code and header. A damaged row, in which either is not text, is left out.
fn all_headers(database: &Connection) -> Result<Vec<(String, String)>> {
    let mut query = database.prepare("SELECT code, header FROM rooms")?;
    let rows = query.query_map([], |row| Ok(row.get(0).ok().zip(row.get(1).ok())))?;
    Ok(rows.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

fn write_header(database: &Connection, code: &str, header: &str) -> Result<()> {
    database.execute("UPDATE rooms SET header = ?2 WHERE code = ?1", [code, header])?;
    Ok(())
}

/// Splits a room of version 1 into the header, the rules and the pages of moves of version 2.
/// Returns `None` if the room is damaged.
pub(super) fn split_version_1(room: &str) -> Option<(String, String, Vec<String>)> {
    let mut header: Map<String, Value> = serde_json::from_str(room).ok()?;
    let (rules, moves) = (header.remove("rules")?, header.remove("moves")?);
    let steps: Vec<_> = moves.as_str()?.split_whitespace().collect();
    let pages = steps.chunks(STEPS_PER_PAGE).map(|page| page.join(" ")).collect();
    Some((Value::from(header).to_string(), rules.to_string(), pages))
}

/// Turns a header of version 2 into one of version 3. Returns `None` if the header is damaged.
///
/// Version 2 has lists where version 3 has keys: `score` is `[wins, draws]`, `clock` is
/// `[clock, clocks]`, and a seat is `[name, kind, token_hash]`.
pub(super) fn upgrade_version_2(header: &str) -> Option<String> {
    let mut header: Map<String, Value> = serde_json::from_str(header).ok()?;
    let mut match_data = list_to_object(&["wins", "draws"], &header.remove("score")?)?;
    // In a room's first game, version 2 has an empty list of wins. Version 3 needs a number for
    // each seat, or else no `wins` key.
    if match_data.get("wins")?.as_array()?.is_empty() {
        match_data.remove("wins");
    }
    if let Some(clock) = header.remove("clock") {
        match_data.extend(list_to_object(&["clock", "clocks"], &clock)?);
    }
    for key in ["first_to", "rung", "swap2"] {
        match_data.extend(header.remove_entry(key));
    }
    header.insert("match".into(), match_data.into());
    for seat in header.get_mut("seats")?.as_array_mut()? {
        *seat = list_to_object(&["name", "kind", "token_hash"], seat)?.into();
    }
    Some(Value::from(header).to_string())
}

/// Makes an object of a JSON `list`, by giving its items these `keys` in order.
fn list_to_object(keys: &[&str], list: &Value) -> Option<Map<String, Value>> {
    Some(keys.iter().map(|key| key.to_string()).zip(list.as_array()?.clone()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_is_not_text_keeps_no_other_room_from_being_migrated() {
        let database = Connection::open_in_memory().unwrap();
        let rooms = r#"
            INSERT INTO rooms VALUES ('BBBBBB', x'ff', 0, 0, NULL);
            INSERT INTO rooms VALUES ('CCCCCC', '{"seats":[],"score":[[],2]}', 0, 0, NULL);
            PRAGMA user_version = 2;"#;
        for statements in [TABLES_OF_VERSION_1, TABLES_OF_VERSION_2, rooms] {
            database.execute_batch(statements).unwrap();
        }
        prepare(&database).unwrap();
        let migrated = ("CCCCCC".into(), r#"{"seats":[],"match":{"draws":2}}"#.into());
        assert_eq!(all_headers(&database).unwrap(), [migrated]);
    }

    #[test]
    fn a_first_games_empty_list_of_wins_is_left_out() {
        let header = r#"{"seats":[["Ada","human",null]],"score":[[],0]}"#;
        assert_eq!(
            upgrade_version_2(header).unwrap(),
            r#"{"seats":[{"name":"Ada","kind":"human","token_hash":null}],"match":{"draws":0}}"#
        );
    }
}
