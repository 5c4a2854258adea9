//! Reading games from files: every command accepts the same formats, and a save still opens after
//! someone has edited it by hand.

use crate::formats::as_saved;
use crate::{Home, assert_in_order, run};

const SAVE: &str = r#"{"version": 1, "rules": {"size": 3, "win": {"line": 3}},
"seats": [{"name": "Ada", "kind": "human"}, {"name": "Bo", "kind": "bot:easy"}],
"date": "2026-01-02T03:04:05Z", "moves": ["b2", "a1"]}"#;

#[test]
fn every_command_reads_what_check_reads() {
    let psq = "Piskvorky 15x15, 0:0, 0\n3,12,0\n4,11,0\n0\n";
    let save = run("export -", psq).ok();
    let pasted = format!("```json\n// 1. try\n{save}```\n");
    for content in [
        "c4d5",
        "# mine\r\n\"C4\";\"D5\"\r\n;;\r\n",
        "sep=;\n;c4;d5",
        "```\nc4 d5\n```",
        psq,
        &save,
        &pasted,
    ] {
        let home = Home::new();
        home.write("game", content);
        let output_of = |command| home.run(&format!("{command} game --game gomoku"), "").ok();
        assert!(output_of("check --json").contains("\"plies\":2"));
        assert!(output_of("export").contains(r#"["c4","d5"]"#));
        assert!(home.run("resume game --game gomoku", "share\n").ok().contains("c4 d5"));
        assert!(output_of("replay --think 1").contains("White plays d5"));
        output_of("match --seat bot:random --seat bot:random --games 1 --openings");
    }
}

#[test]
fn check_takes_a_saved_games_id() {
    let home = Home::new();
    home.write("games/abc.json", SAVE);
    assert!(home.run("check --json abc", "").ok().contains("\"plies\":2"));
}

#[test]
fn a_text_with_no_moves_gets_one_message_and_a_title_spoils_only_its_line() {
    let ran = run("replay -", "some words\n".repeat(50));
    ran.fails(1, "this is not a saved game");
    assert_eq!(ran.err.lines().count(), 1);
    let ran = run("replay -", "My games\nb2 a1\n");
    ran.fails(1, "-:1: move 1");
    assert!(ran.out.contains("O plays a1"));
}

#[test]
fn a_solvers_score_is_never_played_as_a_move() {
    for line in ["445362 2", "445362 -3", "445362,0", "445362\t11 1234 56"] {
        run("solve --game connect-four -", line).fails(1, "a solver's score");
    }
    let out = run("check --json --game connect-four -", "4 4 5\n44 53 62\n445362\n").ok();
    assert_in_order(&out, &["\"plies\":3", "\"plies\":6", "\"plies\":6"]);
    run("check --game connect-four -", "4453.").fails(1, "\".\" is not a move");
}

#[test]
fn a_save_opens_after_harmless_edits() {
    for (old, new) in [
        ("human", "HUMAN"),
        ("bot:easy", " Bot:Easy"),
        ("\"version\": 1", "\"version\": \"1\""),
        ("\"version\": 1", "\"Version\": 1.0, \"redo\": null, \"later\": [{}]"),
        ("T03:04:05Z", ""),
        ("\"Ada\"", "7"),
        ("\"b2\"", "\" B2\""),
    ] {
        assert!(run("check --json -", SAVE.replace(old, new)).ok().contains("\"plies\":2"));
    }
    run("check -", SAVE.replace("human", "robot")).fails(1, "a seat can't be \"robot\"");
}

#[test]
fn a_score_may_be_in_quotes() {
    let edited = SAVE.replace("\"moves\"", r#""Wins": ["2", "1"], "draws": "3", "moves""#);
    assert_in_order(&run("export -", edited).ok(), &["\"wins\": [2,1]", "\"draws\": 3"]);
}

#[test]
fn a_damaged_save_names_the_key_and_the_cause() {
    for (old, new, cause) in [
        ("\"moves\"", "\"turns\"", "missing field `moves`"),
        ("\"kind\": \"human\"", "\"kind\": null", "in \"seats\", missing field `kind`"),
        ("\"version\": 1", "\"version\": \"one\"", "in \"version\", \"one\" is not a whole number"),
        ("\"a1\"]", "\"a1\"", "at line 3"),
    ] {
        run("check -", SAVE.replace(old, new)).fails(1, cause);
    }
}

#[test]
fn a_save_reads_the_same_in_any_encoding() {
    for content in as_saved(&SAVE.replace("Ada", "Zoë")) {
        assert!(run("export -", content).ok().contains("\"Zoë\""));
    }
}

#[test]
fn a_move_list_may_be_in_utf_16() {
    let content = "\u{feff}b2 a1\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert!(run("check --json -", Vec::from_iter(content)).ok().contains("\"plies\":2"));
}

#[test]
fn any_name_that_we_write_is_read_again() {
    for name in ["x\u{ffff}y", "x\u{fffe}", "x\u{feff}y", "x\u{a0}y", "🙂: #1", "null", "a\\\"b"]
    {
        let (home, quoted) = (Home::new(), serde_json::to_string(name).unwrap());
        let escaped: String = name.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        home.write("odd.json", format!(r#"{{"name":"{escaped}","size":4,"win":{{"line":3}}}}"#));
        home.run("--game odd.json", "b2\n").ok();
        home.run("resume", "").ok();
        assert!(home.run("export", "").ok().contains(&quoted), "{name:?}");
        for flag in ["", "--json"] {
            home.write("again", home.run(&format!("rules odd.json {flag}"), "").ok());
            assert!(home.run("rules ./again --json", "").ok().contains(&quoted), "{name:?}");
        }
    }
}

#[test]
fn a_flag_that_has_no_effect_gets_a_warning() {
    let home = Home::new();
    home.run("--seat human:Ada --seat human", "b2\n").ok();
    home.run("resume --seat human:Ada --seat human", "").ok();
    home.run("resume --seat human:Cy --seat human", "").fails(0, "in place of --seat");
    home.run("resume --size 5", "").fails(0, "in place of --size");
    home.run("check --log events", "").fails(2, "unexpected argument '--log'");
}

#[test]
fn chosen_marks_layers_double_turns_and_vanishing_marks_are_read_and_written() {
    for (game, moves) in [
        ("wild", "b2=O a1=X c1=O"),
        ("qubic", "b3/2 a1/2 d4/4"),
        ("connect6", "j10 k10 k11 h8 h9"),
        ("infinite", "a1 b1 c1 a2 b3 c2 a3 a1"),
    ] {
        let home = Home::new();
        home.run(&format!("--game {game} --moves '{moves}'"), "").ok();
        assert_eq!(home.moves(&home.games()[0]), moves);
        let export = home.run("export", "").ok();
        assert_eq!(home.run("export -", &export).ok(), export);

        let verdict = home.run(&format!("check --json --game {game} --moves '{moves}'"), "").ok();
        let files = [
            moves.into(),
            moves.replace(' ', ","),
            format!("1. {moves}"),
            format!("{moves} *"),
            export,
        ];
        for file in files {
            assert_eq!(home.run(&format!("check --json --game {game} -"), file).ok(), verdict);
        }
        for format in ["psq", "pgn"] {
            home.run(&format!("export --format {format}"), "").fails(1, "export as JSON");
        }
    }
}
