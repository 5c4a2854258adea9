//! The server over its wire protocol: how it referees a room, and how it holds clients to its limits.

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::wire::{Client, Server, classic};

/// Plays moves by turns from revision 1, with both players hearing each.
pub fn play(players: &mut [Client; 2], moves: &str) {
    for (ply, cell) in moves.split(' ').enumerate() {
        let moved = players[ply % 2].play(ply as u64 + 1, cell);
        assert_eq!((&moved["move"], &players[1 - ply % 2].hear()), (&json!(cell), &moved));
    }
}

#[test]
fn the_core_messages_are_as_the_protocol_documents_them() {
    let server = Server::start("");
    let (mut x, state) = server.enter(
        json!({"type": "create", "protocol": 1, "game": "classic", "name": "Ada", "new": 1}),
    );
    assert_eq!((&state["status"], &state["seats"][0]["name"]), (&json!("waiting"), &json!("Ada")));
    assert_eq!(x.play(1, "b2")["error"], "waiting");
    let code = x.room.as_str().unwrap().to_lowercase();
    let (mut o, _) =
        server.enter(json!({"type": "join", "protocol": 1, "room": code, "name": "B\u{1b}o"}));
    assert_eq!(x.hear()["seats"][1], json!({"name": "B?o", "connected": true, "kind": "human"}));

    let moved = json!({"type": "moved", "revision": 2, "seat": 1, "move": "b2", "status": "ongoing", "turn": 2, "winner": null});
    assert_eq!((x.play(1, "B2"), o.hear()), (moved.clone(), moved));
    let refusals =
        [x.play(2, "a1"), o.play(1, "a1"), o.play(2, "b2"), o.play(2, "z9"), o.play(2, "resign:1")];
    assert_eq!(
        refusals.map(|refusal| refusal["error"].clone()),
        ["wrong_turn", "stale", "occupied", "out_of_bounds", "syntax"]
    );
    assert_eq!(o.ask(json!({"type": "resign"}))["winner"], 1);
}

#[test]
fn only_a_token_gets_a_seat_back_and_no_token_is_stored_logged_or_shared() {
    let server = Server::start("");
    let [mut x, o] = server.pair(classic());
    let error_with_token = |token: Value| {
        server.connect().ask(json!({"type": "join", "protocol": 1, "room": o.room, "token": token}))
            ["error"]
            .clone()
    };
    assert_eq!(
        [
            error_with_token(json!(null)),
            error_with_token(json!("guess")),
            error_with_token(json!(""))
        ],
        ["room_full", "bad_token", "bad_token"]
    );
    let (mut watcher, state) = server.enter(json!({"type": "join", "room": o.room, "watch": true}));
    assert_eq!(watcher.play(1, "b2")["error"], "wrong_turn");

    let (mut back, again) = server.rejoin(&x);
    assert_eq!(
        (x.hear()["error"].clone(), again["revision"].clone()),
        (json!("replaced"), json!(1))
    );
    assert_eq!(
        (back.play(1, "b2")["seat"].clone(), watcher.hear()["move"].clone()),
        (json!(1), json!("b2"))
    );
    let files = std::fs::read_dir(server.home.path())
        .unwrap()
        .map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let everything = String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).to_string()
        + &state.to_string();
    assert!(
        everything.contains("Ada")
            && [&x, &o].iter().all(|player| !everything.contains(player.token.as_str().unwrap()))
    );
}

#[test]
fn of_moves_that_race_exactly_one_takes_the_turn() {
    let server = Server::start("");
    let [mut x, mut o] = server.pair(classic());
    for cell in ["a1", "b2", "c3"] {
        x.send(json!({"type": "move", "revision": 1, "move": cell}));
        o.send(json!({"type": "move", "revision": 1, "move": cell}));
    }
    assert_eq!(
        [x.hear()["move"].clone(), x.hear()["error"].clone(), x.hear()["error"].clone()],
        ["a1", "stale", "stale"]
    );
    assert_eq!(server.rejoin(&o).1["moves"], json!(["a1"]));
}

