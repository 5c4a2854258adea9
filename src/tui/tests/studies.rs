//! Setting up a position on the analysis board, and writing there.

use super::*;

/// An empty analysis board for the preset that is this many steps into the list.
fn board(steps: usize) -> Driver {
    Driver::menu().click("Analyse").press(&"→".repeat(steps)).press("⏎")
}

#[test]
fn a_problem_is_set_up_proven_annotated_and_opened_again() {
    let set_up = board(2)
        .press("sb→b→b↑↑wm")
        .shows("White to move")
        .press("ms")
        .waits_for("Saved as the study");
    let written =
        set_up.press("\"Three⏎;Find the win.⏎x↓@A⏎⎋").shows("Find the win.").shows("Labels: A at");
    let played = written.press("g8⏎!!").shows("g8?").press("!").shows("g8!!").waits_for("proven");
    let opened = played.restart().click("Analyse").click("Three · Gomoku").shows("g8!!");
    opened.press("↑").shows("Find the win.").waits_for("win");
}

#[test]
fn a_position_that_cannot_be_played_stays_in_the_editor_with_its_cause() {
    let floating = board(1).press("s↑xs").shows("floating").shows("Set up");
    floating.press("⎋").shows("Esc again").press("⎋").lacks("Set up:");
    board(4).press("s").shows("the last move decides");
}

#[test]
fn a_click_chooses_a_mark_places_it_and_takes_it_off() {
    let mut editor = board(0).press("s").click("o  O");
    let empty = editor.text();
    let mut placed = editor.click_at(24, 12);
    assert_ne!(placed.text(), empty);
    assert_eq!(placed.click_at(24, 12).text(), empty);
}

#[test]
fn a_head_start_is_played_against_a_friend_or_a_bot() {
    let asked = board(0)
        .press("so↑os")
        .press("y")
        .click("As X")
        .shows("A friend online")
        .shows("Adaptive bot");
    asked.click("A friend").press("18").waits_for("O wins").lacks("Set up");
}

#[test]
fn a_long_comment_can_be_read_whole() {
    let words = format!(";{}the end⏎", "word ".repeat(150));
    board(0).press(&words).lacks("the end").shows("i: all").press("i").shows("the end");
}

#[test]
fn a_comment_that_is_cancelled_changes_nothing() {
    board(0).press(";kept⏎; lost⎋").shows("Esc again").press("⎋").shows("kept").lacks("lost");
}

#[test]
fn the_editor_takes_typed_cells_and_undoes_a_change() {
    let two_winners = board(0).press("s:a1 b1 c1⏎").shows("can't be played");
    two_winners.press("-u").shows("can't be played").press("u").lacks("can't be played");
}
