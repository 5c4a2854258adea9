//! What the keys do.

use super::*;
use crate::session::{Session, Update};
use crate::table::{TableEvent, TableSender};

#[test]
fn the_cursor_starts_in_the_centre_stops_at_the_edge_and_stays_after_a_move() {
    Driver::classic()
        .press("⏎")
        .shows("X plays b2")
        .press("hhhh⏎")
        .shows("O plays a2")
        .press("kkk ")
        .shows("X plays a3");
}

#[test]
fn a_refused_move_says_why_and_costs_no_turn() {
    Driver::classic()
        .press("⏎⏎")
        .shows("b2 is already taken by X")
        .shows("O to move")
        .press(":z9⏎")
        .shows("z9 is off the board");
}

#[test]
fn a_move_can_be_typed_or_clicked() {
    let (column_of_c2, row_of_c2) = (38, 12);
    Driver::classic()
        .press(":A1⏎")
        .shows("X plays a1")
        .click_at(column_of_c2, row_of_c2)
        .shows("O plays c2");
}

#[test]
fn the_next_game_keeps_the_score_and_lets_the_other_player_open() {
    Driver::classic()
        .press("14253n")
        .shows("X to move  Player 2")
        .shows(" O  Player 1           1");
}

#[test]
fn escape_destroys_nothing() {
    Driver::classic()
        .press("5⎋⎋")
        .shows("X plays b2")
        .press("!⎋")
        .shows("O to move")
        .resigns()
        .shows("X wins: O resigned");
}

#[test]
fn a_key_release_is_not_a_second_press() {
    let mut driver = Driver::classic().press("⏎");
    let release = KeyEvent { kind: KeyEventKind::Release, ..KeyCode::Enter.into() };
    driver.send(Event::Key(release));
    driver.shows("X plays b2");
}

#[test]
fn the_set_up_screen_warns_of_a_dull_game() {
    // On a board 15 wide, the length of a winning line is set to 12, then to 3, and then to 5.
    let setup = Driver::menu()
        .options()
        .press(TO_WIDTH)
        .press("15↓↓12")
        .shows("nearly every game is a draw; try 5");
    let mut setup = setup.press("3").shows("the first player wins easily; try 5").press("→→");
    assert!(!setup.text().contains('!'));
    setup.press("⏎").shows("15×15 · 5 in a row");
}

#[test]
fn the_view_follows_the_cursor_to_the_far_corner() {
    Driver::of(grid(99, 5, 2, ""))
        .press(&"→↑".repeat(60))
        .press("⏎")
        .shows("Black plays cu99")
        .shows("[◉]");
}

#[test]
fn a_chosen_height_stays_when_the_width_passes_it() {
    Driver::menu().options().press(TO_WIDTH).press("↓6↑→→→→⏎").shows("7×6");
}

#[test]
fn leaving_a_game_under_way_takes_a_yes() {
    Driver::classic()
        .press("5n")
        .shows("Leave this game for the next?")
        .press("←")
        .shows("O to move")
        .answers("n")
        .answers("y")
        .shows("X to move  Player 2");
}

#[test]
fn digits_drop_discs_and_no_key_waits_for_one_to_land() {
    let mut driver = Driver::of(preset("connect-four", "")).press("444444");
    let discs = |driver: &mut Driver| {
        driver.text().lines().skip(3).filter(|row| row.contains("█X█")).count()
    };
    // No time has passed, so all six discs are still falling.
    assert_eq!(discs(&mut driver), 0);
    let driver = driver.shows("O plays column 4").press("4").shows("column 4 is full");
    let mut driver = driver.press("←⏎").shows("X plays column 3").after(300);
    assert_eq!((driver.event_loop.app.deadline(), discs(&mut driver)), (None, 3));
}

#[test]
fn in_ultimate_the_cursor_goes_to_the_board_in_play() {
    let driver =
        Driver::of(preset("ultimate", "")).press("↑⏎").shows("O to move, in the top middle board");
    let driver = driver.press("↓↓↓⏎").shows("you must play in the top middle board, d7 to f9");
    driver.press("→⏎").shows("O plays f8").press("⏎").shows("X plays h5");
    Driver::of(preset("ultimate", "d4")).press("⏎").shows("O plays b2");
}

#[test]
fn a_piece_is_picked_up_and_put_down_and_a_pawn_asks_what_to_become() {
    let driver = Driver::of(preset("chess", "e4 d5 exd5 c6 dxc6 Nf6 cxb7 e5"))
        .press("⏎")
        .shows("first pick up a piece");
    let driver =
        driver.press("←←←↑↑⏎↓⏎").shows("b7b6 is not a legal move").press("↑↑←⏎").shows("[♛ Queen]");
    let driver = driver.press("←⏎").shows("bxa8=N").press("u→↓⏎←↑⏎q").shows("bxa8=Q");
    driver.press("u→↓⏎←↑⏎").click("Rook").shows("bxa8=R");
}

#[test]
fn the_board_faces_a_lone_player_of_black() {
    Driver::seated(preset("chess", "e4 f5 Qh5"), &["bot:random", "human"])
        .shows("h    g    f")
        .shows("Black to move, in check")
        .press("↓↓←←⏎↑⏎")
        .shows("Qh5+         g6")
        .press("z")
        .shows("a    b    c");
}

#[test]
fn a_users_rule_files_are_in_the_menu_and_a_broken_one_says_why() {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("rules")).unwrap();
    std::fs::write(folder.path().join("rules/corners.yaml"), "size: 5\nwin: {shape: [XX, X.]}")
        .unwrap();
    std::fs::write(folder.path().join("oops.json"), "{\"sise\": 5}").unwrap();
    let driver = Driver::within(folder, Start::Menu, "dark", false)
        .click("More games")
        .click("! oops")
        .shows("unknown key");
    driver.click("corners").press("⏎").shows("corners · 5×5 · the shape XX/X.");
}

