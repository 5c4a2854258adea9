//! Series, clocks, draws and claims on a server.
//!
//! No test here depends on how fast it runs. The clocks' arithmetic is tested on a made-up clock, in
//! `src/net/server/room`.

use std::time::Instant;

use serde_json::{Value, json};

use crate::wire::{Client, Server};
use crate::{Home, assert_in_order};

/// The clients of X and O, in a full room. `keys` are added to the message that creates it.
fn pair(server: &Server, mut keys: Value) -> [Client; 2] {
    (keys["type"], keys["name"]) = ("create".into(), "Ada".into());
    let (mut x, _) = server.enter(keys);
    let (o, _) = server.enter(json!({"type": "join", "room": x.room, "name": "Bo"}));
    x.hear();
    [x, o]
}

/// Has the clients take turns to play `moves`, from `revision` on. Returns the server's last answer.
fn play(clients: &mut [Client; 2], revision: u64, moves: &str) -> Value {
    let mut last = Value::Null;
    for (ply, cell) in moves.split(' ').enumerate() {
        last = clients[ply % 2].play(revision + ply as u64, cell);
        assert_eq!(clients[1 - ply % 2].hear(), last);
    }
    last
}

/// The milliseconds that a message gives the seat with this index.
fn millis(message: &Value, seat: usize) -> u64 {
    message["clocks"][seat].as_u64().unwrap()
}

#[test]
fn the_server_keeps_the_clocks_and_says_when_one_runs_out() {
    let server = Server::start("");
    let mut players = pair(&server, json!({"clock": "1+2"}));
    let started = Instant::now();
    assert_eq!(play(&mut players, 1, "a1 b1")["clocks"], json!([60_000, 60_000]));
    let moved = play(&mut players, 3, "a2");
    // X has gained the increment, and has used some time, but no more than has passed here.
    let used = 62_000 - millis(&moved, 0);
    assert!((1..=started.elapsed().as_millis() + 1).contains(&used.into()), "{moved}");
    assert_eq!(millis(&moved, 1), 60_000);

    let [mut x, o] = pair(&server, json!({"clock": "0.3s", "moves": ["a1", "b1", "c1"]}));
    drop(o);
    let time_out = x.hear();
    assert_eq!(
        (&time_out["move"], &time_out["winner"], millis(&time_out, 1)),
        (&json!("timeout:2"), &json!(1), 0)
    );
}

#[test]
fn a_restart_costs_nobody_any_time_and_keeps_the_series() {
    let mut server = Server::start("");
    let mut players = pair(&server, json!({"clock": "0.5+0", "first_to": 2}));
    play(&mut players, 1, "a1 b1 a2 b2 a3");
    players[0].ask(json!({"type": "rematch"}));
    players[1].hear();
    let state = players[1].ask(json!({"type": "rematch"}));
    players[0].hear();
    players.reverse();
    let started = Instant::now();
    let before = play(&mut players, state["revision"].as_u64().unwrap(), "a1 b1 c1");

    server.kill();
    let time_until_killed = started.elapsed();
    server.restart();
    let (_x, state) = server.rejoin(&players[0]);
    // The server stores a running clock now and then, so O may have lost time before the kill.
    let lost = millis(&before, 1) - millis(&state, 1);
    assert!(u128::from(lost) <= time_until_killed.as_millis() + 1, "{before} {state}");
    assert_eq!(
        (&state["wins"], &state["first_to"], &state["clock"]),
        (&json!([0, 1]), &json!(2), &json!("0.5+0"))
    );
}

#[test]
fn a_bad_clock_or_series_is_refused() {
    let server = Server::start("");
    for keys in
        [json!({"type": "create", "clock": "soon"}), json!({"type": "create", "first_to": 0})]
    {
        assert_eq!(server.connect().ask(keys)["error"], "bad_rules");
    }
}

#[test]
fn a_draw_is_proposed_ended_by_the_rivals_move_and_accepted() {
    let (server, draw) = (Server::start(""), || json!({"type": "draw"}));
    let mut players = pair(&server, json!({}));
    for ending in [json!({"type": "move", "revision": 1, "move": "b2"}), draw()] {
        assert_eq!(players[1].ask(draw())["proposal"]["agreed"], json!([2]));
        players[0].hear();
        let answer = players[0].ask(ending.clone());
        players[1].hear();
        assert_eq!(answer["status"] == "draw", ending == draw(), "{answer}");
        assert_eq!(answer["move"] == "agreed", ending == draw(), "{answer}");
    }
    assert_eq!(players[0].ask(draw())["error"], "game_over");
}

#[test]
fn a_servers_bot_answers_the_offer_of_a_draw() {
    let server = Server::start("");
    // In the second game X can win at once, which the bot sees however little time it gets.
    for (moves, accepts) in [(json!([]), false), (json!(["b2", "b1", "a1", "a2"]), true)] {
        let (mut x, _) =
            server.enter(json!({"type": "create", "seats": ["human", "bot"], "moves": moves}));
        x.ask(json!({"type": "draw"}));
        assert_eq!(x.hear()["move"] == "agreed", accepts);
    }
}

#[test]
fn a_game_with_no_clock_can_be_claimed_from_someone_who_stays_away() {
    let claim = || json!({"type": "claim"});
    let claim_after_o_leaves = |flags, keys| {
        let server = Server::start(flags);
        let [mut x, o] = pair(&server, keys);
        assert_eq!(x.ask(claim())["error"], "illegal");
        drop(o);
        while x.next().unwrap()["seats"][1]["connected"] != false {}
        x.ask(claim())
    };
    assert!(
        claim_after_o_leaves("", json!({}))["message"]
            .as_str()
            .unwrap()
            .starts_with("the game can be claimed in 1")
    );
    let running = json!({"clock": "3+2", "moves": ["a1", "b1"]});
    assert_eq!(claim_after_o_leaves("--claim-after 0", running)["error"], "illegal");
    let claimed = claim_after_o_leaves("--claim-after 0", json!({}));
    assert_eq!((&claimed["move"], &claimed["winner"]), (&json!("timeout:2"), &json!(1)));
}

#[test]
fn our_own_client_plays_a_series_on_a_clock() {
    let server = Server::start("");
    let flags = format!(
        "host --server {} --bot expert --clock 2+1 --first-to 1 --name Ada",
        server.address
    );
    let out = Home::new().run(&flags, "resign\n").ok();
    assert_in_order(&out, &["first to 1", "Clocks. Ada 2:00", "Expert bot wins the series 1–0"]);
}
