//! PGN: the import format, results, and export.

use serde_json::Value;

use crate::formats::as_saved;
use crate::{Home, assert_in_order, run};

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
/// What `check --json` prints for [`GAMES`].
const VERDICTS: &str = r#"{"status":"win","turn":null,"winner":2,"plies":4,"legal":0}
{"status":"win","turn":null,"winner":2,"plies":2,"legal":0}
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
        "1. f3 $6 e5 $1 (1... e6 {x)} 2. e4) (1... d5) 2. g4 $4",
        "2... Qh4# $19 0-1",
        "30... O-O-O 31. Ke2 0-1",
    ];
    assert_in_order(&exported, &parts);
    assert_eq!(home.run("check --json -", exported).ok(), VERDICTS);
    home.run("export games", "").fails(2, "--number");
    assert!(home.run("replay games --number 2", "").ok().contains("Black wins"));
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
            home.run("check -", home.run("export --format pgn", "").ok()).ok().contains(verdict)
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

/// The moves of the one game in `file`, as a save lists them.
#[track_caller]
fn moves(file: &str) -> String {
    let save: Value = serde_json::from_str(&run("export -", file).ok()).unwrap();
    let moves = save["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap());
    moves.collect::<Vec<_>>().join(" ")
}

#[test]
fn white_space_and_full_stops_may_be_anywhere_or_missing() {
    for text in [
        "1. d4 {a comment} 1. ... f5 2. h3 *",
        "1. d4\n1. . . f5\n2 . h3",
        "1 d4 f5 2 h3*",
        "1.d4{x}1...f5(1...d5)2.h3$1*",
        "1. d4 1… f5 2.\nh3",
        "1. d4⩲ f5?!∓ 2. h3² +/- *",
        "1. d4 {not\n[Event \"a tag\"]\nhere} f5 ; 1-0\n% 0-1\n2. h3 *",
    ] {
        assert_eq!(moves(&format!("[ Event\n\"x\" ]{text}")), "d2d4 f7f5 h2h3");
    }
}

#[test]
fn an_en_passant_capture_may_be_marked_ep() {
    for mark in ["ep", "e.p.", " e.p.", " ep", "ep+", " e. p."] {
        let game = format!("1. a4 h5 2. a5 b5 3. axb6{mark} e5 *");
        assert!(moves(&game).ends_with("b7b5 a5b6 e7e5"));
    }
}

#[test]
fn text_around_the_games_is_not_read_as_a_game() {
    for title in [
        "Our best games\n=====",
        "U12",
        "* Games *",
        "Played 24.12.2025",
        "Round 1 (of 9",
        "{ A preface }",
    ] {
        assert_eq!(moves(&format!("{title}\n\n[Event \"x\"]\n1. g3 *\n\nThe end\n")), "g2g3");
    }
}

#[test]
fn a_stated_result_ends_its_game() {
    for (game, end) in [
        ("[Result \"1-0\"] 1. g3", "resign:2"),
        ("1. g3 0-1", "resign:1"),
        ("[Result \"*\"] 1. g3 ½-½", "agreed"),
        ("[Termination \"Time forfeit\"] 1. g3 1-0", "timeout:2"),
    ] {
        assert_eq!(moves(game), format!("g2g3 {end}"));
        assert_eq!(moves(&run("export --format pgn -", game).ok()), format!("g2g3 {end}"));
    }
}

#[test]
fn the_engines_automatic_draws_never_cut_a_record_short() {
    let bishop = "[FEN \"k7/8/8/8/8/8/6q1/5B1K w - - 0 1\"] 1. Bxg2+";
    let shuffle = format!("[Event \"x\"] {}", "Nc3 Nc6 Nb1 Nb8 ".repeat(300));
    for (game, plies) in [(bishop, 1), (&format!("{bishop} Kb8"), 2), (&shuffle, 1200)] {
        let verdict = format!("\"winner\":2,\"plies\":{plies},");
        for format in ["pgn", "json"] {
            let export = run(&format!("export --format {format} -"), format!("{game} 0-1")).ok();
            assert!(run("check --json -", export).ok().contains(&verdict));
        }
    }
}

#[test]
fn a_result_that_is_contradicted_is_kept_and_remarked_on() {
    let mated = "1. f3 e5 2. g4 Qh4# 1-0";
    run("check -", mated).fails(0, "the recorded result is 1-0, though the moves end in 0-1");
    assert!(run("export --format pgn -", mated).ok().contains("Qh4# 1-0"));
    run("check -", "[Result \"0-1\"] 1. e4 1-0").fails(0, "says 0-1, though 1-0 follows");
}

#[test]
fn every_tag_comes_back_from_export() {
    let tags = [r#"[Black_Clock "1:00"]"#, r#"[Time-Control "C:\\a"]"#, r#"[Note "a”] \"] b"]"#];
    let export = run("export --format pgn -", tags.join("\n") + "\n1. e4 *").ok();
    assert_in_order(&export, &tags);
}

#[test]
fn numbered_moves_are_of_the_game_that_the_flags_name() {
    for (game, file) in [
        ("gomoku", "1. k10 k11 2. l12"),
        ("gomoku", "[Black \"a\"]\n[White \"b\"]\n1. E4 E5 2. D4 *"),
        ("connect-four", "1. 4 4\n2. 5"),
        ("classic", "1.b2 a1 2.c3"),
    ] {
        let out = run(&format!("check --json --game {game} -"), file).ok();
        assert!(out.contains("\"turn\":2,\"winner\":null,\"plies\":3"), "{out}");
    }
    run("check -", "1. 4 4 2. 5").fails(1, "\"4\" is not a move");
    run("check -", "1. h8 h9 2. j7").fails(1, "name the game with --game");
    run("check --game gomoku -", "1. e4 e5 2. Nf3").fails(0, "in place of --game");
}

#[test]
fn an_error_names_the_line_of_its_game() {
    let home = Home::new();
    home.write("two.pgn", "[Event \"1\"]\n1. e4 *\n\n[Event \"2\"]\n1. e4 e4 *\n");
    home.run("check two.pgn", "").fails(1, "two.pgn:4: move 2");
}

#[test]
fn a_version_2_save_without_automatic_draws_opens_whole() {
    let save = include_str!("../fixtures/saves-v2/no-automatic-draws.json");
    assert_eq!(moves(save), "f1g2 a8b8 agreed");
}

#[test]
fn a_square_bracket_among_the_moves_does_not_start_a_new_game() {
    for remark in ["[sic]", "[%clk 0:04:59]", "\n[see below]\n", "(1. c4 [sic])"] {
        let game = format!("[Event \"x\"]\n1. b3 {remark} g6 2. h4 * [sic]\n[The end]\n");
        assert_eq!(moves(&game), "b2b3 g7g6 h2h4");
    }
}

#[test]
fn a_line_with_a_move_number_or_a_result_is_read_as_a_game_and_not_as_a_title() {
    for (line, word) in
        [("1. z9 e5", "z9"), ("1. Pawn out", "Pawn"), ("Pawn e5 0-1", "Pawn"), ("z9 e5 *", "z9")]
    {
        let ran = run("check --json -", format!("{line}\n\n[Event \"x\"]\n1. g3 *\n"));
        assert_in_order(&ran.out, &["\"error\"", "\"plies\":1"]);
        run("check -", format!("{line}\n\n[Event \"x\"]\n1. g3 *\n")).fails(1, word);
    }
}

#[test]
fn one_line_that_ends_in_a_result_is_pgn() {
    for (result, end) in
        [("1-0", " resign:2"), ("0-1", " resign:1"), ("1/2-1/2", " agreed"), ("*", "")]
    {
        assert_eq!(moves(&format!("Nf3 d5 {result}\n")), format!("g1f3 d7d5{end}"));
    }
    assert_eq!(moves("b2 a1 # 1-0\n"), "b2 a1");
}

#[test]
fn a_tag_may_lack_its_quotes_and_white_alone_names_the_first_seat() {
    let export = run("export --format pgn -", "[ECO A00]\n[White Ada]\n\n1. g3 *\n").ok();
    assert_in_order(&export, &["[White \"Ada\"]", "[ECO \"A00\"]"]);
    let save = run("export --game gomoku -", "[White \"Ada\"]\n1. k10 k11 *\n").ok();
    assert_in_order(&save, &["Ada", "Player 2"]);
}

#[test]
fn a_loss_on_time_that_the_rules_make_a_draw_is_no_resignation() {
    let home = Home::new();
    let tags = r#"[FEN "8/8/4k3/8/2n5/8/8/Q3K3 w - - 0 1"] [Termination "time forfeit"]"#;
    let run = home.run("check -", format!("{tags}\n\n1. Qa2 Kd5 0-1\n"));
    assert!(run.out.contains("Draw on time") && run.err.contains("result is 0-1"), "{}", run.err);
}
