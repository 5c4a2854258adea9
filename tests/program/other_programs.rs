//! Files as other programs and sites really write them, which is often not as their standards say.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
};
use serde_json::{Value, json};

use crate::{Home, assert_in_order, run};

/// The one game in `file`, as a save. Reading it must give no warning.
#[track_caller]
fn save_of(flags: &str, file: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&run(&format!("export {flags} -"), file).ok()).unwrap()
}

fn moves(save: &Value) -> String {
    Vec::from_iter(save["moves"].as_array().unwrap().iter().filter_map(Value::as_str)).join(" ")
}

fn names(save: &Value) -> [&str; 2] {
    [0, 1].map(|seat| save["seats"][seat]["name"].as_str().unwrap())
}

#[test]
fn sgf_that_claims_to_be_another_game_is_read_as_the_game_that_the_flag_names() {
    for header in [";GM[1]SZ[15]", ";GM[5]AP[Editor]", ";SZ[15]KM[6.5]", "\nSZ[15]HA[0]"] {
        let file = format!("({header};B[gg];W[gh])");
        let save = save_of("--game renju", &file);
        assert_eq!((moves(&save), &save["rules"]["name"]), ("g9 g8".into(), &json!("Renju")));
        run("check -", &file).fails(1, "--game renju");
        run("check --game classic -", &file).fails(1, "--game renju");
    }
    let two_stones_a_turn = "(;GM[1]SZ[19];B[jj];W[aa];W[ab])";
    assert_eq!(moves(&save_of("--game connect6", two_stones_a_turn)), "j10 a19 a18");
}

#[test]
fn sgf_that_names_a_rule_of_five_in_a_row_needs_no_flag() {
    for (rule, name) in [("Renju", "Renju"), ("連珠", "Renju"), ("Gomoku", "Gomoku")] {
        assert_eq!(save_of("", format!("(;GM[1]RU[{rule}];B[gg])"))["rules"]["name"], name);
    }
    run("check -", "(;GM[1]RU[Standard];B[gg])").fails(1, "a game of Go");
}

#[test]
fn an_sgf_result_may_be_words_or_a_score() {
    for (results, end) in [
        (&["W+Draw", "b+tie", "Draw by agreement", "1/2-1/2", "0.5:0.5", "和棋"][..], " agreed"),
        (&["B", "1-0", "1:0", "Black wins", "Black+R", "B+Three-four", "黑中盘胜"], " resign:2"),
        (&["W+", "0:1", "White won", "白勝ち"], " resign:1"),
        (&["B+T", "B+Time", "Black wins on time", "黑超时胜"], " timeout:2"),
        (&["?", "Void", "*"], ""),
    ] {
        for result in results {
            let save = save_of("", format!("(;GM[4]RE[{result}];B[gg])"));
            assert_eq!(moves(&save), format!("g9{end}"), "{result}");
        }
    }
    assert_eq!(moves(&save_of("", "(;GM[4];B[gg];W[resign];B[pass])")), "g9 resign:2");
}

#[test]
fn a_result_that_is_not_understood_is_named_and_never_guessed() {
    let mut files = vec!["(;GM[4]RE[Black gave up];B[gg])"];
    if cfg!(feature = "chess") {
        files.push("[Result \"Black gave up\"]\n1. g3");
    }
    for file in files {
        let ran = run("check --json -", file);
        ran.fails(0, "the result \"Black gave up\" is not understood");
        assert!(ran.out.contains("ongoing"));
        run("export --format sgf -", file).fails(0, "not understood");
    }
}

#[test]
fn a_day_is_read_however_it_is_written_unless_it_is_ambiguous() {
    let exported = |day| run("export -", format!("(;GM[4]DT[{day}];B[gg])")).ok();
    for day in ["2025-3-7", "2025年03月07日", "20250307", "07.03.2025", "2025/03/07 21:15"] {
        assert!(exported(day).contains("\"date\": \"2025-03-07T"), "{day}");
    }
    for day in ["03/07/2025", "2025-03", "2025-03,04", "2025-13-01"] {
        assert!(exported(day).contains("\"date\": null"), "{day}");
    }
}

