//! Games that start from a position that was set up: in SGF, on the analysis board, and in play.

use crate::{Home, assert_in_order, run};

/// Black has an open three and a stone more than White could answer, and is to move.
const PROBLEM: &str = "(;GM[4]SZ[15]AB[ff:hf][kk]AW[aa]PL[B])";
/// This file must always be read as it is now. Never change it.
const HEAD_START: &str = include_str!("../fixtures/rules-v2/head-start.yaml");

#[test]
fn every_command_takes_a_problem_from_sgf() {
    let home = Home::new();
    home.write("a.sgf", PROBLEM);
    let solved = home.run("solve --json a.sgf", "").ok();
    assert!(solved.contains("\"result\":\"win\"") && solved.contains("\"plies\":3"), "{solved}");
    assert!(home.run("check --json a.sgf", "").ok().contains("\"plies\":0"));
    for command in ["hint --think 200", "analyse --lines 1 --think 200"] {
        let said = home.run(&format!("{command} a.sgf"), "").ok();
        assert!(said.contains("e10") || said.contains("i10"), "{said}");
    }
    assert_in_order(&home.run("resume a.sgf", "e10\nd10\ni10\n").ok(), &["Black wins"]);
    let sgf = home.run("export --format sgf", "").ok();
    assert_in_order(&sgf, &["AB[ff][gf][hf][kk]AW[aa]PL[B]", ";B[ef];W[df];B[if])"]);
    assert!(!sgf.contains("RULES"));
    home.run("export a.sgf --format psq", "").fails(1, "none lead to this game's set-up");
}

#[test]
fn the_mover_is_the_first_to_move_or_else_as_stated_or_else_the_one_with_fewer_stones() {
    for (nodes, turn) in [
        ("AB[aa]PL[B]", 1),
        ("AB[aa][bb]", 2),
        ("AB[aa]AW[bb]", 1),
        ("PL[W]", 2),
        ("AB[aa];AE[aa]AW[bb]PL[B];W[cc]", 1),
    ] {
        let said = run("check --json -", format!("(;GM[4]{nodes})")).ok();
        assert!(said.contains(&format!("\"turn\":{turn}")), "{nodes}: {said}");
    }
}

#[test]
fn stones_are_set_up_under_the_rules_that_the_flags_choose_or_refused_with_the_cause() {
    let rack = |stones| run("check --game connect-four -", format!("(;SZ[7:6]{stones})"));
    assert!(rack("AB[df][de]PL[B]").ok().contains("X to move"));
    rack("AB[de][dd]").fails(1, "d2 is floating");
    run("check -", "(;GM[4]AB[aa:ea]AW[ac:ec])").fails(1, "Black and White each have 5 in a row");
    // A finished game's diagram is no start, but moves in turn can reach it.
    assert!(run("check -", "(;GM[4]AB[aa:ea]AW[ac:dc])").ok().contains("Black wins"));
    run("export --format psq -", "(;GM[4]AB[aa]AW[bb])").fails(0, "whose stones become moves");
}

#[test]
fn a_set_up_comes_back_from_sgf_in_every_game_that_takes_one() {
    for (name, cell) in [
        ("classic", "a1"),
        ("three-player", "a1"),
        ("wild", "a1"),
        ("qubic", "a1/2"),
        ("connect6", "a1"),
        ("renju", "a1"),
    ] {
        let home = Home::new();
        let typed = format!("setup o {cell} turn 2\nexport a.sgf\nexport a.json\n");
        home.run(&format!("analyse --game {name} --depth 1 --think 1"), typed).ok();
        let rules = |file| {
            home.run(&format!("export {file}"), "")
                .ok()
                .lines()
                .find(|line| line.contains("\"rules\""))
                .unwrap()
                .to_string()
        };
        assert!(
            rules("a.sgf").contains(&format!("\"start\":[\"{cell}=O\"],\"to_move\":\"O\"")),
            "{name}"
        );
        assert_eq!(rules("a.sgf"), rules("a.json"));
    }
}

#[test]
fn a_position_is_corrected_in_its_study_until_that_has_words_or_a_move() {
    let home = Home::new();
    let typed = "setup x c3\nsetup clear x b2\ntitle Mine\ncomment Why?\nsetup remove b2 x a1\nnotes\nb1\nsetup o c3\n";
    let said = home.run("analyse", typed).ok();
    assert_in_order(
        &said,
        &["Saved as the study", "Why?", "Why?", "X plays b1", "Saved as the study"],
    );
    let studies = home.run("games --studies", "").ok();
    assert_eq!((studies.lines().count(), studies.matches("Mine").count()), (3, 2));
}

#[test]
fn a_head_start_stays_with_its_player_and_is_shared_and_hosted() {
    let home = Home::new();
    home.write("start.yaml", HEAD_START);
    let said = home
        .run("--game start.yaml --seat human:Dad --seat human:Mia", "b1\nc3\nnext\nshare\n")
        .ok();
    assert_in_order(&said, &["O wins", "X to move (Dad)", "\"start\":[\"a1=O\",\"b2=O\"]"]);
    home.run("--game start.yaml --opening swap2", "").fails(2, "set-up");

    let mut host = home.spawn("host --game start.yaml --listen 127.0.0.1:0");
    let invitation = crate::online::invitation(&mut host);
    crate::online::type_in(&host, "b1");
    assert!(Home::new().run(&format!("join {invitation}"), "c3\nquit\n").ok().contains("O wins"));
    host.kill().unwrap();
    host.wait().unwrap();
}