#[test]
fn a_take_back_needs_everyone_and_loses_to_a_move_that_crosses_it() {
    let server = Server::start("");
    let mut players = server.pair(classic());
    play(&mut players, "b2");
    let [x, o] = &mut players;
    let takeback = |revision| json!({"type": "takeback", "revision": revision});
    assert_eq!(
        (x.ask(takeback(2))["proposal"]["agreed"].clone(), o.hear()["type"].clone()),
        (json!([1]), json!("proposal"))
    );
    assert_eq!(o.play(2, "a1"), x.hear());
    assert_eq!(o.ask(takeback(2))["error"], "stale");

    assert_eq!(x.ask(takeback(3)), o.hear());
    assert_eq!(
        (o.ask(json!({"type": "decline"}))["proposal"].clone(), x.hear()["proposal"].clone()),
        (json!(null), json!(null))
    );
    assert_eq!(o.ask(takeback(3)), x.hear());
    assert_eq!(
        (x.ask(takeback(3))["moves"].clone(), o.hear()["revision"].clone()),
        (json!(["b2"]), json!(4))
    );
    assert_eq!(
        (o.play(3, "c3")["error"].clone(), o.play(4, "c3")["revision"].clone()),
        (json!("stale"), json!(5))
    );
}

#[test]
fn of_a_move_and_a_consent_that_race_on_two_connections_exactly_one_counts() {
    let server = Server::start("");
    for _ in 0..20 {
        let mut players = server.pair(classic());
        play(&mut players, "b2 a1");
        let [x, o] = &mut players;
        assert_eq!(x.ask(json!({"type": "takeback", "revision": 3})), o.hear());
        std::thread::scope(|threads| {
            threads.spawn(|| x.send(json!({"type": "move", "revision": 3, "move": "c3"})));
            o.send(json!({"type": "takeback", "revision": 3}));
        });
        let (loser, moves) = if (x.hear(), o.hear()).0["type"] == "moved" {
            (o, json!(["b2", "a1", "c3"]))
        } else {
            (x, json!([]))
        };
        assert_eq!(
            (loser.hear()["error"].clone(), server.rejoin(loser).1["moves"].clone()),
            (json!("stale"), moves)
        );
    }
}

#[test]
fn a_rematch_moves_the_players_up_a_seat_and_a_bot_takes_its_turns() {
    let server = Server::start("");
    let (mut ada, _) = server.enter(json!({"type": "create", "seats": ["human", "bot:hard"]}));
    assert_eq!(ada.ask(json!({"type": "rematch"}))["error"], "illegal");
    assert_eq!(
        (ada.play(1, "a1")["seat"].clone(), ada.hear()["move"].clone()),
        (json!(1), json!("b2"))
    );
    ada.ask(json!({"type": "resign"}));
    assert_eq!(
        (ada.ask(json!({"type": "rematch"}))["seat"].clone(), ada.hear()["seat"].clone()),
        (json!(2), json!(1))
    );
    let (_, state) = server.rejoin(&ada);
    assert_eq!((&state["seat"], &state["wins"]), (&json!(2), &json!([1, 0])));
}

#[test]
fn bad_frames_are_answered_and_oversized_ones_end_the_connection() {
    let server = Server::start("");
    let mut client = server.connect();
    for frame in [
        "{".into(),
        "[]".into(),
        r#"{"type":"dance"}"#.into(),
        r#"{"type":"move"}"#.into(),
        Message::binary(vec![1]),
    ] {
        client.socket.send(frame).unwrap();
        assert_eq!(client.hear()["error"], "syntax");
    }
    let cases = [
        (json!({"type": "move", "revision": 1, "move": "a1"}), "no_room"),
        (json!({"type": "create", "protocol": 2}), "protocol"),
        (json!({"type": "create", "game": "./rooms.lock"}), "bad_rules"),
        (json!({"type": "create", "rules": {"size": 3, "win": {"line": 4}}}), "bad_rules"),
        (json!({"type": "create", "seats": ["human", "engine:x"]}), "bad_rules"),
        (json!({"type": "create", "name": "n".repeat(201)}), "limit"),
        (json!({"type": "create", "name": "n".repeat(70_000)}), "limit"),
    ];
    for (message, error) in cases {
        assert_eq!(client.ask(message)["error"], error);
    }
    assert_eq!(client.next(), None);
}

