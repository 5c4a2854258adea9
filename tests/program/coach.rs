//! `solve`, and the coach in line mode.

use crate::analysis::NO_TIME_LIMIT;
use crate::{Home, assert_in_order, run};

#[test]
fn solve_gives_the_result_the_distance_and_a_best_move() {
    let ran = run("solve --json -", "start\nb2 b1\na1 b1 b2\na1 b1 a2 b2 a3\n");
    let expected = [
        r#"{"result":"draw","plies":null,"#,
        r#"{"result":"win","plies":5,"#,
        r#"{"result":"loss","plies":4,"best":"c3","nodes":"#,
        "game_over",
    ];
    assert_in_order(&ran.out, &expected);
    assert!(
        run("solve --weak --no-book --memory 1 --size 4 --win 3", "")
            .ok()
            .starts_with("X to move: a win")
    );
}

#[test]
fn what_is_not_proven_is_unknown() {
    for flags in ["--game gomoku --think 20", "--game three-player", "--game ultimate --depth 2"] {
        assert!(
            run(&format!("solve --json {flags}"), "")
                .ok()
                .starts_with(r#"{"result":"unknown","plies":null,"best":null,"#)
        );
    }
}

#[test]
fn the_coach_lists_threats_and_values() {
    let out = run(&format!("--moves 'a1 b2 a2' {NO_TIME_LIMIT}"), "coach\ncoach\na3\n").ok();
    assert_in_order(
        &out,
        &[
            "X threatens a3.",
            "Draws: a3.",
            "Loses in 1 move: b1, b3, c1, c2, c3.",
            "The coach is off",
        ],
    );
    assert!(!out.contains("O threatens"));
}

#[test]
fn a_review_tells_proof_from_estimate_and_retry_starts_a_new_game_at_the_mistake() {
    let home = Home::new();
    let out = home
        .run(&format!("--moves 'b2 b3 a3 c1 a1 a2 c3' {NO_TIME_LIMIT}"), "review\nretry\na1\n")
        .ok();
    let expected = [
        "Up to move 1: a proven draw",
        "After moves 2 to 7: a proven win for X",
        "O's move 2, b3, loses; ",
        "holds the draw",
        "O plays a1",
    ];
    assert_in_order(&out, &expected);
    assert_eq!(
        home.games().iter().map(|game| home.moves(game)).collect::<Vec<_>>(),
        ["b2 a1", "b2 b3 a3 c1 a1 a2 c3"]
    );

    // In the second game, O is far behind even before its mistake.
    for moves in ["h8 h9 i8 g9 j8 f9 k8 e9 l8", "h8 a1 i8 a3 j8 a5 k8 a7 l8"] {
        home.run(&format!("--game gomoku --moves '{moves}'"), "").ok();
        assert_in_order(
            &home.run(&format!("replay --depth 4 {NO_TIME_LIMIT}"), "").ok(),
            &["Review:", ": seems", "a proven win for Black", "White's "],
        );
    }
}

#[test]
fn a_drawn_game_names_the_win_that_slipped() {
    let out =
        run(&format!("--moves 'b2 b3 b1 a3 c3 a1 a2 c2 c1' {NO_TIME_LIMIT}"), "review\n").ok();
    assert!(out.contains("X's move 3, b1, turns a win into a draw"), "{out}");
}

#[test]
fn resigning_a_won_position_is_named() {
    let out = run(&format!("--moves 'a1 b1 b2 resign:1' {NO_TIME_LIMIT}"), "review\n").ok();
    assert!(out.contains("X resigned in a proven win for X."), "{out}");
}

#[test]
fn a_hint_that_blocks_says_so_if_the_game_is_lost_all_the_same() {
    let hint = |level, moves| {
        run(&format!("hint --game gomoku --bot {level} {NO_TIME_LIMIT} --moves '{moves}'"), "").ok()
    };
    let (open_four, four_three) = ("e5 a1 f5 a3 g5 a5 h5", "e5 d5 f5 a1 g5 a3 h6 a5 h7 o1 h5");
    for (level, moves) in [("medium", open_four), ("expert", open_four), ("expert", four_three)] {
        assert!(hint(level, moves).ends_with("blocks Black's row, but the game is lost\n"));
    }
    assert_eq!(hint("expert", "a1 b1 a2 c3 a3 h8 a4"), "a5 blocks Black's column\n");
}

#[cfg(feature = "chess")]
#[test]
fn a_chess_game_is_reviewed_and_replayed_in_san() {
    let home = Home::new();
    let game = format!("--game chess --moves 'e4 e5 Bc4 Nc6 Qh5 Nf6' --depth 3 {NO_TIME_LIMIT}");
    let out = home.run(&game, "Qxf7\nreview\n").ok();
    assert_in_order(&out, &["plays h5f7 (Qxf7#)", "Black's move 3, Nf6, "]);
    assert!(home.run("replay", "auto\n").ok().contains("2. White plays Bc4."));
}
