//! Tests the prover against plain minimax, and then the judge and the generator.

use rand::seq::IndexedRandom;

use super::ply_limit::PlyLimit;
use super::prover::PuzzleProver;
use super::*;
use crate::bot::{StopSignal, seeded_rng};
use crate::engine::Rules;
use crate::minimax::plies_to_win;

/// The game after `moves`. `rules` is a preset's name, or the keys of a rule file.
fn game(rules: &str, moves: &str) -> Game {
    let rules =
        Rules::preset(rules).unwrap_or_else(|| Rules::parse(format!("{{{rules}}}")).unwrap());
    let mut game = Game::new(rules);
    game.play_list(moves).unwrap();
    game
}

/// Plays `games` random games under `rules`. In the last seven positions of each, and for both
/// seats, the prover and plain minimax must find the same distance for a win within `plies`.
fn agrees_with_minimax(rules: &str, games: usize, plies: u32) {
    let (start, mut rng) = (game(rules, ""), seeded_rng(Some(7)));
    let mut prover = PuzzleProver::new(start.rules(), &StopSignal::default());
    for _ in 0..games {
        let mut game = start.clone();
        while let Some(&mv) = game.legal_moves().choose(&mut rng) {
            game.play(mv).unwrap();
        }
        for steps in (0..game.history().len()).rev().take(7) {
            game.seek(steps);
            for attacker in game.rules().seats() {
                let plain = plies_to_win(&mut game, attacker, plies);
                let proven =
                    prover.attack(&game, attacker).and_then(|mut attack| attack.distance(plies));
                assert_eq!(
                    proven.ok(),
                    Some(plain),
                    "{rules}: {attacker} after {}",
                    game.move_list()
                );
            }
        }
    }
}

#[test]
fn pruning_hides_no_win_in_a_plain_game() {
    agrees_with_minimax("size: 4, win: {line: 3}", 10, 5);
    agrees_with_minimax("size: 5, win: {line: 4}", 4, 5);
    agrees_with_minimax("size: 5, win: {line: 3, exact: true}", 3, 4);
    agrees_with_minimax("size: 4, win: [{line: 4}, {shape: [XX, XX]}]", 10, 6);
    agrees_with_minimax("size: 5x4, gravity: true, win: {line: 3}", 10, 6);
}

#[test]
fn pruning_hides_no_win_in_a_variant() {
    agrees_with_minimax("size: 4, wrap: true, blocked: [b2], win: {line: 4}", 15, 5);
    agrees_with_minimax("size: 3x3x3, win: {line: 3}", 3, 4);
    agrees_with_minimax("size: 7, renju: true, win: {line: 5}", 4, 4);
}

#[test]
fn a_turn_may_have_several_moves() {
    agrees_with_minimax("size: 4, per_turn: 2, first_turn: 1, win: {line: 4}", 25, 6);
    agrees_with_minimax("size: 4, per_turn: 3, win: {line: 4}", 10, 5);
    agrees_with_minimax("size: 4, per_turn: 2, gravity: true, win: {line: 4}", 15, 6);
    agrees_with_minimax("size: 4, per_turn: 2, win: {line: 3, exact: true}", 6, 5);
}

#[test]
fn a_game_may_end_on_either_seats_move_or_repeat_positions() {
    for rules in ["misere", "notakto", "wild", "infinite"] {
        agrees_with_minimax(rules, 4, 5);
    }
    agrees_with_minimax("size: 4x3, marks: any, breaker: true, win: {line: 3, exact: true}", 8, 4);
}

#[test]
fn a_ply_limit_counts_moves_as_the_game_does() {
    for moves in ["", "j10", "j10 a1"] {
        // These are Connect6's first turn of one stone, and the start and middle of a turn of two.
        let (game, attacker_to_move) = (game("connect6", moves), true);
        let agrees = |plies| {
            PlyLimit::new(&game, attacker_to_move, plies).attacker_moves()
                == game.own_moves_among(plies)
        };
        assert!((0..12).all(agrees));
    }
}

