//! The solver's proofs for games of any rules, checked against plain minimax.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use tictactoe::{Aim, Budget, Command, Game, Rules, Seat, Solver, StopSignal, Verdict};

use crate::naive::{Minimax, positions};
use crate::{grid_game, k_in_a_row, preset};

/// Solvers that keep their tables from one position to the next: ample, tiny and none at all.
fn solvers() -> [Solver; 3] {
    [64 << 20, 64 << 10, 0].map(|bytes| Solver::new().without_book().with_memory(bytes))
}

/// Asserts that each solver gives minimax's verdict and distance, and a move that keeps them.
fn assert_agrees_with_minimax(solvers: &mut [Solver], minimax: &mut Minimax, game: &mut Game) {
    if game.status().is_over() {
        return;
    }
    let value = minimax.value(game);
    let verdict = [Verdict::Loss, Verdict::Draw, Verdict::Win][(value.signum() + 1) as usize];
    let plies = (value != 0).then(|| 100 - value.unsigned_abs());
    let context = format!("{} after {}", game.rules().to_yaml(), game.move_list());
    for solver in solvers {
        let verdict_only = solver.solve(game, Aim::Verdict, &Budget::unlimited()).expect(&context);
        assert_eq!(verdict_only.verdict(), verdict, "{context}");
        assert_eq!(
            minimax.value_of(game, verdict_only.best()).signum(),
            value.signum(),
            "{context}"
        );

        let exact = solver.solve(game, Aim::Distance, &Budget::unlimited()).expect(&context);
        assert_eq!((exact.verdict(), exact.plies()), (verdict, plies), "{context}");
        assert_eq!(minimax.value_of(game, exact.best()), value, "{context}");
    }
}

/// Plays up to `plies` random moves, of those that don't end the game.
fn play_random_moves(game: &mut Game, plies: usize, seed: u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..plies {
        let mut moves = game.legal_moves();
        moves.retain(|&mv| {
            game.play(mv).unwrap();
            let goes_on = !game.status().is_over();
            game.apply(Seat::FIRST, Command::Undo).unwrap();
            goes_on
        });
        let Some(&mv) = moves.choose(&mut rng) else { return };
        game.play(mv).unwrap();
    }
}

#[test]
fn every_position_of_classic_and_misere_is_proven_right() {
    let mut solvers = solvers();
    for name in ["classic", "misere"] {
        let mut minimax = Minimax::default();
        for mut game in positions(preset(name, "")) {
            assert_agrees_with_minimax(&mut solvers[..2], &mut minimax, &mut game);
        }
    }
}

#[test]
fn endgames_under_mixed_rules_are_proven_right() {
    let files = [
        "{size: 4x3, win: [{line: 3}]}",
        "{size: 4, win: [{line: 4}]}",
        "{size: 5x4, win: [{line: 4}]}",
        "{size: 6, win: [{line: 5}]}",
        "{size: 4, win: [{line: 4}, {shape: [XX, XX]}]}",
        "{size: 5x4, win: [{shape: [XXX, X..]}]}",
        "{size: 5x3, win: [{line: 3, exact: true}]}",
        "{size: 4, misere: true, win: [{line: 3}]}",
        "{size: 5x3, misere: true, win: [{line: 3, exact: true}]}",
        "{size: 5x4, gravity: true, win: [{line: 3, exact: true}, {shape: [XX, XX]}]}",
        "{size: 4, gravity: true, misere: true, win: [{shape: [XX, X.]}]}",
    ];
    let mut solvers = solvers();
    for file in files {
        let (rules, mut minimax) = (Rules::parse(file).unwrap(), Minimax::default());
        let mut checked = 0;
        for seed in 0..60 {
            let (mut game, plies) = (Game::new(rules.clone()), rules.size().cells().count() - 9);
            play_random_moves(&mut game, plies + seed as usize % 3, seed);
            // A game that had to stop earlier has too many cells left for plain minimax.
            if game.plies() >= plies {
                assert_agrees_with_minimax(&mut solvers, &mut minimax, &mut game);
                checked += 1;
            }
        }
        assert!(checked >= 10, "{checked} positions of {file}");
    }
}

#[test]
fn the_last_two_of_three_seats_are_a_game_for_two() {
    let mut solvers = solvers();
    for seed in 0..30 {
        let mut game = grid_game(k_in_a_row(4, 3, 3).players(3), "");
        play_random_moves(&mut game, 3 + seed as usize % 2, seed);
        assert_eq!(solvers[0].solve(&game, Aim::Verdict, &Budget::unlimited()), None);
        let leaver = game.rules().seats().nth(seed as usize % 3).unwrap();
        game.apply(leaver, Command::Resign).unwrap();
        assert_agrees_with_minimax(&mut solvers, &mut Minimax::default(), &mut game);
    }
}

/// Whether every way of playing on ends the game within `plies`.
fn ends_within(game: &mut Game, plies: u32) -> bool {
    game.legal_moves().into_iter().all(|mv| {
        game.play(mv).unwrap();
        let ends = plies > 0 && ends_within(game, plies - 1);
        game.apply(Seat::FIRST, Command::Undo).unwrap();
        ends
    })
}

