//! Checks the Connect Four specialist against plain minimax, which knows only the engine's rules,
//! and checks the opening books against each other.

use std::collections::HashMap;

use rand::seq::IndexedRandom;

use super::position::{Position, Score};
use super::transposition::{Bounds, BoundsTable};
use super::*;
use crate::bot::specialists::testing::{Minimax, plies_to_end, prove};
use crate::bot::{Aim, BotRng, Budget, seeded_rng};
use crate::engine::{Game, Size, WinCondition};

/// Odd and even sides, the widest and the highest boards, and two that fill all 64 bits.
const SIZES: [(u8, u8); 10] =
    [(4, 4), (5, 4), (4, 5), (5, 5), (7, 6), (8, 7), (7, 3), (12, 3), (16, 3), (3, 19)];

const MEMORY: usize = 64 << 20;

fn game_after(width: u8, height: u8, moves: &str) -> Game {
    let rules = GridRules::new(Size::new(width, height).unwrap(), WinCondition::line(4));
    let mut game = Game::new(Rules::grid("Test", rules.gravity(true)).unwrap());
    game.play_list(moves).unwrap();
    game
}

fn free_cells(game: &Game) -> usize {
    game.rules().size().area() - game.plies()
}

/// A game with `free` cells left, by random moves that make no four and seldom allow one.
fn random_game(width: u8, height: u8, free: usize, rng: &mut BotRng) -> Game {
    let mut game = game_after(width, height, "");
    let geometry = geometry_for(game.rules()).unwrap();
    while free_cells(&game) > free {
        let position = Position::of(geometry, &game).unwrap();
        let quiet = position.playable(geometry) & !position.my_threats;
        let safe = quiet & position.safe_moves(geometry);
        let moves: Vec<_> = bitboard::each_cell(if safe == 0 { quiet } else { safe }).collect();
        match moves.choose(rng) {
            Some(&cell) => _ = game.play(geometry.move_to(cell)).unwrap(),
            // Every move would end the game, so start again.
            None => game.seek(0),
        }
    }
    game
}

/// Plays `games` random games until 12 cells are free. Returns every position that can follow from
/// those, each with its true score.
fn endgames(
    width: u8,
    height: u8,
    games: u32,
    rng: &mut BotRng,
) -> (Geometry, Vec<(Position, Score)>) {
    let geometry = Geometry::new(width.into(), height.into()).unwrap();
    let (mut minimax, mut scored) = (Minimax::default(), Vec::new());
    for _ in 0..games {
        minimax.walk(&mut random_game(width, height, 12, rng), &mut |game, value| {
            // For a draw `left_free` means nothing, but the sign of 0 makes the score 0.
            let left_free = free_cells(game) as Score - plies_to_end(value) as Score;
            scored.push((
                Position::of(geometry, game).unwrap(),
                value.signum() * (left_free / 2 + 1),
            ));
        });
    }
    (geometry, scored)
}

#[test]
fn verdicts_distances_and_best_moves_are_those_of_minimax() {
    let mut rng = seeded_rng(Some(1));
    for (width, height) in SIZES {
        for aim in [Aim::Verdict, Aim::Distance] {
            let mut prover = prover(game_after(width, height, "").rules(), MEMORY, false).unwrap();
            let mut minimax = Minimax::default();
            for free in (1..=11).cycle().take(33) {
                let mut game = random_game(width, height, free, &mut rng);
                while let Some(proof) = prove(&mut *prover, &game, aim) {
                    minimax.check(&mut game, aim, proof);
                    game.play(proof.best()).unwrap();
                }
                assert!(game.status().is_over());
            }
        }
    }
}

#[test]
fn claimeven_never_claims_more_than_minimax_finds() {
    let (mut rng, mut claims) = (seeded_rng(Some(2)), 0);
    for (width, height) in SIZES {
        let (geometry, endgames) = endgames(width, height, 8, &mut rng);
        for (position, score) in &endgames {
            assert!(
                !claimeven::holds_below(geometry, position, *score),
                "{geometry:?} {position:?}"
            );
            claims += u32::from(claimeven::holds_below(geometry, position, score + 1));
        }
    }
    assert!(claims > 1_000, "{claims}");
}

