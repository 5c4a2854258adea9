//! What people write in a study: comments, signs, labels, names and tags, in each format.

use serde_json::{Value, json};

use crate::formats::as_saved;
use crate::{Home, assert_in_order, run};

/// This file is what version 3 wrote. Never change it.
const ANNOTATED: &str = include_str!("../fixtures/saves-v3/annotated.json");

const SGF: &str = "(;GM[4]GN[Two ways]EV[Club: night]DT[2019-05-01,02]GC[About\nthe game]BR[3d]\
    RU[Soosyrv-8]TM[1h]C[Café \\] \\\\ }\n\nend];B[hh]TE[2]LB[aa:A][bb:long\\:er]TR[cc][dd]N[Centre]\
    ;C[A node of its own](;W[hi]BM[1]C[Weak]XY[kept])(;C[Or:];W[ii]IT[];B[]C[A pass]))";

fn export(format: &str, file: impl AsRef<[u8]>) -> String {
    let ran = run(&format!("export --format {format} -"), file);
    assert_eq!(ran.err, "");
    ran.ok()
}

fn notes_of(file: impl AsRef<[u8]>) -> Value {
    serde_json::from_str::<Value>(&export("json", file)).unwrap()["notes"].take()
}

#[test]
fn all_that_is_written_in_sgf_comes_back_through_a_save() {
    let file = SGF.replace(";B[]C[A pass]", "");
    let sgf = export("sgf", export("json", &file));
    let kept = [
        "GN[Two ways]",
        "EV[Club: night]",
        "DT[2019-05-01,02]",
        "GC[About\nthe game]",
        "BR[3d]",
        "RU[Soosyrv-8]",
        "TM[1h]",
        "C[Café \\] \\\\ }\n\nend]",
        ";B[hh]C[A node of its own]LB[aa:A][bb:long\\:er]N[Centre]TE[2]TR[cc][dd]",
        "(;W[hi]BM[1]C[Weak]XY[kept])",
        "(;C[Or:]",
        ";W[ii]IT[])",
    ];
    for part in kept {
        assert_eq!(sgf.matches(part).count(), 1, "{part} in {sgf}");
    }
    assert_eq!((sgf.matches("RU[").count(), export("sgf", &sgf)), (1, sgf));
    // Some ways of saving add blank lines, which would be part of a comment.
    let on_one_line = file.replace('\n', " ");
    for content in as_saved(&on_one_line) {
        assert_eq!(notes_of(content), notes_of(&on_one_line));
    }
}

#[test]
fn a_pass_is_refused_in_a_variation_and_at_the_end_leaves_its_words() {
    run("export -", SGF).fails(0, "B passes");
    assert_eq!(notes_of("(;GM[4];B[hh];W[]C[Enough])")[0]["comment"], "Enough");
    run("export -", "(;GM[4];B[hh];W[](;B[])(;B[aa]))").fails(0, "a variation stops at move 2");
}

#[test]
fn a_rule_that_the_file_misnames_is_kept_beside_the_one_that_was_asked_for() {
    let sgf = run("export --format sgf --game renju -", "(;GM[1]SZ[15]RU[Japanese];B[hh])").ok();
    assert!(sgf.contains("RU[Japanese]") && export("json", sgf).contains("\"renju\":true"));
}

#[test]
fn an_annotated_study_opens_whole() {
    assert_eq!(export("json", ANNOTATED), ANNOTATED);
    assert_eq!(notes_of(export("sgf", ANNOTATED)), notes_of(ANNOTATED));
    let said = Home::new().run("replay -", ANNOTATED).ok();
    assert_in_order(
        &said,
        &["An open three", "win ] } \\ soon.", "Labels: A at g8", "g8 (!)", "The open four"],
    );
}

