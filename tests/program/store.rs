//! The server's store: what it keeps, what a move costs it, and the stores of earlier releases.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::server::play;
use crate::wire::{Client, Server, chequered, classic};

#[test]
fn a_killed_server_comes_back_with_every_acknowledged_move_and_the_same_tokens() {
    let mut server = Server::start("");
    let mut players = server.pair(classic());
    play(&mut players, "b2 a1 c3");
    server.kill();
    server.restart();
    let (mut o, state) = server.rejoin(&players[1]);
    assert_eq!((&state["moves"], &state["revision"]), (&json!(["b2", "a1", "c3"]), &json!(4)));
    assert_eq!(o.play(4, "a3")["revision"], 5);
    server.home.run("serve --listen 127.0.0.1:0", "").fails(1, "another server is using it");
}

#[test]
fn a_move_that_cannot_be_stored_is_refused_and_can_be_made_later() {
    let server = Server::start("");
    let [mut x, mut o] = server.pair(classic());
    // Another connection takes the write lock, so that the server's writes fail.
    let other = Connection::open(server.home.path().join("rooms.sqlite")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(x.play(1, "b2")["error"], "storage");
    assert_eq!((x.hear()["moves"].clone(), o.hear()["moves"].clone()), (json!([]), json!([])));
    assert_eq!(server.connect().ask(json!({"type": "create"}))["error"], "storage");
    other.execute_batch("ROLLBACK").unwrap();
    assert_eq!(x.play(1, "a1")["revision"], 2);
}

/// The clients of X and O on a huge board on which `plies` moves have been made, and the room's revision.
fn long_game(server: &Server, plies: usize) -> ([Client; 2], u64) {
    let rules = json!({"size": 99, "win": {"line": 99}});
    let (mut x, _) =
        server.enter(json!({"type": "create", "rules": rules, "moves": chequered(plies)}));
    let (o, _) = server.enter(json!({"type": "join", "room": x.room}));
    let revision = x.hear()["revision"].as_u64().unwrap();
    ([x, o], revision)
}

#[test]
fn a_move_writes_no_more_late_in_a_game_than_early() {
    let written_from = |ply| {
        let server = Server::start("");
        let (mut players, revision) = long_game(&server, ply);
        // SQLite appends every write to its write-ahead log, until that holds some megabytes.
        let log = || server.home.path().join("rooms.sqlite-wal").metadata().unwrap().len();
        let before = log();
        for (turn, cell) in chequered(ply + 40)[ply..].iter().enumerate() {
            let moved = players[turn % 2].play(revision + turn as u64, cell);
            assert_eq!(players[1 - turn % 2].hear(), moved);
        }
        log() - before
    };
    let [early, late] = [0, 6_000].map(written_from);
    assert!(early > 0 && late < early * 3 / 2, "{early} bytes, and then {late}");
}

/// The store keeps moves in pages of 128.
#[test]
fn a_take_back_and_a_failed_move_at_the_edge_of_a_page_leave_the_game_whole() {
    let mut server = Server::start("");
    let ([mut x, mut o], revision) = long_game(&server, 256);
    let other = Connection::open(server.home.path().join("rooms.sqlite")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(x.play(revision, "z50")["error"], "storage");
    assert_eq!([&x.hear()["moves"], &o.hear()["moves"]], [&json!(chequered(256)); 2]);
    other.execute_batch("ROLLBACK").unwrap();

    assert_eq!(x.play(revision, "z51"), o.hear());
    let takeback = json!({"type": "takeback", "revision": revision + 1});
    assert_eq!(o.ask(takeback.clone()), x.hear());
    assert_eq!(x.ask(takeback)["moves"], json!(chequered(255)));
    server.kill();
    server.restart();
    assert_eq!(server.rejoin(&x).1["moves"], json!(chequered(255)));
}

/// A server on a store that was made by these SQL statements.
fn server_with_store(statements: &str) -> Server {
    let mut server = Server::start("");
    server.kill();
    for file in ["rooms.sqlite", "rooms.sqlite-wal", "rooms.sqlite-shm"] {
        std::fs::remove_file(server.home.path().join(file)).unwrap();
    }
    change_store(&server, statements);
    server.restart();
    server
}

fn change_store(server: &Server, statements: &str) {
    let store = Connection::open(server.home.path().join("rooms.sqlite")).unwrap();
    store.execute_batch(statements).unwrap();
}

/// Joins `room` with the token that every fixture gives Ada.
fn as_ada(server: &Server, room: &str) -> (Client, Value) {
    server.enter(json!({"type": "join", "room": room, "token": "abc"}))
}

/// These are what each schema version wrote. Never change them: every release must open them.
const VERSION_1: &str = include_str!("../fixtures/rooms-v1.sql");
const VERSION_2: &str = include_str!("../fixtures/rooms-v2.sql");
const VERSION_3: &str = include_str!("../fixtures/rooms-v3.sql");

#[test]
fn a_store_of_any_schema_version_opens_whole_and_plays_on() {
    for fixture in [VERSION_1, VERSION_2, VERSION_3] {
        let mut server = server_with_store(fixture);
        let (mut ada, state) = as_ada(&server, "BCDFGH");
        assert_eq!(
            ["moves", "revision", "seat", "wins", "rematches"].map(|field| state[field].clone()),
            [json!(["b2", "a1"]), json!(9), json!(1), json!([0, 1]), json!(1)]
        );
        assert_eq!(ada.ask(json!({"type": "resign"}))["revision"], 10);
        server.kill();
        server.restart();
        assert_eq!(as_ada(&server, "BCDFGH").1["moves"], json!(["b2", "a1", "resign:1"]));
    }
    assert_eq!(as_ada(&server_with_store(VERSION_2), "JKLMNP").1["moves"], json!(chequered(130)));
}

#[test]
fn a_room_with_clocks_and_a_series_opens_whole() {
    let version_2 = VERSION_2.to_string() + include_str!("../fixtures/rooms-v2-clocks.sql");
    for fixture in [&version_2, VERSION_3] {
        let state = as_ada(&server_with_store(fixture), "QRSTVW").1;
        assert_eq!(
            ["clock", "clocks", "first_to", "rung"].map(|field| state[field].clone()),
            [json!("3+2"), json!([95_250, 181_500]), json!(3), json!(7)]
        );
    }
}

#[test]
fn a_room_that_opened_by_swap2_opens_whole() {
    let version_2 = VERSION_2.to_string() + include_str!("../fixtures/rooms-v2-swap2.sql");
    for fixture in [&version_2, VERSION_3] {
        let state = as_ada(&server_with_store(fixture), "SWPTWQ").1;
        let opening = json!({"stage": "over", "actor": null, "stones": 3, "seats": "swapped"});
        assert_eq!((&state["opening"], &state["seat"]), (&opening, &json!(2)));
    }
}

#[test]
fn a_long_game_of_version_1_is_migrated_and_a_damaged_room_stops_no_other() {
    let long = VERSION_1.replace("3x3", "99x99").replace("b2 a1", &chequered(300).join(" "));
    let server = server_with_store(
        &(long + "INSERT INTO rooms VALUES ('BROKEN', '{', 0, 99999999999, NULL)"),
    );
    assert_eq!(server.connect().ask(json!({"type": "join", "room": "BROKEN"}))["error"], "storage");
    assert_eq!(as_ada(&server, "BCDFGH").1["moves"], json!(chequered(300)));
}

#[test]
fn a_room_may_gain_a_field_within_a_schema_version_but_a_newer_version_is_refused() {
    let mut server =
        server_with_store(&VERSION_3.replace(r#"{"revision""#, r#"{"later":[1],"revision""#));
    assert_eq!(as_ada(&server, "BCDFGH").1["revision"], 9);
    server.kill();
    change_store(&server, "PRAGMA user_version = 4");
    server.home.run("serve --listen 127.0.0.1:0", "").fails(1, "schema version 4");
}

#[cfg(target_os = "linux")]
#[test]
fn while_the_disk_takes_nothing_moves_are_refused_and_health_says_so() {
    use crate::pty::eventually;
    use crate::storage::limit_file_size;

    let server = Server::start("");
    let [mut x, _o] = server.pair(classic());
    limit_file_size(server.process.id(), Some(100));
    assert!(server.health().starts_with("HTTP/1.1 503"));
    assert_eq!((&x.play(1, "b2")["error"], &x.hear()["moves"]), (&json!("storage"), &json!([])));
    limit_file_size(server.process.id(), None);
    assert!(eventually(|| server.health().starts_with("HTTP/1.1 200")));
    assert_eq!(x.play(1, "b2")["revision"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_that_starts_on_a_full_disk_serves_once_there_is_room() {
    use std::process::{Command, Stdio};

    use crate::saves::read_until;

    let home = crate::Home::new();
    let script = "ulimit -S -f 0; exec \"$0\" serve --listen 127.0.0.1:0 --data . 2>log";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, crate::PROGRAM]).current_dir(home.path()).stdout(Stdio::piped());
    let mut process = shell.spawn().unwrap();
    let address = read_until(&mut process, "listening on").replace("listening on ", "");
    let server = Server { home, process, address, flags: String::new() };
    assert_eq!(server.connect().ask(json!({"type": "create"}))["error"], "storage");
    assert!(server.health().starts_with("HTTP/1.1 503"));
    crate::storage::limit_file_size(server.process.id(), None);
    server.pair(classic());
}
