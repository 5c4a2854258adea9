//! Studies, and the formats that hold variations: SGF, PGN and our own.

use serde_json::{Value, json};

use crate::formats::as_saved;
use crate::{FinishedRun, Home, assert_in_order, run};

/// This file is what version 1 wrote. Never change it.
const STUDY: &str = include_str!("../fixtures/saves-v1/study.json");

fn export(flags: &str, file: impl AsRef<[u8]>) -> FinishedRun {
    run(&format!("export {flags} -"), file)
}

fn parsed(save: &str) -> Value {
    serde_json::from_str(save).unwrap()
}

/// The game in `file`, exported in our own format and parsed.
fn save_of(file: impl AsRef<[u8]>) -> Value {
    parsed(&export("", file).ok())
}

fn moves(save: &Value) -> String {
    let moves = save["moves"].as_array().unwrap().iter().filter_map(Value::as_str);
    Vec::from_iter(moves).join(" ")
}

#[test]
fn a_study_opens_by_its_id_and_is_no_game() {
    let home = Home::new();
    home.write("studies/lines.json", STUDY);
    let in_current_version = STUDY.replace("\"version\": 1", "\"version\": 3");
    assert_eq!(home.run("export lines", "").ok(), in_current_version);
    assert!(home.run("check lines", "").ok().contains("X wins"));
    assert!(home.run("replay lines", "").ok().contains("X plays c3"));
    assert_eq!(home.run("games --studies", "").ok().lines().count(), 1);
    assert_eq!(parsed(&home.run("games --studies --json", "").ok())["id"], "lines");
    assert_eq!(home.run("games --json", "").ok(), "");
    home.run("export", "").fails(1, "no saved game");

    home.run("resume lines --think 10", "undo\n").ok();
    assert_eq!(home.read("studies/lines.json"), STUDY);
    home.run("games --delete lines", "").ok();
    assert!(home.run("games --studies", "").ok().contains("No study"));
}

/// Types `lines` on the analysis board of `study`, and returns what was said and the study's file.
fn edited(study: &str, lines: &str) -> (String, Value) {
    let home = Home::new();
    home.write("studies/mine.json", study);
    let said = home.run("analyse mine --depth 1", format!("coach\n{lines}")).ok();
    assert_eq!(home.run("games --studies", "").ok().lines().count(), 1);
    (said, parsed(&home.read("studies/mine.json")))
}

#[test]
fn deleted_moves_come_back_with_their_variations_in_their_old_places() {
    let study = parsed(STUDY);
    for lines in [
        "go 1\ndelete\nundo\n",
        "delete\ndelete\ndelete\ndelete\ndelete\nundo\nundo\nundo\nundo\n",
        "go 2\ndelete\nstart\nnext\ndelete\nend\nrestore\nrestore\n",
    ] {
        let (said, after) = edited(STUDY, lines);
        assert_in_order(&said, &["Deleted", "What was deleted is back"]);
        assert!(["moves", "variations"].iter().all(|key| after[key] == study[key]), "{lines}");
    }
}

#[test]
fn restoring_keeps_what_has_been_played_since_and_the_clocks_of_the_game() {
    let game = include_str!("../fixtures/saves-v3/online.json");
    let (said, after) = edited(game, "go 1\ndelete\nb2 a1\nundo\nc1\nrestore\nrestore\n");
    assert!(said.contains("no deleted move is left"));
    assert_eq!((moves(&after).as_str(), &after["clock"]), ("b2 a1", &json!("3+2")));
    assert_eq!(after["variations"], json!([{"after": 1, "moves": ["c1"]}]));
}

#[test]
fn a_full_study_refuses_a_new_move_until_there_is_room() {
    // There are 200 first moves, with 99 replies to each.
    let points = || ('a'..='o').flat_map(|x| ('a'..='n').map(move |y| format!("{x}{y}")));
    let replies = |first: String| {
        let others = points().filter(|point| *point != first).take(99);
        format!("(;B[{first}]{})", String::from_iter(others.map(|point| format!("(;W[{point}])"))))
    };
    let full =
        export("", format!("(;GM[4]{})", String::from_iter(points().take(200).map(replies))));
    let (said, after) = edited(&full.ok(), "a1\ndelete\nb1\n");
    assert_in_order(&said, &["holds at most 20000 moves", "Move 2 of 2", "Deleted 1 move"]);
    assert!(after.to_string().contains("\"b1\"") && !after.to_string().contains("\"a1\""));
}

#[test]
fn an_export_from_the_board_says_what_the_format_cannot_hold() {
    let ran = run("analyse --game gomoku --moves h8 --depth 1", "h9\nback\nh7\nexport a.psq\n");
    ran.fails(0, "PSQ can't hold the variations");
}

