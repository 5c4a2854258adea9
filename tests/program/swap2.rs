//! The swap2 opening: in line mode, in saves, on a server, in matches and as an engine that speaks
//! the Gomocup protocol.

use serde_json::{Value, json};

use crate::wire::{Client, Server};
use crate::{Home, assert_in_order, run};

const PEOPLE: &str = "--game gomoku --opening swap2 --seat human:Ada --seat human:Bo";

#[test]
fn every_choice_seats_the_players_and_the_other_one_opens_next() {
    for (choices, said, winner) in [
        ("take x", "Bo takes Black: Bo (Black) v Ada (White).", "Bo"),
        ("Take White", "Bo takes White: Ada (Black) v Bo (White).", "Ada"),
        ("two\na1 a2\ntake x", "Ada takes Black: Ada (Black) v Bo (White).", "Ada"),
        ("two\na1\na2\ntake o", "Ada takes White: Bo (Black) v Ada (White).", "Bo"),
    ] {
        let round = format!("h8 i9 j7\n{choices}\nresign\nnext\n");
        let out = run(PEOPLE, format!("{round}h8 i9 j7\ntake x\nresign\n")).ok();
        let score = if winner == "Ada" { "Ada: 2, Bo: 0" } else { "Ada: 1, Bo: 1" };
        let next =
            ["Bo (Black) v Ada (White).", "Bo places stone 1 of 3", "Ada takes Black", score];
        assert_in_order(
            &out,
            &[&["Ada places stone 1 of 3", "Bo chooses", said], &next[..]].concat(),
        );
    }
}

#[test]
fn what_is_out_of_place_is_explained_and_costs_nothing() {
    let script =
        "take x\nh8 i9 j7 a1\nh8\nundo\nhint\ni9 j7\na1\ntake o\nundo\na1\nundo\nundo\nhelp\n";
    let said = [
        "no side to choose",
        "only your own",
        "can't be taken back",
        "hints start",
        "choose a side first",
        "can't be taken back",
        "White takes back a1",
        "can't be taken back",
        "Swap2. The opener",
    ];
    assert_in_order(&run(PEOPLE, script).ok(), &said);
}

#[test]
fn a_stone_of_the_opening_cannot_end_the_game() {
    let out = run("--game misere --opening swap2", "a1 c3 a2\ntwo\nc2\na3\nb1\n").ok();
    assert_in_order(&out, &["can't end the game", "X plays b1", "Player 1 chooses"]);
}

#[test]
fn a_game_that_it_does_not_suit_is_bad_usage() {
    for flags in [
        "--players 3",
        "--game wild",
        "--game notakto",
        "--game connect6",
        #[cfg(feature = "chess")]
        "--game chess",
    ] {
        run(&format!("--opening swap2 {flags}"), "").fails(2, "swap2 needs a game for two");
    }
    run("--opening swap2 --moves b2", "").fails(2, "cannot be used with");
    run("match --seat bot --seat bot --opening swap2 --moves b2", "").fails(2, "cannot be used");
    run("--opening swap3", "").fails(2, "swap2");
}

/// A save of format version 2, in the middle of the opening. Never change the file.
const SAVE: &str = include_str!("../fixtures/saves-v2/swap2.json");

/// Resumes `save`, and types `script`.
fn resumed(save: &str, script: &str) -> crate::FinishedRun {
    let home = Home::new();
    home.write("games/old.json", save);
    home.run("resume old --think 20", script)
}

