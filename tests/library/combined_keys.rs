//! The keys of a rule file that make a grid game a variant, alone and combined: layers, `wrap`,
//! `blocked`, `marks`, `breaker`, `keep`, `per_turn`, `first_turn` and `renju`.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use tictactoe::{Aim, Budget, Game, Level, Rules, Seat, Solver, Status, Verdict};

use crate::plain_referee::{Referee, RuleKeys, Ruling};
use crate::{game_after, preset};

/// The engine's status of `game`, in the terms of the plain referee.
fn ruling(game: &Game) -> Ruling {
    match game.status() {
        Status::Turn(seat) => Ruling::Turn(seat.index()),
        status => status.winner().map_or(Ruling::Drawn, |seat| Ruling::Won(seat.index())),
    }
}

/// Draws `count` random combinations of keys. For each that is accepted, gives a new game, a plain
/// referee for it, and the generator to draw its moves from.
fn combinations(count: u64) -> impl Iterator<Item = (Game, Referee, Xoshiro256PlusPlus)> {
    (0..count).filter_map(|seed| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let keys = RuleKeys::random(&mut rng);
        let rules = Rules::parse(keys.rule_file()).ok()?;
        Some((Game::new(rules), Referee { keys, played: Vec::new() }, rng))
    })
}

/// Makes one random move, on both the engine and the plain referee.
fn play_at_random(game: &mut Game, referee: &mut Referee, rng: &mut Xoshiro256PlusPlus) {
    let stone = *referee.moves().choose(rng).unwrap();
    game.play_list(&referee.name(stone)).unwrap();
    referee.played.push(stone);
}

#[test]
fn random_combinations_of_keys_are_refereed_as_the_manual_says() {
    let mut accepted = 0;
    for (mut game, mut referee, mut rng) in combinations(1500) {
        accepted += 1;
        while !game.status().is_over() {
            let moves: Vec<_> =
                referee.moves().into_iter().map(|stone| referee.name(stone)).collect();
            let mut legal: Vec<_> = game.legal_moves().iter().map(ToString::to_string).collect();
            legal.sort_by_key(|name| moves.iter().position(|other| other == name));
            assert_eq!(legal, moves, "{}", referee.keys.rule_file());
            play_at_random(&mut game, &mut referee, &mut rng);
            assert_eq!(
                ruling(&game),
                referee.ruling(),
                "{} after {}",
                referee.keys.rule_file(),
                game.move_list()
            );
        }
    }
    assert!(accepted > 700, "{accepted}");
}

#[test]
fn random_combinations_of_keys_pass_the_playout_suite() {
    for (game, _, mut rng) in combinations(200) {
        assert_eq!(Rules::parse(game.rules().to_yaml()).as_ref(), Ok(game.rules()));
        crate::playouts::play_out(game.rules(), &mut rng);
    }
}

#[test]
fn endgames_of_random_combinations_are_proven_as_plain_minimax_values_them() {
    let (mut solver, mut checked) = (Solver::new().with_memory(1 << 20), 0);
    for (mut game, mut referee, mut rng) in
        combinations(600).filter(|(_, referee, _)| referee.keys.keep.is_none())
    {
        while !game.status().is_over() && referee.free_cells() > 5 {
            play_at_random(&mut game, &mut referee, &mut rng);
        }
        let Ruling::Turn(seat) = referee.ruling() else { continue };
        // The referee values a position for X, and the solver for the seat to move.
        let value = if seat == 0 { referee.value() } else { -referee.value() };
        let verdict = match value {
            ..0 => Verdict::Loss,
            0 => Verdict::Draw,
            1.. => Verdict::Win,
        };
        let context = format!("{} after {}", referee.keys.rule_file(), game.move_list());
        let verdict_only = solver.solve(&game, Aim::Verdict, &Budget::unlimited()).expect(&context);
        let exact = solver.solve(&game, Aim::Distance, &Budget::unlimited()).expect(&context);
        let plies = (value != 0).then(|| 100 - value.unsigned_abs());
        assert_eq!(
            (verdict_only.verdict(), exact.verdict(), exact.plies()),
            (verdict, verdict, plies),
            "{context}"
        );
        checked += 1;
    }
    assert!(checked > 80, "{checked}");
}