#[test]
fn the_short_cuts_for_three_rows_agree_with_minimax() {
    let (mut rng, mut claims) = (seeded_rng(Some(4)), 0);
    for width in [5, 6, 7, 12] {
        let ((geometry, endgames), mut by_key) = (endgames(width, 3, 4, &mut rng), HashMap::new());
        for (position, score) in &endgames {
            assert_eq!(*by_key.entry(three_rows::key(geometry, position)).or_insert(score), score);
            assert!(
                *score <= 0 || !three_rows::column_pairs_hold(geometry, position),
                "{position:?}"
            );
            claims += u32::from(three_rows::column_pairs_hold(geometry, position));
        }
        assert!(by_key.len() < endgames.len());
    }
    assert!(claims > 100, "{claims}");
}

#[test]
fn a_table_keeps_apart_keys_that_differ_only_above_what_it_stores() {
    // An entry stores 48 bits, so these 16 keys of 52 bits differ only in bits that it leaves out.
    let (key_bits, nodes) = (52, 1);
    let table = BoundsTable::new(BoundsTable::least_bytes(key_bits)).unwrap();
    let cases =
        (0..16).map(|high| ((high as u64) << 48 | 12_345, Bounds { lower: -high, upper: high }));
    cases.clone().for_each(|(key, bounds)| table.set(key, bounds, nodes));
    for table in [&table.grown_to(1 << 16).unwrap(), &table] {
        assert!(cases.clone().all(|(key, bounds)| table.get(key) == bounds));
        assert_eq!(table.get(54_321), Bounds::UNKNOWN);
    }
}

#[test]
fn the_book_answers_every_defence_in_the_first_moves_and_keeps_its_verdicts() {
    let geometry = Geometry::STANDARD;
    let mut count = 0;
    for (position, verdict, best) in book::entries(book::TEXT) {
        let next = position.after(geometry, best);
        assert_eq!(best & position.playable(geometry), best);
        for reply in bitboard::each_cell(next.playable(geometry)) {
            match book::EXPERT_BOOK.look_up(geometry, &next.after(geometry, reply)) {
                Some((later, _)) => assert!(later >= verdict),
                // The book may end only after the first six stones.
                None => assert!(openings::discs(&position) >= 6),
            }
        }
        count += 1;
    }
    assert_eq!(count, book::TEXT.lines().count());
}

#[test]
fn the_solvers_book_agrees_with_itself_and_with_experts_book() {
    let (geometry, mut compared) = (Geometry::STANDARD, 0);
    let entries = Vec::from_iter(openings::entries());
    assert_eq!(entries.len(), 129_498);
    assert_eq!(entries.len(), openings::TEXT.lines().map(str::len).sum::<usize>());
    for (position, verdict, best) in entries {
        assert_eq!(best & position.playable(geometry), best);
        assert!(
            book::EXPERT_BOOK
                .look_up(geometry, &position)
                .is_none_or(|(other, _)| other == verdict)
        );
        for cell in bitboard::each_cell(position.playable(geometry)) {
            let Some((reply, _)) = openings::look_up(geometry, &position.after(geometry, cell))
            else {
                continue;
            };
            assert!(if cell == best {
                reply.reversed() == verdict
            } else {
                reply.reversed() <= verdict
            });
            compared += 1;
        }
    }
    // Every move from a position with fewer than eight stones leads to another entry, unless it
    // wins.
    assert!(compared > 250_000, "{compared}");
}

#[test]
fn experts_move_always_keeps_the_verdict() {
    let mut rng = seeded_rng(Some(3));
    for seed in 0..20 {
        let (mut game, mut minimax) = (random_game(5, 4, 12, &mut rng), Minimax::default());
        let mv = player(game.rules(), 1 << 20, seed)
            .unwrap()
            .choose(&game, &Budget::unlimited())
            .unwrap();
        assert_eq!(minimax.value_of(&mut game, mv).signum(), minimax.value(&mut game).signum());
    }
}
