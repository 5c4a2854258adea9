//! Tests that the network's estimate doesn't depend on how a position was reached, and that it is
//! right where one side is plainly ahead.

use rand::RngExt;

use super::*;
use crate::bot::search::vectors::Portable;
use crate::bot::specialists::gomoku::board::Board;
use crate::bot::specialists::network::ODDS;

#[test]
fn an_incremental_estimate_equals_a_portable_one_from_scratch() {
    for (seed, rule) in (0..6).zip(FiveRule::ALL.into_iter().cycle()) {
        let (mut rng, network) = (seeded_rng(Some(seed)), network_for(rule));
        let mut board = Board::new(Size::new(15, 12 + seed as u8).unwrap(), rule);
        let mut evaluator = Evaluator::new(network);
        for _ in 0..400 {
            match rng.random_range(0..5) {
                0 | 1 => board.undo(),
                _ => board.place(*Vec::from_iter(board.free()).choose(&mut rng).unwrap()),
            }
            if rng.random_bool(0.3) {
                let afresh = Evaluator::new(network).estimate_with(Portable, &board);
                assert_eq!(evaluator.estimate(&board), afresh, "{rule:?}, seed {seed}");
            }
        }
    }
}

/// Side 0's estimate after the sides have played `cells` in turn, each moved by `transform`.
fn estimate(rule: FiveRule, cells: [(u8, u8); 4], transform: fn((u8, u8)) -> (u8, u8)) -> i32 {
    let mut board = Board::new(Size::new(15, 15).unwrap(), rule);
    for (column, row) in cells.map(transform) {
        board.place(board.point(Cell::new(column, row)));
    }
    Evaluator::new(network_for(rule)).estimate(&board)
}

#[test]
fn stones_in_the_middle_beat_stones_in_the_corners_whichever_way_the_board_is_turned() {
    // The sides take turns. In `ahead` side 0 has the middle, and in `behind` it has the corners.
    let ahead = [(7, 7), (0, 0), (8, 7), (14, 0)];
    let behind = [(0, 0), (7, 7), (14, 0), (8, 7)];
    let quarter_turn = |(column, row): (u8, u8)| (14 - row, column);
    for rule in FiveRule::ALL {
        let [good, bad] = [ahead, behind].map(|cells| estimate(rule, cells, |cell| cell));
        assert!(good > ODDS && bad < -ODDS / 2, "{rule:?}: {good} and {bad}");
        assert_eq!(estimate(rule, ahead, quarter_turn), good);
    }
}
