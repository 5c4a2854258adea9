//! Puzzles in the full screen.

use jiff::civil::Date;

use super::*;
use crate::bot::StopSignal;
use crate::study::practice::{Order, PuzzlePlan, PuzzleSource};
use crate::study::puzzle::Puzzle;

/// The puzzle screen with a fixed seed, and the puzzle that it shows.
fn seeded(game: &str, win_in: u32) -> (Driver, Puzzle) {
    let any = Order::any(Rules::preset(game).unwrap());
    let (order, today) =
        (Order { win_in: Some(win_in), seed: Some(1), ..any }, Date::constant(2026, 3, 1));
    let puzzle =
        order.generator(today).next(order.next_spec(0, None), &StopSignal::default()).unwrap();
    let plan = PuzzlePlan { source: PuzzleSource::Fresh(order), count: None, today };
    let driver = Driver::new(Start::Puzzles(Box::new(plan)), "dark", false);
    (driver.waits_for("Puzzle 1"), puzzle)
}

#[test]
fn a_puzzle_is_solved_move_by_move_and_then_opens_for_analysis() {
    let (driver, puzzle) = seeded("connect-four", 2);
    let line = puzzle.solution_from(&puzzle.game, &StopSignal::default()).unwrap();
    let column = |ply: usize| (line[ply].cell().column() + 1).to_string();
    let driver = driver.shows("Win in 2 moves").shows("○ ○").press(&column(0));
    let driver = driver.waits_for("1 move to").shows("● ○").after(700).press(&column(2));
    let solved = driver.waits_for("★ Solved ★").shows("Streak 1");
    let analysed = solved.press("x").shows("Best moves");
    analysed.press("⎋⏎").waits_for("Puzzle 2").press("⎋").shows("Play now");
}

#[test]
fn a_wrong_move_is_refuted_and_enter_takes_it_back() {
    let (driver, puzzle) = seeded("classic", 2);
    let wrong = puzzle.game.legal_moves().into_iter().find(|mv| !puzzle.solutions.contains(mv));
    let refuted = driver.press(&format!(":{}⏎", wrong.unwrap())).waits_for("Not that one");
    let again = refuted.after(5_000).shows("Streak 0").press("⏎").shows("to move");
    again.press("v").waits_for("The solution").after(5_000).shows("wins with 3 in a row");
}

#[test]
fn a_letter_that_can_begin_a_move_skips_no_puzzle() {
    seeded("gomoku", 1).0.press("n").shows("Move: n").press("ext⏎").waits_for("Puzzle 2");
}

#[test]
fn the_menu_leads_from_a_lost_game_to_its_mistake_and_shows_the_new_rating() {
    let menu = Driver::of(preset("classic", "")).press(":a1⏎:b1⏎:b2⏎:c3⏎:a3⏎:a2⏎:c1⏎⎋");
    let mistake = menu.click("Puzzles").click("Your mistakes").waits_for("holds the draw");
    let menu = mistake.press("5").waits_for("put right").press("⎋").shows("› Your mistakes");
    let puzzle = menu.shows("Tic-tac-toe         800").press("↓⏎").waits_for("Puzzle 1");
    puzzle.press("v").waits_for("The solution").press("⎋").lacks("Tic-tac-toe         800");
}

#[test]
fn a_puzzle_is_drawn_in_any_window() {
    let mut driver = seeded("connect-four", 2).0.press("v").waits_for("The solution");
    for (width, height) in [(1, 1), (20, 5), (40, 12), (60, 9), (80, 14), (200, 60)] {
        driver.text_at(width, height);
    }
}
