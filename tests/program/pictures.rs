//! Checks that the manual's SVG pictures show what the real program draws. To renew the pictures,
//! run the tests with `INSTA_UPDATE=always`.

use std::time::Duration;
use std::{env, fs};

use crate::Home;
use crate::pty::{Pty, eventually};
use crate::svg::svg;

#[test]
fn the_picture_of_the_review_is_what_the_program_draws() {
    let home = Home::new();
    let mut game = Pty::run(&home, "--seat human:Ada --seat human:Bo");
    game.shows("X to move").press("7853149").shows("X wins").press("t");
    // The mistakes are counted only once the review is over. The explanation is drawn below the
    // count, and so arrives after it.
    game.shows("1 mistake").shows("a win in 3.").shows("next mistake");
    assert_screen_matches("review.svg", &game);
}

#[test]
fn the_picture_of_the_opponents_is_what_the_program_draws() {
    let home = Home::new();
    let mut menu = Pty::run(&home, "--no-motion");
    menu.shows("Play now").press("↓↓⏎").shows("A friend online").press("↓↓");
    menu.shows("› (^_-) Adaptive bot");
    assert_screen_matches("opponents.svg", &menu);
}

#[test]
fn the_picture_of_a_lesson_is_what_the_program_draws() {
    let home = Home::new();
    let mut lesson = Pty::run(&home, "learn fork");
    lesson.shows("line twice.").shows("q quit");
    assert_screen_matches("lesson.svg", &lesson);
}

/// Asserts that the screen comes to look like the file `name` in `assets`. When renewing, this
/// first writes the screen to that file, so the caller must have waited for the screen to be
/// complete.
fn assert_screen_matches(name: &str, game: &Pty) {
    let picture = || svg(&[(game.screen(), Duration::from_secs(1))]);
    let path = format!("{}/assets/{name}", env!("CARGO_MANIFEST_DIR"));
    if env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(&path, picture()).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap();
    assert!(
        eventually(|| picture() == stored),
        "{name} differs from\n{}",
        game.screen().contents()
    );
}