#[test]
fn the_view_goes_to_a_move_that_is_far_from_the_cursor() {
    // The last of the 99 columns is cu. The cursor stays in the middle, where column aw is in view.
    Driver::of(grid(99, 5, 2, "a1"))
        .shows("◉")
        .press(":cu99⏎")
        .shows(" cu")
        .press("←")
        .shows(" aw");
}

#[test]
fn an_update_from_a_table_that_was_left_is_dropped() {
    let driver = Driver::classic().press("5");
    let session = Session::new(Game::default(), []);
    let other = TableSender::new(&driver.event_loop.inbox.sender(), session.snapshot());
    other.send(TableEvent::Session(Update::Started));
    driver.press("1").shows("1. b2        2. a3");
}

#[test]
fn a_cell_that_is_typed_without_the_colon_is_that_cell() {
    Driver::of(preset("gomoku", ""))
        .press("k3⏎")
        .shows("Black plays k3")
        .press("c12⏎n5⏎")
        .shows("Black plays n5")
        .shows("k3        2. c12")
        .press("←7⏎")
        .shows("\"7\" is not a move");
    Driver::classic().press("c1⏎a1⏎").shows("1. c1        2. a1");
    Driver::of(preset("chess", ""))
        .press("Nf3⏎e5⏎")
        .shows("1. Nf3          e5")
        .press("nxe")
        .shows("Move: nxe");
}

#[test]
fn a_letter_with_two_meanings_does_nothing_until_the_next_key_or_a_pause_decides() {
    // A letter is held back for 700 milliseconds.
    let held = || {
        Driver::of(preset("gomoku", "h8"))
            .press("n")
            .after(699)
            .lacks("Leave this game for the next?")
    };
    held()
        .shows("the rest of the move")
        .press("5⏎")
        .shows("White plays n5")
        .after(5_000)
        .shows("n5");
    held().after(1).shows("Leave this game for the next?").lacks("the rest of the move");
    held().press(":").shows("Move:").lacks("Move: n");
    held().press("y").after(700).shows("Black to move  Player 2");
}

#[test]
fn a_release_or_a_resize_does_not_decide_what_a_letter_means() {
    let mut driver = Driver::of(preset("gomoku", "h8")).press("n");
    driver.send(Event::Key(KeyEvent { kind: KeyEventKind::Release, ..KeyCode::Char('n').into() }));
    driver.send(Event::Resize(80, 24));
    driver.press("5⏎").shows("White plays n5");
}

#[test]
fn a_cursor_key_acts_at_once_and_begins_a_move_however_late_the_rows_number_comes() {
    let driver = Driver::of(preset("gomoku", "")).press("lk⏎").shows("Black plays i9");
    driver.press("j").after(60_000).press("10⏎").shows("White plays j10");
}

#[test]
fn a_letter_is_a_command_at_once_where_no_move_can_follow() {
    Driver::of(preset("gomoku", "h8 resign:2")).press("n").shows("Black to move  Player 2");
}

#[test]
fn a_capital_begins_a_move_where_the_small_letter_is_a_command() {
    Driver::of(grid(21, 5, 2, "")).press("Q5⏎U5⏎").shows("White plays u5").shows("q5");
}

#[cfg(feature = "chess")]
#[test]
fn a_chess_move_may_begin_with_a_command_letter_or_a_cursor_key() {
    let driver = Driver::of(preset("chess", "h4 g5")).press("hxg5⏎").shows("White plays hxg5");
    driver.press("nh6⏎").shows("Black plays Nh6").press("e4⏎e5⏎ke2⏎").shows("White plays Ke2");
}

#[test]
fn a_columns_number_and_its_letter_both_drop_a_disc() {
    let mut driver = Driver::of(preset("connect-four", "")).press("c⏎3").shows("O plays column 3");
    // Had `c` changed the theme, the settings would have been saved.
    assert!(driver.text().contains("[3]") && !driver.folder.path().join("settings.json").exists());
    let wide = Game::new(Rules::parse("{size: 12x6, gravity: true, win: {line: 4}}").unwrap());
    Driver::of(wide).press("11⏎").shows("X plays column 11");
}

#[test]
fn the_prompt_reads_a_move_list_whole_or_not_at_all() {
    let driver = Driver::of(preset("connect-four", "")).press(":2217⏎").shows("O plays column 7");
    driver.press(":119⏎").shows("nothing was played: move 7").shows("X to move");
    Driver::of(preset("chess", "")).press(":d4 d5⏎").shows("1. d4           d5");
    Driver::seated(Game::default(), &["human", "bot"]).press(":a1 b1⏎").shows("only your own");
}

#[test]
fn alt_with_an_arrow_is_the_arrow_and_with_a_letter_nothing() {
    let mut driver = Driver::classic();
    for code in [KeyCode::Right, KeyCode::Char('c'), KeyCode::Char('f'), KeyCode::Char('5')] {
        driver.send(Event::Key(KeyEvent::new(code, KeyModifiers::ALT)));
    }
    let driver = driver.press("⏎").shows("X plays c2");
    // Had Alt with `c` changed the theme, the settings would have been saved.
    assert!(!driver.folder.path().join("settings.json").exists());
}

#[test]
fn a_letter_of_another_alphabet_warns_of_the_keyboard_layout_but_may_be_in_a_name() {
    let driver = Driver::menu().press("й").shows("Latin keyboard layout");
    driver.options().press(TO_SECOND_NAME).press("Юля⏎⏎").shows("Юля");
}
