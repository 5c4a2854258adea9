//! Series, clocks, draws and levels. A rung is the adaptive bot's strength, from 1 to 11. It starts
//! at 4, and goes down by one when the bot wins.

use super::*;

const PEOPLE: &[&str] = &["human:Ada", "human:Bo"];
/// O wins along the top row, while X plays elsewhere.
const O_WINS: &str = "415283";

#[test]
fn a_series_counts_its_wins_ends_with_a_banner_and_starts_again() {
    let first =
        Driver::with_terms(NO_CLOCK, 2, PEOPLE).shows("First to 2").shows("☆☆").press(X_WINS);
    let second =
        first.shows("★☆").lacks("series").shows("Enter next game").press("⏎").press(DRAWN_GAME);
    let last = second.shows("1 tied").press("⏎").shows("X to move  Ada").press(X_WINS);
    let undone = last.shows("Ada wins the series 2–0").shows("X wins").press("u").lacks("series");
    undone
        .press("r")
        .shows("Enter new series")
        .press("⏎")
        .lacks("★")
        .lacks("tied")
        .shows("X to move  Bo");
}

#[test]
fn a_series_goes_on_after_a_restart_at_any_point() {
    let finished = Driver::with_terms(NO_CLOCK, 2, PEOPLE)
        .press(X_WINS)
        .restart()
        .shows("› Resume the series");
    let between = finished.shows("Ada 1, Bo 0").press("⏎").shows("X wins").press("⏎").restart();
    let under_way = between.press("⏎").shows("X to move  Bo").shows("★☆").press("4").restart();
    // The first key of `O_WINS` was pressed before the restart.
    let won = under_way.press("⏎").shows("★☆").press(&O_WINS[1..]).shows("Ada wins the series 2–0");
    won.restart().shows("› Play now").lacks("Resume");
}

#[test]
fn the_score_of_single_games_can_be_kept_going_but_is_not_the_menus_first_item() {
    let menu =
        Driver::with_terms(NO_CLOCK, NO_SERIES, PEOPLE).press(X_WINS).restart().shows("› Play now");
    menu.click("Keep the score going").press("⏎#").shows("O  Ada                1");
}

#[test]
fn clocks_start_when_both_have_moved_gain_their_increment_and_run_out() {
    let waiting = Driver::with_terms("1+5", NO_SERIES, PEOPLE)
        .press("5")
        .after(90_000)
        .shows("1:00")
        .lacks("0:");
    assert_eq!(waiting.event_loop.app.deadline(), None);
    let moved = waiting.press("1").after(20_000).shows("0:40").press("9").shows("0:45");
    let short = moved.after(59_999).shows("!0:01").lacks("wins");
    let over = short.after(1).shows("X wins on time").shows("0:00").after(500);
    assert_eq!(over.event_loop.app.deadline(), None);
    over.press("u").shows("O to move").shows("0:10");
}

#[test]
fn a_clock_with_a_time_per_move_is_full_again_for_each_move() {
    let driver = Driver::with_terms("10s", NO_SERIES, PEOPLE)
        .press("51")
        .after(9_000)
        .press("9")
        .after(9_000);
    driver.press("3").after(9_000).shows("X to move").after(1_000).shows("O wins on time");
}

#[test]
fn clocks_stop_in_a_pause_and_while_the_program_is_closed() {
    let paused = Driver::with_terms("1+0", NO_SERIES, PEOPLE)
        .press("51")
        .after(7_000)
        .press("p")
        .after(600_000);
    let closed =
        paused.shows("(paused)").shows("0:53").press("p").after(3_000).restart().after(600_000);
    let resumed =
        closed.press("⏎").shows("0:50").press("p9").lacks("paused").after(2_000).shows("0:58");
    resumed.press("⎋").shows("Your clock is running: 0:58");
}

#[test]
fn a_program_that_is_killed_gives_back_a_few_seconds_at_most() {
    let driver = Driver::with_terms("1+0", NO_SERIES, PEOPLE).press("51").after(33_000);
    let Driver { event_loop, folder } = driver;
    // This stands for a crash: no destructor runs, so nothing is saved on the way out.
    std::mem::forget(event_loop);
    // The clock is saved every five seconds, so 30 of the 33 seconds were recorded.
    Driver::within(folder, Start::Menu, "", false).press("⏎").shows("0:30");
}

