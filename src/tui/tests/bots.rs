//! Playing against bots, and watching them.

use super::*;

fn against_expert() -> Driver {
    Driver::seated(Game::default(), &["human", "bot"]).press("#")
}

/// A game between two bots. The first has chosen its move, and will play it in one millisecond,
/// when the 500 of [`BOT_PACE`] are over.
fn watching() -> Driver {
    let driver = Driver::seated(Game::default(), &["bot:random", "bot:random"]);
    driver.waits_for_a_job().press("#").after(499).shows("X to move")
}

#[test]
fn undo_against_a_bot_returns_to_your_turn_and_redo_brings_both_moves_back() {
    let undone =
        against_expert().press("7").after_the_bots_turn().waits_for("O plays b2").press("u");
    undone.shows("X takes back a1").press("r").shows("1. a1        2. b2").shows("X to move");
}

#[test]
fn a_reply_to_a_move_that_was_undone_is_never_played() {
    let mut driver = against_expert();
    // The keys go straight to the app, and the bot's wake-up message is thrown away. So the bot's
    // reply is ready, but has not been played, when the undo comes.
    let event_loop = &mut driver.event_loop;
    event_loop.app.on_input(Input::Key(Key::Digit(5)));
    while !matches!(event_loop.inbox.next(None), Some(Message::Event(LoopEvent::Wake))) {}
    event_loop.app.on_input(Input::Key(Key::Letter('u')));
    driver.press("7").after_the_bots_turn().waits_for("O plays").shows("1. a1        2. b2");
}

#[test]
fn nobody_can_move_for_a_thinking_bot_but_it_can_be_hurried() {
    let thinking = Driver::seated(grid(15, 5, 2, "h8"), &["human", "bot"]).press(":a1⏎");
    thinking.shows("it is Expert bot's turn").press("m").waits_for("Black to move");
}

#[test]
fn the_bot_opens_the_next_game_and_its_opening_is_not_yours_to_undo() {
    let opened = against_expert().press("n").after_the_bots_turn().waits_for("X plays");
    opened.press("u").shows("there is nothing to undo").shows("O to move");
}

#[test]
fn watched_bots_keep_a_pace_wait_in_a_pause_and_move_now_when_told_to() {
    let paused = watching().after(1).waits_for("X plays").press("p").after(5_000);
    paused.shows("O to move").shows("(paused)").press("p").after(500).waits_for("O plays");
    watching().press("m").waits_for("X plays");
}

#[test]
fn a_pause_is_shown_whole_beside_a_wide_board() {
    let game = preset("connect-four", "");
    Driver::seated(game, &["human", "bot:random"]).press("p").shows("(paused)");
}

#[test]
fn a_person_can_resign_during_a_bots_turn_only_if_no_other_person_plays() {
    let resign =
        |seats: &[&str]| Driver::seated(grid(15, 5, seats.len() as u8, "h8"), seats).resigns();
    resign(&["human", "bot", "human"]).shows("it is Expert bot's turn");
    resign(&["human", "bot"]).shows("White wins: Black resigned");
}

#[test]
fn a_bots_turn_can_be_seen_and_costs_it_no_time() {
    let both_have_moved = Driver::with_terms("10s", NO_SERIES, &["human", "bot:easy"]).press("5");
    let mut driver = both_have_moved.after_the_bots_turn().waits_for("O plays");
    driver.event_loop.console.has_job_reported = false;
    let free_cell = if driver.text().contains("top left") { "9" } else { "1" };
    let waiting =
        driver.press(free_cell).waits_for_a_job().after(499).shows("(^o^) Easy bot is thinking");
    // The key for coordinates works meanwhile, and the clock has stood still.
    let mut waiting = waiting.press("#").shows("3. ");
    let clocks = |text: String| text.matches("0:10").count();
    assert_eq!(clocks(waiting.text()), 2);
    waiting.press("p").after(9_000).press("p").after_the_bots_turn().waits_for("X to move");
}