#[test]
fn a_search_that_is_cut_off_answers_nothing() {
    let game = game("connect-four", "4 4");
    let mut prover = PuzzleProver::new(game.rules(), &StopSignal::default());
    let too_little_for_nine_plies = 1_000;
    prover.effort.allow(too_little_for_nine_plies);
    assert!(prover.attack(&game, Seat::FIRST).and_then(|mut attack| attack.distance(9)).is_err());
}

/// Makes a puzzle of the position after `moves`, plays `tried` in it, and judges the last move.
fn ruling(rules: &str, moves: &str, tried: &str) -> Ruling {
    let puzzle = candidate::quickest_win(&game(rules, moves)).unwrap();
    puzzle.judge(&game(rules, &format!("{moves} {tried}")), &StopSignal::default()).unwrap()
}

fn fault(ruling: Ruling) -> Fault {
    let Ruling::Wrong { fault, .. } = ruling else { panic!("{ruling:?}") };
    fault
}

#[test]
fn every_move_that_is_as_quick_is_right_and_meets_the_longest_defence() {
    // After a1 b1, X has three ways to win in three moves. Each makes a threat that O must block.
    for (tried, block) in [("b2", "c3"), ("a2", "a3"), ("a3", "a2")] {
        let replies = vec![game("classic", "").parse_move(block).unwrap()];
        assert_eq!(ruling("classic", "a1 b1", tried), Ruling::Right { replies, is_solved: false });
    }
    for fork in ["a2", "a3"] {
        assert!(matches!(
            ruling("classic", "a1 b1", &format!("b2 c3 {fork}")),
            Ruling::Right { .. }
        ));
    }
}

#[test]
fn a_wrong_move_is_said_to_draw_lose_or_win_more_slowly() {
    assert_eq!(fault(ruling("classic", "a1 b1", "c3")), Fault::Draws);
    assert_eq!(fault(ruling("classic", "a1 b1 a2 b2", "c1")), Fault::Loses(Some(1)));
    assert_eq!(fault(ruling("classic", "a1 b1 a2 c2", "b2")), Fault::Slower(Some(2)));
}

#[test]
fn under_misere_the_rival_makes_the_last_move() {
    let spec = PuzzleSpec { kind: PuzzleKind::Win, idea: None, difficulty: Difficulty::WinIn(1) };
    let mut generator = Generator::new(Rules::preset("misere").unwrap(), Some(1));
    let puzzle = generator.next(spec, &StopSignal::default()).unwrap();
    assert_eq!(puzzle.goal, Goal::Win { moves: 1, plies: 2 });
    let mut game = puzzle.game.clone();
    game.play(puzzle.solutions[0]).unwrap();
    let ruling = puzzle.judge(&game, &StopSignal::default()).unwrap();
    assert!(matches!(ruling, Ruling::Right { replies, is_solved: true } if replies.len() == 1));
}

#[test]
fn a_higher_rating_gets_harder_puzzles() {
    let sum_of_two_puzzles_ratings = |rating| -> u32 {
        let mut generator = Generator::new(Rules::preset("connect-four").unwrap(), Some(1));
        let spec =
            PuzzleSpec { kind: PuzzleKind::Win, idea: None, difficulty: Difficulty::Rated(rating) };
        (0..2).map(|_| generator.next(spec, &StopSignal::default()).unwrap().rating).sum()
    };
    assert!([500, 800, 1_200].map(sum_of_two_puzzles_ratings).is_sorted_by(|a, b| a < b));
}

#[test]
fn a_generator_that_is_stopped_gives_nothing() {
    let (stop, spec) = (
        StopSignal::default(),
        PuzzleSpec { kind: PuzzleKind::Win, idea: None, difficulty: Difficulty::WinIn(2) },
    );
    stop.raise();
    assert_eq!(Generator::new(Rules::default(), None).next(spec, &stop), Err(NoPuzzle::Stopped));
}
