//! A seat on a server: taking it, keeping it when connections fail, and losing it by staying away.

use serde_json::{Value, json};

use crate::server::play;
use crate::wire::{Client, Server, classic};

fn claim() -> Value {
    json!({"type": "claim"})
}

fn release(seat: u8) -> Value {
    json!({"type": "release", "seat": seat})
}

/// Closes a client's connection, and waits until `witness` hears that the seat at `index` is empty.
/// Returns what it hears of that seat.
fn leave(client: &mut Client, witness: &mut Client, index: usize) -> Value {
    client.socket.close(None).unwrap();
    witness.wait_for(|message| message["seats"][index]["connected"] == false)["seats"][index]
        .clone()
}

#[test]
fn a_ping_is_answered_in_a_room_and_outside() {
    let server = Server::start("");
    let [x, _o] = server.pair(classic());
    for mut client in [x, server.connect()] {
        assert_eq!(client.ask(json!({"type": "ping"})), json!({"type": "pong"}));
    }
}

#[test]
fn a_join_whose_answer_was_lost_can_be_repeated_for_the_same_seat() {
    let mut server = Server::start("");
    let rules = json!({"size": 5, "players": 3, "win": {"line": 4}});
    let (mut ada, _) = server.enter(json!({"type": "create", "rules": rules}));
    let token = "5eed".repeat(8);
    let join = json!({"type": "join", "room": ada.room, "name": "Bo", "new_token": token});
    let mut unanswered = server.connect();
    unanswered.send(join.clone());
    ada.hear_of("presence");
    server.kill();
    server.restart();

    let (bo, state) = server.enter(join);
    assert_eq!((&state["seat"], &state["seats"][2]["name"]), (&json!(2), &Value::Null));
    assert_eq!(bo.token, token);
    assert_eq!(server.rejoin(&bo).1["seats"][1]["name"], "Bo");
}

#[test]
fn a_token_that_could_be_guessed_takes_no_seat() {
    let server = Server::start("");
    let (ada, _) = server.enter(json!({"type": "create"}));
    for token in ["".into(), "secret".into(), " ".repeat(32), "a".repeat(129)] {
        let join = json!({"type": "join", "room": ada.room, "new_token": token});
        assert_eq!(server.connect().ask(join)["error"], "syntax");
    }
    assert_eq!(server.rejoin(&ada).1["status"], "waiting");
}

#[test]
fn a_join_that_arrives_late_does_not_displace_a_newer_connection() {
    let server = Server::start("");
    let [x, _o] = server.pair(classic());
    let mut stalled = server.connect();
    let (mut newer, _) = server.rejoin(&x);
    let late = json!({"type": "join", "room": x.room, "token": x.token});
    assert_eq!(stalled.ask(late)["error"], "replaced");
    assert_eq!(newer.play(1, "b2")["type"], "moved");
}

#[test]
fn every_name_at_a_table_can_be_seen_and_differs_from_the_others() {
    let server = Server::start("");
    let long = "n".repeat(200);
    for (first, second, shown) in [
        ("Ada", "Ada", "Ada 2"),
        ("Ada King", " ada  KING ", "ada  KING 2"),
        ("Ada", " \u{200b}\u{a0}", "Player 2"),
        ("Player 2", "", "Player 2 2"),
        ("José", "Jose", "Jose"),
        (&long, &long, &format!("{} 2", &long[2..])),
    ] {
        let (host, _) = server.enter(json!({"type": "create", "name": first}));
        let (_, state) = server.enter(json!({"type": "join", "room": host.room, "name": second}));
        assert_eq!([&state["seats"][0]["name"], &state["seats"][1]["name"]], [first, shown]);
    }
    let against_bot = json!({"type": "create", "name": "Easy bot", "seats": ["human", "bot:easy"]});
    assert_eq!(server.enter(against_bot).1["seats"][0]["name"], "Easy bot 2");
}

