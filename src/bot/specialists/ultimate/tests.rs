//! Tests the compact position against the engine's rules, and the search against plain minimax.

use rand::seq::IndexedRandom;

use super::evaluator::Accumulator;
use super::*;
use crate::bot::search::hardware::with_best_simd;
use crate::bot::search::vectors::Portable;
use crate::bot::specialists::short_score::{is_forced, plies_to};
use crate::bot::specialists::testing::{Minimax, after, plies_to_end};

/// Every position of a random game, up to its end.
fn random_game(seed: u64) -> impl Iterator<Item = Game> {
    let mut rng = seeded_rng(Some(seed));
    std::iter::successors(Rules::preset("ultimate").map(Game::new), move |game| {
        let mut next = game.clone();
        next.play(*game.legal_moves().choose(&mut rng)?).unwrap();
        Some(next).filter(|next| !next.status().is_over())
    })
}

fn position(game: &Game) -> Position {
    Position::of(game, Symmetry::default())
}

#[test]
fn the_moves_and_the_wins_match_the_engines_under_every_symmetry() {
    for seed in 0..64 {
        let symmetry = Symmetry(seed as u8 % Symmetry::COUNT);
        for mut game in random_game(seed) {
            let (position, mut moves) = (Position::of(&game, symmetry), game.legal_moves());
            let square = |mv: &Move| Square::of(*mv).transformed(symmetry);
            moves.sort_by_key(|mv| square(mv).0);
            assert!(position.squares().eq(moves.iter().map(square)), "{}", game.move_list());
            moves.retain(|&mv| after(&mut game, mv, |game| game.status().winner().is_some()));
            assert_eq!(position.winning_square(), moves.first().map(square));
        }
    }
}

#[test]
fn an_incremental_estimate_equals_a_portable_one_from_scratch() {
    for seed in 0..16 {
        let (mut before, mut accumulator) =
            (Position::START, Accumulator::of(&NETWORK, &Position::START));
        for game in random_game(seed).skip(1) {
            let (now, board) = (position(&game), Square::of(game.last_move().unwrap()).board());
            let incremental = with_best_simd!(|vectors| {
                accumulator.update(vectors, &NETWORK, board, [&before, &now]);
                accumulator.estimate(vectors, &NETWORK, &now)
            });
            assert_eq!(
                incremental,
                Accumulator::of(&NETWORK, &now).estimate(Portable, &NETWORK, &now)
            );
            before = now;
        }
    }
}

#[test]
fn near_the_end_the_score_and_the_move_are_those_of_minimax_on_any_number_of_threads() {
    // How many losses, draws and wins were tested.
    let mut results = [0; 3];
    for seed in 0..150 {
        let Some(mut game) = random_game(seed).find(|game| position(game).free_cells <= 11) else {
            continue;
        };
        let mut minimax = Minimax::default();
        let (value, score) =
            (minimax.value(&mut game), assess(&game, &Budget::unlimited()).unwrap().score);
        assert_eq!((score.signum(), is_forced(score)), (value.signum(), value != 0), "seed {seed}");
        // The search may find a slower win than the quickest, which is the one that minimax finds.
        assert!(value <= 0 || plies_to(score) >= plies_to_end(value), "seed {seed}");
        let budget = Budget::unlimited().with_threads(1 + seed as usize % 3);
        let mv = player(game.rules(), seed).unwrap().choose(&game, &budget).unwrap();
        assert_eq!(minimax.value_of(&mut game, mv).signum(), value.signum(), "seed {seed}");
        results[(1 + value.signum()) as usize] += 1;
    }
    assert!(results.iter().all(|&count| count >= 5), "{results:?}");
}
