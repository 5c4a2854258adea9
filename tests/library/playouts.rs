//! Seeded random games, checked at every step against plain scans.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tictactoe::{Command, Seat};

use crate::{grid_game, k_in_a_row, naive};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_win_check_agrees_with_a_scan_of_the_whole_board(
        (width, height, k) in (3..=12_u8, 3..=12_u8).prop_flat_map(|(w, h)| (Just(w), Just(h), 2..=w.max(h).min(6))),
        players in 2..=6_u8,
        dice in prop::collection::vec(any::<u16>(), 0..250),
    ) {
        let mut game = grid_game(k_in_a_row(width, height, k).players(players), "");
        for roll in dice {
            let moves = game.legal_moves();
            if moves.is_empty() || (roll % 5 == 0 && game.plies() > 0) {
                game.apply(Seat::FIRST, Command::Undo)?;
                continue;
            }
            let mover = game.status().turn().unwrap();
            prop_assert_eq!(mover.index(), game.plies() % usize::from(players));
            game.play(moves[usize::from(roll) % moves.len()])?;

            let in_lines = naive::cells_in_lines(&game, mover, |run| run >= k.into());
            prop_assert_eq!(game.status().winner(), (!in_lines.is_empty()).then_some(mover));
            prop_assert_eq!(game.status().is_over(), !in_lines.is_empty() || moves.len() == 1);
            prop_assert_eq!(game.winning_cells(), in_lines);
        }
    }
}

#[test]
fn the_longest_line_is_seen_when_its_middle_is_filled_last() {
    let mut game = grid_game(k_in_a_row(99, 99, 99), "");
    for step in (0..49).chain((49..99).rev()) {
        assert!(!game.status().is_over());
        game.play(tictactoe::Move::at(tictactoe::Cell::new(step, step))).unwrap();
        if step != 49 {
            game.play(tictactoe::Move::at(tictactoe::Cell::new((step + 1) % 99, step))).unwrap();
        }
    }
    assert_eq!((game.status().winner(), game.winning_cells().len()), (Some(Seat::FIRST), 99));
}
