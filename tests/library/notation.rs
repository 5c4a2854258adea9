//! Reading moves and lists of moves from text.

use crate::{classic, grid_game, k_in_a_row};

#[test]
fn moves_read_in_any_case_with_commas_spaces_or_nothing_between() {
    let game = grid_game(k_in_a_row(30, 30, 5), " H8i9j7,AA1,\tad30 ");
    assert_eq!(game.move_list(), "h8 i9 j7 aa1 ad30");
}

#[test]
fn a_bad_item_is_named_with_its_place_and_its_kind() {
    let cases = [
        ("b2 zz", 2, "syntax"),
        ("22", 1, "syntax"),
        ("a1 é1", 2, "syntax"),
        ("a-1", 1, "syntax"),
        ("resign:9", 1, "syntax"),
        ("a0", 1, "out_of_bounds"),
        ("a99999999999999999999", 1, "out_of_bounds"),
        ("zzzzzzzz1", 1, "out_of_bounds"),
        ("b2a1b2", 3, "occupied"),
        ("a1 b1 a2 b2 a3 z9", 6, "game_over"),
    ];
    for (list, ply, code) in cases {
        let error = classic("").play_list(list).unwrap_err();
        assert_eq!((error.ply(), error.reason().code()), (ply, code), "{list}");
    }
}

#[test]
fn quoted_input_is_short_and_holds_no_control_character() {
    let message = classic("").parse_move(&"\x1b[2J".repeat(99)).unwrap_err().to_string();
    assert!(!message.contains('\x1b') && message.len() < 120, "{message}");
}
