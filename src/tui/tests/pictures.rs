//! What the screens look like: a snapshot of each, and how they draw in every size and theme.

use insta::assert_snapshot;

use super::*;

#[test]
fn the_screens_match_their_snapshots() {
    assert_snapshot!("menu", Driver::menu().text());
    assert_snapshot!("opponents", Driver::menu().click("Gomoku").text());
    assert_snapshot!("setup", Driver::menu().options().press("9↓↓3↓→↓↓Ada↓←").text());
    assert_snapshot!("help", Driver::menu().press("⏎?").text());
    assert_snapshot!("in_play", Driver::menu().press("⏎⏎←↑⏎→").text());
    assert_snapshot!("win", Driver::menu().press("⏎").press(X_WINS).after(300).text());
    assert_snapshot!("draw", Driver::menu().press("⏎").press(DRAWN_GAME).text());
    assert_snapshot!(
        "series",
        Driver::with_terms("3+2", 3, &[]).press("14253⏎51").after(61_500).text()
    );
    assert_snapshot!("six_players", Driver::of(grid(5, 3, 6, "a1 b2 c3 d4 e5 a5 b4")).text());
    assert_snapshot!("nineteen", Driver::of(grid(19, 5, 2, "a1 s19 k10")).text());
    assert_snapshot!("scrolled", Driver::of(grid(99, 5, 2, "ax51")).text());
    assert_snapshot!("connect_four", Driver::of(preset("connect-four", "4453")).press("→").text());
    assert_snapshot!("ultimate", Driver::of(preset("ultimate", ULTIMATE)).text());
    assert_snapshot!("chess", Driver::of(preset("chess", "e4 f5")).press("↓⏎").text());
    assert_snapshot!("small_window", Driver::menu().press("⏎51").text_at(30, 10));
    assert_snapshot!("ascii", Driver::new(Start::Menu, "mono", true).press("⏎51→").text());
}

/// One of each screen, and of each way to draw a board.
fn every_screen() -> Vec<Driver> {
    vec![
        Driver::menu(),
        Driver::menu().click("Connect Four"),
        Driver::menu().options().press("↓↓↓6↓↓世界の名前"),
        Driver::menu().press("?"),
        Driver::menu().press("⏎51⎋").click("History").waits_for("1 game"),
        Driver::menu().press("⏎51⎋").click("History").waits_for("1 game").press("⏎→"),
        Driver::menu().press("⏎").press(X_WINS),
        Driver::menu().press("⏎51:b"),
        Driver::of(grid(8, 4, 6, "a1 b2 c3 d4 e5 a5 b4")),
        Driver::with_terms("3+2", 3, &["human", "bot:adaptive"]),
        Driver::of(grid(99, 5, 2, "cu99 a1")),
        Driver::of(preset("connect-four", "4453")).press("4"),
        Driver::of(preset("gomoku", "h8 a1 h9 a2 h10 a3 h11 a4 h12")).press("#"),
        Driver::of(preset("ultimate", ULTIMATE)),
        Driver::of(preset("chess", "e4 f5")).press("↓⏎"),
    ]
}

#[test]
fn every_screen_draws_in_a_window_of_any_size() {
    let widths = || (1..=45).step_by(2).chain([2, 59, 79, 80, 81, 133, 200, 480, 500]);
    let heights = || (1..=25).chain([37, 60, 154, 200]);
    for mut driver in every_screen() {
        for (width, height) in
            widths().flat_map(|width| heights().map(move |height| (width, height)))
        {
            let buffer = driver.buffer(width, height);
            let is_blank = buffer.content.iter().all(|cell| cell.symbol() == " ");
            assert!(!is_blank || width < 10 || height < 4, "blank at {width}×{height}");
        }
        for (theme, ascii) in [("mono", false), ("light", true)] {
            driver.event_loop.app.context.styles = Styles::new(theme.parse().unwrap(), ascii);
            for side in 1..50 {
                let text = driver.text_at(3 * side, side);
                assert!(!ascii || text.is_ascii(), "{text}");
            }
        }
    }
}

#[test]
fn each_theme_has_its_own_colours() {
    // There are four themes, so the fourth press of `c` returns to the first.
    let pictures =
        ["", "c", "cc", "ccc", "cccc"].map(|keys| Driver::menu().press(keys).buffer(80, 24));
    assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(pictures[0], pictures[4]);
}
