//! `analyse` and `review`: their JSON against plain minimax, their reasons, and line mode.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::Value;
use tictactoe::{Game, Rules};

use crate::minimax::Minimax;
use crate::{Home, assert_in_order, run};

/// An hour to think, which no test uses up. The work ends when everything is proven or `--depth` is
/// reached, so its result doesn't depend on the machine's speed.
pub const NO_TIME_LIMIT: &str = "--think 3600000";

/// Rule files that are small enough for minimax, and unlike each other.
const SMALL_GAMES: [&str; 10] = [
    "{size: 3, win: [{line: 3}]}",
    "{size: 3, misere: true, win: [{line: 3}]}",
    "{size: 3, marks: any, win: [{line: 3}]}",
    "{size: 3, marks: shared, misere: true, win: [{line: 3}]}",
    "{size: 3, marks: any, breaker: true, win: [{line: 3}]}",
    "{size: 3, wrap: true, blocked: [a1], win: [{line: 3}]}",
    "{size: 4x3, win: [{line: 3}]}",
    "{size: 4x3, per_turn: 2, first_turn: 1, win: [{line: 4}]}",
    "{size: 4x3, gravity: true, win: [{line: 3}]}",
    "{size: 4, gravity: true, win: [{line: 4}]}",
];

/// Minimax's value of the move that is written `mv`.
fn value_of(minimax: &mut Minimax, game: &Game, mv: &str) -> i32 {
    minimax.value_of(&mut game.clone(), game.parse_move(mv).unwrap())
}

/// Asserts that each move of `line` is the best that there is, and that it reaches the end of the
/// game unless that is a draw.
fn assert_is_best_play(minimax: &mut Minimax, mut game: Game, line: &[Value]) {
    for mv in line.iter().map(|mv| mv.as_str().unwrap()) {
        assert_eq!(value_of(minimax, &game, mv), minimax.value(&mut game));
        game = after(&game, mv);
    }
    assert!(game.status().is_over() || minimax.value(&mut game) == 0);
}

fn after(game: &Game, moves: &str) -> Game {
    let mut game = game.clone();
    game.play_list(moves).unwrap();
    game
}

/// The JSON word for a value from minimax.
fn result(value: i32) -> &'static str {
    ["loss", "draw", "win"][(value.signum() + 1) as usize]
}

/// The starting position of `rules`, and the moves of ten random games from it.
fn random_games(rules: &str) -> (Game, Vec<Vec<String>>) {
    let (start, mut rng) =
        (Game::new(Rules::parse(rules).unwrap()), Xoshiro256PlusPlus::seed_from_u64(14));
    let play_one = |_| {
        let mut game = start.clone();
        while let Some(&mv) = game.legal_moves().choose(&mut rng) {
            game.play(mv).unwrap();
        }
        game.move_list().split(' ').map(String::from).collect()
    };
    (start.clone(), (0..10).map(play_one).collect())
}

