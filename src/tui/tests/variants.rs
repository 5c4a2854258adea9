//! The game screen under other rules: wild, vanishing marks, the cube, renju and so on.

use super::*;

#[test]
fn a_key_picks_the_mark_to_place() {
    let driver =
        Driver::of(preset("wild", "")).shows("places an X").press("o").shows("places an O");
    driver
        .press("5")
        .shows("Player 1 plays the centre with an O")
        .press("1")
        .press("9")
        .shows("Player 1 completes three O's");
}

#[test]
fn the_mark_that_goes_next_says_so() {
    Driver::of(preset("infinite", "a1 b2 c1 b1 b3"))
        .lacks("goes next")
        .press("4")
        .shows("goes next");
}

#[test]
fn the_cursor_goes_from_layer_to_layer_and_shows_its_lines() {
    let marked_cells = |driver: &mut Driver| driver.text().matches('+').count();
    // Seven lines run through an inner cell of the cube, and four through a cell of an edge. Each
    // line has three other cells, which are marked with a `+`.
    let mut driver = Driver::of(preset("qubic", "")).shows("layer 1").shows("layer 4");
    assert_eq!(marked_cells(&mut driver), 7 * 3);
    let mut driver = driver.press("ll");
    assert_eq!(marked_cells(&mut driver), 4 * 3);
    driver.press("⏎").shows("X plays a3/3");
}

#[test]
fn a_forbidden_point_is_marked_and_says_why() {
    let driver = Driver::of(preset("renju", "f8 a1 g8 a3 h6 a5 h7 a7")).shows("h8 is forbidden");
    driver.press("⏎").shows("Black to move").press("l").shows("×");
}

#[test]
fn each_stone_of_a_turn_has_its_own_number() {
    Driver::of(preset("connect6", "j10 a1 b1 c3 d3")).shows("3. b1").shows("5. d3");
}

#[test]
fn exact_five_is_an_option_of_gomoku() {
    let options = Driver::menu().click("Gomoku").click("Options").shows("win too");
    options.click("win too").shows("don't count").press("⏎").shows("exactly 5");
    Driver::menu().click("More games").shows("Renju").lacks("exact five");
}

#[test]
fn a_capital_c_begins_a_move_and_does_not_change_the_theme() {
    Driver::of(preset("gomoku", "")).press("C3⏎").shows("Black plays c3");
}

#[test]
fn a_typed_cell_gets_the_mark_that_is_picked() {
    Driver::of(preset("wild", ""))
        .press("ob2⏎")
        .shows("the centre with an O")
        .press("b⏎")
        .shows("b2=X");
}

#[test]
fn an_r_begins_a_move_where_there_is_nothing_to_redo() {
    Driver::of(preset("connect6", "")).press("r10⏎").shows("Black plays r10");
    #[cfg(feature = "chess")]
    Driver::of(preset("chess", "a4 e5 Ra3 d5")).press("rb3⏎").shows("White plays Rb3");
}

#[test]
fn the_help_teaches_each_variant_in_three_lines() {
    for name in
        ["infinite", "wild", "notakto", "order-and-chaos", "qubic", "torus", "connect6", "renju"]
    {
        let lines = crate::text::wrap(&Rules::preset(name).unwrap().explain().join(" "), 72);
        assert!(lines.len() <= 3, "{lines:#?}");
    }
}

#[test]
fn where_the_players_share_marks_the_banner_says_how_the_game_was_won() {
    Driver::of(preset("wild", "a1=O b1=O c1=O")).shows("★ Player 1 completes three O's and wins ★");
    Driver::of(preset("notakto", "a1 b1 c3 c1"))
        .shows("Player 1 wins: Player 2 completed three X's");
    Driver::of(preset("order-and-chaos", "a1=O b1=O c1=O d1=O e1=O"))
        .shows("Player 1 wins for order");
    Driver::of(preset("notakto", "a1 b1")).press("v").shows("no X").lacks("X!");
}

#[test]
fn the_cube_has_its_score_under_it_whatever_the_message() {
    Driver::of(preset("qubic", "")).press("⏎").shows("X plays").shows("Player 2 0");
}