/// Two names and a comment in each encoding. In the two-byte encodings, the second byte of 能, 功
/// and 癨 is a backslash, which hides the closing bracket from a reader that guesses wrongly.
static LANGUAGES: [(&Encoding, [&str; 2], &str); 6] = [
    (SHIFT_JIS, ["高橋", "渡辺"], "四三が可能"),
    (GBK, ["王小明", "张建国"], "黑棋必胜的开局癨"),
    (BIG5, ["林志明", "陳美玲"], "進攻成功"),
    (EUC_KR, ["김철수", "이영희"], "좋은 수"),
    (WINDOWS_1251, ["Иван Петров", "Ольга"], "хороший ход"),
    (WINDOWS_1252, ["Hélène", "André"], "bien joué"),
];

fn sgf_in(encoding: &'static Encoding, charset: &str, names: [&str; 2], comment: &str) -> Vec<u8> {
    let [black, white] = names;
    let text = format!("(;GM[4]PB[{black}]PW[{white}]{charset};B[gg]C[{comment}];W[gh])\r\n");
    encoding.encode(&text).0.into_owned()
}

#[test]
fn sgf_in_an_old_encoding_keeps_its_names_and_moves_with_a_true_a_false_or_no_charset() {
    for (encoding, players, comment) in LANGUAGES {
        for charset in [&format!("CA[{}]", encoding.name()), "CA[UTF-8]", "CA[ANSI]", ""] {
            let save = save_of("", sgf_in(encoding, charset, players, comment));
            assert_eq!((names(&save), moves(&save)), (players, "g9 g8".into()), "{charset}");
        }
    }
}

#[test]
fn each_game_of_joined_sgf_files_has_its_own_charset() {
    // Without `CA`, these names are too short to tell their encodings by.
    let games = [
        (GBK, "cp936", ["吴", "陈"]),
        (WINDOWS_1250, "windows-1250", ["Jiří", "Paweł"]),
        (encoding_rs::UTF_8, "UTF-8", ["Zoë", "森"]),
        (EUC_KR, "CP949", ["흑", "백"]),
    ];
    let file =
        games.map(|(encoding, name, pair)| sgf_in(encoding, &format!("CA[{name}]"), pair, ""));
    for (number, (_, _, players)) in (1..).zip(games) {
        assert_eq!(names(&save_of(&format!("--number {number}"), file.concat())), players);
    }
}

#[test]
fn a_variation_may_go_on_where_the_main_line_ends() {
    let file = "(;GM[4];B[gg];W[gh](;C[The game stopped here])(;B[aa];W[bb])(;B[cc]))";
    let kept = json!([
        {"after": 1, "moves": ["g8", "a15", "b14"]},
        {"after": 2, "moves": ["c13"]},
    ]);
    for format in ["sgf", "json"] {
        let save = save_of("", run(&format!("export --format {format} -"), file).ok());
        assert_eq!((moves(&save), &save["variations"]), ("g9 g8".into(), &kept));
    }
}

#[test]
fn an_sgf_export_has_the_games_clock() {
    for (clock, properties) in
        [("5+0", "TM[300]\n"), ("0.5+1.5", "TM[30]OT[1.5 fischer]"), ("20s", "TM[0]OT[20 simple]")]
    {
        let home = Home::new();
        home.run(&format!("--game gomoku --clock {clock}"), "h8\n").ok();
        let sgf = home.run("export --format sgf", "").ok();
        assert!(sgf.contains(properties), "{sgf}");
        assert_eq!(run("export --format sgf -", &sgf).ok(), sgf);
        assert_eq!(save_of("", sgf)["clock"], clock);
    }
}

#[test]
fn a_game_that_is_played_on_from_another_programs_file_has_no_clock() {
    let home = Home::new();
    home.write("fast.sgf", "(;GM[4]TM[60];B[gg];W[gh])");
    home.run("resume fast.sgf", "a1\n").ok();
    assert_eq!(save_of("", home.run("export", "").ok()).get("clock"), None);
}

