//! The `match` command: its statistics, its openings, its parallel jobs and the games that it
//! saves.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::{Home, assert_in_order, run};

const HARD_V_RANDOM: &str =
    "match --game connect-four --seat bot:hard --seat bot:random --depth 2 --seed 1";

/// Runs the program with `args` and `--json`, and parses what it prints.
fn result(home: &Home, args: &str) -> Value {
    serde_json::from_str(&home.run(&format!("{args} --json"), "").ok()).unwrap()
}

#[test]
fn a_sequential_test_stops_after_a_whole_pair_of_games_once_it_is_decided() {
    let passed =
        result(&Home::new(), &format!("{HARD_V_RANDOM} --sprt 0,50 --jobs 2 --balanced 2"));
    assert_eq!(passed["sprt"]["passed"], true);
    assert!(matches!(passed["games"].as_u64(), Some(games @ 4..60) if games % 2 == 0), "{passed}");
    let even = "match --seat bot:expert --seat bot:expert --sprt 0,50";
    let ran = run(even, "");
    assert_in_order(&ran.out, &["0 won", "Elo: +0 ± ", "Test: failed"]);
    assert_eq!(ran.err.matches("the openings repeat").count(), 1);
    assert_in_order(&run(&format!("{even} --games 2"), "").ok(), &["2 drawn", "Test: not decided"]);
    for bad in ["5", "5,5", "10,0", "0,nan", "0,1e9", "a,b"] {
        run(&format!("{HARD_V_RANDOM} --sprt {bad}"), "").fails(2, "as in 0,10");
    }
}

#[test]
fn the_elo_difference_follows_from_the_score_and_is_null_if_one_side_wins_every_game() {
    let home = Home::new();
    let mixed = result(&home, "match --seat bot:expert --seat bot:random --games 40 --seed 1");
    let [score, elo] = ["score", "elo"].map(|key| mixed[key].as_f64().unwrap());
    assert!((1.0 / (1.0 + 10f64.powf(-elo / 400.0)) - score).abs() < 1e-9, "{mixed}");
    assert_eq!(mixed["pairs"].as_array().unwrap().iter().flat_map(Value::as_u64).sum::<u64>(), 20);
    let sweep = result(&home, &format!("{HARD_V_RANDOM} --games 2"));
    assert_eq!((&sweep["wins"], &sweep["elo"]), (&2.into(), &Value::Null));
}

#[test]
fn balanced_openings_differ_and_depend_on_the_seed_but_not_on_the_jobs() {
    let home = Home::new();
    let openings = |name: &str, flags: &str| {
        let game = "match --game gomoku --seat bot:random --seat bot:random --games 7";
        result(&home, &format!("{game} --balanced 4 --save-openings {name} {flags}"));
        home.read(name)
    };
    let first = openings("a.txt", "--seed 1");
    assert!(first.lines().all(|line| line.split(' ').count() == 4), "{first}");
    assert_eq!(HashSet::<_>::from_iter(first.lines()).len(), 4);
    assert_eq!(openings("b.txt", "--seed 1 --jobs 3"), first);
    assert_ne!(openings("c.txt", "--seed 2"), first);
    run("match --seat bot --seat bot --balanced 9", "").fails(1, "over within 9 moves");
}

#[test]
fn in_tic_tac_toe_every_balanced_opening_is_a_draw() {
    let drawn = result(&Home::new(), "match --seat bot --seat bot --balanced 3 --games 40");
    assert_eq!(drawn["draws"], 40);
}

#[test]
fn the_games_are_saved_in_order_with_their_players_and_never_over_a_file() {
    let home = Home::new();
    home.write("openings.txt", "d1\na1\ng1\n");
    let play = format!("{HARD_V_RANDOM} --openings openings.txt --games 5 --jobs 2 --save");
    assert_eq!(result(&home, &format!("{play} games.sgf"))["wins"], 5);
    for (number, opening) in (1..).zip(["d1", "d1", "a1", "a1", "g1"]) {
        let game = home.run(&format!("export games.sgf --number {number}"), "").ok();
        let names = if number % 2 == 1 { ["Hard", "Random"] } else { ["Random", "Hard"] };
        assert_in_order(&game, &[names[0], names[1], &format!("[\"{opening}\"")]);
    }
    home.run(&format!("{play} openings.txt"), "").fails(1, "openings.txt exists already");
    home.run(&format!("{play} games.pgn"), "").fails(2, "PGN is for chess");
    let twice = format!("{HARD_V_RANDOM} --balanced 2 --save new.sgf --save-openings new.sgf");
    home.run(&twice, "").fails(1, "new.sgf exists already");
    assert!(!home.path().join("new.sgf").exists());
    assert_eq!(home.read("openings.txt"), "d1\na1\ng1\n");
}

#[test]
fn an_adaptive_bot_plays_its_games_one_at_a_time() {
    run("match --seat bot:adaptive --seat bot --jobs 2", "").fails(2, "--jobs");
}

#[test]
fn a_match_says_how_often_each_side_won() {
    let out = run("match --size 4 --win 3 --seat bot --seat bot --games 4", "").ok();
    assert_in_order(&out, &["Score: 50.0%", "X won 4, and O 0"]);
}

#[test]
fn with_no_seats_a_match_gives_the_proven_result_and_each_seats_wins() {
    for (game, verdict, wins, draws) in [
        ("--size 4 --win 3", "win", [4, 0], 0),
        ("--game classic", "draw", [0, 0], 4),
        ("--moves 'a1 b2 c2 a3 c1 c3'", "win", [4, 0], 0),
        ("--moves 'b1 b2 b3'", "loss", [0, 4], 0),
    ] {
        let found = result(&Home::new(), &format!("match {game} --games 4 --think 5000"));
        assert_eq!(
            (&found["result"], &found["seat_wins"], &found["draws"]),
            (&json!(verdict), &json!(wins), &json!(draws)),
            "{game}"
        );
    }
    assert_in_order(
        &run("match --size 4 --win 3 --games 2 --think 5000", "").ok(),
        &["X always wins", "X won 2 (100%)", "O won 0 (0%)", "Drawn: 0", "takes 5 moves"],
    );
}

#[test]
fn with_no_seats_a_match_takes_three_players_and_claims_no_proof() {
    let found = result(&Home::new(), "match --players 3 --size 4 --win 3 --games 3 --depth 2");
    let wins = found["seat_wins"].as_array().unwrap();
    let games: u64 = wins.iter().chain([&found["draws"]]).filter_map(Value::as_u64).sum();
    assert_eq!((wins.len(), games, &found["result"]), (3, 3, &json!("unknown")));
    run("match --players 3 --size 4 --win 3 --balanced 2", "").fails(2, "a game for two");
}