#[test]
fn notes_stay_with_their_moves_in_every_preset() {
    for name in tictactoe::Rules::preset_names() {
        let (home, game) =
            (Home::new(), tictactoe::Game::new(tictactoe::Rules::preset(name).unwrap()));
        let [first, other] = [0, 1].map(|index| game.legal_moves()[index]);
        let typed = format!(
            "coach\ncomment a\nmove {first}\ncomment b\nadd c\nsign ±\nsign ?!\nlabel {} Z\nback\nmove {other}\nname d\nexport a.sgf\nexport a.json\n",
            first.cell()
        );
        home.run(&format!("analyse --game {name} --depth 1 --think 1"), typed).ok();
        let expected = json!([
            {"line": 0, "after": 0, "comment": "a"},
            {"line": 0, "after": 1, "comment": "b\nc", "glyphs": [6, 16], "labels": {first.cell().to_string(): "Z"}},
            {"line": 1, "after": 1, "name": "d"},
        ]);
        assert_eq!(
            [notes_of(home.read("a.json")), notes_of(home.read("a.sgf"))],
            [expected.clone(), expected],
            "{name}"
        );
    }
}

#[test]
fn control_characters_never_leave_a_file() {
    let file = "(;GM[4]GN[\u{1b}[1m]C[\u{1b}[2J\u{7}]XY[\u{9b}1m];B[hh]LB[aa:\u{1b}]N[\u{1b}])";
    let save = ANNOTATED.replace("soon", "\\u001b[2J").replace("An open", "\\u0007");
    for said in [export("sgf", file), run("replay -", file).ok(), run("replay -", save).ok()] {
        assert!(!said.contains(|symbol: char| symbol.is_control() && symbol != '\n'), "{said:?}");
    }
}

#[test]
fn a_comment_over_the_limit_is_refused_by_name_and_costs_nothing_else() {
    let long = "a".repeat(65 << 10);
    let ran = run("export -", format!("(;GM[4];B[hh]C[{long}];W[hi]C[short])"));
    ran.fails(0, "one move's notes can't be over 64 KiB");
    assert!(ran.out.contains("short"));
    let said = Home::new().run("analyse", format!("comment kept\ncomment {long}\nnotes\n")).ok();
    assert_in_order(&said, &["can't be over 64 KiB", "kept"]);
}

#[test]
fn a_review_is_kept_once_beside_what_a_person_wrote() {
    let home = Home::new();
    let typed = "go 2\ncomment Mine.\nkeep\nkeep\nexport a.json\n";
    home.run("analyse --moves 'a1 b1 b2 c3 a3 a2 c1'", typed).ok();
    let notes = notes_of(home.read("a.json"));
    let comment = notes[0]["comment"].as_str().unwrap();
    assert!(
        comment.starts_with("Mine.\nO's move 2, b1, loses") && comment.lines().count() == 2,
        "{comment}"
    );
    assert_eq!(
        [&notes[0]["glyphs"], &notes[1]["comment"]],
        [&json!([2]), &json!("b2 holds the draw.")]
    );
    assert!(run("export --review --format sgf -", "a1 b1 b2").ok().contains("BM[1]C[O's move 2"));
}

#[test]
fn an_export_says_which_notes_it_cannot_hold() {
    run("export --format psq -", "(;GM[4]EV[Cup];B[hh]C[x])")
        .fails(0, "the comments and other notes, nor the title");
}

#[cfg(feature = "chess")]
mod pgn {
    use super::*;

    const PGN: &str = "[Event \"Cup\"]\n[Date \"2019.05.??\"]\n\n{Start} 1. e4! {one} {two\n\n lines \\ ]} \
        (; a } brace\n;  and more\n1. d4 $14 {[%clk 0:01]}) {after} 1... e5?! 2. Qh5 +- Nc6 { Black resigns. } 1-0 {End}\n";

