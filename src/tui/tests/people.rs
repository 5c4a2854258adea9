//! The program knows who is playing, and credits nothing to anyone else.

use super::*;
use crate::files::home::Person;

/// On 3×3, the keys with which O loses by its first move, b1.
const O_BLUNDERS: &str = "7853149";

impl Driver {
    /// From a menu, adds a person, who is playing from then on.
    fn adds(self, name: &str) -> Self {
        self.press("p")
            .click("Add a person")
            .press(name)
            .press("⏎")
            .shows(&format!("You are {name}"))
    }

    fn becomes(self, name: &str) -> Self {
        self.press("p").click(name).shows(&format!("You are {name}"))
    }

    /// The column and the colour of the first `text` below the banner.
    fn place_and_colour(&mut self, text: &str) -> (usize, ratatui::style::Color) {
        let screen = self.text();
        let find =
            |(row, line): (usize, &str)| Some((row, line.split_once(text)?.0.chars().count()));
        let (row, column) = screen.lines().enumerate().skip(4).find_map(find).unwrap();
        // The chip with the seat's letter stands just above the name.
        (column, self.buffer(80, 24)[(column as u16 + 1, row as u16 - 1)].bg)
    }
}

fn dad_and_mia() -> Driver {
    Driver::menu().adds("Mia").adds("Dad")
}

/// A home folder with these files of stored data.
fn with_files(files: &[(&str, &str)]) -> Driver {
    let driver = Driver::menu();
    std::fs::create_dir(driver.folder.path().join("puzzles")).unwrap();
    for (name, content) in files {
        std::fs::write(driver.folder.path().join(name), content).unwrap();
    }
    driver.restart()
}

#[test]
fn the_names_of_a_series_do_not_leak_into_the_next_game() {
    let options = Driver::menu().options().press(TO_FIRST_NAME).press("Mia⏎↓Dad⏎⏎");
    let next =
        options.shows("X to move  Mia").press("⎋").click("Connect Four").shows("You are Player 1");
    next.becomes("Dad").click("Easy bot").shows("X to move  Dad").restart().shows("You are Dad");
}

#[test]
fn a_mistake_belongs_to_whoever_made_it() {
    let played =
        dad_and_mia().click("Tic-tac-toe").click("Mia").press(O_BLUNDERS).shows("Dad · X wins");
    let dads = played
        .restart()
        .click("Puzzles")
        .click("Your mistakes")
        .waits_for("no proven mistake of Dad's");
    dads.press("⎋").becomes("Mia").click("Your mistakes").waits_for("you played b1");
}

#[test]
fn a_guests_mistake_is_nobodys() {
    let played =
        Driver::menu().adds("Dad").press("⏎").press(O_BLUNDERS).restart().becomes("Player 1");
    played.click("Puzzles").click("Your mistakes").waits_for("no proven mistake");
}

#[test]
fn the_options_drop_the_last_names_when_someone_else_sits_down() {
    let played = Driver::menu().adds("Mia").click("Tic-tac-toe").click("Easy bot").press("⎋");
    played.becomes("Player 1").options().lacks("Mia");
}

#[test]
fn a_new_name_reaches_the_game_that_is_open() {
    let renamed = Driver::menu().press("⏎51⎋p↑rAda⏎").shows("› Resume");
    renamed.press("⏎9").restart().click("History").waits_for("Ada v Player 2").shows("1 game");
}

#[test]
fn a_rating_belongs_to_whoever_earned_it() {
    let puzzle =
        dad_and_mia().click("Puzzles").press("↓↓↓⏎").waits_for("Puzzle 1").shows("Dad's rating");
    let menu =
        puzzle.press("v").waits_for("The solution").press("⎋").shows("Tic-tac-toe          7");
    menu.becomes("Mia")
        .lacks("Tic-tac-toe          7")
        .becomes("Dad")
        .shows("Tic-tac-toe          7");
}

#[test]
fn the_adaptive_bot_suits_each_person() {
    let lost = dad_and_mia()
        .click("Tic-tac-toe")
        .click("Adaptive")
        .resigns()
        .press("⎋")
        .click("Tic-tac-toe");
    lost.shows("a match for the beginner").becomes("Mia").press("↓↓↓").shows("starts gently");
}

