//! Playouts: games of seeded random moves, in which the engine is checked after every move, partly
//! against a plain scan of the whole board.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tictactoe::{Cell, Command, Game, Mark, Move, Rules, Seat, Status};

use crate::{grid_game, k_in_a_row, naive};

/// All that a player can see of a position, and its hash.
fn fingerprint(game: &Game) -> (Status, u64, Vec<Option<Mark>>, Vec<Move>) {
    let marks = game.rules().size().cells().map(|cell| game.mark(cell)).collect();
    (game.status(), game.position_hash(), marks, game.legal_moves())
}

/// Every preset, and a few rule files that combine rules which no preset combines.
fn every_game() -> impl Iterator<Item = Rules> {
    let mixes = [
        "{size: 6x4, players: 4, misere: true, win: [{line: 3, exact: true}]}",
        "{size: 5x7, players: 3, gravity: true, win: [{line: 4, exact: true}, {shape: [X.X, .X., X..]}]}",
        "{size: 9x3, misere: true, gravity: true, win: [{shape: [XXX, X..]}]}",
    ];
    let presets = Rules::preset_names().map(|name| Rules::preset(name).unwrap());
    presets.chain(mixes.map(|file| Rules::parse(file).unwrap()))
}

#[test]
fn every_game_passes_the_playout_suite() {
    for rules in every_game() {
        assert_eq!(Rules::parse(rules.to_yaml()).as_ref(), Ok(&rules));
        for seed in 0..25 {
            play_out(&rules, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
    }
}

/// Plays one random game. At each move, checks that an illegal move is refused, that the move can be
/// written and read back, that a win is seen, and that undo and redo restore the position.
pub fn play_out(rules: &Rules, rng: &mut Xoshiro256PlusPlus) {
    let mut game = Game::new(rules.clone());
    while let Some(mover) = game.status().turn() {
        let (before, moves) = (game.clone(), game.legal_moves());
        let mut cell = || {
            Cell::new(
                rng.random_range(0..=rules.size().width()),
                rng.random_range(0..=rules.size().height()),
            )
        };
        // An arbitrary move, which may be off the board: from cell to cell in chess, or else one cell.
        let arbitrary =
            game.parse_move(&format!("{}{}", cell(), cell())).unwrap_or(Move::at(cell()));
        if !moves.contains(&arbitrary) {
            assert!(
                game.play(arbitrary).is_err() && game == before,
                "{arbitrary} after {}",
                game.move_list()
            );
        }

        let mv = *moves.choose(rng).unwrap();
        assert_eq!(game.parse_move(&mv.to_string()), Ok(mv));
        game.play(mv).unwrap();
        assert_eq!(before.parse_move(&game.label(game.history().len() - 1).unwrap()), Ok(mv));
        if let Some(meets_a_condition) = naive::meets_a_condition(&game, mover) {
            let is_decided = !game.is_playing(mover) || game.status().winner() == Some(mover);
            assert_eq!(
                is_decided,
                meets_a_condition,
                "{} after {}",
                rules.to_yaml(),
                game.move_list()
            );
        }

        let after = game.clone();
        game.apply(mover, Command::Undo).unwrap();
        assert_eq!(fingerprint(&game), fingerprint(&before));
        game.apply(mover, Command::Redo).unwrap();
        assert_eq!(game, after);
    }
    assert_eq!(crate::game_after(rules.clone(), &game.move_list()), game);
}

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
        rolls in prop::collection::vec(any::<u16>(), 0..250),
    ) {
        let mut game = grid_game(k_in_a_row(width, height, k).players(players), "");
        let mut earlier = Vec::new();
        // Each roll picks a move, or one time in five an undo.
        for roll in rolls {
            let moves = game.legal_moves();
            if moves.is_empty() || (roll % 5 == 0 && game.plies() > 0) {
                game.apply(Seat::FIRST, Command::Undo)?;
                prop_assert_eq!(Some(fingerprint(&game)), earlier.pop());
                continue;
            }
            earlier.push(fingerprint(&game));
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
    // X fills the diagonal from both ends, and O plays beside it.
    for step in (0..49).chain((49..99).rev()) {
        assert!(!game.status().is_over());
        game.play(Move::at(Cell::new(step, step))).unwrap();
        if step != 49 {
            game.play(Move::at(Cell::new((step + 1) % 99, step))).unwrap();
        }
    }
    assert_eq!((game.status().winner(), game.winning_cells().len()), (Some(Seat::FIRST), 99));
}
