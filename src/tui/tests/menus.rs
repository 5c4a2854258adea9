//! From the menu into a game, and on to the next.

use super::*;

#[test]
fn a_game_shows_its_board_and_how_to_win_and_asks_only_for_the_opponent() {
    let menu = Driver::menu().press("↓↓↓").shows("› Gomoku").shows("To win: 5 in a row").shows("●");
    let game =
        menu.press("⏎").shows("› A friend").click("Easy bot").shows("15×15").shows("Easy bot");
    game.press("⎋").click("Chess").shows("› (^o^) Easy bot").press("⏎").shows("White to move");
}

#[test]
fn bots_take_all_the_other_seats() {
    let game = Driver::menu().click("More games").click("Three-player").click("Hard bot");
    game.shows("X  Player 1").shows("O  Hard bot").shows("Z  Hard bot 2");
}

#[test]
fn a_new_3x3_game_is_one_key_from_any_menu() {
    let resumable = Driver::of(preset("gomoku", "")).press("⏎").restart().shows("› Resume Gomoku");
    resumable.press("n").shows("3×3").press("⎋").click("Chess").press("n").shows("3×3");
}

#[test]
fn after_a_game_enter_is_the_rematch() {
    Driver::classic()
        .press(X_WINS)
        .shows("Enter rematch")
        .press("⏎")
        .shows("X to move  Player 2")
        .lacks("1. ");
}

#[test]
fn the_help_lists_only_the_keys_that_work() {
    let help = Driver::classic().press("?").shows("1 to 9").shows("resign");
    let help =
        help.lacks("pause").lacks("accept").lacks("redo").lacks("turn the board").lacks("rematch");
    help.press("⎋14253?").shows("rematch").shows("review").lacks("resign").lacks("hint");
    Driver::seated(preset("chess", ""), &["human", "bot"])
        .press("?")
        .shows("pause")
        .shows("turn the board");
    Driver::menu().press("?").shows("motion").lacks("undo");
}
