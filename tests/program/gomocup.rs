//! The `engine` command, which makes our bot a *brain*: a program that speaks the Gomocup protocol.
//! One test covers the basics of `match`.

use std::io::Write;

use crate::saves::read_until;
use crate::{Home, assert_in_order, run};

/// The lines with which `engine` answers the commands in `script`.
fn replies(script: &str) -> Vec<String> {
    run("engine --bot hard --seed 1 --depth 1", script).ok().lines().map(String::from).collect()
}

#[test]
fn each_command_gets_its_reply_whatever_ends_the_lines() {
    let script = "INFO timeout_turn 500\nBEGIN\nSTART 4\nSTART 20\nabout\nBOARD\n6,10,1\n7,10,1\n8,10,1\n9,10,1\n5,10,2\nDONE\nTURN 10,10\nTURN 20,0\nTAKEBACK 0,0\nSWAP2\nRESTART\nRECTSTART 7,5\n\nTURN 7,4\nTAKEBACK 6,4\nEND\nABOUT\n";
    let expected = [
        "ERROR",
        "ERROR",
        "OK",
        "name=\"tictactoe\", version=",
        "10,10",
        "ERROR 10,10 is occupied",
        "ERROR 20,0 is off",
        "ERROR",
        "UNKNOWN",
        "OK",
        "OK",
        "ERROR 7,4 is off",
        "ERROR there is no stone",
    ];
    for ending in ["\n", "\r\n", "\r"] {
        let replies = replies(&script.replace('\n', ending));
        assert_eq!(replies.len(), expected.len(), "{replies:?}");
        assert!(
            replies.iter().zip(expected).all(|(reply, start)| reply.starts_with(start)),
            "{replies:?}"
        );
    }
}

#[test]
fn a_boards_stones_come_in_any_order_and_the_rule_decides_whether_six_in_a_row_wins() {
    let board =
        "BOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n9,5,1\n9,6,2\n9,7,2\n9,8,2\n9,9,2\nDONE\n";
    assert_eq!(replies(&format!("START 15\n{board}INFO rule 1\n{board}")), ["OK", "3,0", "9,10"]);
    assert!(
        replies(&format!("INFO rule 8\nSTART 15\n{board}"))[1]
            .starts_with("ERROR rule 8 is not supported")
    );
    assert_eq!(
        replies("START 15\nBOARD\n1,1,1\n1,1,2\n2,2,2\nDONE\nRESTART\n"),
        ["OK", "ERROR 1,1 is occupied", "OK"]
    );
}

#[test]
fn in_renju_the_numbers_of_stones_say_who_may_make_an_overline() {
    // 3,0 makes six for the brain, and 9,10 stops the rival's four.
    let ours = ["0,0,1", "1,0,1", "2,0,1", "4,0,1", "5,0,1", "9,5,1"];
    let theirs = ["9,6,2", "9,7,2", "9,8,2", "9,9,2", "0,14,2", "2,14,2", "14,14,2"];
    for (count, expected) in [(6, "9,10"), (7, "3,0")] {
        let mut stones = [&ours, &theirs[..count]].concat();
        let mut script = "INFO rule 4\nSTART 15\n".to_string();
        for _ in 0..4 {
            stones.rotate_left(3);
            script += &format!("BOARD\n{}\nDONE\n", stones.join("\n"));
        }
        for level in ["hard", "expert"] {
            let out = run(&format!("engine --bot {level} --depth 2"), &script).ok();
            assert_eq!(out, format!("OK\n{}", format!("{expected}\n").repeat(4)), "{level}");
        }
    }
}

#[test]
fn a_match_swaps_colours_uses_its_openings_and_prints_the_margin() {
    let home = Home::new();
    home.write("openings", "# X wins from here\r\nb2 b1\r\nstart\r\n");
    let out = home.run("match --seat bot --seat bot:expert --games 4 --openings openings", "").ok();
    assert_in_order(
        &out,
        &["Expert bot v Expert bot 2: 1 won, 2 drawn, 1 lost", "Score: 50.0% ± 30.0"],
    );
    let out = home.run("match --game connect-four --seat bot:hard --seat bot:hard --limit 2:depth=1 --seed 1 --json", "").ok();
    assert!(
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["score"].as_f64().unwrap() > 0.6,
        "{out}"
    );
    assert!(home.games().is_empty());
    home.run("match --game gomoku --seat engine:./missing --seat bot", "").fails(1, "can't start");
    home.run("match --seat human --seat bot", "").fails(2, "between bots");
    home.run("match --seat engine:x --seat bot", "").fails(2, "only five in a row");
}

#[test]
fn medium_and_up_complete_or_block_a_four_whatever_the_order_and_numbers_of_the_stones() {
    let four = |owner| (3..7).map(move |y| format!("12,{y},{owner}\n"));
    let scattered = |owner, count| (0..count).map(move |n| format!("{},13,{owner}\n", 2 * n));
    // The four is ours, to complete, or theirs, to block. Its other end is taken.
    for (owner, other) in [(1, 2), (2, 1)] {
        let mut script = "START 15\n".to_string();
        for (extra, turns) in (1..6).flat_map(|extra| (0..4).map(move |turns| (extra, turns))) {
            let mut stones: Vec<_> = four(owner).chain(scattered(other, extra)).collect();
            stones.push(format!("12,2,{other}\n"));
            stones.rotate_left(turns);
            script += &format!("BOARD\n{}DONE\n", stones.concat());
        }
        for level in ["medium", "hard", "expert"] {
            let out = run(&format!("engine --bot {level} --depth 3"), &script).ok();
            assert_eq!(out, format!("OK\n{}", "12,7\n".repeat(20)), "{level}");
        }
    }
}

#[test]
fn a_board_that_holds_a_five_already_still_gets_a_move() {
    for (size, owner) in [(6, 1), (6, 2), (15, 1), (15, 2)] {
        let five: String = (0..5).map(|x| format!("{x},0,{owner}\n")).collect();
        let script = format!("START {size}\nBOARD\n{five}5,0,{}\nDONE\n", 3 - owner);
        let out = run("engine --think 200", script).ok();
        assert!(out.lines().nth(1).unwrap().starts_with(char::is_numeric), "{out}");
    }
}

#[test]
fn end_stops_a_search_and_nothing_more_is_said() {
    let script = "START 20\nINFO timeout_turn 3600000\nTURN 9,9\n";
    assert_eq!(run("engine", format!("{script}END\n")).ok(), "OK\n");

    let home = Home::new();
    let mut brain = home.spawn("engine");
    write!(brain.stdin.as_ref().unwrap(), "{script}").unwrap();
    read_until(&mut brain, "OK");

    writeln!(brain.stdin.as_ref().unwrap(), "end").unwrap();
    let output = brain.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty());
}

#[test]
fn under_any_memory_limit_there_is_a_move() {
    for size in [6, 15] {
        let out = run("engine --think 50", format!("INFO max_memory 1\nSTART {size}\nTURN 1,1\n"));
        assert!(out.ok().lines().nth(1).unwrap().starts_with(char::is_numeric));
    }
}
