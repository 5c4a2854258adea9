//! No question gets an answer that nobody meant: not from a double tap, and not from a key that was
//! pressed for something else.

use super::*;
use crate::session::Swap2;

const PEOPLE: [&str; 2] = ["human:Ada", "human:Bo"];

/// Gomoku between Ada and Bo, in which Ada has placed two of the three stones of a swap2 opening.
fn opening() -> Driver {
    let players = name_players(&PEOPLE.map(|seat| seat.parse().unwrap()));
    let mut setup = GameSetup::new(preset("gomoku", ""), players);
    setup.match_state.swap2 = Swap2::new(&setup.game).ok();
    Driver::new(Start::Game(Box::new(setup)), "dark", false).press("⏎→⏎→")
}

#[test]
fn no_key_ends_a_game_however_often_it_is_pressed_in_a_hurry() {
    // `q` quits, and loses nothing.
    for key in ('!'..='~').filter(|&key| key != 'q') {
        let driver = Driver::classic().press("51").press(&key.to_string().repeat(3)).press("⎋");
        let mut driver = driver.after(1_000);
        let text = driver.text();
        let has_ended = text.contains("resign") && text.contains("wins") || text.contains("Draw");
        assert!(!has_ended, "{key} has ended the game:\n{text}");
        let saved = Archive::of(&Home::at(driver.folder.path())).list().0;
        assert!(saved.len() <= 1, "{key} has begun another game");
    }
}

#[test]
fn the_letter_of_a_mark_says_how_to_place_one() {
    for keys in ["xx", "XX", "oo"] {
        let advised = Driver::classic().press("5").press(keys).answers(keys);
        advised.shows("play with Enter").answers("y").shows("O to move");
    }
}

#[test]
fn resigning_takes_a_yes() {
    let asked = || Driver::classic().press("5!").shows("Resign this game? y/n");
    asked().answers("!").answers("⎋").shows("O to move").lacks("Resign");
    asked().press("n").shows("O to move").lacks("y/n");
    asked().press("y").shows("O resigned").shows("2. resign");
    Driver::of(preset("wild", "b2=O")).resigns().shows("Player 2 resigned");
}

#[test]
fn leaving_a_game_for_the_next_takes_a_yes() {
    let kept = Driver::classic().press("5n").answers("n").shows("1. b2").lacks("y/n");
    kept.answers("ny").lacks("1. b2");
}

#[test]
fn a_double_tap_on_the_winning_move_does_not_start_the_next_game() {
    let won = Driver::classic().press("1425↑→⏎⏎").shows("X wins");
    won.answers("⏎").shows("X to move");
}

#[test]
fn the_question_to_resign_goes_when_its_game_ends() {
    let asked = Driver::with_terms("2s", NO_SERIES, &[]).press("51!").shows("Resign this game?");
    asked.after(2_000).shows("O wins on time").lacks("Resign this game?");
}

#[test]
fn a_double_tap_does_not_accept_ones_own_offer_of_a_draw() {
    let asked = Driver::classic().press("5==").shows("Player 2 offers a draw");
    asked.press("y").shows("Draw by agreement");
}

#[test]
fn a_letter_that_was_held_back_counts_from_when_it_was_pressed() {
    // On this board, `d` waits in case it begins a move such as `d4`.
    let replaced = Driver::of(preset("gomoku", "h8")).press("=:withdraw⏎=");
    let early = replaced.after(100).press("d").after(700);
    early.shows("offers a draw").press("d").after(700).shows("The draw is declined");
}

#[test]
fn a_double_tap_on_no_does_not_go_on_to_ask_for_the_next_game() {
    Driver::classic().press("5=").answers("nn").shows("The draw is declined").lacks("y/n");
}

#[test]
fn a_draw_stands_through_its_askers_move_and_is_said_to_lapse_at_the_rivals() {
    let standing = Driver::seated(Game::default(), &PEOPLE).press("=5").shows("Ada offers a draw");
    standing.press("1").shows("O plays top left. The offer of a draw has lapsed");
}

#[test]
fn a_declined_draw_cannot_be_offered_again_until_a_move_is_made() {
    let refused = Driver::classic().press("=").answers("n=").shows("after the next move");
    refused.press("51=").shows("Player 1 offers a draw");
}

#[test]
fn an_earlier_problem_does_not_hide_a_question() {
    Driver::classic().press("55").shows("already taken").press("=").shows("offers a draw");
}

#[test]
fn a_yes_that_was_meant_for_an_offer_which_has_just_been_replaced_answers_nothing() {
    let replaced = Driver::classic().press("5=:withdraw⏎=").after(699).press("y");
    replaced.shows("offers a draw").after(1).press("y").shows("Draw by agreement");
}

#[test]
fn a_move_that_is_typed_at_the_choice_takes_no_side() {
    opening().press("⏎").answers("o9⏎").shows("choose a side first");
}

#[test]
fn a_local_clock_stands_still_while_the_program_is_suspended() {
    let mut driver = Driver::with_terms("3s", NO_SERIES, &[]).press("51").after(1_000);
    // The time passes without the loop's waking at its deadlines.
    let console = &mut driver.event_loop.console;
    console.now += Duration::from_secs(60);
    console.run_until = console.now;
    let resumed = driver.after(1).shows("0:02");
    resumed.after(1_900).shows("X to move").after(100).shows("O wins on time");
}
