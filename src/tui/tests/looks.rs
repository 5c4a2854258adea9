//! What each kind of board must show, and must not.

use ratatui::style::Color;

use super::*;

fn in_theme(game: Game, theme: &str, ascii: bool) -> Driver {
    Driver::new(Start::Game(Box::new(GameSetup::new(game, Vec::new()))), theme, ascii)
}

#[test]
fn a_new_3x3_board_is_empty_until_the_player_asks_for_more() {
    let mut driver = Driver::menu().press("⏎");
    let text = driver.text();
    // At 80×24, the board takes 18 rows from row 4, and 41 columns from column 19.
    let board: String =
        text.lines().skip(4).take(18).flat_map(|row| row.chars().skip(19).take(41)).collect();
    assert!(board.chars().all(|symbol| " ┃━╋┏┓┗┛".contains(symbol)), "{text}");
    let driver = driver
        .press("5")
        .shows("X plays the centre")
        .lacks("b2")
        .lacks("Moves")
        .press("#")
        .shows("1. b2")
        .shows("a           b");
    driver
        .press("#")
        .lacks("a           b")
        .press("t")
        .waits_for("Hint: ")
        .lacks("a1")
        .press(":")
        .shows("a           b");
}

#[test]
fn a_win_is_struck_through_a_little_at_a_time_and_then_the_screen_rests() {
    let mut driver = Driver::new(Start::Menu, "mono", true)
        .press("⏎")
        .press(X_WINS)
        .shows("X wins")
        .lacks("====");
    driver =
        driver.after(100).shows("====").lacks(&"=".repeat(30)).after(120).shows(&"=".repeat(30));
    assert_eq!(driver.event_loop.app.deadline(), None);
}

#[test]
fn motion_can_be_switched_off_for_good() {
    let menu = Driver::menu().press("m").shows("Motion is off").restart();
    let driver = menu.click("Connect Four").press("⏎4").shows("(X)");
    assert_eq!(driver.event_loop.app.deadline(), None);
}

#[test]
fn a_disc_waits_above_the_column_of_the_cursor() {
    // The screen's columns of the waiting disc, and of the bracketed name on the rack's foot.
    let disc_and_cursor = |keys| {
        let (row_above_rack, row_of_foot) = (2, 21);
        let text = Driver::of(preset("connect-four", "4")).press(keys).text();
        let column =
            |row: usize, symbol| text.lines().nth(row)?.chars().position(|shown| shown == symbol);
        (column(row_above_rack, 'O').unwrap(), column(row_of_foot, '[').unwrap() + 1)
    };
    let (disc, cursor) = disc_and_cursor("");
    assert_eq!(disc, cursor);
    let two_cells = 12;
    assert_eq!(disc_and_cursor("←←"), (disc - two_cells, cursor - two_cells));
}

#[test]
fn a_click_anywhere_in_a_column_drops_a_disc_there() {
    // The first click is on the name of column 6, and the second is above column 1.
    Driver::of(preset("connect-four", ""))
        .click("6     7")
        .click_at(8, 1)
        .shows("O plays column 1");
}

#[test]
fn twenty_by_twenty_is_whole_in_a_small_window() {
    let mut driver =
        Driver::of(grid(20, 5, 2, "a1 t20")).shows("a b c d e f g h i j k l m n o p q r s t");
    let text = driver.text();
    assert!(
        text.contains("20  ┌") && text.contains(" 1  ●") && !text.contains(['▲', '▼']),
        "{text}"
    );
}

#[test]
fn the_cursor_never_hides_the_last_stone_and_numbers_come_on_request() {
    for side in [15, 19] {
        let on_it = Driver::of(grid(side, 5, 2, "a1")).press("⏎").shows("[◉]");
        let beside = on_it.press("→").shows("◉").shows("[");
        beside.lacks(" 2─").press("→→#").lacks("◉").lacks("●");
    }
    Driver::of(preset("gomoku", "a8 b8 c8")).press("#").shows(" 1  2  3 ");
}

#[test]
fn without_colour_the_sides_and_a_win_still_show() {
    // Each preset, with two lists of moves that fill the same cells but differ in who has which.
    let pairs = [
        ("classic", "a1 b2", "b2 a1"),
        ("connect-four", "1 2 3", "2 1 3"),
        ("gomoku", "a1 b1 c1", "b1 a1 c1"),
        ("three-player", "a1 b1 c1", "b1 a1 c1"),
        ("ultimate", "e5 d4 b2 d6 b8", "e5 d6 b8 d4 b2"),
    ];
    for (name, one, other) in pairs {
        for (ascii, (width, height)) in [(false, (80, 24)), (true, (80, 24)), (false, (140, 45))] {
            let board = |moves| {
                let buffer = in_theme(preset(name, moves), "mono", ascii).buffer(width, height);
                assert!(
                    buffer
                        .content
                        .iter()
                        .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
                );
                // Only the left half is compared, since the move list on the right always differs.
                let left = buffer
                    .content
                    .chunks(width.into())
                    .flat_map(|row| &row[..usize::from(width) / 2]);
                left.map(|cell| cell.symbol().to_string()).collect::<String>()
            };
            assert_ne!(board(one), board(other), "{name}");
        }
    }
    in_theme(preset("connect-four", "1 1 2 2 3 3 4"), "mono", false).shows("★X★█│█★X★");
    in_theme(preset("gomoku", "a1 a2 b1 b2 c1 c2 d1 d2 e1"), "mono", false).shows("◉  ◉  ◉  ◉  ◉");
}
