//! The board on the page: its labels, its keys, and what it says of a tap.

use serde_json::json;

use super::{Room, after};
use crate::browser::{Browser, Key};

/// The JavaScript for the text of the board's labels, in the document's order.
const LABELS: &str =
    "[...document.querySelectorAll('.label')].map((it) => it.textContent).join('')";

#[test]
fn a_small_cell_takes_one_tap_to_aim_and_another_to_play() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("gomoku", "a1"));
    bo.tap("g8").shows("Tap g8 again").tap("h8").shows("Tap h8 again").tap("h8");
    assert_eq!(room.hear("moved")["move"], "h8");
}

#[test]
fn a_tap_that_plays_no_move_says_why() {
    let Some(mut bo) = Browser::chromium() else { return };
    // Each case is a game, its moves so far, the cells that Bo taps, and what he is told.
    let cases = [
        ("connect-four", "c1 c2 c3 c4 c5 c6 a1", "c2", "There is no room in column 3"),
        ("ultimate", "d4", "h8", "You must play in the bottom left board"),
        ("classic", "b2", "b2", "b2 is already taken"),
        ("classic", "", "b2", "It is not your turn"),
        ("chess", "e4", "a8", "The piece on a8 can't move now"),
        ("chess", "e4", "g8 g6", "The piece on g8 can't go to g6"),
    ];
    for (game, moves, taps, told) in cases {
        let _room = Room::with_guest(&mut bo, after(game, moves));
        for cell in taps.split(' ') {
            bo.tap(cell);
        }
        bo.shows(told);
    }
}

#[test]
fn every_board_is_labelled_as_its_moves_are_named() {
    let Some(mut bo) = Browser::chromium() else { return };
    let cases = [
        ("qubic", "4321abcd".repeat(4)),
        ("ultimate", "987654321abcdefghi".into()),
        ("connect-four", "1234567".into()),
        ("chess", "12345678hgfedcba".into()),
    ];
    for (game, labels) in cases {
        let _room = Room::with_guest(&mut bo, after(game, ""));
        assert_eq!(bo.eval(LABELS), labels, "{game}");
    }
}

#[test]
fn the_arrows_follow_the_layers_as_they_stand_on_the_screen() {
    let Some(mut bo) = Browser::chromium() else { return };
    let _room = Room::with_guest(&mut bo, after("qubic", ""));
    // Layers 1 and 2 stand above layers 3 and 4.
    bo.focus("d1/1").press(Key::ArrowRight).has_focus_on("a1/2");
    bo.press(Key::ArrowDown).has_focus_on("a4/4").press(Key::ArrowLeft).has_focus_on("d4/3");
    bo.press(Key::ArrowUp).has_focus_on("d1/1");
    bo.focus("d2/2").press(Key::ArrowRight).has_focus_on("d2/2");
}

#[test]
fn a_choice_of_mark_or_piece_closes_on_escape_and_gives_the_focus_back() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("wild", "a1=X"));
    bo.focus("c2").press(Key::Enter).has_focus_on("X");
    bo.press(Key::Escape).lacks("Which one?").has_focus_on("c2");
    bo.press(Key::Enter).has_focus_on("X").press(Key::Enter).has_focus_on("c2");
    assert_eq!(room.hear("moved")["move"], "c2=X");

    let mut room = Room::with_guest(&mut bo, after("chess", "a3 h5 a4 h4 a5 h3 a6 hxg2 axb7"));
    bo.focus("g2").press(Key::Enter).focus("h1").press(Key::Enter).has_focus_on("Queen");
    bo.has_in_view("Knight").press(Key::Escape).lacks("Which one?").has_focus_on("h1");
    bo.press(Key::Enter).focus("Knight").press(Key::Enter).has_focus_on("h1");
    assert_eq!(room.hear("moved")["move"], "g2h1n");
}

#[test]
fn a_long_name_does_not_move_the_board() {
    let Some(mut bo) = Browser::chromium() else { return };
    let game = json!({"game": "ultimate", "name": "W".repeat(40)});
    let mut room = Room::with_guest(&mut bo, game);
    let top = "document.getElementById('board').getBoundingClientRect().top";
    let on_her_turn = bo.shows("X to move").eval(top);
    room.play("e5");
    assert_eq!(bo.shows("Your turn").eval(top), on_her_turn);
}

#[test]
fn where_marks_are_shared_the_result_names_the_player_and_the_mark() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("wild", "a1=O a2=O"));
    room.play("a3=O");
    bo.shows("Ada completes three O's").lacks("X wins");
}