#[test]
fn a_friend_accepts_a_draw_or_declines_it_or_lets_it_lapse_by_moving() {
    let offered = Driver::with_terms(NO_CLOCK, NO_SERIES, PEOPLE)
        .press("5=")
        .shows("Bo offers a draw")
        .shows("y accept");
    let lapsed = offered.press("n").shows("declined").press("1=93").shows("lapsed").answers("y");
    lapsed.shows("nobody has asked").press("=y").shows("Draw by agreement").shows("1 tied");
}

#[test]
fn a_bot_declines_a_draw_while_it_has_something_to_play_for() {
    let against_bot =
        |moves| Driver::seated(preset("classic", moves), &["human", "bot"]).press("=");
    against_bot("").waits_for("Expert bot declines the draw");
    against_bot("b2 b1").waits_for("Draw by agreement");
}

#[test]
fn the_level_changes_at_once_before_a_game_and_otherwise_with_the_next() {
    let before = Driver::with_terms(NO_CLOCK, NO_SERIES, &["human", "bot:easy"])
        .press("--")
        .lacks("Random bot");
    let during = before
        .shows("Beginner bot")
        .press("5")
        .after_the_bots_turn()
        .waits_for("O plays")
        .press("++");
    let over = during
        .shows("From the next game the bot is medium")
        .resigns()
        .shows("Beginner bot · O wins");
    over.press("⏎").shows("Medium bot").lacks("Beginner");
}

#[test]
fn the_adaptive_bot_remembers_a_rung_for_each_player_and_game() {
    let lost = Driver::with_terms(NO_CLOCK, NO_SERIES, &["human", "bot:adaptive"])
        .shows("bot: near easy")
        .resigns();
    let again =
        lost.shows("bot: like beginner").press("u").shows("bot: near easy").resigns().restart();
    let same = again.click("Tic-tac-toe").click("Adaptive").shows("bot: like beginner");
    let other_game =
        same.press("⎋").click("Connect Four").click("Adaptive").shows("bot: near easy");
    other_game
        .press("⎋")
        .options()
        .press(TO_FIRST_NAME)
        .press("Cy⏎⏎")
        .shows("Cy")
        .shows("bot: near easy");
}

#[test]
fn the_options_offer_a_clock_and_a_series_and_remember_them() {
    // The series and the clock follow the two names.
    let options =
        Driver::menu().options().press("↓↓↓↓→→↓→→").shows("3 min, +2 s a move").shows("first to 3");
    let game = options.press("⏎").shows("First to 3").shows("3:00").restart();
    game.options().shows("first to 3").press("⎋n").lacks("3:00");
}

#[test]
fn an_enter_that_just_misses_the_clock_does_not_start_the_rematch() {
    let over = Driver::with_terms("10s", NO_SERIES, PEOPLE)
        .press("51")
        .after(10_000)
        .shows("O wins on time");
    // Enter is ignored for 700 milliseconds after the time runs out.
    let late = over.after(600).press("⏎").shows("O wins on time");
    late.after(100).press("⏎").shows("X to move  Bo");
}

#[test]
fn an_open_series_is_offered_before_the_score_of_a_later_game() {
    let series = Driver::with_terms(NO_CLOCK, 2, PEOPLE).press(X_WINS).restart();
    let menu = series.click("Play now").press(X_WINS).restart().shows("› Play now");
    let won = menu.lacks("Keep the score").click("Resume the series").press("⏎").press(O_WINS);
    won.shows("Ada wins the series").restart().lacks("Resume");
}

#[test]
fn plus_and_minus_pass_over_the_adaptive_bot() {
    let against = |bot| Driver::with_terms(NO_CLOCK, NO_SERIES, &["human", bot]);
    against("bot:expert").press("+").shows("Expert bot");
    against("bot:adaptive").press("+").shows("Easy bot").press("-").shows("Beginner bot");
}

#[test]
fn a_change_of_level_outlasts_quitting() {
    let opened = Driver::with_terms(NO_CLOCK, NO_SERIES, &["bot:easy", "human"])
        .after_the_bots_turn()
        .waits_for("X plays");
    opened.press("+").restart().press("⏎").shows("Medium bot");
}

#[test]
fn the_game_after_a_resumed_one_takes_the_rung_from_the_settings_and_not_the_save() {
    let lost =
        Driver::with_terms(NO_CLOCK, NO_SERIES, &["human", "bot:adaptive"]).resigns().restart();
    let climbed = Home::at(lost.folder.path()).change_settings(|settings| {
        settings.set_rung(&["Player 1"], &Rules::default(), crate::session::Rung::new(9));
    });
    climbed.unwrap();
    lost.click("Keep the score going").press("⏎").shows("bot: like hard");
}