/// Runs `command` on each of the move `lists`, and returns its JSON answers.
fn answers(command: &str, rules: &str, lists: impl Iterator<Item = String>) -> Vec<Value> {
    let home = Home::new();
    home.write("rules.yaml", rules);
    let input: String =
        lists.map(|list| format!("{}\n", if list.is_empty() { "start" } else { &list })).collect();
    let out =
        home.run(&format!("{command} --json {NO_TIME_LIMIT} --game rules.yaml -"), input).ok();
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_reviews_of_a_hundred_small_games_list_just_the_moves_that_minimax_faults() {
    let mut count = 0;
    for rules in SMALL_GAMES {
        let ((start, games), mut minimax) = (random_games(rules), Minimax::default());
        let reviews = answers("review", rules, games.iter().map(|moves| moves.join(" ")));
        assert_eq!(reviews.len(), games.len());
        for (moves, review) in games.iter().zip(reviews) {
            let (mut game, mut listed) =
                (start.clone(), review["mistakes"].as_array().unwrap().iter());
            for (mv, ply) in moves.iter().zip(1..) {
                let (best, played) = (minimax.value(&mut game), value_of(&mut minimax, &game, mv));
                if played.signum() < best.signum() {
                    let mistake =
                        listed.next().unwrap_or_else(|| panic!("{rules} {moves:?} {ply}"));
                    let found = ["ply", "move", "before", "after", "proven"]
                        .map(|key| mistake[key].clone());
                    let expected: [Value; 5] = [
                        ply.into(),
                        mv.as_str().into(),
                        result(best).into(),
                        result(played).into(),
                        true.into(),
                    ];
                    assert_eq!(found, expected, "{rules} {moves:?}");
                    assert_eq!(
                        value_of(&mut minimax, &game, mistake["better"].as_str().unwrap()),
                        best
                    );
                    assert_is_best_play(
                        &mut minimax,
                        after(&game, mv),
                        mistake["line"].as_array().unwrap(),
                    );
                    count += 1;
                }
                game = after(&game, mv);
            }
            assert_eq!(listed.next(), None, "{rules} {moves:?}");
        }
    }
    assert!(count > 150, "{count}");
}

#[test]
fn every_move_of_a_small_game_has_the_value_and_a_line_that_minimax_gives() {
    for rules in SMALL_GAMES {
        let ((start, games), mut minimax) = (random_games(rules), Minimax::default());
        let lists = Vec::from_iter(
            games.iter().zip(0..).map(|(moves, cut)| moves[..cut % moves.len()].join(" ")),
        );
        for (list, analysis) in
            lists.iter().zip(answers("analyse --lines 99", rules, lists.iter().cloned()))
        {
            let (game, moves, mut values) =
                (after(&start, list), analysis["moves"].as_array().unwrap(), Vec::new());
            assert_eq!(moves.len(), game.legal_moves().len());
            for entry in moves {
                let (mv, line) =
                    (entry["move"].as_str().unwrap(), entry["line"].as_array().unwrap());
                let value = value_of(&mut minimax, &game, mv);
                let plies = (value != 0).then(|| 100 - value.abs());
                let expected: [Value; 4] =
                    [result(value).into(), plies.into(), Value::Null, mv.into()];
                assert_eq!(
                    [&entry["result"], &entry["plies"], &entry["score"], &line[0]],
                    expected.each_ref(),
                    "{rules} {list}"
                );
                assert_is_best_play(&mut minimax, after(&game, mv), &line[1..]);
                values.push(-value);
            }
            assert!(values.is_sorted(), "{rules} {list}");
        }
    }
}

#[test]
fn where_nothing_is_proven_a_few_moves_get_estimates_and_legal_lines() {
    for (preset, flags, count) in [
        ("gomoku", NO_TIME_LIMIT, 5),
        ("ultimate", &format!("--lines 2 {NO_TIME_LIMIT}"), 2),
        ("three-player", NO_TIME_LIMIT, 5),
        ("connect6", "--think 0", 5),
    ] {
        let out = run(&format!("analyze --json --depth 2 --game {preset} {flags}"), "").ok();
        let analysis: Value = serde_json::from_str(&out).unwrap();
        let scores = analysis["moves"].as_array().unwrap().iter().map(|entry| {
            let line = entry["line"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap());
            after(&Game::new(Rules::preset(preset).unwrap()), &Vec::from_iter(line).join(" "));
            assert_eq!((&entry["result"], &entry["line"][0]), (&"unknown".into(), &entry["move"]));
            -entry["score"].as_f64().filter(|score| score.abs() < 1.0).unwrap()
        });
        let scores = Vec::from_iter(scores);
        assert!(scores.len() == count && scores.is_sorted(), "{out}");
    }
    let ended = run("analyse --json --moves 'a1 b1 a2 b2 a3'", "");
    assert!(ended.status == 1 && ended.out.contains("game_over"));
}

#[test]
fn a_mistake_has_a_reason_in_a_players_words() {
    for (flags, moves, reason) in [
        ("", "a1 b2 a2 c3", "misses the block at a3"),
        ("", "a1 b1 a2 b2 c3", "misses the win at a3"),
        ("", "a1 b2 c3 a3", "lets X make two threats at once"),
        ("", "b2 b3 b1", "lets a win in 3 go"),
        ("", "b2 b3", "lets X force a win in 3"),
        ("--game misere", "b2 a1 c3 b1 a2 c1", "completes 3 in a row, which loses"),
        ("--size 5x4 --win 4 --gravity", "a1 b1 a2 c1 b2 a3 c2 d1", "plays under X's threat"),
        ("--game gomoku --depth 4", "h8 h9 i8 i9 j8 a1", "lets Black make two threats at once"),
        ("--game gomoku --depth 4", "h8 h9 a1", "cuts the chance of winning from about"),
    ] {
        let out = run(&format!("review --json {NO_TIME_LIMIT} {flags} --moves '{moves}'"), "").ok();
        assert!(out.contains(reason), "{moves}: {out}");
    }
}

#[test]
fn the_review_and_the_analysis_agree_that_gomoku_favours_x() {
    let review =
        run(&format!("review --depth 4 {NO_TIME_LIMIT} --game gomoku --moves h8"), "").ok();
    assert!(review.contains("Up to move 1: seems better for Black"), "{review}");
    let analysis =
        run(&format!("analyse --json --lines 1 --depth 4 {NO_TIME_LIMIT} --game gomoku"), "").ok();
    let analysis: serde_json::Value = serde_json::from_str(&analysis).unwrap();
    assert!(analysis["moves"][0]["score"].as_f64() > Some(0.3), "{analysis}");
}

#[cfg(feature = "chess")]
#[test]
fn in_chess_a_lost_queen_is_named_and_quiet_moves_are_not() {
    let review = |moves| {
        run(&format!("review --json --game chess --depth 3 {NO_TIME_LIMIT} --moves '{moves}'"), "")
            .ok()
    };
    assert_in_order(
        &review("e4 e5 Qh5 Nc6 Qxe5"),
        &[r#""ply":5"#, r#""proven":false"#, "allows Nxe5, which takes a queen"],
    );
    assert_eq!(review("a3 h6 b3 g6"), "{\"mistakes\":[]}\n");
}

#[test]
fn line_mode_walks_variations_and_keeps_them_as_a_study() {
    let home = Home::new();
    let script = "back\nback\nc3\na\nlist\nother\nother\npromote\nlist\ndelete\nexport s.sgf\nexport s.sgf\nexport t.sgf\nz9\nquit\n";
    home.write("t.sgf", "a file of its own");
    let out = home.run(&format!("analyse {NO_TIME_LIMIT} --moves 'b2 b1 a1'"), script).ok();
    assert_in_order(
        &out,
        &[
            "O to move",
            "A  c3 loses in 2 moves",
            "Saved as the study",
            "1. b2 2. b1\n  or 2. c3 3. [",
            "This is the main line now",
            "1. b2 2. [c3]\n  or 2. b1 3. a1",
            "Written to s.sgf",
            "Written to s.sgf",
            "t.sgf exists already",
            "off the board",
        ],
    );
    assert!(home.games().is_empty());
    assert_eq!(home.run("games --studies --json", "").ok().lines().count(), 1);
    assert!(home.run("analyse s.sgf", "list\n").ok().contains("1. b2 2. b1 3. [a1]"));
}

#[test]
fn line_mode_shows_why_a_move_lost_and_lets_one_find_a_better() {
    let script = "mistake\nwhy\nend\nstart\nmistake\nfind\na2\nc3\nplay easy o\n";
    let out = run(&format!("analyse {NO_TIME_LIMIT} --moves 'b2 b1 a1 c3 a3 a2 c1'"), script).ok();
    assert_in_order(
        &out,
        &[
            "O's move 2, b1, loses: it lets X force a win in 3.",
            "3. X plays",
            "X wins",
            "Find a move for O that holds the draw",
            "No: a2 lets X",
            "Yes: c3 holds the draw",
            "Easy bot (X) v Player 1 (O)",
        ],
    );
}

#[test]
fn review_takes_the_latest_game_unless_told_another() {
    let home = Home::new();
    home.run("", "b2\nb1\n").ok();
    assert!(
        home.run(&format!("review {NO_TIME_LIMIT}"), "").ok().contains("O's move 2, b1, loses")
    );
}

#[test]
fn a_refutation_is_no_part_of_the_game() {
    let out = run(
        &format!("analyse {NO_TIME_LIMIT} --moves 'a1 b2 a2 c3'"),
        "mistake\nwhy\nreview\nstart\nc1\nlist\n",
    )
    .ok();
    assert_in_order(&out, &["X wins", "After move 4: a proven win for X", "3. a2 4. c3"]);
    assert!(!out.contains("5. a3"), "{out}");
}

#[cfg(feature = "chess")]
#[test]
fn moves_are_numbered_on_from_a_position_with_black_to_move() {
    let args =
        "analyse --depth 1 --game chess --fen '4k3/7p/8/8/8/8/P7/4K3 b - - 0 7' --moves 'h5 a4 h4'";
    assert!(run(args, "list\n").ok().contains("7… h5 8. a4 [h4]"));
}

#[test]
fn the_block_that_was_missed_in_a_lost_game_is_named_but_is_no_mistake() {
    let review =
        |flags| run(&format!("review {NO_TIME_LIMIT} {flags} --moves 'b2 b1 a1 a3 c3'"), "").ok();
    assert!(
        review("").contains("O's last move, a3, misses the block at c3; the game was lost before.")
    );
    assert_eq!(review("--json").matches("reason").count(), 1);
}

#[test]
fn a_mistake_stays_in_view_while_its_refutation_is_played() {
    let out = run(
        &format!("analyse {NO_TIME_LIMIT} --moves 'a1 b2 a2 c3 a3'"),
        "mistake\nwhy\nfind\nb1\nwhy\n",
    )
    .ok();
    assert_in_order(
        &out,
        &["X plays a3", "Find a move for O", "No: b1", "O plays b1", "X plays a3"],
    );
}

#[test]
fn a_quiz_outlasts_words_that_leave_the_board_as_it_is() {
    let out = run(
        &format!("analyse {NO_TIME_LIMIT} --moves 'a1 b2 a2 c3 a3'"),
        "mistake\nfind\nlist\nreview\nb1\n",
    )
    .ok();
    assert!(out.contains("No: b1") && !out.contains("study"), "{out}");
}

#[test]
fn a_review_with_no_saved_game_says_so() {
    run("review", "").fails(1, "there is no saved game yet");
}

#[test]
fn a_file_that_is_missing_keeps_no_other_from_the_board() {
    let home = Home::new();
    home.write("good.txt", "b2 a1\n");
    let ran = home.run("analyse missing.txt good.txt", "list\n");
    ran.fails(1, "missing.txt");
    assert!(ran.out.contains("a1"), "{}", ran.out);
}
