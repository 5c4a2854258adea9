//! The playouts' board against the engine, and the search against alpha-beta.

use rand::seq::IndexedRandom;

use super::board::{Board, Breadth};
use super::layout::Layout;
use super::*;
use crate::bot::interface::{Budget, seeded_rng};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::score::DECISIVE;
use crate::engine::{Seat, SeatSet, Status};

const RULES: [&str; 12] = [
    "size: 5x4, gravity: true, win: {line: 3}",
    "size: 5x4, gravity: true, wrap: true, per_turn: 2, first_turn: 1, win: {line: 4}",
    "size: 5x4, gravity: true, win: {line: 3, exact: true}",
    "size: 4, gravity: true, per_turn: 3, win: [{line: 4}, {shape: [XX, XX]}]",
    "size: 4, misere: true, blocked: [b2], win: {line: 3}",
    "size: 4, gravity: true, misere: true, per_turn: 2, win: {line: 3}",
    "size: 4, marks: any, win: {line: 4}",
    "size: 5x4, gravity: true, marks: any, win: {line: 4}",
    "size: 4, marks: shared, misere: true, win: {line: 3}",
    "size: 5x4, gravity: true, marks: any, breaker: true, win: {line: 4, exact: true}",
    "size: 5, players: 3, misere: true, win: {line: 3}",
    "size: 12x10, players: 4, gravity: true, first_turn: 2, win: {line: 4}",
];

/// Seeded random games under each of [`RULES`], to their ends.
fn random_games(each: usize) -> impl Iterator<Item = Game> {
    let mut rng = seeded_rng(Some(28));
    RULES.into_iter().flat_map(move |keys| vec![keys; each]).map(move |keys| {
        let mut game = Game::new(Rules::parse(format!("{{{keys}}}")).unwrap());
        while let Some(&mv) = game.legal_moves().choose(&mut rng) {
            game.play(mv).unwrap();
        }
        game
    })
}

#[test]
fn the_board_follows_the_engine_and_offers_only_legal_moves() {
    for game in random_games(40) {
        let layout = Layout::<2>::new(game.rules().as_grid().unwrap());
        let mut board = Board::of(&game.cut_to(0), &layout).unwrap();
        for (played, step) in game.history().iter().enumerate() {
            let before = game.cut_to(played);
            assert_eq!((board.mover, board.winners), (step.seat(), None), "{}", before.move_list());
            assert_eq!(board.hash(&layout), Board::of(&before, &layout).unwrap().hash(&layout));
            let (moves, legal) =
                (board.sensible_moves(Breadth::ForTheTree, &layout), before.legal_moves());
            assert!(
                moves.len() > 0
                    && (0..moves.len())
                        .all(|rank| legal.contains(&layout.to_move(moves.nth(rank))))
            );
            board.play(layout.to_placement(step.played().unwrap(), step.seat()), &layout);
        }
        let winners = match game.status() {
            Status::Won { seat, .. } => SeatSet::only(seat),
            _ => game.standing().playing,
        };
        assert_eq!(board.winners, Some(winners), "{}", game.move_list());
    }
}

/// Who wins a game for two with best play, by a search to its end.
fn winner_with_best_play(game: &Game) -> Option<Seat> {
    let Some(mover) = game.status().turn() else { return game.status().winner() };
    let settings = SearchSettings { skips_only_move: false, ..SearchSettings::FULL };
    let score = analyse(game, settings, &Budget::unlimited()).unwrap().score;
    let rival = game.rival_of(mover);
    (score.abs() >= DECISIVE).then_some(if score > 0 { mover } else { rival })
}

#[test]
fn near_the_end_of_a_game_the_search_keeps_the_result() {
    let (mut rng, mut checked) = (seeded_rng(Some(1)), 0);
    for game in random_games(25).filter(|game| game.rules().players() == 2) {
        let mut sampler = sampler(game.rules(), 16 << 20).unwrap();
        for plies in game.rules().size().area() - 9..game.plies() {
            let mut position = game.cut_to(plies);
            let stop = &mut StopCheck::new(&Budget::unlimited()).until_total(10_000);
            let best = sampler.sample(&position, &[], stop, &mut rng).unwrap().best;
            let winner = winner_with_best_play(&position);
            position.play(best).unwrap();
            let (moves, rules) = (position.move_list(), position.rules().summary());
            assert_eq!(winner_with_best_play(&position), winner, "{moves} in {rules}");
            checked += 1;
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn a_search_without_a_limit_on_time_ends_when_its_memory_is_full() {
    let game = Game::new(Rules::preset("connect-four").unwrap());
    let (mut stop, among) = (StopCheck::new(&Budget::unlimited()), &game.legal_moves()[..2]);
    let sample = sampler(game.rules(), 1 << 18).unwrap().sample(
        &game,
        among,
        &mut stop,
        &mut seeded_rng(Some(1)),
    );
    assert!(
        among.contains(&sample.unwrap().best) && (1_000..50_000).contains(&stop.nodes()),
        "{}",
        stop.nodes()
    );
}
