//! Line mode serves a screen reader: it says each move, and answers questions about the board.

use serde_json::Value;

use crate::{Home, assert_in_order, run};

/// The foot of a printed board of 15 columns.
const FOOT: &str = "a b c d e f g h i j k l m n o";

#[test]
fn a_large_board_is_printed_only_on_request_and_can_be_asked_about() {
    let out = run("--game gomoku", "h8\ni9\nh8\nblack\nrow 9\ncolumn h\nthreats\n").ok();
    let said = [
        "Black plays h8.",
        "White to move",
        "taken by Black",
        "Black: h8.",
        "Row 9: i9 White.",
        "Column h: h8 Black.",
        "Nobody could win",
    ];
    assert_in_order(&out, &said);
    assert!(!out.contains(FOOT), "{out}");
    assert_eq!(run("--game gomoku", "h8\nboard\ni9\n").ok().matches(FOOT).count(), 1);
}

#[test]
fn a_gomoku_puzzle_is_solved_without_its_board() {
    let flags = "puzzle --game gomoku --win-in 1 --seed 1";
    let puzzle: Value = serde_json::from_str(&run(&format!("{flags} --json"), "").ok()).unwrap();
    let solution = puzzle["solutions"][0].as_str().unwrap();
    let out = run(&format!("{flags} --count 1"), format!("threats\n{solution}\n")).ok();
    assert_in_order(
        &out,
        &["Black: ", "White: ", "Win in 1 move", "threatens", solution, "Solved"],
    );
    assert!(!out.contains(FOOT), "{out}");
}

#[test]
fn a_move_is_read_under_each_name_that_the_full_screen_gives_it() {
    let out = run("", "5\ntop left\nThe centre\nbottom right\n").ok();
    assert_in_order(&out, &["X plays b2", "O plays a3", "b2 is already taken", "X plays c1"]);
    let out = run("--game connect-four", "column 4\nread column 4\n").ok();
    assert_in_order(&out, &["X plays d1", "Column d: d1 X."]);
    assert!(run("--game wild", "top right with an O\n").ok().contains("plays c3=O"));
}

#[test]
fn the_help_lists_only_the_words_that_work() {
    let listed = |flags, word| run(flags, "help\n").ok().contains(&format!("\n  {word} "));
    for word in ["claim", "invite", "release", "pause", "level", "two"] {
        assert!(!listed("", word), "{word}");
    }
    assert!(
        listed("", "accept") && listed("--bot easy", "level") && !listed("--bot easy", "accept")
    );
    assert!(
        listed("host --listen 127.0.0.1:0", "invite")
            && !listed("host --listen 127.0.0.1:0", "hint")
    );
    assert!(listed("puzzle", "solution") && !listed("puzzle", "resign"));
}

#[test]
fn a_name_on_the_command_line_says_whose_puzzles_and_results_are_meant() {
    let home = Home::new();
    home.run("--seat human:Dad --seat human:Mia", "a1 b1 b2 c3 a3 a2 c1\n").ok();
    assert!(home.run("puzzle --mine --json --name mia", "").ok().contains(r#""played":"b1""#));
    home.run("puzzle --mine --json --name Dad", "").fails(1, "no proven mistake of Dad's");
    home.run("puzzle --mine --json", "").fails(1, "no proven mistake of yours");
    assert!(home.run("games --name Mia", "").ok().contains("Against Dad"));

    // Solving under a name chooses that person from then on.
    home.run("puzzle --name Mia", "quit\n").ok();
    assert!(home.run("puzzle --mine", "").ok().contains("you played b1"));
    assert!(home.run("--bot easy", "").ok().contains("Mia (X) v Easy bot"));
}
