//! Each game remembers its own options.

use super::*;

/// On the options screen of a game that may open by swap2, the keys from the board's size that choose swap2, a clock of
/// one minute and a series to two wins.
const CHOOSE_TERMS: &str = "↓↓→↑↑↑→↑→";

impl Driver {
    /// Starts the program again, and opens the options of the game called `name`.
    fn options_of(self, name: &str) -> Self {
        let mut driver = self.restart();
        if !driver.text().contains(name) {
            driver = driver.click("More games");
        }
        // No menu has 30 items.
        for _ in 0..30 {
            if !driver.text().contains(&format!("› {name}")) {
                driver = driver.press("↓");
            }
        }
        driver.press("⏎").click("Options").shows(&format!("Options: {name}"))
    }

    fn with_file(self, name: &str, content: &str) -> Self {
        std::fs::write(self.folder.path().join(name), content).unwrap();
        self
    }

    #[track_caller]
    fn shows_the_chosen_terms(self) -> Self {
        self.shows("swap2").shows("1 min").shows("first to 2")
    }

    #[track_caller]
    fn shows_no_terms(self) -> Self {
        self.lacks("swap2").lacks(" min").lacks("first to")
    }
}

#[test]
fn options_belong_to_their_game() {
    let gomoku = Driver::menu()
        .options_of("Gomoku")
        .press(TO_WIDTH)
        .press("11")
        .press(CHOOSE_TERMS)
        .press("⎋");
    let classic = gomoku.options_of("Tic-tac-toe").shows_no_terms().press(TO_WIDTH).press("6⎋");
    let gomoku = classic.options_of("Gomoku").shows("‹ 11×11 ›").shows_the_chosen_terms();
    gomoku.options_of("Tic-tac-toe").shows("‹ 6 ›").shows_no_terms();
}

#[test]
fn remembered_options_never_hide_an_edit_to_a_rule_file() {
    let rule_file = |size| format!("{{name: Mine, size: {size}, win: {{line: 4}}}}");
    let first = Driver::menu()
        .with_file("mine.yaml", &rule_file(6))
        .options_of("Mine")
        .press(TO_WIDTH)
        .press("7⎋");
    let edited = first.options_of("Mine").shows("‹ 7 ›").with_file("mine.yaml", &rule_file(9));
    edited.options_of("Mine").shows("‹ 9 ›");
}

#[test]
fn the_options_of_format_version_1_stay_with_their_game_when_another_is_set_up() {
    let old = include_str!("../../../tests/fixtures/settings-v1/with-rungs.json");
    let gomoku = Driver::menu().with_file("settings.json", old).options_of("Gomoku");
    let classic = gomoku.shows_no_terms().shows("Ada").press("⎋").options_of("Tic-tac-toe");
    classic.shows("‹ 5 ›").shows("10 s a move").shows("first to 4");
}

#[test]
fn settings_of_format_version_2_open_whole() {
    let settings = include_str!("../../../tests/fixtures/settings-v2/two-games.json");
    let gomoku = Driver::menu().with_file("settings.json", settings).options_of("Gomoku");
    let gomoku = gomoku.shows("‹ 11×11 ›").shows_the_chosen_terms().shows("Ada");
    gomoku.options_of("Tic-tac-toe").shows("‹ 6 ›").shows_no_terms();
}
