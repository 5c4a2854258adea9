//! Series, clocks, draws and levels, in line mode and in matches.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::saves::read_until;
use crate::{Home, assert_in_order, run};

const TWO_PEOPLE: &str = "--seat human:Ada --seat human:Bo";
const X_WINS: &str = "a1\nb1\na2\nb2\na3\n";
const O_WINS: &str = "c3\na1\nb1\na2\nb2\na3\n";

#[test]
fn a_series_is_played_out_over_several_runs() {
    let home = Home::new();
    let first = home.run(&format!("{TWO_PEOPLE} --first-to 2 --clock 3+2"), X_WINS).ok();
    assert_in_order(&first, &["first to 2", "Clocks. Ada 3:00, Bo 3:00.", "Ada: 1, Bo: 0"]);
    assert_in_order(&home.run("resume", "next\n").ok(), &["X wins", "Bo (X) v Ada (O)"]);
    let last = home.run("resume", O_WINS).ok();
    assert_in_order(&last, &["Bo: 0, Ada: 1", "O wins", "Ada wins the series 2–0."]);
    home.run("resume", "").fails(1, "no unfinished game");
    assert_eq!(home.run("games --json", "").ok().lines().count(), 2);
}

#[test]
fn the_score_survives_a_kill_between_two_games() {
    let home = Home::new();
    let mut game =
        home.command(TWO_PEOPLE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = game.stdin.take().unwrap();
    writeln!(keyboard, "{X_WINS}next").unwrap();
    read_until(&mut game, "Bo (X) v Ada (O)");
    game.kill().unwrap();
    game.wait().unwrap();
    assert_in_order(&home.run("resume", O_WINS).ok(), &["Bo: 0, Ada: 1", "Bo: 0, Ada: 2"]);
}

#[test]
fn a_player_who_types_nothing_runs_out_of_time() {
    let home = Home::new();
    let mut game = home
        .command("--clock 0.2s --moves 'a1 b1'")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let keyboard = game.stdin.take();
    read_until(&mut game, "O wins on time");
    drop(keyboard);
    game.wait().unwrap();
    let save: Value = serde_json::from_str(&home.run("export --format json", "").ok()).unwrap();
    assert_eq!(save["moves"][2], "timeout:1");
}

#[test]
fn the_draw_command_offers_and_accepts_and_the_level_command_changes_the_bot() {
    let out = run(TWO_PEOPLE, "b2\ndraw\ndecline\na1\nc3\ndraw\ndraw\n").ok();
    assert_in_order(
        &out,
        &["Bo offers a draw", "declined", "Bo offers a draw", "Draw by agreement"],
    );
    let out = run("--bot beginner", "draw\nlevel 11\nresign\nlevel Hard\nnext\n").ok();
    assert_in_order(&out, &["Beginner bot declines", "there is no level", "Hard bot (X)"]);
}

#[test]
fn a_bad_clock_or_series_is_bad_usage() {
    run("--clock 3m", "").fails(2, "write 3+2");
    run("--clock -1+2", "").fails(2, "is not a clock");
    run("host --clock 0s", "").fails(2, "a tenth of a second");
    run("--first-to 0", "").fails(2, "a number of wins");
}

/// The JSON that `match` prints with these `flags`.
fn match_result(flags: &str) -> Value {
    serde_json::from_str(&run(&format!("match --json --seed 1 {flags}"), "").ok()).unwrap()
}

#[test]
fn the_adaptive_bot_is_beaten_in_about_half_its_games_and_ends_near_its_rival() {
    for (rival, rungs) in [("beginner", 1..=5), ("medium", 5..=9)] {
        let result = match_result(&format!(
            "--game connect-four --games 60 --depth 4 --seat bot:adaptive --seat bot:{rival}"
        ));
        assert!((24..=36).contains(&result["losses"].as_u64().unwrap()), "{result}");
        assert!(rungs.contains(&result["rungs"][0].as_u64().unwrap()), "{result}");
    }
}

#[test]
fn damaged_settings_are_reported_once_by_each_command_that_asks_them_who_is_playing() {
    let home = Home::new();
    home.write("settings.json", "{");
    let played = home.run("--bot adaptive", "quit\n");
    assert!(played.out.contains("rung 4 of 11"), "{}", played.out);
    for command in ["--bot adaptive", "--bot easy", "puzzle", "learn fork", "analyse", "games"] {
        let err = home.run(command, "quit\n").err;
        assert_eq!(err.matches("warning: settings.json is damaged").count(), 1, "{command}: {err}");
    }
    home.run("check --moves b2", "").ok();
}

#[test]
fn a_match_on_a_clock_is_played_to_its_end() {
    let result = match_result("--games 2 --clock 1+0 --seat bot:expert --seat bot:expert");
    assert_eq!(
        (&result["draws"], &result["lost_on_time"]),
        (&2.into(), &serde_json::json!([0, 0]))
    );
}

/// These files are what version 2 wrote. Never change them: every release must open them.
#[test]
fn saves_of_format_version_2_open_whole() {
    let resumed = |save: &str| {
        let home = Home::new();
        home.write("games/old.json", save);
        home.run("resume", "").ok()
    };
    let series = resumed(include_str!("../fixtures/saves-v2/series.json"));
    let score = "Adaptive bot: 1, Ada: 2, tied: 4; first to 3; rung 7 of 11";
    assert_in_order(&series, &[score, "Clocks. Adaptive bot 3:02, Ada 1:3", "O to move"]);
    let next = resumed(include_str!("../fixtures/saves-v2/followed.json"));
    assert_in_order(&next, &["Bo (X) v Ada (O)", "Bo: 1, Ada: 0", "Clocks. Bo 0:10, Ada 0:10"]);
}