#[test]
fn endgames_of_ultimate_are_proven_right() {
    let (mut solvers, mut checked) = (solvers(), 0);
    for seed in 0..40 {
        let mut game = preset("ultimate", "");
        play_random_moves(&mut game, 81, seed);
        for _ in 0..4 {
            game.apply(Seat::FIRST, Command::Undo).unwrap();
        }
        if ends_within(&mut game, 9) {
            assert_agrees_with_minimax(&mut solvers, &mut Minimax::default(), &mut game);
            checked += 1;
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[cfg(feature = "chess")]
#[test]
fn a_mate_in_two_is_proven_and_the_opening_is_not() {
    let budget = Budget::unlimited().with_depth(4);
    let game = preset("chess", "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1");
    let proof = Solver::new().solve(&game, Aim::Distance, &budget).unwrap();
    assert_eq!((proof.verdict(), proof.plies()), (Verdict::Win, Some(3)));
    assert_eq!(Ok(proof.best()), game.parse_move("c4f7"));
    assert_eq!(Solver::new().solve(&preset("chess", ""), Aim::Distance, &budget), None);
}

#[cfg(feature = "chess")]
#[test]
fn the_same_pieces_are_a_win_or_a_draw_by_how_they_came_there() {
    let rules = Rules::parse("{family: chess, fen: 'k7/8/2K5/8/8/8/8/7R w - - 94 90'}").unwrap();
    let mut solver = Solver::new();
    // After the detour, the fifty quiet moves are up before the mate.
    for (moves, verdict) in [("", Verdict::Win), ("h1h2 a8b8 h2h1 b8a8", Verdict::Draw)] {
        let game = crate::game_after(rules.clone(), moves);
        let proof = solver.solve(&game, Aim::Distance, &Budget::unlimited().with_depth(6));
        assert_eq!(proof.map(|proof| proof.verdict()), Some(verdict));
    }
}

#[test]
fn the_empty_boards_have_their_published_values() {
    let wins = [(4, 3, 3), (4, 4, 3), (6, 5, 4), (6, 6, 4)].map(|board| (board, Verdict::Win));
    let draws = [(3, 3, 3), (4, 4, 4), (5, 4, 4), (5, 5, 4), (5, 5, 5), (6, 6, 5), (6, 6, 6)];
    for ((width, height, k), verdict) in
        draws.map(|board| (board, Verdict::Draw)).into_iter().chain(wins)
    {
        let game = grid_game(k_in_a_row(width, height, k), "");
        let proof = Solver::new().solve(&game, Aim::Verdict, &Budget::unlimited());
        assert_eq!(proof.map(|proof| proof.verdict()), Some(verdict), "{width},{height},{k}");
    }
}

/// These positions have too many free cells for plain minimax, so the specialist for small boards
/// is compared with the general prover. A cap on depth leaves a game to the general prover, which
/// shares none of the specialist's shortcuts.
#[test]
fn the_specialists_verdicts_of_middlegames_agree_with_the_general_prover() {
    let files = [
        "{size: 5, win: [{line: 4}]}",
        "{size: 6x4, win: [{line: 4}]}",
        "{size: 5x4, win: [{line: 4}, {shape: [XX, XX]}]}",
        "{size: 5x4, win: [{shape: [XXX, .X.]}]}",
    ];
    let (mut specialists, mut general) = (solvers(), Solver::new());
    let to_the_end = Budget::unlimited().with_depth(99);
    for rules in files.map(|file| Rules::parse(file).unwrap()) {
        for seed in 0..40 {
            let mut game = Game::new(rules.clone());
            play_random_moves(
                &mut game,
                rules.size().cells().count() - 14 + seed as usize % 2,
                seed,
            );
            let verdict = general.solve(&game, Aim::Verdict, &to_the_end).unwrap().verdict();
            for solver in &mut specialists {
                let proof = solver.solve(&game, Aim::Verdict, &Budget::unlimited()).unwrap();
                assert_eq!(proof.verdict(), verdict, "{}", game.move_list());
                let mut next = game.clone();
                next.play(proof.best()).unwrap();
                if let Some(reply) = general.solve(&next, Aim::Verdict, &to_the_end) {
                    assert_eq!(reply.verdict().reversed(), verdict, "{}", next.move_list());
                }
            }
        }
    }
}

#[test]
fn a_short_win_on_the_largest_board_takes_few_nodes() {
    for (k, moves, verdict, plies) in [
        (3, "", Verdict::Win, 5),
        (4, "j10 a1 k10 a20 l10", Verdict::Loss, 2),
        (6, "j10 a1 k10 a20 l10 a40 m11 a60 m12 a80 m13 z1", Verdict::Win, 5),
    ] {
        let (game, mut solver) = (grid_game(k_in_a_row(99, 99, k), moves), Solver::new());
        let proof = solver.solve(&game, Aim::Distance, &Budget::unlimited().with_depth(9)).unwrap();
        assert_eq!((proof.verdict(), proof.plies()), (verdict, Some(plies)), "{k} in a row");
        assert!(solver.nodes() < 500_000, "{}", solver.nodes());
    }
}

#[test]
fn a_stopped_solver_claims_nothing() {
    let stop = StopSignal::default();
    stop.raise();
    let budget = Budget::unlimited().with_stop(stop);
    for rules in [k_in_a_row(8, 8, 5), k_in_a_row(99, 99, 6), k_in_a_row(5, 5, 4).misere(true)] {
        assert_eq!(Solver::new().solve(&grid_game(rules, ""), Aim::Verdict, &budget), None);
    }
}