#[test]
fn damaged_variations_cost_neither_the_main_line_nor_the_variations_before_them() {
    let ran = export("", STUDY.replace("\"after\":2", "\"after\":\"two\""));
    ran.fails(0, "the variations are damaged: in \"after\", \"two\" is not a whole number");
    assert_eq!(parsed(&ran.out)["variations"].as_array().unwrap().len(), 2);
    let ran = export("", STUDY.replace("\"variations\":", "\"variations\": 7, \"other\":"));
    ran.fails(0, "the variations are damaged");
    assert_eq!(moves(&parsed(&ran.out)), "b2 a1 c3 resign:2");
}

#[test]
fn a_study_comes_back_from_sgf() {
    let sgf = export("--format sgf", STUDY).ok();
    let tree =
        "(;B[bb](;W[ac];B[ca](;STEP[resign:2])(;W[aa]))(;W[bc](;B[cc];W[aa])(;B[ac])))(;B[ab]))";
    assert_in_order(&sgf.replace('\n', ""), &["SZ[3]PB[Ada]", "RE[B+R]RULES[", tree]);
    let (again, study) = (save_of(sgf), parsed(STUDY));
    assert!(["rules", "moves", "variations"].iter().all(|key| again[key] == study[key]));
}

const SGF: &str = "Club night (round 2)\n(;GaMe[4]SiZe[20:15]RU[Standard]PB[Renée \\] \\\\]PW[O\\\nto]\nDT[2026-03-04,05]RE[W+Resign]C[(;B[aa\\])\n[Event \"x\"\\]]\n;B[aa]\n(;W[to];B[ab])\n(;W[ba]))\n";

#[test]
fn sgf_counts_from_the_top_left_however_it_was_saved() {
    for content in as_saved(&SGF.replace("\\\n", "")).into_iter().chain([SGF.into()]) {
        let save = save_of(content);
        assert_eq!(moves(&save), "a15 t1 a14 resign:1");
        assert_eq!(save["variations"], json!([{"after": 1, "moves": ["b15"]}]));
        assert_eq!([&save["seats"][0]["name"], &save["seats"][1]["name"]], ["Renée ] \\", "Oto"]);
        assert_eq!(save["date"], "2026-03-04T12:00:00.000000Z");
    }
    let parts =
        ["GM[4]", "SZ[20:15]RU[Standard]PB[Renée \\] \\\\]", "RE[W+R]", "\n;B[aa](;W[to];B[ab])("];
    assert_in_order(&export("--format sgf", SGF).ok(), &parts);
    export("--format psq", SGF).fails(0, "PSQ can't hold the variations");
    assert_eq!(moves(&save_of("(;GM[4]SZ[52];B[AZ];W[tt])")), "aa1 t33");
}

#[test]
fn sgf_may_name_its_character_set() {
    // The second byte of this character is a backslash.
    let save = save_of(b"(;GM[4]CA[Shift_JIS]PB[\x95\x5c];B[hh])");
    assert_eq!((&save["seats"][0]["name"], moves(&save)), (&json!("表"), "h8".into()));
    assert_eq!(save_of("(;GM[4]CA[Shift_JIS]PB[表])")["seats"][0]["name"], "表");
}

/// Two games as the match runner c-gomoku-cli writes them.
const MATCH: &str = "(;FF[4]GM[4]GN[1]EV[a x b]DT[2026.01.02 03:04:05]RO[1.1]RU[4]SZ[15]PB[a]PW[b]RE[W+1]TE[White win by time forfeit]
;B[hh]C[opening move]
;W[hi]C[12ms])

(;FF[4]GM[4]GN[2]RU[1]SZ[20]PB[b]PW[a]RE[0]TE[Draw by adjudication]
;B[aa]C[3ms])

";

#[test]
fn a_tournaments_sgf_has_several_games_with_their_rules_and_results() {
    for file in [MATCH, &export("--format sgf", MATCH).ok(), &MATCH.replacen(')', "", 1)] {
        let second = parsed(&export("--number 2", file).ok());
        assert_eq!(moves(&second), "a20 agreed");
        assert_eq!(second["rules"]["name"], "Gomoku, exact five");
    }
    let first = parsed(&export("--number 1", MATCH).ok());
    assert_eq!(
        (moves(&first), &first["rules"]["name"]),
        ("h8 h7 timeout:1".into(), &json!("Renju"))
    );
    assert!(first["date"].as_str().unwrap().starts_with("2026-01-02"));
}

