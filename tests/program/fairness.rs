//! One client's work on a server must not hold up the others. These tests measure no time: they go
//! by which request is answered first. `benches/server` has the times.

use serde_json::{Value, json};

use crate::wire::{Client, Server, chequered, classic};

/// A server that sends no pings and drops no silent client, however slowly a test runs.
fn start_server(flags: &str) -> Server {
    Server::start(&format!("--timeout 3600 {flags}"))
}

/// A `create` request whose moves are slow to check, and whose last move is illegal. The moves make
/// a chequered board, on which each winning shape nearly matches everywhere.
fn slow_create_request() -> Value {
    // A chequered 4×4 block, and one more cell that is off the pattern.
    let shape = |extra_column: usize| {
        let is_marked = |x, y| {
            (x < 4 && y < 4 && (x + y) % 2 == 0) || (x, y) == (extra_column, 5 - extra_column % 2)
        };
        let row = |y| String::from_iter((0..8).map(|x| if is_marked(x, y) { 'X' } else { '.' }));
        json!({"shape": Vec::from_iter((0..8).map(row))})
    };
    let rules = json!({"size": 99, "win": Vec::from_iter((0..7).map(shape))});
    let moves = [chequered(7_000), chequered(1)].concat();
    json!({"type": "create", "rules": rules, "moves": moves})
}

/// Whether the server has sent `client` something that it hasn't read. This doesn't wait.
fn has_unread_reply(client: &Client) -> bool {
    let stream = client.socket.get_ref();
    stream.set_nonblocking(true).unwrap();
    stream.peek(&mut [0]).is_ok()
}

#[test]
fn rooms_are_made_and_played_in_while_slow_requests_are_checked() {
    let server = start_server("");
    let mut flood: Vec<_> = (0..200).map(|_| server.connect()).collect();
    let request = slow_create_request().to_string();
    flood.iter_mut().for_each(|client| client.socket.send(request.as_str().into()).unwrap());
    // Once the first request has been refused, the server is known to be at work on the flood.
    assert_eq!(flood.remove(0).hear()["error"], "occupied");
    let [mut x, _o] = server.pair(classic());
    assert_eq!(x.play(1, "b2")["type"], "moved");
    assert!(!flood.iter().all(has_unread_reply));
}

#[test]
fn a_long_message_counts_as_many() {
    let server = start_server("");
    let mut client = server.connect();
    let long = json!({"type": "resign", "padding": "x".repeat(60_000)});
    // A burst of 100 messages is allowed, so 95 short ones would never be refused.
    assert!((0..95).any(|_| client.ask(long.clone())["error"] == "limit"));
}

#[test]
fn a_room_is_not_loaded_for_someone_who_is_refused() {
    let mut server = start_server("");
    let [x, _o] = server.pair(classic());
    server.kill();
    server.restart();
    let loads = || server.home.read("log").matches("loading a room").count();
    for (token, error) in [(json!("guess"), "bad_token"), (json!(null), "room_full")] {
        let request = json!({"type": "join", "room": x.room, "token": token});
        assert_eq!(server.connect().ask(request)["error"], error);
    }
    assert_eq!(loads(), 0);
    server.rejoin(&x);
    assert_eq!(loads(), 1);
}

/// A client in a new room, in which a bot of `level` has the first move.
fn against_bot(server: &Server, rules: Value, level: &str) -> Client {
    let seats = [format!("bot:{level}"), "human".into()];
    server.enter(json!({"type": "create", "rules": rules, "seats": seats})).0
}

#[test]
fn a_cheap_move_does_not_wait_for_bots_that_think_long() {
    let server = start_server("--think 3600000");
    let slow = |_| against_bot(&server, json!({"size": 19, "win": {"line": 6}}), "expert");
    let _rooms = [(); 5].map(slow);
    assert_eq!(against_bot(&server, classic(), "random").hear()["type"], "moved");
}

#[test]
fn every_bot_of_a_crowd_gets_to_move() {
    let server = start_server("--think 500");
    let slow = |_| against_bot(&server, json!({"size": 19, "win": {"line": 6}}), "expert");
    for mut room in [(); 8].map(slow) {
        assert_eq!(room.hear()["type"], "moved");
    }
}