#[test]
fn gomocups_openings_count_from_the_centre() {
    for (flags, line, stones) in [
        ("", "0,0, 1,-1, -2,3", "h8 i9 f5"),
        ("", "1,2, 3,4", "i6 k4"),
        ("--size 20", "-10,9,0,0", "a1 k10"),
    ] {
        assert_eq!(moves(&save_of(&format!("--game gomoku {flags}"), line)), stones);
    }
    run("check --game gomoku -", "0,0, 8,0").fails(1, "8,0 from the centre");
    // These may count from a corner.
    for line in ["7,7", "7,7 6,6", "7,7,6,6"] {
        run("check --game gomoku -", line).fails(1, "\"7\" is not a move");
    }
}

#[test]
fn each_move_list_may_have_brackets_other_commas_and_a_result() {
    let file = "['b2', 'a1'] 1-0\n[\"b2\",\"a1\"] ½-½\nb2，a1、c3 *\n";
    let verdicts = ["\"winner\":1,\"plies\":2", "\"draw\"", "\"winner\":null,\"plies\":3"];
    assert_in_order(&run("check --json -", file).ok(), &verdicts);
}

#[test]
fn psq_moves_are_never_lost_for_how_they_are_spaced_or_timed() {
    let header = "Piskvorky 15x15, 0:0, 0";
    assert_eq!(moves(&save_of("", format!("{header}\n1,1,0.25\n2,2,\n0\n"))), "a15 b14");
    run("check -", format!("{header}\n1\t1\t0\n2\t2\t0\n")).fails(1, "move 1");
    run("check -", format!("{header} 1,1,0 2,2,0")).fails(1, "a line of its own");
}

#[cfg(feature = "chess")]
mod in_pgn_and_fen {
    use super::*;

    fn playok(turns: &str) -> String {
        format!("[Black \"Ann\"]\n[White \"Bob\"]\n[GameType \"61,19\"]\n\n{turns} 0-1\n")
    }

    #[test]
    fn playoks_choice_of_colours_is_no_move_and_settles_who_has_which() {
        for (turns, players, loser) in [
            ("1. a1 b2 2. c3 white 3. -- d4 4. e5 s19", ["Ann", "Bob"], 1),
            ("1. a1 b2 2. c3 black 3. d4 e5 4. s19", ["Bob", "Ann"], 2),
            ("1. a1 b2 2. c3 d4 3. e5 -- 4. black s19", ["Ann", "Bob"], 1),
            ("1. a1 b2 2. c3 d4 3. e5 -- 4. white -- 5. s19", ["Bob", "Ann"], 2),
        ] {
            for flags in ["", "--game gomoku", "--game renju"] {
                let save = save_of(flags, playok(turns));
                assert_eq!(moves(&save), format!("a1 b2 c3 d4 e5 s19 resign:{loser}"));
                assert_eq!(names(&save), players, "{turns}");
            }
        }
        let without_tags = save_of("--game gomoku", "1. a1 b2 2. c3 white 3. -- d4 (3... e5)");
        assert_eq!(moves(&without_tags), "a1 b2 c3 d4");
        assert_eq!(without_tags["variations"], json!([{"after": 3, "moves": ["e5"]}]));
    }

    #[test]
    fn a_pass_in_gomoku_is_still_refused() {
        run("check -", playok("1. a1 -- 2. c3")).fails(1, "move 2");
        run("check -", playok("1. a1 b2 2. c3 black 3. d4 e5 4. f6 --")).fails(1, "move 7");
    }

    const FEN: &str = "4k3/8/8/8/8/8/4P3/4K2R b K - 0 1";

