//! What `expert` and the solver do in the games that have a specialist.

use std::collections::BTreeSet;

use tictactoe::{
    Aim, Budget, Game, GridRules, Level, Seat, Size, Solver, StopSignal, Verdict, WinCondition,
};

use crate::{grid_game, k_in_a_row, preset};

/// A budget that is spent from the start.
fn stopped() -> Budget {
    let stop = StopSignal::default();
    stop.raise();
    Budget::unlimited().with_stop(stop)
}

fn depth(plies: u32) -> Budget {
    Budget::unlimited().with_depth(plies)
}

/// The name of `expert`'s move.
fn choice(game: &Game, budget: &Budget) -> String {
    Level::Expert.strategy(Some(0)).choose(game, budget).unwrap().to_string()
}

#[test]
fn a_double_three_wins_unless_a_four_comes_first() {
    let result = |moves| {
        let proof = Solver::new().solve(&preset("gomoku", moves), Aim::Distance, &depth(6));
        proof.map(|proof| (proof.verdict(), proof.plies().unwrap()))
    };
    assert_eq!(result("h8 a1 i8 a15 j9 o1 j10 o15"), Some((Verdict::Win, 5)));
    assert_eq!(result("h8 a1 i8 a15 j9 o1 j10 o15 j8"), Some((Verdict::Loss, 4)));
    assert_eq!(result("h8 c3 i8 c4 j9 c5 j10 o15 j8"), Some((Verdict::Win, 3)));
}

#[test]
fn a_proven_win_is_played_out_against_the_best_defence() {
    let mut game = preset("gomoku", "h8 a1 i9 o15 j8 a15");
    let proof = Solver::new().solve(&game, Aim::Verdict, &Budget::unlimited()).unwrap();
    assert_eq!(proof.verdict(), Verdict::Win);
    let mut bots = [0, 1].map(|seed| Level::Expert.strategy(Some(seed)));
    while let Some(seat) = game.status().turn() {
        game.play(bots[seat.index()].choose(&game, &depth(8)).unwrap()).unwrap();
    }
    assert_eq!(game.status().winner(), Some(Seat::FIRST));
}

#[test]
fn six_in_a_row_is_played_and_feared_only_where_it_wins() {
    let six = "a1 h8 b1 i8 c1 j8 e1 g12 f1";
    assert_eq!(choice(&preset("gomoku", six), &depth(2)), "d1");
    let exact = GridRules::new(Size::new(15, 15).unwrap(), WinCondition::exact_line(5));
    assert!(["g8", "k8"].contains(&choice(&grid_game(exact, six), &depth(2)).as_str()));
}

#[test]
fn a_stopped_expert_still_wins_in_one_and_blocks_even_when_lost() {
    let wide = grid_game(k_in_a_row(99, 7, 5), "cu1 a1 cu2 a2 cu3 a3 cu4 a4");
    for (game, replies) in [
        (wide, &["cu5"][..]),
        (preset("gomoku", "e8 a1 f8 a3 g8 a5 h8"), &["d8", "i8"]),
        (preset("connect-four", "121212"), &["a4"]),
        (preset("connect-four", "12121"), &["a4"]),
        (preset("connect-four", "33445"), &["b1", "f1"]),
    ] {
        let reply = choice(&game, &stopped());
        assert!(replies.contains(&reply.as_str()), "{}: {reply}", game.move_list());
    }
}

#[test]
fn a_seed_repeats_its_gomoku_moves_and_seeds_differ() {
    let game = preset("gomoku", "h8");
    let reply = |seed| Level::Expert.strategy(Some(seed)).choose(&game, &depth(3)).unwrap();
    let replies = || (0..8).map(reply);
    assert!(replies().eq(replies()));
    assert!(replies().any(|mv| Some(mv) != replies().next()));
}

/// The verdict of an empty Connect Four board, by search alone.
fn opening_verdict(width: u8, height: u8, memory: usize, threads: usize) -> Verdict {
    let game = grid_game(k_in_a_row(width, height, 4).gravity(true), "");
    let mut solver = Solver::new().without_book().with_memory(memory);
    let budget = Budget::unlimited().with_threads(threads);
    solver.solve(&game, Aim::Verdict, &budget).unwrap().verdict()
}

/// The values are those that John Tromp computed.
#[test]
fn small_connect_four_boards_have_their_published_values_on_any_number_of_threads() {
    let draws = [(4, 4), (5, 4), (4, 5), (5, 5), (4, 6), (7, 4)].map(|size| (size, Verdict::Draw));
    for ((width, height), verdict) in draws.into_iter().chain([((6, 4), Verdict::Loss)]) {
        for threads in [1, 3] {
            let found = opening_verdict(width, height, 64 << 20, threads);
            assert_eq!(found, verdict, "{width}x{height}");
        }
    }
}

#[test]
fn a_tiny_table_is_only_slower() {
    assert_eq!(opening_verdict(5, 4, 1 << 10, 1), Verdict::Draw);
}

#[test]
fn with_no_time_only_the_book_knows_the_opening() {
    let game = preset("connect-four", "");
    let proof = Solver::new().solve(&game, Aim::Distance, &stopped()).unwrap();
    assert_eq!((proof.verdict(), proof.plies()), (Verdict::Win, None));
    assert_eq!(proof.best().to_string(), "d1");
    assert_eq!(Solver::new().without_book().solve(&game, Aim::Verdict, &stopped()), None);
}

#[test]
fn expert_varies_among_proven_moves_and_a_seed_repeats_them() {
    let connect_four =
        |width, height, moves| grid_game(k_in_a_row(width, height, 4).gravity(true), moves);
    let mut solver = Solver::new();
    let mut solve = |game: &Game| solver.solve(game, Aim::Distance, &Budget::unlimited()).unwrap();
    for (game, verdict) in [
        (connect_four(6, 4, "2"), Verdict::Win),
        (connect_four(6, 4, "13"), Verdict::Loss),
        (connect_four(5, 4, "3"), Verdict::Draw),
        (grid_game(k_in_a_row(4, 4, 3), ""), Verdict::Win),
        (grid_game(k_in_a_row(4, 4, 4), "a1"), Verdict::Draw),
    ] {
        let reply = |seed| Level::Expert.strategy(Some(seed)).choose(&game, &Budget::unlimited());
        let replies: Vec<_> = (0..10).map(|seed| reply(seed).unwrap()).collect();
        assert_eq!(reply(3).unwrap(), replies[3]);
        let (best, cells) = (solve(&game), BTreeSet::from_iter(replies.iter().map(|mv| mv.cell())));
        assert!(
            best.verdict() == verdict && cells.len() > 1,
            "{}: {best:?} {cells:?}",
            game.move_list()
        );
        for mv in replies {
            let mut after = game.clone();
            after.play(mv).unwrap();
            let then = solve(&after);
            assert_eq!(then.verdict(), verdict.reversed());
            let change_in_distance =
                best.plies().zip(then.plies()).map_or(0, |(best, then)| best.abs_diff(then + 1));
            assert!(change_in_distance <= if verdict == Verdict::Loss { 2 } else { 0 });
        }
    }
}

#[test]
fn expert_varies_its_first_reply_where_nothing_is_proven() {
    for game in [
        preset("ultimate", "d4"),
        #[cfg(feature = "chess")]
        preset("chess", "d4"),
    ] {
        let reply = |seed| Level::Expert.strategy(Some(seed)).choose(&game, &depth(3)).unwrap();
        assert!((1..12).any(|seed| reply(seed) != reply(0)), "{}", game.rules().name());
    }
}