#[test]
fn flags_settle_what_sgf_leaves_open() {
    // The last move makes two open threes, which renju forbids.
    let foul = "(;GM[4];B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[oo];B[hh])";
    assert!(run("check --json -", foul).ok().contains("\"winner\":null,\"plies\":9"));
    let ran = export("--format sgf --game renju", foul);
    assert_in_order(&ran.ok(), &["RU[Renju]", "RE[W+F]", ";B[hh])"]);
    run("check --game renju -", foul).fails(0, "move 9 lost the game");
    run("check --game renju -", "(;GM[4]RU[0])").fails(0, "rules of its own");
    assert_eq!(moves(&parsed(&export("--size 9", "(;GM[4];B[aa])").ok())), "a9");
}

#[test]
fn setup_stones_after_a_move_are_played_in_turn_and_last_passes_are_dropped() {
    let game = "(;GM[4];B[aa];AB[ab:ab]AW[ca]PL[W];W[hh];B[];W[tt])";
    assert_eq!(moves(&save_of(game)), "a15 c15 a14 h8");
}

#[test]
fn sgf_that_cant_be_played_says_why() {
    let cases = [
        ("(;GM[1]SZ[19];B[dd])", "a game of Go"),
        ("(;KM[6.5];B[dd])", "a game of Go"),
        ("(;GM[3];B[e2e4])", "PGN"),
        ("(;GM[4]SZ[100])", "SZ"),
        ("(;GM[4]RU[Caro])", "caro"),
        ("(;GM[4];B[hh];W[hh])", "move 2: h8 is already taken"),
        ("(;GM[4];B[hh];B[hi])", "move 2: B[hi] is out of turn"),
        ("(;GM[4];B[hh];W[];B[hi])", "move 2: W passes"),
        ("(;GM[4];B[hp])", "off the board"),
        ("(;GM[4];B[h8])", "two letters"),
        ("(;GM[4];B hh)", "one point"),
        ("(;GM[4];B[hh];AB[aa][bb])", "2 black and 0 white"),
        ("(;GM[4];B[hh];AB[aa]AW[bb]PL[B])", "1 black and 1 white"),
        ("(;GM[4];B[hh];W[h", "move 2"),
        ("(;GM[4];B[hh]", "closing bracket"),
        ("(;GM[4];B[hh]);W[hi])", "ends the game before its moves"),
    ];
    for (file, why) in cases {
        run("check -", file).fails(1, why);
    }
}

#[test]
fn a_bad_move_costs_only_its_own_line() {
    let ran = export("", "(;GM[4];B[hh](;W[aa])(;W[bb];B[hh](;W[cc])(;W[dd]))(;W[ee]))");
    ran.fails(0, "a variation stops at move 3: h8 is already taken");
    let kept = json!([{"after": 1, "moves": ["b14"]}, {"after": 1, "moves": ["e11"]}]);
    assert_eq!(parsed(&ran.out)["variations"], kept);

    let ran = export("", "(;GM[4](;B[hh](;W[hh])(;W[aa]))(;B[bb]))");
    ran.fails(0, "the record stops at move 2");
    assert_eq!(moves(&parsed(&ran.out)), "h8");
    let kept = json!([{"after": 0, "moves": ["h8", "a15"]}, {"after": 0, "moves": ["b14"]}]);
    assert_eq!(parsed(&ran.out)["variations"], kept);
}

#[cfg(feature = "chess")]
#[test]
fn pgn_keeps_its_variations_and_a_bad_one_spoils_nothing() {
    let text = "1. e4 (1. d4 d5 (1... Nf6 2. c4) 2. c4) (1. c4) 1... e5 2. Nf3 (2. f4) *";
    assert!(export("--format pgn", text).ok().contains(text));
    let bad = text.replace("Nf6", "Nf6 2. Ke3 (2. a3)");
    assert_eq!(run("check -", &bad).ok(), run("check -", text).ok());
    let ran = export("--format pgn", bad);
    ran.fails(0, "a variation stops at move 3");
    assert!(ran.out.contains("(1. d4 d5 (1... Nf6) 2. c4) (1. c4)"));
}

#[test]
fn a_flood_of_brackets_or_variations_is_cut_short() {
    let brackets = "(".repeat(1 << 20);
    run("check -", format!("(;GM[4];B[hh]{brackets}")).fails(1, "nest over 20000 deep");
    run("check -", format!("1. e4 {brackets}")).fails(1, "error");
    let points = || ('a'..='o').flat_map(|x| ('a'..='n').map(move |y| format!("{x}{y}")));
    let replies = |first: String| {
        let others = points().filter(|point| *point != first).map(|point| format!("(;W[{point}])"));
        format!("(;B[{first}]{})", String::from_iter(others))
    };
    let ran = export("", format!("(;GM[4]{})", String::from_iter(points().map(replies))));
    ran.fails(0, "a game holds 20000 moves");
    assert!(export("", &ran.out).ok() == ran.out);
}
