//! The coach's notes in a game.

use super::*;

#[test]
fn the_notes_fill_in_follow_the_game_and_go_away() {
    // X plays b2 and O plays b3. `v` turns the notes on, and the cursor goes left to a3.
    let driver = Driver::classic().press("52v←").waits_for("a3 wins in 3 moves").waits_for("draw");
    // "X!" marks a cell that X threatens.
    let mut driver = driver.shows("win 3").press("⏎").shows("X!").waits_for("loss 2");
    assert!(!driver.text().contains("win 3"));
    assert!(!driver.press("v").text().contains("X!"));
}

#[cfg(feature = "chess")]
#[test]
fn a_review_a_hint_and_an_undo_name_chess_moves_in_standard_algebraic_notation() {
    // `t` opens the review of a finished game, and gives a hint in one that goes on.
    let game = Driver::of(preset("chess", "f3 e5 g4 Qh4"));
    let mut review = game.press("t").shows("Black plays Qh4#");
    assert!(!review.text().contains("d8h4"));
    let game = Driver::of(preset("chess", "f3 e5 g4"));
    game.press("t").waits_for("Hint: Qh4# wins").press("u").shows("White takes back g4");
}
