//! `learn`, and the ideas that hints, reviews and puzzles name.

use serde_json::{Value, json};

use crate::{Home, assert_in_order, run};

/// This file is what version 2 wrote. Never change it.
const PROGRESS: &str = include_str!("../fixtures/progress-v2/lessons.json");

fn objects(text: String) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn lessons_done(home: &Home, name: &str) -> Vec<Value> {
    let lessons = objects(home.run(&format!("learn --json --name {name}"), "").ok());
    lessons
        .into_iter()
        .filter(|lesson| lesson["done"] == true)
        .map(|lesson| lesson["id"].clone())
        .collect()
}

#[test]
fn a_lesson_explains_a_wrong_move_and_is_done_only_for_whoever_finished_it() {
    let home = Home::new();
    let said = home.run("learn win --name Ada", "c3\n\nb2\n\na2\nb3\n").ok();
    let parts =
        ["1 of 3", "Wrong: a2", "you could have won", "Right: b3", "learn block", "--idea win"];
    assert_in_order(&said, &parts);
    home.run("learn block --name Ada", "c3\n").ok();
    assert_eq!(
        [lessons_done(&home, "Ada"), lessons_done(&home, "Bo")],
        [vec![json!("win")], vec![]]
    );
}

#[test]
fn stored_lessons_and_missed_ideas_open_whole() {
    let home = Home::new();
    home.write("puzzles/progress.json", PROGRESS);
    home.run("play --seat human:Ada --seat human:Bo", "a1\nb1\na2\nb2\na3\n").ok();
    assert_eq!(lessons_done(&home, "Ada"), ["win"]);
    assert!(
        home.run("games --name Ada", "").ok().contains("Missed most: forks (4), blocking (1).")
    );
}

#[test]
fn the_list_of_lessons_can_be_kept_to_one_game() {
    let lessons = objects(run("learn --json --game connect-four", "").ok());
    assert!(lessons.len() >= 8 && lessons.iter().all(|lesson| lesson["game"] == "connect-four"));
    run("learn --game ultimate", "").fails(1, "that game has no lessons");
}

#[test]
fn a_teachers_study_opens_as_a_lesson_and_takes_a_move_that_is_as_good_as_hers() {
    let home = Home::new();
    home.write(
        "own.sgf",
        "(;GM[4]GN[Mine]AB[gh][hh][ih]AW[aa][ca][ea]PL[B]C[Win.];B[jh]TE[1];W[fh];B[kh])",
    );
    assert_in_order(
        &home.run("learn own.sgf", "a1\nf8\n").ok(),
        &["Mine", "Win.", "Wrong: a1", "Right: f8"],
    );
}

#[test]
fn a_zugzwang_is_explained_and_its_line_ends_on_the_threat() {
    // O had to stop X from making a threat on the fifth row.
    let flags = "--game connect-four --think 3600000 --moves 1345565155464447541317211776672732";
    let hint = &objects(run(&format!("hint --json {flags}"), "").ok())[0];
    assert_eq!((&hint["idea"], &hint["cells"]), (&json!("zugzwang"), &json!(["b5"])));
    assert_eq!(hint["line"].as_array().unwrap().last().unwrap(), "b5");
    assert!(hint["explanation"].as_str().unwrap().contains("a threat on an odd row, at b5"));
}

#[test]
fn a_review_ends_with_what_to_learn_and_leads_to_its_lesson() {
    let review = run("review --moves 'a1 b2 c3 a3 c1 b1 c2'", "").ok();
    let fork = "X plays c1 and has a fork: two ways to win, at b1 and c2";
    assert_eq!(review.matches(fork).count(), 1, "{review}");
    let last_line = review.trim().lines().last().unwrap();
    assert!(
        last_line.starts_with("Most worth learning: forks") && last_line.ends_with("learn fork")
    );
}

#[test]
fn an_idea_that_is_several_moves_away_is_said_to_come_later() {
    let hint = run("hint --moves 'b2 b3'", "").ok();
    assert!(hint.contains("wins in 3 moves. With best play, later on, X plays"), "{hint}");
    let hint = run("hint --moves 'a1 b2 c3 a3'", "").ok();
    assert!(hint.contains("X plays c1 and has a fork") && !hint.contains("ater on"), "{hint}");
}

#[test]
fn puzzles_can_be_chosen_by_idea() {
    for (game, idea) in [
        ("classic", "fork"),
        ("connect-four", "under-threat"),
        ("connect-four", "stacked"),
        ("connect-four", "zugzwang"),
        ("gomoku", "fours"),
        ("gomoku", "threats"),
        ("ultimate", "send"),
    ] {
        let puzzles =
            objects(run(&format!("puzzle --json --seed 1 --game {game} --idea {idea}"), "").ok());
        assert_eq!(puzzles[0]["idea"], idea);
    }
    assert_ne!(run("puzzle --game classic --idea stacked", "").status, 0);
}

#[test]
fn a_deep_mistake_comes_back_only_where_a_person_can_see_it() {
    let home = Home::new();
    // X opens at the edge, which loses forty plies later, and then O wins by a slip.
    home.run(
        "play --game connect-four --seat human:Ada --seat human:Bo",
        "1\n4\n1\n4\n7\n4\n7\n4\n",
    )
    .ok();
    let puzzles = objects(home.run("puzzle --mine --json --name Ada", "").ok());
    let is_in_sight = |puzzle: &Value| {
        puzzle["moves"] != "" && puzzle["plies"].as_u64().is_none_or(|plies| plies <= 8)
    };
    assert!(puzzles.iter().all(is_in_sight), "{puzzles:?}");
}