#[test]
fn a_block_that_loses_sooner_is_not_taken_for_the_longest_defence() {
    let order = "a1=X e2=O b1=X e3=O c1=X e4=O e6=X f1=O d1=X e5=O a6=X";
    let order = game_after(Rules::preset("order-and-chaos").unwrap(), order);
    let shared = "{size: 5x3, marks: shared, blocked: [c2, d1, e1], per_turn: 2, win: [{line: 4, exact: true}]}";
    let shared = game_after(Rules::parse(shared).unwrap(), "a1 d2 b3 e2 c3");
    for (game, plies) in [(&order, 2), (&shared, 3)] {
        let proof = Solver::new().solve(game, Aim::Distance, &Budget::unlimited()).unwrap();
        assert_eq!((proof.verdict(), proof.plies()), (Verdict::Loss, Some(plies)));
    }
    for level in [Level::Medium, Level::Hard, Level::Expert] {
        let mut game = order.clone();
        game.play(level.strategy(Some(1)).choose(&order, &Budget::default()).unwrap()).unwrap();
        assert!(!game.status().is_over(), "{level}");
    }
}

#[test]
fn a_variant_with_too_many_places_to_win_is_refused() {
    let rules =
        |length| Rules::parse(format!("{{size: 99, wrap: true, win: [{{line: {length}}}]}}"));
    assert!(rules(25).is_ok());
    assert!(rules(26).unwrap_err().to_string().contains("shorter or fewer conditions"));
}

#[test]
fn the_games_of_nine_cells_have_their_known_values() {
    let cases = [
        ("marks: any", "", Verdict::Win, Some(7)),
        ("marks: any, misere: true", "", Verdict::Draw, None),
        ("marks: shared, misere: true", "", Verdict::Win, Some(6)),
        ("wrap: true", "", Verdict::Win, Some(7)),
        ("blocked: [b2]", "", Verdict::Draw, None),
        ("keep: 3", "", Verdict::Win, Some(13)),
        ("keep: 3", "a2", Verdict::Loss, Some(12)),
        ("keep: 3", "b2", Verdict::Draw, None),
        ("keep: 3", "c3", Verdict::Draw, None),
    ];
    for (keys, moves, verdict, plies) in cases {
        let rules = Rules::parse(format!("{{size: 3, {keys}, win: [{{line: 3}}]}}")).unwrap();
        let proof = Solver::new()
            .solve(&game_after(rules, moves), Aim::Distance, &Budget::unlimited())
            .unwrap();
        assert_eq!((proof.verdict(), proof.plies()), (verdict, plies), "{keys} after {moves}");
    }
}

#[test]
fn expert_wins_the_games_of_nine_cells_that_can_be_won() {
    for name in ["wild", "notakto", "infinite"] {
        let mut expert = Level::Expert.strategy(Some(1));
        for rival in [Level::Random, Level::Hard] {
            let (mut game, mut rival) = (preset(name, ""), rival.strategy(Some(2)));
            while let Some(seat) = game.status().turn() {
                let bot = if seat == Seat::FIRST { &mut expert } else { &mut rival };
                game.play(bot.choose(&game, &Budget::unlimited()).unwrap()).unwrap();
            }
            assert_eq!(ruling(&game), Ruling::Won(0), "{name}: {}", game.move_list());
        }
    }
}

#[test]
fn a_fresh_solver_proves_infinite_in_few_positions() {
    let mut solver = Solver::new();
    assert!(solver.solve(&preset("infinite", ""), Aim::Distance, &Budget::unlimited()).is_some());
    assert!(solver.nodes() < 30_000, "{}", solver.nodes());
}