#[test]
fn each_limit_has_its_refusal() {
    let error = |answer: Value| format!("{} {}", answer["error"], answer["message"]);
    let server = Server::start("--max-rooms 1");
    let [mut x, o] = server.pair(classic());
    assert!(error(server.connect().ask(json!({"type": "create"}))).contains("no room left"));
    let mut guesser = server.connect();
    let guesses =
        [(); 6].map(|()| guesser.ask(json!({"type": "join", "room": "NOSUCH"}))["error"].clone());
    assert_eq!(guesses[4..], ["no_room", "limit"]);
    assert_eq!(
        guesser.ask(json!({"type": "join", "room": o.room, "watch": true}))["error"],
        "limit"
    );
    (0..1_000).for_each(|_| guesser.send(json!({"type": "resign"})));
    assert!(
        error(std::iter::from_fn(|| guesser.next()).last().unwrap()).contains("too many messages")
    );

    // A finished room that everyone has left is deleted to make space, once the server sees them go.
    x.ask(json!({"type": "resign"}));
    drop((x, o));
    assert!(
        (0..10_000).any(|_| server.connect().ask(json!({"type": "create"}))["type"] == "joined")
    );

    let server =
        Server::start("--limit-loopback --rooms-per-address 1 --connections-per-address 3");
    let (_players, mut third) = (server.pair(classic()), server.connect());
    assert!(error(third.ask(json!({"type": "create"}))).contains("rooms from your address"));
    assert!(error(server.connect().hear()).contains("connections from your address"));
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_delays_no_one() {
    // With no time-out to rescue it, a server that waited for the watcher would fall silent.
    let server = Server::start("--timeout 3600");
    let mut players =
        server.pair(json!({"size": 99, "win": {"line": 99}, "description": "d".repeat(2_000)}));
    let (_stalled, _) =
        server.enter(json!({"type": "join", "room": players[0].room, "watch": true}));
    assert_eq!(players[0].next().unwrap()["watchers"], 1);
    // Each take-back sends everyone the whole state, and rejoining resets the rate limit.
    let mut revision = 1;
    let is_dropped = (0..2_000).any(|_| {
        let [x, o] = &mut players;
        for _ in 0..40 {
            assert_eq!(x.play(revision, "a1"), o.hear());
            assert_eq!(x.ask(json!({"type": "takeback", "revision": revision + 1})), o.hear());
            assert_eq!(
                o.ask(json!({"type": "takeback", "revision": revision + 1}))["moves"],
                x.hear()["moves"]
            );
            revision += 2;
        }
        let ((x, _), (o, state)) = (server.rejoin(x), server.rejoin(o));
        players = [x, o];
        state["watchers"] == 0
    });
    assert!(is_dropped);
}

#[test]
fn health_is_answered_and_silent_connections_are_closed() {
    let server = Server::start("--timeout 1");
    let [mut x, _silent] = server.pair(classic());
    assert!(server.health().starts_with("HTTP/1.1 200 OK"));
    assert_eq!(server.answer_to("GET / HT"), "");
    assert_eq!(x.next().unwrap()["seats"][1]["connected"], false);
}

#[cfg(unix)]
#[test]
fn sigterm_shuts_down_cleanly() {
    use rustix::process::{Pid, Signal, kill_process};

    let mut server = Server::start("");
    let [mut x, _o] = server.pair(classic());
    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    assert!(matches!(x.socket.read(), Ok(Message::Close(_))));
    assert!(
        server.process.wait().unwrap().success() && server.home.read("log").contains("stopped")
    );
}