    #[test]
    fn a_position_is_read_as_chess_however_it_is_passed_on() {
        let epd = FEN.trim_end_matches(" 0 1");
        for text in [
            FEN.to_string(),
            epd.to_string(),
            format!("FEN: {FEN}"),
            format!("\"{FEN}\",e8d8,0.35"),
            format!("{FEN}\t0.35"),
            format!("position fen {FEN}"),
            format!("{epd} bm Kd8; c9 \"1-0\";"),
            format!("# Endings\n{} # Black to move", FEN.replace('-', "–")),
        ] {
            for flags in ["", "--game chess"] {
                let save = save_of(flags, &text);
                assert_eq!(
                    (&save["rules"]["fen"], moves(&save)),
                    (&json!(FEN), "".into()),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn moves_after_a_position_are_played_from_it() {
        for text in [
            format!("position fen {FEN} moves e8d8 e2e4"),
            format!("{FEN} Kd8 e4"),
            format!("An ending\n`{FEN}`\n\n1... Kd8 {{forced}} 2. e4 *"),
        ] {
            assert_eq!(moves(&save_of("", text)), "e8d8 e2e4");
        }
        let two_games = run("check --json -", format!("{FEN} 1... Kd8\n").repeat(2)).ok();
        assert_eq!(two_games.matches("\"plies\":1").count(), 2);
        assert_eq!(moves(&save_of("--game chess", "position startpos moves g2g3")), "g2g3");
    }

    #[test]
    fn a_damaged_position_is_named_and_spoils_only_its_line() {
        let ran = run("check --json -", format!("{}\n{FEN}\n", FEN.replacen("8/", "", 1)));
        ran.fails(1, "line 1");
        assert_in_order(&ran.out, &["eight ranks", "\"turn\":2"]);
    }

    #[test]
    fn a_file_of_positions_gives_a_match_its_openings() {
        let home = Home::new();
        home.write("book.epd", "7k/8/5K2/8/8/8/8/6Q1 w - - id \"mate\";\n");
        let seats = "--seat bot:random --seat bot:random";
        home.run(&format!("match --game chess {seats} --games 2 --openings book.epd"), "").ok();
    }

    #[test]
    fn a_pgn_variation_that_repeats_the_last_move_and_goes_on_is_kept() {
        let text = "1. g3 g6 (1... g6 2. Bg2 (2. h4) 2... Bg7) *";
        for format in ["pgn", "json", "sgf"] {
            let export = run(&format!("export --format {format} -"), text).ok();
            assert!(run("check --json -", &export).ok().contains("\"plies\":2"));
            assert!(run("export --format pgn -", export).ok().contains(text));
        }
    }

    #[test]
    fn a_replay_says_that_a_pgn_variation_was_cut_short() {
        let replay = run("replay --think 1 -", "1. g3 (1. b3 -- 2. Bb2) g6 *").ok();
        assert!(replay.contains("a variation stops at move 2"), "{replay}");
    }

    #[test]
    fn a_pgn_export_has_the_games_clock() {
        for (clock, tag) in [("3+2", "180+2"), ("5+0", "300"), ("20s", "1/20")] {
            let home = Home::new();
            home.run(&format!("--game chess --clock {clock}"), "g3\n").ok();
            let pgn = home.run("export --format pgn", "").ok();
            assert!(pgn.contains(&format!("[TimeControl \"{tag}\"]")), "{pgn}");
            assert_eq!(run("export --format pgn -", &pgn).ok(), pgn);
            assert_eq!(save_of("", run("export --format sgf -", pgn).ok())["clock"], clock);
        }
    }

    #[test]
    fn moves_may_be_numbered_as_in_books() {
        for text in ["1 g3 g6 2 Bg2", "1) g3 g6\n2) Bg2"] {
            assert_eq!(moves(&save_of("", text)), "g2g3 g7g6 f1g2");
        }
    }

    #[test]
    fn a_variant_may_be_unknown_or_spelled_in_words() {
        for variant in ["?", "fromPosition", "Standard Chess"] {
            assert_eq!(moves(&save_of("", format!("[Variant \"{variant}\"] 1. g3"))), "g2g3");
        }
        assert_eq!(moves(&save_of("", "[Variant \"Connect Four\"] 1. 4 4")), "d1 d2");
    }

    #[test]
    fn a_sites_words_for_a_time_out_are_understood() {
        let tags = "[Termination \"Game drawn by timeout vs insufficient material\"]";
        let file = format!("[FEN \"{FEN}\"]{tags} 1... Kd8 1/2-1/2");
        assert_eq!(moves(&save_of("", file)), "e8d8 timeout:1");
    }
}
