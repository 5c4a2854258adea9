//! Saves, settings, the history and the replay.

use super::*;

/// Restarts, opens the history, and waits until it shows `games`, which is a count like "2 games".
fn history(driver: Driver, games: &str) -> Driver {
    driver.restart().click("History").waits_for(games)
}

#[test]
fn the_menu_offers_to_resume_first_only_while_the_game_is_unfinished() {
    let resumed =
        Driver::classic().press("514u").restart().shows("› Resume Tic-tac-toe").shows("2 moves in");
    let finished = resumed.press("⏎#r").shows("X plays a2").press("26").shows("X wins");
    history(finished.restart().shows("› Play now"), "1 game");
}

#[test]
fn the_theme_the_set_up_and_the_names_are_remembered() {
    // The width becomes 6, the first player Ada, and the second the first kind of bot.
    let options = Driver::menu().press("c").options();
    let mut driver = options.press(TO_FIRST_NAME).press("Ada⏎→↓↓↓6⏎");
    let background = driver.buffer(80, 24).content[0].bg;
    let mut driver = driver.restart().options().shows("Ada").shows("‹ 6 ›").shows("Adaptive bot");
    assert_eq!(driver.buffer(80, 24).content[0].bg, background);
    driver.press("⎋⎋n").shows("3×3").shows("X to move  Player 1");
}

#[test]
fn damaged_settings_are_reported_and_kept() {
    let driver = Driver::menu();
    std::fs::write(driver.folder.path().join("settings.json"), "{\"theme\": ").unwrap();
    let driver = driver.restart().shows("settings.json is damaged").press("c");
    let kept = std::fs::read(driver.folder.path().join("settings.json.damaged-1"));
    assert_eq!(kept.unwrap(), b"{\"theme\": ");
}

#[test]
fn a_folder_that_cannot_be_written_gives_a_warning_and_play_goes_on() {
    let driver = Driver::menu();
    let in_the_way = driver.folder.path().join("games");
    std::fs::write(&in_the_way, "").unwrap();
    let driver = driver.press("⏎#51").shows("this game can't be saved").shows("O plays a3");
    std::fs::remove_file(in_the_way).unwrap();
    driver.press("2").shows("Tic-tac-toe · 3×3").restart().shows("3 moves in");
}

#[test]
fn the_history_lists_games_shows_scores_and_deletes_after_a_yes() {
    let list = history(Driver::classic().press("14253n5"), "2 games")
        .shows("unfinished")
        .shows("Player 1 won");
    let list = list.press("→").shows("Tic-tac-toe 3×3       Player 1 1 – 0 Player 2");
    let list =
        list.press("→").shows("Player 1                       1       0       0       1       1");
    // The list begins with the finished game, so one step down selects the unfinished one.
    let asked = list.press("→↓d↓ddd").shows("Delete this game for good? y/n");
    history(asked.press("y").shows("Deleted"), "1 game").shows("Player 1 won");
}

#[test]
fn the_history_has_help() {
    let help = history(Driver::classic().press("5"), "1 game").shows("? help").press("?");
    help.shows("Help: History").shows("resume it").press("⎋").shows("unfinished");
}

#[test]
fn resuming_the_game_that_is_open_under_the_menu_goes_on_in_its_file() {
    let list = Driver::classic().press("5⎋").click("History").waits_for("1 game");
    history(list.press("r1").lacks("elsewhere"), "1 game").press("⏎").shows("Move 0 of 2");
}

#[test]
fn a_replay_steps_jumps_autoplays_and_plays_on_as_a_new_game() {
    let replay = history(Driver::classic().press(X_WINS), "1 game").press("⏎").shows("Move 0 of 5");
    let mut replay = replay.press("↓").shows("X wins").press("←").shows("Move 4 of 5").press("↑p");
    // Autoplay keeps its pace, even if other messages arrive far more often than it steps.
    for _ in 0..35 {
        replay = replay.after(100);
        replay.send(Event::FocusGained);
    }
    let other_ending = replay.shows("Move 5 of 5").press("←⏎96").shows("O wins");
    history(other_ending, "2 games").shows("Player 1 won").shows("Player 2 won");
}

#[test]
fn settings_of_a_newer_version_are_left_alone() {
    let (driver, newer) = (Driver::menu(), r#"{"version": 99, "theme": {}}"#);
    std::fs::write(driver.folder.path().join("settings.json"), newer).unwrap();
    let driver = driver.restart().press("c").shows("format version 99");
    assert_eq!(std::fs::read_to_string(driver.folder.path().join("settings.json")).unwrap(), newer);
}

#[test]
fn an_older_unfinished_game_is_offered_by_name_below_play_now() {
    let left = Driver::of(preset("gomoku", "")).press("⏎").restart().shows("› Resume Gomoku");
    let finished = left.click("Play now").press(X_WINS).restart();
    finished.shows("› Play now").click("Resume Gomoku").shows("15×15");
}

#[test]
fn invalid_seats_or_rules_in_the_settings_are_reported() {
    // Each settings file, with the words that its warning must have.
    for (settings, cause) in [
        (r#"{"Version": "1", "seats": [{"name": "A", "kind": "cat"}]}"#, "can't be \"cat\""),
        (r#"{"rules": {"size": 3}}"#, "\"win\" is missing"),
    ] {
        let driver = Driver::menu();
        std::fs::write(driver.folder.path().join("settings.json"), settings).unwrap();
        driver.restart().shows(cause);
    }
}

#[test]
fn an_unknown_theme_is_reported_until_the_next_key() {
    let driver = Driver::menu();
    std::fs::write(driver.folder.path().join("settings.json"), r#"{"theme": "neon"}"#).unwrap();
    let told = driver.restart().shows("no theme \"neon\"; the themes are dark");
    assert!(!told.press("↓").text().contains("neon"));
}

#[test]
fn a_bot_never_plays_under_the_name_of_the_person_whose_seat_it_took() {
    // The second player is named Bo, and then the row above makes that seat a bot's.
    let setup = Driver::menu().options().press(TO_SECOND_NAME).press("Bo↑→⏎");
    setup.shows("Adaptive bot").lacks("Bo\n").press("⎋").options().press("↓↓←").shows("Bo");
}

/// The fixtures are settings in format version 1, from before and after optional keys were added to
/// that format. Never change them.
#[test]
fn settings_of_format_version_1_open_whole() {
    let with = |settings: &str| {
        let driver = Driver::menu();
        std::fs::write(driver.folder.path().join("settings.json"), settings).unwrap();
        let driver = driver.restart().lacks("!");
        assert_eq!(driver.event_loop.app.context.styles.theme.name(), "light");
        driver.options().shows("‹ 5 ›").shows("‹ 4 ›").shows("Ada").shows("Hard bot")
    };
    with(include_str!("../../../tests/fixtures/settings-v1/first.json")).lacks("first to");
    with(include_str!("../../../tests/fixtures/settings-v1/with-opening.json")).shows("swap2");
    let later = with(include_str!("../../../tests/fixtures/settings-v1/with-rungs.json"));
    assert!(!later.event_loop.app.context.has_motion());
    later
        .shows("10 s a move")
        .shows("first to 4")
        .press("⎋")
        .press("p")
        .click("Ada")
        .click("Adaptive")
        .shows("bot: like hard");
}
