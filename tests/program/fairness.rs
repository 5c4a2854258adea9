//! One client's work on a server must not hold up the others. These tests go by what is answered
//! first; `benches/server` has the times.

use serde_json::{Value, json};

use crate::wire::{Client, Server, chequered, classic};

/// A `create` that is slow to judge, and whose last move is illegal. Each shape nearly matches
/// everywhere on a chequered board.
fn slow_order() -> Value {
    let shape = |odd: usize| {
        let is_marked = |x, y| (x < 4 && y < 4 && (x + y) % 2 == 0) || (x, y) == (odd, 5 - odd % 2);
        let row = |y| String::from_iter((0..8).map(|x| if is_marked(x, y) { 'X' } else { '.' }));
        json!({"shape": Vec::from_iter((0..8).map(row))})
    };
    let rules = json!({"size": 99, "win": Vec::from_iter((0..7).map(shape))});
    let moves = [chequered(7_000), chequered(1)].concat();
    json!({"type": "create", "rules": rules, "moves": moves})
}

fn has_mail(client: &Client) -> bool {
    let stream = client.socket.get_ref();
    stream.set_nonblocking(true).unwrap();
    stream.peek(&mut [0]).is_ok()
}

#[test]
fn rooms_are_made_and_played_in_while_slow_orders_are_judged() {
    // No ping may look like an answer.
    let server = Server::start("--timeout 3600");
    let mut flood: Vec<_> = (0..200).map(|_| server.connect()).collect();
    let order = slow_order().to_string();
    flood.iter_mut().for_each(|client| client.socket.send(order.as_str().into()).unwrap());
    assert_eq!(flood.remove(0).hear()["error"], "occupied");
    let [mut x, _o] = server.pair(classic());
    assert_eq!(x.play(1, "b2")["type"], "moved");
    assert!(!flood.iter().all(has_mail));
}

#[test]
fn a_long_message_counts_as_many() {
    let server = Server::start("");
    let mut client = server.connect();
    let long = json!({"type": "resign", "padding": "x".repeat(60_000)});
    // So few short ones would be within the allowance, however fast they came.
    assert!((0..95).any(|_| client.ask(long.clone())["error"] == "limit"));
}

#[test]
fn a_room_is_not_loaded_for_someone_who_is_refused() {
    let mut server = Server::start("");
    let [x, _o] = server.pair(classic());
    server.kill();
    server.restart();
    let loads = || server.home.read("log").matches("loading a room").count();
    for (token, error) in [(json!("guess"), "bad_token"), (json!(null), "room_full")] {
        let order = json!({"type": "join", "room": x.room, "token": token});
        assert_eq!(server.connect().ask(order)["error"], error);
    }
    assert_eq!(loads(), 0);
    server.rejoin(&x);
    assert_eq!(loads(), 1);
}

fn against_bot(server: &Server, rules: Value, level: &str) -> Client {
    let seats = [format!("bot:{level}"), "human".into()];
    server.enter(json!({"type": "create", "rules": rules, "seats": seats})).0
}

#[test]
fn a_cheap_move_does_not_wait_for_bots_that_think_long() {
    let server = Server::start("--think 3600000");
    let slow = |_| against_bot(&server, json!({"size": 19, "win": {"line": 6}}), "expert");
    let _rooms = [(); 5].map(slow);
    assert_eq!(against_bot(&server, classic(), "random").hear()["type"], "moved");
}

#[test]
fn every_bot_of_a_crowd_gets_to_move() {
    let server = Server::start("--think 500");
    let slow = |_| against_bot(&server, json!({"size": 19, "win": {"line": 6}}), "expert");
    for mut room in [(); 8].map(slow) {
        assert_eq!(room.hear()["type"], "moved");
    }
}
