//! The commands `check` and `hint`, which read positions and answer each on a line.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{Home, assert_in_order, run};

#[test]
fn check_answers_each_line_and_goes_on_after_a_bad_one() {
    let ran = run(
        "check --json -",
        "\u{feff}# games\r\nb2\r\n\r\nb2 a1 b2\na1 b1 a2 b2 a3\nstart\nb2 resign:1\n",
    );
    let expected = r#"{"status":"ongoing","turn":2,"winner":null,"plies":1,"legal":8}
{"error":"occupied","ply":3,"message":"b2 is already taken by X"}
{"status":"win","turn":null,"winner":1,"plies":5,"legal":0}
{"status":"ongoing","turn":1,"winner":null,"plies":0,"legal":9}
{"status":"win","turn":null,"winner":2,"plies":1,"legal":0}
"#;
    assert_eq!((ran.status, ran.out.as_str()), (1, expected));
}

#[test]
fn a_line_that_is_too_long_is_an_error_and_the_next_is_still_read() {
    let ran = run("check --json -", "b".repeat(3 << 20) + "\nb2\n");
    assert_in_order(&ran.out, &["syntax", "over-1-MiB", "\n{\"status\":\"ongoing\""]);
}

#[test]
fn a_hint_calls_a_cell_useless_only_if_no_seat_can_use_it() {
    let out = run(
        "hint --size 4x3 --win 3 --exact --bot random --seed 1 -",
        "a3 a1 b3 d3 b1 a2 d1\n".repeat(40),
    )
    .ok();
    assert!(out.contains("d2 ") && !out.contains("d2 fills a cell"), "{out}");
}

#[test]
fn the_default_length_of_a_line_follows_the_boards_shorter_side() {
    let status = |size| run(&format!("check --size {size} --moves 'a1 a2 b1 b2 c1'"), "").ok();
    assert!(status("5x3").contains("X wins with 3 in a row"));
    assert!(status("4").contains("O to move"));
}

#[test]
fn errors_without_json_name_the_file_and_the_line() {
    let home = Home::new();
    home.write("games.txt", "b2\nb2 x\n");
    let ran = home.run("check missing.txt games.txt", "");
    assert_in_order(
        &ran.err,
        &["can't read missing.txt", "games.txt:2: move 2: \"x\" is not a move"],
    );
    assert!(ran.status == 1 && ran.out.contains("O to move"));
}

#[test]
fn a_hint_has_a_move_and_a_reason() {
    let ran = run("hint --json -", "a1 b1 b2\na1 b1 a2 b2 a3\n");
    let expected = r#"{"move":"c3","reason":"blocks X's diagonal, but the game is lost","idea":"block","cells":["c3"],"explanation":"X threatens to win at c3, so O has to block there.","line":["c3"]}
{"error":"game_over","ply":6,"message":"the game is over"}
"#;
    assert_eq!((ran.status, ran.out.as_str()), (1, expected));
    assert_eq!(run("hint --moves a1", "").ok(), "b2 is the only move that holds the draw\n");
}

#[test]
fn each_answer_comes_before_the_next_line_is_read() {
    let home = Home::new();
    let mut child = home
        .command("check --json -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "b2").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.contains("\"turn\":2") && child.wait().unwrap().success());
}
