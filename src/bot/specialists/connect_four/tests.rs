//! Each fast path beside a plain twin, which knows only the referee's rules.

use std::collections::HashMap;

use rand::seq::IndexedRandom;

use super::position::{Position, Score};
use super::transposition::{Bounds, SharedTable};
use super::*;
use crate::bot::specialists::testing::{Minimax, prove};
use crate::bot::{Aim, BotRng, Budget, seeded_rng};
use crate::engine::{Game, Size, WinCondition};

/// Odd and even sides, the widest and the highest racks, and two that fill the whole word.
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
    let rack = rack_for(game.rules()).unwrap();
    while free_cells(&game) > free {
        let position = Position::of(rack, &game).unwrap();
        let quiet = position.playable(rack) & !position.my_threats;
        let safe = quiet & position.safe_moves(rack);
        let moves: Vec<_> = bitboard::each(if safe == 0 { quiet } else { safe }).collect();
        match moves.choose(rng) {
            Some(&cell) => _ = game.play(rack.move_to(cell)).unwrap(),
            None => game.seek(0),
        }
    }
    game
}

/// Every position that can follow `games` random ones with 12 free cells, with its true score.
fn endgames(width: u8, height: u8, games: u32, rng: &mut BotRng) -> (Rack, Vec<(Position, Score)>) {
    let rack = Rack::new(width.into(), height.into()).unwrap();
    let (mut minimax, mut scored) = (Minimax::default(), Vec::new());
    for _ in 0..games {
        minimax.walk(&mut random_game(width, height, 12, rng), &mut |game, value| {
            let left_free = free_cells(game) as Score - (100 - value.abs());
            scored.push((Position::of(rack, game).unwrap(), value.signum() * (left_free / 2 + 1)));
        });
    }
    (rack, scored)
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
fn following_up_never_claims_more_than_minimax_finds() {
    let (mut rng, mut claims) = (seeded_rng(Some(2)), 0);
    for (width, height) in SIZES {
        let (rack, endgames) = endgames(width, height, 8, &mut rng);
        for (position, score) in &endgames {
            assert!(!claimeven::holds_below(rack, position, *score), "{rack:?} {position:?}");
            claims += u32::from(claimeven::holds_below(rack, position, score + 1));
        }
    }
    assert!(claims > 1_000, "{claims}");
}

#[test]
fn the_short_cuts_for_flat_boards_agree_with_minimax() {
    let (mut rng, mut claims) = (seeded_rng(Some(4)), 0);
    for width in [5, 6, 7, 12] {
        let ((rack, endgames), mut by_key) = (endgames(width, 3, 4, &mut rng), HashMap::new());
        for (position, score) in &endgames {
            assert_eq!(*by_key.entry(three_rows::key(rack, position)).or_insert(score), score);
            assert!(*score <= 0 || !three_rows::column_pairs_hold(rack, position), "{position:?}");
            claims += u32::from(three_rows::column_pairs_hold(rack, position));
        }
        assert!(by_key.len() < endgames.len());
    }
    assert!(claims > 100, "{claims}");
}

#[test]
fn a_table_keeps_apart_keys_that_differ_only_above_what_it_stores() {
    let table = SharedTable::new(SharedTable::least_bytes(52)).unwrap();
    let cases =
        (0..16).map(|high| ((high as u64) << 48 | 12_345, Bounds { lower: -high, upper: high }));
    cases.clone().for_each(|(key, bounds)| table.set(key, bounds, 1));
    for table in [&table.grown_to(1 << 16).unwrap(), &table] {
        assert!(cases.clone().all(|(key, bounds)| table.get(key) == bounds));
        assert_eq!(table.get(54_321), Bounds::UNKNOWN);
    }
}

#[test]
fn the_book_answers_every_defence_in_the_first_moves_and_keeps_its_verdicts() {
    let rack = Rack::STANDARD;
    let mut count = 0;
    for (position, verdict, best) in book::entries(book::TEXT) {
        let next = position.after(rack, best);
        assert_eq!(best & position.playable(rack), best);
        for reply in bitboard::each(next.playable(rack)) {
            match book::EXPERTS.look_up(rack, &next.after(rack, reply)) {
                Some((later, _)) => assert!(later >= verdict),
                None => assert!(42 - position.free >= 6),
            }
        }
        count += 1;
    }
    assert_eq!(count, book::TEXT.lines().count());
}

#[test]
fn the_book_of_openings_agrees_with_itself_and_with_experts() {
    let (rack, mut compared) = (Rack::STANDARD, 0);
    let entries = Vec::from_iter(openings::entries());
    assert_eq!(entries.len(), 129_498);
    assert_eq!(entries.len(), openings::TEXT.lines().map(str::len).sum::<usize>());
    for (position, verdict, best) in entries {
        assert_eq!(best & position.playable(rack), best);
        assert!(book::EXPERTS.look_up(rack, &position).is_none_or(|(other, _)| other == verdict));
        for cell in bitboard::each(position.playable(rack)) {
            let Some((reply, _)) = openings::look_up(rack, &position.after(rack, cell)) else {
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
    // Every move but those of the last positions leads to another entry.
    assert!(compared > 250_000, "{compared}");
}

#[test]
fn expert_never_lets_a_verdict_slip() {
    let mut rng = seeded_rng(Some(3));
    for seed in 0..20 {
        let (mut game, mut minimax) = (random_game(5, 4, 12, &mut rng), Minimax::default());
        let mv = player(game.rules(), seed).unwrap().choose(&game, &Budget::unlimited()).unwrap();
        assert_eq!(minimax.value_of(&mut game, mv).signum(), minimax.value(&mut game).signum());
    }
}