#[test]
fn a_host_can_give_an_absent_players_seat_away_and_the_game_goes_on() {
    let mut server = Server::start("");
    let mut players = server.pair_with(json!({"clock": "5+0"}));
    play(&mut players, "b2 a1 c3");
    let [ada, bo] = &mut players;
    assert_eq!(ada.ask(release(2))["error"], "illegal", "Bo is here");
    assert_eq!(leave(bo, ada, 1)["can_release"], true);
    assert_eq!([0, 1, 3].map(|seat| ada.ask(release(seat))["error"].clone()), ["illegal"; 3]);
    let released = ada.ask(release(2));
    assert_eq!(
        (&released["status"], &released["seats"][1]["name"]),
        (&json!("waiting"), &Value::Null)
    );

    server.kill();
    server.restart();
    let with_old_token = json!({"type": "join", "room": bo.room, "token": bo.token});
    assert_eq!(server.connect().ask(with_old_token)["error"], "bad_token");
    let (mut newcomer, state) = server.enter(json!({"type": "join", "room": ada.room}));
    assert_eq!(
        (&state["seats"][1]["name"], &state["clocks"]),
        (&json!("Player 2"), &released["clocks"])
    );
    assert_eq!(newcomer.play(4, "a3")["type"], "moved");
}

#[test]
fn only_the_player_who_made_the_room_gives_seats_away_wherever_they_now_sit() {
    let server = Server::start("");
    let [mut ada, mut bo] = server.pair(classic());
    ada.ask(json!({"type": "resign"}));
    ada.ask(json!({"type": "rematch"}));
    bo.send(json!({"type": "rematch"}));
    let state = bo.hear_of("state");
    assert_eq!(
        (&state["seats"][1]["name"], &state["seats"][1]["is_host"]),
        (&json!("Ada"), &json!(true))
    );
    ada.hear_of("state");

    assert_eq!(leave(&mut ada, &mut bo, 1)["can_release"], Value::Null);
    assert_eq!(bo.ask(release(2))["error"], "illegal");
    let (mut ada, _) = server.rejoin(&ada);
    leave(&mut bo, &mut ada, 0);
    assert_eq!(ada.ask(release(1))["status"], "waiting");
}

#[test]
fn a_game_can_be_claimed_from_a_connected_player_who_never_begins() {
    let server = Server::start("--claim-after 0");
    let swap2 = json!({"game": "gomoku", "opening": "swap2", "clock": "3+2"});
    // Each case is a room, the moves that X makes, and the index of the player who then stalls.
    for (room, moves, staller) in [
        (json!({}), "", 0),
        (json!({"clock": "3+2"}), "b2", 1),
        (swap2.clone(), "h8 h9", 0),
        (swap2, "h8 h9 j10", 1),
    ] {
        let mut players = server.pair_with(room);
        for (revision, cell) in (1..).zip(moves.split_whitespace()) {
            players[0].play(revision, cell);
            players[1].hear();
        }
        let told =
            players[1 - staller].wait_for(|message| message["seats"][staller]["claim_in"] == 0);
        assert_eq!(told["seats"][staller]["connected"], true);
        assert_eq!(players[staller].ask(claim())["error"], "illegal");
        assert_eq!(players[1 - staller].ask(claim())["winner"], 2 - staller);
    }
}

#[test]
fn a_first_move_that_comes_late_ends_the_right_to_claim() {
    let server = Server::start("--claim-after 0");
    let [mut x, mut o] = server.pair_with(json!({"moves": ["b2"]}));
    x.wait_for(|message| message["seats"][1]["claim_in"] == 0);
    o.play(1, "a1");
    let seats = &x.hear_of("presence")["seats"];
    assert_eq!([&seats[0]["claim_in"], &seats[1]["claim_in"]], [&Value::Null; 2]);
    assert_eq!(o.ask(claim())["error"], "illegal", "X has begun, and may think for any time");
}

#[test]
fn after_a_restart_an_absent_players_clock_waits_and_the_game_can_be_claimed_instead() {
    let mut server = Server::start("--claim-after 0");
    let [x, _o] = server.pair_with(json!({"clock": "5+0", "moves": ["b2", "a1"]}));
    server.kill();
    server.restart();
    let (mut x, state) = server.rejoin(&x);
    assert_eq!(state["seats"][1]["claim_in"], 0);
    x.play(1, "c3");
    let view = x.ask(json!({"type": "view"}));
    assert_eq!((&view["is_clock_running"], &view["clocks"][1]), (&json!(false), &json!(300_000)));
    assert_eq!(x.ask(claim())["move"], "timeout:2");
}
