//! Gomocup's PSQ, and what holds for every file from another program.

use crate::{Home, assert_in_order, run};

const PSQ: &str = "Piskvorky 20x15, 11:11, 0\n1,1,0\n1,2,15\n2,1\n2,2,9\n3,1,0\n3,2,0\n4,1,0\n4,2,0\n6,1,0\n20,15,0\n5,1,3\nRenée.zip\nOTHER.zip\n-1\n2,Freestyle1\n";

/// The ways in which editors save one text: UTF-8, UTF-8 with a byte-order mark and CRLF, with
/// stray blanks, Latin-1, and UTF-16.
pub(crate) fn as_saved(text: &str) -> [Vec<u8>; 5] {
    [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\n{}", text.replace('\n', "  \n\n")).into(),
        text.chars().map(|symbol| symbol as u8).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

#[test]
fn a_psq_file_reads_the_same_however_it_was_saved() {
    for content in as_saved(PSQ) {
        let home = Home::new();
        home.write("game.txt", &content);
        assert_in_order(
            &home.run("replay game.txt", "").ok(),
            &[
                "Renée.zip (Black) v OTHER.zip (White)",
                "Black plays a15",
                "White plays t1",
                "Black wins",
            ],
        );
        assert!(home.run("check --json -", content).ok().contains("\"winner\":1,\"plies\":11"));
    }
}

#[test]
fn a_psq_file_names_its_rule_and_comes_back_from_export() {
    let home = Home::new();
    home.write("exact.psq", PSQ.replace("Freestyle1", "Standard"));
    let exported = home.run("export exact.psq --format psq", "").ok();
    assert!(exported.starts_with("Piskvorky 20x15, 0:0, 0\n1,1,0\n1,2,0\n"));
    assert!(
        home.run("check --json -", exported)
            .ok()
            .contains("\"ongoing\",\"turn\":2,\"winner\":null,\"plies\":11")
    );
    let with_remark = PSQ.replace("Freestyle1", "Standard\nA fine game");
    assert!(run("check --json -", with_remark).ok().contains("ongoing"));
    run("check -", PSQ.replace("Freestyle1", "Caro")).fails(1, "caro");
}

/// A game of renju whose last move, X's h8, is forbidden because it makes two open threes.
const FOUL: &str = "Piskvorky 15x15, 0:0, 0\n6,8,0\n1,1,0\n7,8,0\n3,1,0\n8,6,0\n5,1,0\n8,7,0\n15,15,0\n8,8,0\nAnn\nBob\n-1\n0,Renju\n";

#[test]
fn a_renju_record_that_ends_on_a_forbidden_move_is_won_by_the_second_seat() {
    let no_group = FOUL.replace("0,Renju\n", "");
    for (flags, file) in [("", FOUL), ("--game renju", no_group.as_str())] {
        let ran = run(&format!("check --json {flags} -"), file);
        assert!(ran.status == 0 && ran.out.contains("\"winner\":2,\"plies\":8"), "{}", ran.out);
        assert!(ran.err.contains("move 9 lost the game") && !ran.err.contains("rules of its own"));
        assert_eq!(run(&format!("export --format psq {flags} -"), file).ok(), FOUL);
    }
    assert!(run("check --json -", no_group).ok().contains("\"winner\":null,\"plies\":9"));
}

#[test]
fn a_renju_record_that_goes_on_after_a_forbidden_move_is_flawed() {
    let ran = run("check --json -", FOUL.replace("Ann", "9,9,0\nAnn"));
    assert!(ran.status == 1 && ran.out.starts_with("{\"error\":\"illegal\",\"ply\":9"));
}

#[test]
fn a_record_with_a_bad_move_replays_up_to_it_and_says_so() {
    for (line, code) in [
        ("0,0,1", "out_of_bounds"),
        ("21,3", "out_of_bounds"),
        ("1,1,0", "occupied"),
        ("3;1", "syntax"),
    ] {
        let home = Home::new();
        home.write("bad.psq", PSQ.replace("3,1,0", line));
        assert_in_order(
            &home.run("replay bad.psq", "").ok(),
            &["4. White plays b14", "the record stops at move 5"],
        );
        let ran = home.run("check --json bad.psq", "");
        assert!(
            ran.status == 1 && ran.out.starts_with(&format!("{{\"error\":\"{code}\",\"ply\":5")),
            "{}",
            ran.out
        );
    }
}

#[test]
fn what_a_format_cannot_hold_and_what_is_too_large_are_refused() {
    let home = Home::new();
    home.run("", "b2\n").ok();
    home.run("export --format psq", "").fails(1, "PSQ holds only five in a row");
    home.run("check -", PSQ.replace("OTHER", &"n".repeat(201))).fails(1, "over 200 characters");
    home.write("huge.psq", PSQ.to_string() + &"\n".repeat(17 << 20));
    home.run("replay huge.psq", "").fails(1, "over 16 MiB");
    home.write("notes.txt", "hello");
    home.run("replay notes.txt", "").fails(1, "not a saved game, a PSQ file, a PGN file");
}

#[test]
fn a_name_from_a_file_never_steers_the_terminal_or_the_log() {
    let home = Home::new();
    home.write("game.psq", PSQ.replace("5,1,3\n", "").replace("OTHER", "\x1b]0;title\x07\u{9b}2J"));
    let played = home.run("resume game.psq --log log", "h8\n").ok();
    for out in [played, home.run("games", "").ok(), home.read("log")] {
        assert!(out.contains("title") && !out.contains(['\x1b', '\x07', '\u{9b}']), "{out}");
    }
}

#[test]
fn looking_at_a_file_saves_nothing() {
    let home = Home::new();
    home.write("game.psq", PSQ);
    home.run("resume game.psq", "").ok();
    home.run("replay game.psq", "end\nplay\n").ok();
    assert!(home.games().is_empty());
}

#[test]
fn a_damaged_last_move_is_no_name() {
    run("check -", PSQ.replace("5,1,3", "5,")).fails(1, "move 11");
}

#[test]
fn flags_settle_the_rule_that_a_psq_file_leaves_open() {
    let open = PSQ.replace("2,Freestyle1\n", "");
    assert!(run("check --json -", &open).ok().contains("\"win\""));
    for flags in ["--exact", "--game gomoku-exact", "--game gomoku --exact"] {
        assert!(run(&format!("check --json {flags} -"), &open).ok().contains("\"ongoing\""));
        assert!(run(&format!("export --format psq {flags} -"), &open).ok().contains("Standard"));
    }
}

#[test]
fn a_flag_that_a_file_overrules_is_named_in_a_warning() {
    for flag in ["--exact", "--size 9", "--win 4", "--game ultimate", "--gravity", "--players 3"] {
        for command in ["check", "export"] {
            let ran = run(&format!("{command} {flag} -"), PSQ);
            ran.fails(0, &format!("in place of {}", flag.split(' ').next().unwrap()));
            assert_eq!(ran.out, run(&format!("{command} -"), PSQ).ok());
        }
    }
    run("check --game gomoku --size 20x15 --win 5 -", PSQ).ok();
}

#[test]
fn a_psq_header_says_which_of_the_names_moved_first() {
    let replay = run("replay -", PSQ.replace("11:11, 0", "11:11, 1")).ok();
    assert!(replay.contains("OTHER.zip (Black) v Renée.zip (White)"));
}

#[cfg(unix)]
#[test]
fn a_day_stays_the_same_in_any_time_zone() {
    let home = crate::Home::new();
    home.write("game.sgf", "(;GM[4]SZ[15]DT[2026-03-09];B[hh])");
    for zone in ["AAA-14", "UTC0", "AAA12"] {
        let output = home.command("export game.sgf --format sgf").env("TZ", zone).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains("DT[2026-03-09]"), "{zone}");
    }
}
