//! Each fast path beside a plain twin, which knows only the referee's rules.

use std::collections::HashMap;

use rand::seq::IndexedRandom;

use super::position::Score;
use super::table::{Bounds, SharedTable};
use super::*;
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::{Aim, Budget, Solver, StopSignal, Verdict};
use crate::engine::{Command, GridRules, Rules, Seat, Size, WinCondition};

/// Odd and even sides, the widest and the highest racks, and two that fill the whole word.
const SIZES: [(u8, u8); 10] =
    [(4, 4), (5, 4), (4, 5), (5, 5), (7, 6), (8, 7), (7, 3), (12, 3), (16, 3), (3, 19)];

fn draft(width: u8, height: u8) -> GridRules {
    GridRules::new(Size::new(width, height).unwrap(), WinCondition::line(4)).gravity(true)
}

fn game_after(rules: GridRules, moves: &str) -> Game {
    let mut game = Game::new(Rules::grid("Test", rules).unwrap());
    game.play_list(moves).unwrap();
    game
}

fn free_cells(game: &Game) -> usize {
    game.rules().size().area() - game.plies()
}

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).unwrap();
    next
}

/// A game with `free` cells left, by random moves that make no four and seldom allow one.
fn random_game(width: u8, height: u8, free: usize, rng: &mut BotRng) -> Game {
    let mut game = game_after(draft(width, height), "");
    while free_cells(&game) > free {
        let (rack, position) = read(&game).unwrap();
        let quiet = position.playable(rack) & !position.my_threats;
        let safe = quiet & position.safe_moves(rack);
        let moves: Vec<_> = rack::each(if safe == 0 { quiet } else { safe }).collect();
        match moves.choose(rng) {
            Some(&cell) => _ = game.play(move_to(rack, cell)).unwrap(),
            None => game.seek(0),
        }
    }
    game
}

/// Plain minimax, which remembers the score of every position that it meets.
#[derive(Default)]
struct Minimax(HashMap<u64, (Position, Score)>);

impl Minimax {
    fn score(&mut self, game: &mut Game) -> Score {
        if game.status().winner().is_some() {
            return -(free_cells(game) as Score / 2 + 1);
        } else if game.status().is_over() {
            return 0;
        } else if let Some(&(_, score)) = self.0.get(&game.position_hash()) {
            return score;
        }
        let mut best = Score::MIN;
        for mv in game.legal_moves() {
            game.play(mv).unwrap();
            best = best.max(-self.score(game));
            game.apply(Seat::FIRST, Command::Undo).unwrap();
        }
        self.0.insert(game.position_hash(), (read(game).unwrap().1, best));
        best
    }
}

fn bookless_solver() -> Solver {
    Solver::new().without_book()
}

#[test]
fn verdicts_distances_and_best_moves_are_those_of_minimax() {
    // Each solver meets every size in turn.
    let (mut exact, mut weak) = (bookless_solver(), bookless_solver());
    let mut rng = seeded_rng(Some(1));
    for (width, height) in SIZES {
        let mut minimax = Minimax::default();
        for free in (1..=11).cycle().take(33) {
            let mut game = random_game(width, height, free, &mut rng);
            let score = minimax.score(&mut game);
            let verdict =
                [Verdict::Loss, Verdict::Draw, Verdict::Win][(score.signum() + 1) as usize];

            let proof = weak.solve(&game, Aim::Verdict, &Budget::unlimited()).unwrap();
            assert_eq!(proof.verdict(), verdict);
            assert_eq!(-minimax.score(&mut after(&game, proof.best())).signum(), score.signum());

            let proof = exact.solve(&game, Aim::Distance, &Budget::unlimited()).unwrap();
            assert_eq!(proof.verdict(), verdict);
            assert_eq!(-minimax.score(&mut after(&game, proof.best())), score);
            let end =
                game.plies() + proof.plies().map_or(free_cells(&game), |plies| plies as usize);
            while let Some(proof) = exact.solve(&game, Aim::Distance, &Budget::unlimited()) {
                game.play(proof.best()).unwrap();
            }
            assert_eq!(game.plies(), end);
        }
    }
}

#[test]
fn following_up_never_claims_more_than_minimax_finds() {
    let (mut rng, mut claims) = (seeded_rng(Some(2)), 0);
    for (width, height) in SIZES {
        let (rack, mut minimax) =
            (Rack::new(width.into(), height.into()).unwrap(), Minimax::default());
        for _ in 0..8 {
            minimax.score(&mut random_game(width, height, 12, &mut rng));
        }
        for (position, score) in minimax.0.values() {
            assert!(!follow_up::holds_below(rack, position, *score), "{rack:?} {position:?}");
            claims += u32::from(follow_up::holds_below(rack, position, score + 1));
        }
    }
    assert!(claims > 1_000, "{claims}");
}