#[test]
fn progress_from_before_there_were_people_is_the_unnamed_players_and_can_be_given_a_name() {
    let progress = include_str!("../../../tests/fixtures/progress-v1/first.json");
    let played = with_files(&[("puzzles/progress.json", progress)])
        .click("Tic-tac-toe")
        .click("Adaptive")
        .resigns();
    let menu = played
        .restart()
        .click("Puzzles")
        .shows("934")
        .press("p↑rAda⏎")
        .shows("You are Ada")
        .shows("934");
    let menu = menu.becomes("Player 1").lacks("934").becomes("Ada").press("⎋");
    let menu = menu.click("Tic-tac-toe").shows("a match for the beginner").press("⎋");
    menu.click("History").waits_for("Ada v Adaptive bot");
}

#[test]
fn a_new_name_never_overwrites_anybodys_results() {
    let progress = include_str!("../../../tests/fixtures/progress-v2/people.json");
    let settings = include_str!("../../../tests/fixtures/settings-v2/people.json");
    let driver = with_files(&[("puzzles/progress.json", progress), ("settings.json", settings)]);
    let people = driver.shows("You are Mia").click("Puzzles").shows("1021").press("p");
    let people =
        people.press("↓r").press("mia⏎").shows("has a puzzle rating already").press("⎋↑↑r");
    let home = Home::at(people.folder.path());
    let rating = |name| home.progress(&Person::called(name)).unwrap().of(&Rules::default()).rating;
    assert_eq!(["", "Mia", "Dad"].map(rating), [934, 1021, 800]);
    assert_eq!(home.people().renamings.len(), 1);
}

#[test]
fn a_person_keeps_their_place_and_colour_whoever_opens() {
    let mut first = dad_and_mia().click("Tic-tac-toe").click("Mia");
    let places = ["Dad", "Mia"].map(|name| first.place_and_colour(name));
    assert_ne!(places[0].1, places[1].1);
    let mut second = first.press(X_WINS).press("⏎5").shows("O to move  Dad");
    assert_eq!(["Dad", "Mia"].map(|name| second.place_and_colour(name)), places);
    let mut resumed = second.restart().press("c").press("c").press("c").press("c⏎");
    assert_eq!(["Dad", "Mia"].map(|name| resumed.place_and_colour(name)), places);
}

#[test]
fn a_series_is_one_entry_and_a_person_has_a_page() {
    let mut series = Driver::with_terms(NO_CLOCK, 2, &["human:Mia", "human:Dad"]);
    for _ in 0..3 {
        series = series.press(X_WINS).press("⏎");
    }
    let history = series
        .restart()
        .click("History")
        .waits_for("3 games")
        .shows("Mia won 2–1")
        .lacks("Dad won");
    let opened = history.press("⏎").shows("game 2").shows("Dad won").press("⏎").lacks("game 2");
    let page = opened.press("d").shows("these 3 games").press("n←⏎").shows("Points won");
    let page = page.shows("Against Dad                            3       2       0       1");
    page.press("⎋→dy").shows("Deleted").restart().click("History").waits_for("0 games");
}

#[test]
fn the_main_menus_rows_never_shift() {
    let rows = |driver: &mut Driver| {
        let text = driver.text();
        ["Play now", "Connect Four", "Quit"].map(|label| {
            text.lines()
                .position(|line| line.chars().skip(3).collect::<String>().starts_with(label))
        })
    };
    let mut driver = Driver::menu();
    let first = rows(&mut driver);
    assert!(first.iter().all(Option::is_some));
    let mut in_play = driver.press("⏎5⎋").shows("› Back to the game");
    assert_eq!(rows(&mut in_play), first);
    assert_eq!(rows(&mut in_play.restart().shows("› Resume").adds("Ada")), first);
}

#[test]
fn enter_never_opens_the_last_persons_game() {
    let mias = Driver::menu().adds("Mum").adds("Mia").press("⏎5⎋").shows("› Back to the game");
    let mums = mias.becomes("Mum").shows("› Play now").restart().shows("Nothing to resume");
    mums.becomes("Mia").shows("Resume Tic-tac-toe");
}

#[test]
fn the_names_of_earlier_games_are_offered_to_whoever_adds_a_person() {
    let removed = Driver::menu().adds("Tom").press("⏎5").restart().press("pd↓");
    removed.shows("a name from earlier games").shows("Tom.");
}
