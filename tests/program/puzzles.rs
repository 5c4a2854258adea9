//! Tests the `puzzle` command: its JSON against plain minimax, and its dialogue in line mode.

use std::collections::HashSet;

use serde_json::{Value, json};
use tictactoe::{Game, Rules};

use super::puzzle_referee::Referee;
use super::{Home, PATIENCE, assert_in_order, run};

fn json_lines(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Generates `count` puzzles about a win in `moves`, and checks that they are all right and all
/// different. `game` is a preset or a rule file's text, and `kind` is `--defend` or empty.
fn agrees_with_minimax(game: &str, kind: &str, moves: u64, count: usize) {
    let rules = Rules::preset(game).unwrap_or_else(|| Rules::parse(game).unwrap());
    let args =
        format!("puzzle --json --seed 3 --game '{game}' {kind} --win-in {moves} --count {count}");
    let (puzzles, mut positions) = (json_lines(&run(&args, "").ok()), HashSet::new());
    for puzzle in &puzzles {
        assert!(Referee::new(&rules, puzzle, PATIENCE).check(puzzle, moves).is_ok());
        let mut game = Game::new(rules.clone());
        game.play_list(puzzle["moves"].as_str().unwrap()).unwrap();
        assert!(2 * puzzle["solutions"].as_array().unwrap().len() <= game.legal_moves().len());
        positions.insert(game.position_hash());
    }
    assert_eq!(positions.len(), count, "{args}");
}

#[test]
fn the_games_of_nine_cells_agree_with_minimax() {
    for game in ["classic", "misere", "notakto", "wild", "infinite"] {
        (1..=3).for_each(|moves| agrees_with_minimax(game, "", moves, 2));
    }
}

#[test]
fn defences_agree_with_minimax() {
    for game in ["classic", "misere", "connect-four", "ultimate"] {
        agrees_with_minimax(game, "--defend", 2, 2);
    }
}

#[test]
fn larger_games_and_a_rule_file_agree_with_minimax() {
    agrees_with_minimax("connect-four", "", 4, 3);
    agrees_with_minimax("ultimate", "", 3, 2);
    agrees_with_minimax("{size: 5, per_turn: 2, first_turn: 1, win: {line: 5}}", "", 2, 2);
    for game in ["qubic", "squares", "order-and-chaos"] {
        agrees_with_minimax(game, "", 2, 1);
    }
}

#[test]
fn five_in_a_row_agrees_with_minimax() {
    ["gomoku", "torus"].into_iter().for_each(|game| agrees_with_minimax(game, "", 2, 1));
    ["renju", "connect6"].into_iter().for_each(|game| agrees_with_minimax(game, "", 1, 1));
}

#[test]
#[cfg(feature = "chess")]
fn a_mate_agrees_with_minimax() {
    agrees_with_minimax("chess", "", 2, 1);
}

#[test]
fn a_seed_or_a_date_gives_the_same_puzzles_again_and_json_stores_nothing() {
    let home = Home::new();
    let made = |flags| home.run(&format!("puzzle --json --game connect-four {flags}"), "").ok();
    assert_eq!(made("--seed 1 --count 2"), made("--seed 1 --count 2"));
    assert_ne!(made("--seed 1"), made("--seed 2"));
    assert_eq!(made("--daily --date 2026-03-01"), made("--daily --date 2026-03-01"));
    assert_ne!(made("--daily --date 2026-03-01"), made("--daily --date 2026-03-02"));
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_game_without_such_a_puzzle_says_so() {
    run("puzzle --json --win-in 5", "").fails(1, "no win in 5 was found in Tic-tac-toe 3×3");
    run("puzzle --game three-player", "").fails(1, "only a game for two has puzzles");
    run("puzzle --mine", "").fails(1, "there is no proven mistake of yours");
    run("puzzle --win-in 0", "").fails(2, "--win-in");
    run("puzzle --daily --seed 1", "").fails(2, "--seed");
}

#[test]
fn a_wrong_move_is_refuted_and_taken_back() {
    let puzzle = &json_lines(&run("puzzle --json --seed 1 --win-in 1", "").ok())[0];
    let (mut game, right) = (Game::default(), puzzle["solutions"][0].as_str().unwrap());
    game.play_list(puzzle["moves"].as_str().unwrap()).unwrap();
    let mut moves = game.legal_moves().into_iter().map(|mv| json!(mv.to_string()));
    let wrong = moves.find(|mv| !puzzle["solutions"].as_array().unwrap().contains(mv)).unwrap();
    let input = format!("z9\n{}\n{right}\n", wrong.as_str().unwrap());
    assert_in_order(
        &run("puzzle --seed 1 --win-in 1 --count 1", input).ok(),
        &[
            "Puzzle 1",
            "Win in 1 move",
            "Sorry",
            "Wrong: ",
            "taken back",
            "Solved",
            "(-",
            "streak 0",
        ],
    );
}

#[test]
fn a_lost_game_comes_back_as_a_puzzle() {
    let home = Home::new();
    home.run("play", "a1\nb1\nb2\nc3\nc2\na2\na3\nc1\nb3\n").ok();
    let mine = json_lines(&home.run("puzzle --mine --json", "").ok());
    let summary = |puzzle: &Value| json!([puzzle["moves"], puzzle["solutions"], puzzle["plies"]]);
    assert_eq!(
        mine.iter().map(summary).collect::<Value>(),
        json!([["a1 b1 b2 c3", ["a2", "a3"], 3], ["a1", ["b2"], null]])
    );
    assert!(!home.path().join("puzzles").exists());
    assert_in_order(
        &home.run("puzzle --mine", "a2\n\nc3\nb2\n\n").ok(),
        &[
            "you played c2",
            "Find a move that wins",
            "put right",
            "Wrong: c3",
            "tomorrow",
            "the last",
        ],
    );
}