#[test]
fn the_short_cuts_for_flat_boards_agree_with_minimax() {
    let (mut rng, mut twins) = (seeded_rng(Some(4)), 0);
    for width in [5, 6, 7, 12] {
        let (rack, mut minimax) = (Rack::new(width.into(), 3).unwrap(), Minimax::default());
        for _ in 0..4 {
            minimax.score(&mut random_game(width, 3, 12, &mut rng));
        }
        let mut by_key = HashMap::new();
        for (position, score) in minimax.0.values() {
            assert_eq!(*by_key.entry(flat::key(rack, position)).or_insert(score), score);
            assert!(*score <= 0 || !flat::column_pairs_hold(rack, position), "{position:?}");
            twins += u32::from(flat::column_pairs_hold(rack, position));
        }
        assert!(by_key.len() < minimax.0.len());
    }
    assert!(twins > 100, "{twins}");
}

#[test]
fn small_boards_have_tromps_values_on_any_number_of_threads() {
    let draws = [(4, 4), (5, 4), (4, 5), (5, 5), (4, 6), (7, 4)].map(|size| (size, Verdict::Draw));
    for ((width, height), verdict) in draws.into_iter().chain([((6, 4), Verdict::Loss)]) {
        for threads in [1, 3] {
            let (game, budget) =
                (game_after(draft(width, height), ""), Budget::unlimited().with_threads(threads));
            let proof = bookless_solver().solve(&game, Aim::Verdict, &budget).unwrap();
            assert_eq!(proof.verdict(), verdict, "{width}x{height}");
        }
    }
}

#[test]
fn a_tiny_table_is_only_slower() {
    let mut solver = bookless_solver().with_memory(1 << 10);
    let proof = solver.solve(&game_after(draft(5, 4), ""), Aim::Verdict, &Budget::unlimited());
    assert_eq!(proof.unwrap().verdict(), Verdict::Draw);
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
fn other_rules_are_left_to_other_specialists() {
    let exactly_four = GridRules::new(Size::new(7, 6).unwrap(), WinCondition::exact_line(4));
    let square = WinCondition::shape(&["XX", "XX"]).unwrap();
    for rules in [
        draft(7, 6).gravity(false),
        draft(7, 6).misere(true),
        draft(7, 6).players(3),
        draft(7, 6).or(square),
        exactly_four.gravity(true),
        draft(9, 7),
        draft(3, 20),
    ] {
        assert!(!ConnectFourProver::default().takes(&game_after(rules, "")));
    }
}

fn stopped() -> Budget {
    let stop = StopSignal::default();
    stop.raise();
    Budget::unlimited().with_stop(stop)
}

#[test]
fn with_no_time_only_the_book_knows_the_opening() {
    let game = game_after(draft(7, 6), "");
    let proof = Solver::new().solve(&game, Aim::Distance, &stopped()).unwrap();
    assert_eq!((proof.verdict(), proof.plies()), (Verdict::Win, None));
    assert_eq!(proof.best().to_string(), "d1");
    assert_eq!(Solver::new().without_book().solve(&game, Aim::Verdict, &stopped()), None);
}

#[test]
fn the_book_answers_every_defence_in_the_first_moves_and_keeps_its_verdicts() {
    let rack = Rack::STANDARD;
    let mut count = 0;
    for (position, verdict, best) in book::entries() {
        let next = position.after(rack, best);
        assert_eq!(best & position.playable(rack), best);
        for reply in rack::each(next.playable(rack)) {
            match book::look_up(rack, &next.after(rack, reply)) {
                Some((later, _)) => assert!(later >= verdict),
                None => assert!(42 - position.free >= 6),
            }
        }
        count += 1;
    }
    assert_eq!(count, book::TEXT.lines().count());
}

#[test]
fn a_stopped_expert_still_wins_and_blocks() {
    // In the last, it is lost whichever end it blocks.
    for (moves, replies) in [("121212", &["a4"][..]), ("12121", &["a4"]), ("33445", &["b1", "f1"])]
    {
        let game = game_after(draft(7, 6), moves);
        let reply = expert(&game, 0).unwrap().choose(&game, &stopped()).unwrap();
        assert!(replies.contains(&&*reply.to_string()), "{moves}: {reply}");
    }
}

#[test]
fn expert_never_lets_a_verdict_slip() {
    let mut rng = seeded_rng(Some(3));
    for seed in 0..20 {
        let (mut game, mut minimax) = (random_game(5, 4, 12, &mut rng), Minimax::default());
        let mv = expert(&game, seed).unwrap().choose(&game, &Budget::unlimited()).unwrap();
        assert_eq!(
            -minimax.score(&mut after(&game, mv)).signum(),
            minimax.score(&mut game).signum()
        );
    }
}