#[test]
fn a_save_in_the_middle_of_the_opening_opens_whole() {
    let said = ["Bo places stone 5 of 5", "Ada takes White", "Bo: 2, Ada: 2"];
    assert_in_order(&resumed(SAVE, "a1\ntake o\nresign\n").ok(), &said);
    resumed(&SAVE.replace(r#""stones":5"#, r#""stones":3"#), "").fails(1, "doesn't match");
}

#[test]
fn a_bot_that_was_killed_between_its_stones_places_the_rest() {
    let save = SAVE.replace(r#""Bo","kind":"human""#, r#""Bo","kind":"bot:hard""#);
    assert_in_order(&resumed(&save, "take x\n").ok(), &["Black plays", "Ada takes Black"]);
}

#[test]
fn bots_open_a_match_by_turns() {
    let flags = "--game gomoku --opening swap2 --games 2 --depth 2 --clock 1+1 --json";
    let out = run(&format!("match --seat bot:expert --seat bot:random {flags}"), "").ok();
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["wins"], 2);
}

#[test]
fn the_engine_answers_swap2board() {
    let stones = |board: &str| {
        let out = run("engine --seed 1 --depth 2", format!("START 15\nSWAP2BOARD\n{board}DONE\n"));
        out.ok().lines().nth(1).unwrap().to_string()
    };
    assert_eq!(stones("").split(' ').count(), 3);
    assert_eq!(stones("7,7\n0,0\n8,7\n"), "SWAP");
    assert_eq!(stones("0,0\n7,7\n14,14\n8,8\n0,14\n").matches(',').count(), 1);
    for bad in ["7,7\n", "7,7\n7,7\n8,8\n", "7,7,1\n"] {
        assert!(stones(bad).starts_with("ERROR"), "{bad}");
    }
    // After SWAP the three stones in a row are the engine's own, and it makes an open four of them.
    let script = "START 15\nSWAP2BOARD\n6,7\n0,0\n7,7\n14,0\n8,7\nDONE\nTURN 0,14\n";
    let out = run("engine --depth 2", script).ok();
    assert!(["OK\nSWAP\n5,7\n", "OK\nSWAP\n9,7\n"].contains(&out.as_str()), "{out}");
}

fn choose(revision: u64, choice: &str) -> Value {
    json!({"type": "choose", "revision": revision, "choice": choice})
}

/// The opening's stage in a message, and the seat that is to act, or 0 if there is none.
fn stage(message: &Value) -> (&str, u64) {
    let opening = &message["opening"];
    (opening["stage"].as_str().unwrap(), opening["actor"].as_u64().unwrap_or(0))
}

/// Kills the server, and brings both players back. Returns the state that the second is sent.
fn restart(server: &mut Server, players: &mut [Client; 2]) -> Value {
    server.kill();
    server.restart();
    let back = players.each_mut().map(|player| {
        let (client, state) = server.rejoin(player);
        player.socket = client.socket;
        state
    });
    back[1].clone()
}

#[test]
fn a_room_goes_through_every_stage_and_a_restart_at_each() {
    let mut server = Server::start("");
    let create = json!({"type": "create", "game": "gomoku", "opening": "swap2", "name": "Ada", "clock": "1+5"});
    let (mut ada, _) = server.enter(create);
    let (bo, _) = server.enter(json!({"type": "join", "room": ada.room, "name": "Bo"}));
    assert_eq!(stage(&ada.hear()), ("place", 1));
    let mut players = [ada, bo];
    let move_at = |cell| json!({"type": "move", "move": cell});
    // Each line has the index of the player who acts, their message, and the stage after it.
    let script = [
        (0, move_at("h8"), ("place", 1)),
        (0, move_at("i9"), ("place", 1)),
        (0, move_at("j7"), ("choose", 2)),
        (1, choose(0, "two"), ("place", 2)),
        (1, move_at("a1"), ("place", 2)),
        (1, move_at("a2"), ("choose", 1)),
        (0, choose(0, "o"), ("over", 0)),
    ];
    for (revision, (actor, mut message, after)) in (1..).zip(script) {
        assert_eq!(players[actor].ask(choose(revision + 1, "x"))["error"], "stale");
        message["revision"] = revision.into();
        assert_eq!(players[1 - actor].ask(message.clone())["error"], "wrong_turn");
        let answer = players[actor].ask(message);
        assert_eq!((stage(&answer), &answer["clocks"]), (after, &json!([60_000, 60_000])));
        assert_eq!(stage(&restart(&mut server, &mut players)), after);
    }
    let [ada, bo] = &mut players;
    assert_eq!(bo.ask(json!({"type": "takeback", "revision": 8}))["error"], "illegal");
    assert_eq!(ada.play(8, "c3")["seat"], 2);
    bo.hear();
    assert_eq!(ada.ask(json!({"type": "resign"}))["winner"], 1);
    bo.hear();
    ada.ask(json!({"type": "rematch"}));
    bo.hear();
    let next = bo.ask(json!({"type": "rematch"}));
    assert_eq!(
        (stage(&next), &next["seat"], &next["wins"]),
        (("place", 1), &json!(1), &json!([1, 0]))
    );
}

#[test]
fn a_server_refuses_an_opening_that_cannot_be_played() {
    let server = Server::start("");
    for (key, value) in
        [("opening", json!("pro")), ("moves", json!(["b2"])), ("game", json!("three-player"))]
    {
        let mut create = json!({"type": "create", "opening": "swap2"});
        create[key] = value;
        assert_eq!(server.connect().ask(create)["error"], "bad_rules");
    }
}

#[test]
fn our_own_client_opens_against_a_servers_bot_and_then_chooses() {
    let server = Server::start("--think 50");
    let flags = format!(
        "host --server {} --game gomoku --opening swap2 --bot expert --name Ada",
        server.address
    );
    let out = Home::new().run(&flags, "h8\na1 i8\na15\nresign\nnext\ntake o\n").ok();
    let said = [
        "Ada places stone 2 of 3",
        "Expert bot takes Black: Expert bot (Black) v Ada (White).",
        "White plays a15",
        "Black wins",
        "Ada chooses a side",
        "Ada takes White: Expert bot (Black) v Ada (White).",
    ];
    assert_in_order(&out, &said);
}
