//! What a review lists where little can be proven, or where the game is won or lost anyway.

use serde_json::Value;

use crate::run;

/// Each mistake of a review, as its ply and its reason.
fn mistakes(flags: &str) -> Vec<(u64, String)> {
    let json = run(&format!("review --json --think 3600000 {flags}"), "").ok();
    let review: Value = serde_json::from_str(&json).unwrap();
    let describe =
        |it: &Value| (it["ply"].as_u64().unwrap(), it["reason"].as_str().unwrap().into());
    review["mistakes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn a_missed_win_at_once_is_listed_even_if_the_game_is_still_won() {
    // X has two threats, plays elsewhere, and still wins with the one that O can't block.
    let review = run("review --size 4 --win 3 --moves 'b2 a4 c2 d4 b3 a2 d2'", "").ok();
    assert!(review.contains("X's move 5, b3, misses a win"), "{review}");
}

#[test]
fn the_first_mark_of_a_winning_turn_misses_nothing() {
    let rules = "{size: 4, per_turn: 2, win: [{line: 3}]}";
    let home = crate::Home::new();
    home.write("two.yaml", rules);
    let review = home.run("review --game two.yaml --moves 'a1 b1 a4 d3 d4 c1'", "").ok();
    assert!(!review.contains("misses the win"), "{review}");
}

#[cfg(feature = "chess")]
#[test]
fn in_chess_a_lost_queen_a_missed_mate_and_a_stalemate_are_listed_however_far_ahead_one_is() {
    for (fen, moves, reason) in [
        ("4k3/pp3ppp/8/2p5/8/8/PP3PPP/RR1QK3 w - - 0 1", "Qd4 cxd4", "takes a queen"),
        ("4k3/pp3ppp/2n5/4p3/8/8/PP3PPP/3QK3 w - - 0 1", "Qd4 Nxd4", "takes a queen"),
        ("7k/6pp/8/8/8/8/6PP/QR4K1 w - - 0 1", "h4 h6", "misses the mate"),
        ("k7/8/8/8/8/6P1/7P/1Q5K w - - 0 1", "Qb6", "draw"),
    ] {
        let found = mistakes(&format!("--game chess --depth 4 --fen '{fen}' --moves '{moves}'"));
        assert!(
            found.first().is_some_and(|(ply, why)| *ply == 1 && why.contains(reason)),
            "{found:?}"
        );
    }
}

#[test]
fn a_game_that_slid_away_is_blamed_on_moves_that_were_made_while_there_was_hope() {
    // O has no hope left by its 10th move, and no one move has lost the game.
    let moves = "h8 g9 f9 f8 h10 h9 g7 i9 j9 i8 j7 i10 i11 j11 k12 g8 f7 d6 i6 e7 c5 e8 h5 k8 j6 \
        j8 h7 i7 h6 h4 g6 k6 f6";
    let found = mistakes(&format!("--game gomoku --depth 1 --moves '{moves}'"));
    let is_an_early_slip_by_o = |(ply, why): &(u64, String)| {
        ply % 2 == 0 && *ply < 20 && why.contains("cuts the chance of winning")
    };
    assert!(!found.is_empty() && found.iter().all(is_an_early_slip_by_o), "{found:?}");
}
