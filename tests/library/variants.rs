//! The rules of gravity, exact lines, shapes and misère, and the game of ultimate.

use tictactoe::{DrawReason, RegionState, Seat, Status, WinReason};

use crate::bots::choice;
use crate::{grid_game, k_in_a_row, perft, preset};

#[test]
fn connect_four_has_the_published_numbers_of_move_sequences() {
    let counts: Vec<_> =
        (1..=8).map(|depth| perft(&mut preset("connect-four", ""), depth)).collect();
    assert_eq!(counts, [7, 49, 343, 2_401, 16_807, 117_649, 823_536, 5_673_234]);
}

#[test]
fn under_gravity_a_move_is_a_column_by_digit_letter_or_cell() {
    assert_eq!(preset("connect-four", "4453 D, c2").move_list(), "d1 d2 e1 c1 d3 c2");
    assert_eq!(grid_game(k_in_a_row(12, 4, 4).gravity(true), "12 1").move_list(), "l1 a1");
    let cases = [
        ("1111111", "occupied"),
        ("a1 a1", "occupied"),
        ("a2", "illegal"),
        ("8", "out_of_bounds"),
        ("0", "out_of_bounds"),
        ("h", "out_of_bounds"),
        ("left", "syntax"),
    ];
    for (list, code) in cases {
        assert_eq!(
            preset("connect-four", "").play_list(list).unwrap_err().reason().code(),
            code,
            "{list}"
        );
    }
}

/// X holds a1 to f1 except for d1, where it would make six in a row.
const GAP_IN_SIX: &str = "a1 a15 b1 c15 c1 e15 e1 g15 f1 i15";

#[test]
fn six_in_a_row_wins_freestyle_but_not_exact_five() {
    assert_eq!(preset("gomoku", &format!("{GAP_IN_SIX} d1")).winning_cells().len(), 6);
    assert!(!preset("gomoku-exact", &format!("{GAP_IN_SIX} d1")).status().is_over());
}

#[test]
fn the_bot_agrees_with_the_referee_on_six_in_a_row() {
    // X can make six in a row on d1, and O threatens five on h12.
    let moves = "a1 h8 b1 h9 c1 h10 e1 h11 f1 o15 h7 o13";
    assert_eq!(choice(tictactoe::Level::Medium, &preset("gomoku", moves), 1).to_string(), "d1");
    assert_eq!(
        choice(tictactoe::Level::Medium, &preset("gomoku-exact", moves), 1).to_string(),
        "h12"
    );
}

#[test]
fn a_shape_wins() {
    let game = preset("squares", "a1 g7 b1 g5 a2 e7 b2");
    assert_eq!((game.status().winner(), game.winning_cells().len()), (Some(Seat::FIRST), 4));
}

#[test]
fn under_misere_whoever_completes_a_line_drops_out_and_the_last_left_wins() {
    let mut game = grid_game(k_in_a_row(5, 5, 2).players(3).misere(true), "a1 c1 e1 a2");
    assert_eq!((game.is_playing(Seat::FIRST), game.status()), (false, Status::Turn(Seat::SECOND)));
    game.play_list("c3 e2").unwrap();
    assert_eq!(game.status(), Status::Won { seat: Seat::SECOND, by: WinReason::RivalCompleted });
}

#[test]
fn under_misere_a_line_on_the_last_cell_still_loses() {
    assert_eq!(
        preset("misere", "a1 b1 c1 a2 b2 c2 b3 a3 c3").status().winner(),
        Some(Seat::SECOND)
    );
}

#[test]
fn ultimate_has_the_known_numbers_of_move_sequences() {
    let counts: Vec<_> = (1..=6).map(|depth| perft(&mut preset("ultimate", ""), depth)).collect();
    assert_eq!(counts, [81, 720, 6_336, 55_080, 473_256, 4_020_960]);
}

#[test]
fn being_sent_to_a_won_board_frees_the_choice_but_not_for_that_board() {
    let mut game = preset("ultimate", "e5 d4 b2 e4 e2 f4 h2");
    assert_eq!(game.regions()[4].state(), RegionState::Won(Seat::SECOND));
    // The eight open boards have 72 cells, of which three are taken.
    assert_eq!(game.legal_moves().len(), 72 - 3);
    assert_eq!(
        game.play_list("e6").unwrap_err().reason().to_string(),
        "the centre board is closed"
    );
}

#[test]
fn a_drawn_small_board_is_closed_and_counts_for_no_one() {
    let finished_games = (0..300).map(|seed| {
        let mut game = preset("ultimate", "");
        while !game.status().is_over() {
            game.play(choice(tictactoe::Level::Random, &game, seed * 100 + game.plies() as u64))
                .unwrap();
        }
        game
    });
    let mut drawn_boards = 0;
    for game in finished_games {
        let drawn: Vec<_> = game
            .regions()
            .into_iter()
            .filter(|region| region.state() == RegionState::Drawn)
            .collect();
        assert!(
            !game
                .winning_cells()
                .iter()
                .any(|&cell| drawn.iter().any(|region| region.contains(cell)))
        );
        let is_all_closed = game.regions().iter().all(|region| region.state() != RegionState::Open);
        assert!(is_all_closed || game.status() != Status::Drawn(DrawReason::BoardFull));
        drawn_boards += drawn.len();
    }
    assert!(drawn_boards > 20);
}
