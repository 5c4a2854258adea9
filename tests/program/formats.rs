//! Other programs' files: PSQ and PGN.

use crate::{Home, assert_in_order, run};

const PSQ: &str = "Piskvorky 20x15, 11:11, 0\n1,1,0\n1,2,15\n2,1\n2,2,9\n3,1,0\n3,2,0\n4,1,0\n4,2,0\n6,1,0\n20,15,0\n5,1,3\nRenée.zip\nOTHER.zip\n-1\n2,Freestyle1\n";

/// The ways in which editors and programs save the same text.
fn as_saved(text: &str) -> [Vec<u8>; 5] {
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
            &["Renée.zip (X) v OTHER.zip (O)", "X plays a15", "O plays t1", "X wins"],
        );
        assert!(home.run("check --json -", content).ok().contains("\"winner\":1,\"plies\":11"));
    }
}

#[test]
fn a_psq_file_names_its_rule_and_comes_back_from_export() {
    let home = Home::new();
    home.write("exact.psq", PSQ.replace("Freestyle1", "Standard"));
    let exported = home.run("export exact.psq --format psq", "").ok();
    assert!(exported.starts_with("Piskvorky 20x15, 11:8, 0\n1,1,0\n1,2,0\n"));
    assert!(
        home.run("check --json -", exported)
            .ok()
            .contains("\"ongoing\",\"turn\":2,\"winner\":null,\"plies\":11")
    );
    run("check -", PSQ.replace("Freestyle1", "Renju")).fails(1, "renju");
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
            &["4. O plays b14", "the record stops at move 5"],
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
    home.run("replay notes.txt", "").fails(1, "not a saved game, a PSQ file or a PGN file");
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

#[cfg(feature = "chess")]
mod pgn {
    use super::*;

    const GAMES: &str = r#"% an escaped line
[Event "One"] [White "Renée \"the Rook\" \\"]
[Black "O"Neill"]
[Date "2020.02.29"]

{ A comment (with [brackets]
1-0 } 1.f3?! e5 $1 (1...e6 {x)} (1...d5 *) 2. e4) 2. g4$4 ; the rest ( of the line
2... Qh4# -+ 0-1

[Event "Two"]
[SetUp "1"]
[FEN "r3k3/8/8/8/8/8/8/4K3 b q - 0 30"]
[Result "0-1"]

30...0-0-0 31. Ke2
[Event "Three"]

1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *
"#;
    const VERDICTS: &str = r#"{"status":"win","turn":null,"winner":2,"plies":4,"legal":0}
{"status":"ongoing","turn":2,"winner":null,"plies":2,"legal":15}
{"status":"ongoing","turn":2,"winner":null,"plies":9,"legal":20}
"#;

    #[test]
    fn the_main_line_of_each_game_is_read_however_the_file_was_saved() {
        for content in as_saved(GAMES) {
            assert_eq!(run("check --json -", content).ok(), VERDICTS);
        }
    }

    #[test]
    fn an_export_escapes_names_and_reads_again_as_the_same_games() {
        let home = Home::new();
        home.write("games", GAMES);
        let exported = home.run("export games --format pgn", "").ok();
        let parts = [
            r#"[White "Renée \"the Rook\" \\"]"#,
            r#"[Black "O\"Neill"]"#,
            "1. f3 e5 2. g4 Qh4# 0-1",
            "30... O-O-O 31. Ke2 0-1",
        ];
        assert_in_order(&exported, &parts);
        assert_eq!(home.run("check --json -", exported).ok(), VERDICTS);
        home.run("export games", "").fails(2, "--number");
        assert!(
            home.run("replay games --number 2", "").ok().contains("the recorded result is 0-1")
        );
    }

    #[test]
    fn a_resignation_and_a_threefold_repetition_survive_export() {
        for (moves, verdict) in [
            ("e4 resign:2", "White wins: Black resigned"),
            ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Draw by repetition"),
        ] {
            let home = Home::new();
            home.run(&format!("--game chess --moves '{moves}'"), "").ok();
            assert!(
                home.run("check -", home.run("export --format pgn", "").ok())
                    .ok()
                    .contains(verdict)
            );
        }
    }

    #[test]
    fn a_bracket_that_is_never_closed_is_reported_and_spoils_only_its_game() {
        for bracket in ['{', '('] {
            let ran = run(
                "check --json -",
                format!(
                    "[Event \"1\"]\n1. e4 {bracket} e5 1-0\n[Event \"2\"]\n1. d4 {{x}} d5*\n1. c4\n1. b3"
                ),
            );
            assert_in_order(
                &ran.out,
                &["{\"error\":\"syntax\",\"ply\":2", "\"plies\":2", "\"plies\":1", "\"plies\":1"],
            );
        }
    }

    #[test]
    fn a_variant_is_refused_by_name_and_a_null_move_is_illegal() {
        let ran = run(
            "check --json -",
            "[Variant \"Atomic\"]\n1. e4 *\n[Event \"?\"]\n1. e4 -- 2. d4 *\n1. d4 1-0",
        );
        assert_in_order(&ran.out, &["Atomic", "{\"error\":\"illegal\",\"ply\":2", "\"plies\":1"]);
        ran.fails(1, "Atomic");
    }
}
