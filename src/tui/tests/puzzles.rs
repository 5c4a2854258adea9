//! Puzzles in the full screen. There, `v` shows the solution and `x` opens a finished puzzle on the
//! analysis board.

use jiff::civil::Date;

use super::*;
use crate::bot::StopSignal;
use crate::study::practice::{GeneratorOptions, PuzzlePlan, PuzzleSource};
use crate::study::puzzle::Puzzle;

/// Enough milliseconds for the rival's reply to be played.
const TIME_FOR_A_REPLY: u64 = 700;
/// Enough milliseconds for a whole refutation or solution to be played out.
const TIME_FOR_A_LINE: u64 = 5_000;

/// Opens the puzzle screen on a win in `win_in` moves, and also returns the puzzle that it shows.
/// The seed is fixed, so a second generator makes the same puzzle as the screen's.
fn seeded(game: &str, win_in: u32) -> (Driver, Puzzle) {
    let rules = Rules::preset(game).unwrap();
    let options = GeneratorOptions {
        win_in: Some(win_in),
        seed: Some(1),
        ..GeneratorOptions::any_puzzle(rules)
    };
    let today = Date::constant(2026, 3, 1);
    let (generated, player_rating) = (0, None);
    let spec = options.next_spec(generated, player_rating);
    let puzzle = options.generator(today).next(spec, &StopSignal::default()).unwrap();
    let plan = PuzzlePlan {
        person: Default::default(),
        source: PuzzleSource::Generated(options),
        count: None,
        today,
    };
    let driver = Driver::new(Start::Puzzles(Box::new(plan)), "dark", false);
    (driver.waits_for("Puzzle 1"), puzzle)
}

#[test]
fn a_puzzle_is_solved_move_by_move_and_then_opens_for_analysis() {
    let (driver, puzzle) = seeded("connect-four", 2);
    let line = puzzle.solution_from(&puzzle.game, &StopSignal::default()).unwrap();
    let column = |ply: usize| (line[ply].cell().column() + 1).to_string();
    let driver = driver.shows("Win in 2 moves").shows("○ ○").press(&column(0));
    let driver =
        driver.waits_for("1 move to").shows("● ○").after(TIME_FOR_A_REPLY).press(&column(2));
    let solved = driver.waits_for("★ Solved ★").shows("Streak 1");
    let analysed = solved.press("x").shows("Best for X");
    analysed.press("⎋⏎").waits_for("Puzzle 2").press("⎋").shows("Play now");
}

#[test]
fn a_wrong_move_is_refuted_and_enter_takes_it_back() {
    let (driver, puzzle) = seeded("classic", 2);
    let wrong = puzzle.game.legal_moves().into_iter().find(|mv| !puzzle.solutions.contains(mv));
    let refuted = driver.press(&format!(":{}⏎", wrong.unwrap())).waits_for("Not that one");
    let again = refuted.after(TIME_FOR_A_LINE).shows("Streak 0").press("⏎").shows("to move");
    again.press("v").waits_for("The solution").after(TIME_FOR_A_LINE).shows("wins with 3 in a row");
}

#[test]
fn where_n_can_begin_a_move_it_opens_the_prompt_and_the_word_next_skips_the_puzzle() {
    // Gomoku's board has a column n. On a smaller board, `n` alone goes to the next puzzle.
    let (driver, _) = seeded("gomoku", 1);
    let typing = driver.press("n").shows("Move: n");
    let rest_of_next = "ext⏎";
    typing.press(rest_of_next).waits_for("Puzzle 2");
}

#[test]
fn the_menu_leads_from_a_lost_game_to_its_mistake_and_shows_the_new_rating() {
    // O loses by answering a1 with b1. Only b2, which the key 5 plays, holds the draw.
    let menu = Driver::of(preset("classic", "")).press(":a1⏎:b1⏎:b2⏎:c3⏎:a3⏎:a2⏎:c1⏎⎋");
    let mistake = menu.click("Puzzles").click("Your mistakes").waits_for("holds the draw");
    let menu = mistake.press("5").waits_for("put right").press("⎋").shows("› Your mistakes");
    // There is no rating until a puzzle has counted. A solution lowers it from 800.
    let puzzle = menu.lacks("800").press("↓↓⏎").waits_for("Puzzle 1").shows("no rating yet");
    puzzle.press("v").waits_for("The solution").press("⎋").shows("Tic-tac-toe          7");
}

#[test]
fn a_puzzle_is_drawn_in_any_window() {
    let mut driver = seeded("connect-four", 2).0.press("v").waits_for("The solution");
    // Drawing must not panic at any of these sizes.
    for (width, height) in [(1, 1), (20, 5), (40, 12), (60, 9), (80, 14), (200, 60)] {
        driver.text_at(width, height);
    }
}

#[test]
fn the_menu_leads_to_a_lesson_whose_end_leads_to_puzzles_on_its_idea() {
    let lesson = Driver::menu().click("Learn").press("⏎⏎").waits_for("Three marks in a line win");
    let third = lesson.press("3").waits_for("Three in a row").press("⏎").waits_for("2 of 3");
    let third = third.press("5").waits_for("The gap was").press("⏎").waits_for("3 of 3");
    let again = third.press("4").waits_for("is a mistake").press("u");
    again
        .press("2")
        .waits_for("You won first")
        .press("⏎")
        .waits_for("Well done")
        .press("p")
        .waits_for("Puzzle 1");
}
