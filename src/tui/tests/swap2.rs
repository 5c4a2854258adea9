//! The swap2 opening. One player places three stones. The other takes X (`x`), takes O (`o`), or
//! places two more (`t`) and leaves the choice of sides to the first.

use super::*;
use crate::session::Swap2;

/// A game of the preset `name` that opens by swap2.
fn opening(name: &str, clock: &str, seats: [&str; 2]) -> Driver {
    let players = name_players(&seats.map(|seat| seat.parse().unwrap()));
    let mut setup = GameSetup::new(preset(name, ""), players);
    setup.match_state = MatchState::new(clock.parse().ok(), None, &setup.game);
    setup.match_state.swap2 = Swap2::new(&setup.game).ok();
    Driver::new(Start::Game(Box::new(setup)), "dark", false)
}

const PEOPLE: [&str; 2] = ["human:Ada", "human:Bo"];

#[test]
fn the_screen_says_who_is_to_do_what_and_keys_make_the_choice() {
    let placing =
        opening("gomoku", NO_CLOCK, PEOPLE).shows("Black to move  Ada places stone 1 of 3");
    let placed = placing.press("⏎→").shows("White to move  Ada places stone 2 of 3").press("⏎→⏎");
    let choosing =
        placed.shows("Bo chooses a side").shows("x take Black  o take White  t two more");
    let helped = choosing.press("↑⏎").shows("choose a side first").press("?").shows("The opener");
    let added = helped.press("⎋t").shows("Bo places stone 4 of 5").press("⏎↑⏎");
    let last = added.shows("Ada chooses a side").lacks("t two more").press("t").shows("already");
    // On this board `o` is also a column, so it waits to see whether a move follows.
    last.press("o")
        .after(700)
        .shows("Ada takes White: Bo (Black) v Ada (White)")
        .shows("White to move  Ada");
}

#[test]
fn each_stage_outlasts_a_restart() {
    let resumed = |driver: Driver| driver.restart().press("⏎");
    let placing =
        resumed(opening("classic", NO_CLOCK, PEOPLE).press("5")).shows("Ada places stone 2");
    let choosing = resumed(placing.press("19")).shows("Bo chooses");
    let adding = resumed(choosing.press("t")).shows("Bo places stone 4");
    let last = resumed(adding.press("32")).shows("Ada chooses");
    resumed(last.press("o")).shows("O to move  Ada").press("u").shows("can't be taken back");
}

#[test]
fn the_clocks_wait_until_the_sides_are_taken() {
    let choosing = opening("classic", "1+5", PEOPLE).press("519").after(90_000).lacks("0:");
    choosing.lacks("1:05").press("x").after(20_000).shows("O to move  Ada").shows("0:40");
}

#[test]
fn a_bot_changes_seats_with_its_choice_and_opens_the_next_game() {
    let swapped = opening("classic", NO_CLOCK, ["human:Ada", "bot"]).press("587");
    let playing = swapped
        .after_the_bots_turn()
        .waits_for("Expert bot takes X")
        .shows("O to move  Ada")
        .press("3");
    let over = playing.after_the_bots_turn().waits_for("X plays").resigns().shows("X wins");
    over.press("⏎").after_the_bots_turn().waits_for("Ada chooses a side");
}

#[test]
fn the_options_offer_swap2_only_with_stones_and_remember_it() {
    // The opening is the third row from the end.
    let chosen = Driver::menu()
        .click("Gomoku")
        .click("Options")
        .lacks("Players")
        .press("↑↑↑→")
        .shows("swap2")
        .press("⏎");
    let again = chosen
        .shows("places stone 1 of 3")
        .press("⎋")
        .click("Gomoku")
        .click("Options")
        .shows("swap2");
    again.press("⎋⎋").options().lacks("Opening").press("⏎").lacks("places stone");
}