#[test]
fn in_infinite_expert_keeps_every_draw_and_wins_by_the_shortest_way_even_with_no_time() {
    let (mut solver, budget) = (Solver::new(), Budget::unlimited());
    let no_time = budget.clone().with_time(std::time::Duration::ZERO);
    let mut value = |game: &Game| {
        solver.solve(game, Aim::Distance, &budget).map(|proof| (proof.verdict(), proof.plies()))
    };
    for (seed, opening) in (0..).zip(["", "b2", "a1", "a1 b2", "b2 a2", "c3 a2 b2"]) {
        let (mut game, mut expert) =
            (preset("infinite", opening), Level::Expert.strategy(Some(seed)));
        while let Some((verdict, plies)) = value(&game).filter(|_| game.plies() < 40) {
            if verdict == Verdict::Loss {
                game.play(game.legal_moves()[0]).unwrap();
                continue;
            }
            let budget = if seed % 2 == 0 { &no_time } else { &budget };
            game.play(expert.choose(&game, budget).unwrap()).unwrap();
            match value(&game) {
                Some(after) => {
                    assert_eq!(after, (verdict.reversed(), plies.map(|plies| plies - 1)))
                }
                None => assert_eq!(game.status().winner().is_some(), verdict == Verdict::Win),
            }
        }
    }
}

#[test]
fn expert_plays_whole_games_in_turns_of_any_length() {
    let budget = Budget::unlimited().with_time(std::time::Duration::from_millis(2));
    for keys in [
        "size: 19, per_turn: 2, first_turn: 1, win: {line: 6}",
        "size: 7, per_turn: 2, blocked: [d4], win: {line: 7}",
        "size: 9, per_turn: 2, first_turn: 5, wrap: true, win: {line: 7, exact: true}",
        "size: 4x4x4, per_turn: 2, win: {line: 4}",
        "size: 12, per_turn: 3, first_turn: 1, win: [{line: 9}, {shape: [XXX, XXX, XXX]}]",
        "size: 20, per_turn: 9, first_turn: 2, win: {line: 20}",
    ] {
        let mut game = Game::new(Rules::parse(format!("{{{keys}}}")).unwrap());
        let mut expert = Level::Expert.strategy(Some(1));
        while !game.status().is_over() && game.plies() < 60 {
            game.play(expert.choose(&game, &budget).unwrap()).expect(keys);
        }
    }
}

#[test]
fn a_combination_that_is_not_supported_is_refused_with_both_keys_named() {
    let cases = [
        ("size: 4x4x4, gravity: true", ["size", "gravity"]),
        ("size: 6, keep: 5, marks: any", ["keep", "marks"]),
        ("size: 15, renju: true, wrap: true", ["renju", "wrap"]),
        ("size: 6, breaker: true", ["breaker", "marks"]),
    ];
    for (keys, named) in cases {
        let line = if keys.contains("renju") { 5 } else { 4 };
        let error =
            Rules::parse(format!("{{{keys}, win: [{{line: {line}}}]}}")).unwrap_err().to_string();
        assert!(named.iter().all(|key| error.contains(key)), "{error}");
    }
}

#[test]
fn renju_forbids_the_first_seat_two_threes_two_fours_and_an_overline() {
    let code =
        |moves, mv| preset("renju", moves).play_list(mv).err().map(|error| error.reason().code());
    assert_eq!(code("f8 a1 g8 a3 h6 a5 h7 a7", "h8"), Some("illegal"));
    // O's stone on e8 keeps the row from becoming a straight four, so it doesn't count as a three.
    assert_eq!(code("f8 e8 g8 a3 h6 a5 h7 a7", "h8"), None);
    assert_eq!(code("e8 d8 f8 a1 g8 a3 h5 h4 h6 a5 h7 a7", "h8"), Some("illegal"));
    assert_eq!(code("c8 a1 d8 a3 e8 a5 g8 a7 h8 a9", "f8"), Some("illegal"));
    assert_eq!(ruling(&preset("renju", "a1 c8 a3 d8 a5 e8 a7 g8 a9 h8 a11 f8")), Ruling::Won(1));
}