    #[test]
    fn comments_and_signs_come_back_through_every_format() {
        let expected = json!([
            {"line": 0, "after": 0, "comment": "Start"},
            {"line": 0, "after": 1, "comment": "one two\n\n lines \\ ] after", "glyphs": [1]},
            {"line": 0, "after": 2, "glyphs": [6]},
            {"line": 0, "after": 3, "glyphs": [18]},
            {"line": 0, "after": 4, "comment": "Black resigns. End"},
            {"line": 1, "after": 1, "comment": "[%clk 0:01]", "lead_in": "a } brace\n and more", "glyphs": [14]},
        ]);
        for format in ["pgn", "sgf", "json"] {
            let pgn = export("pgn", export(format, PGN));
            assert_eq!(notes_of(&pgn), expected, "{pgn}");
            assert_in_order(&pgn, &["[Event \"Cup\"]", "[Date \"2019.05.??\"]"]);
            assert_eq!(pgn.matches("resigns").count(), 1);
        }
    }

    #[test]
    fn a_comment_that_reads_like_a_step_stays_a_comment() {
        let pgn = "1. e4 (1. d4 ; [%step agreed]\n) {Black resigns} *";
        let expected = json!([
            {"line": 0, "after": 1, "comment": "Black resigns"},
            {"line": 1, "after": 1, "comment": "[%step agreed]"},
        ]);
        assert_eq!(notes_of(export("pgn", pgn)), expected);
    }

    #[test]
    fn a_comment_before_a_game_without_tags_is_on_its_start() {
        assert_eq!(
            notes_of("{First} 1. e4 *"),
            json!([{"line": 0, "after": 0, "comment": "First"}])
        );
    }

    #[test]
    fn what_the_other_format_lacks_is_named() {
        run("export --format sgf -", "[WhiteElo \"2000\"]\n[Round \"?\"]\n1. e4 *")
            .fails(0, "the tags WhiteElo;");
        let labelled = export("sgf", "1. e4 *").replace("STEP[e2e4]", "STEP[e2e4]LB[aa:A]");
        run("export --format pgn -", labelled).fails(0, "PGN can't hold the labels");
    }
}

#[cfg(feature = "chess")]
#[test]
fn remarks_that_pgn_has_no_form_for_are_kept_as_comments() {
    let pgn = "[Event \"A\"]\n\n1. e4 +/= e5 ⇆ 2. Nf3 [sic] {Black resigns} Nc6, 3. Bb5 1-0\n{A last word}\n\n";
    let expected = json!([
        {"line": 0, "after": 1, "glyphs": [14]},
        {"line": 0, "after": 2, "comment": "⇆"},
        {"line": 0, "after": 3, "comment": "[sic] Black resigns"},
        {"line": 0, "after": 5, "comment": "A last word"},
    ]);
    assert_eq!(notes_of(pgn), expected);
}

#[test]
fn a_damaged_note_costs_no_other() {
    let mut save: Value =
        serde_json::from_str(&export("json", "(;GM[4];B[hh]C[One];W[hi]C[Two])")).unwrap();
    save["notes"][0]["labels"] = json!({"z99": "A"});
    let ran = run("export --format sgf -", save.to_string());
    assert!(ran.err.contains("the notes are damaged") && ran.out.contains("C[Two]"), "{}", ran.err);
}

#[test]
fn the_name_of_an_unknown_property_is_kept_once_for_all_its_values() {
    assert_eq!(notes_of("(;GM[4];B[hh]XY[1][2][3])")[0]["sgf"], "XY[1][2][3]");
}

#[test]
fn a_second_result_on_the_main_line_does_not_replace_the_first_in_an_export() {
    let exported = export("sgf", "(;GM[4]RE[?]PB[Ann]PB[Bo];B[hh]RE[W+T])");
    assert!(!exported.contains("W+T") && !exported.contains("Bo"), "{exported}");
    // A variation without a move becomes a remark on the main line.
    assert!(!export("sgf", "(;GM[4];B[hh](;W[hi])(;RE[W+T]))").contains("W+T"));
    // A variation may be another game, with a result of its own.
    let exported = export("sgf", "(;GM[4];B[hh](;W[hi]RE[B+R])(;W[ii]RE[W+T]))");
    assert!(exported.contains(";W[ii]RE[W+T]"), "{exported}");
}
