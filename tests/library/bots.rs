//! What each level promises. Searches are capped by depth, never by time, so results repeat.

use std::collections::{BTreeMap, BTreeSet};

use tictactoe::{
    Aim, Budget, Cell, Game, Level, Move, NoMove, Rules, Seat, Solver, StopSignal, Strategy,
    Verdict, advise,
};

use crate::naive::{Minimax, positions};
use crate::{classic, grid_game, k_in_a_row, preset};

const LEVELS_THAT_BLOCK: [Level; 3] = [Level::Medium, Level::Hard, Level::Expert];

/// The move of a bot that may look nine plies ahead, which is to the end on 3×3.
pub fn choice(level: Level, game: &Game, seed: u64) -> Move {
    level.strategy(Some(seed)).choose(game, &Budget::unlimited().with_depth(9)).unwrap()
}

/// Plays a game out between two levels, and returns the winner.
pub fn winner(mut game: Game, levels: [Level; 2], seed: u64, depth: u32) -> Option<Seat> {
    let mut bots = [0, 1].map(|seat| levels[seat].strategy(Some(seed * 2 + seat as u64)));
    while let Some(seat) = game.status().turn() {
        let mv = bots[seat.index()].choose(&game, &Budget::unlimited().with_depth(depth));
        game.play(mv.unwrap()).unwrap();
    }
    game.status().winner()
}

#[test]
fn expert_keeps_the_value_of_every_position_and_takes_the_quickest_win() {
    let mut minimax = Minimax::default();
    for (seed, mut game) in positions(Game::default()).into_iter().enumerate() {
        if game.status().is_over() {
            continue;
        }
        let mv = choice(Level::Expert, &game, seed as u64);
        let value = minimax.value(&mut game);
        assert_eq!(minimax.value_of(&mut game, mv), value, "{mv} after {}", game.move_list());
    }
}

#[test]
fn every_reason_that_claims_a_result_is_true() {
    let mut minimax = Minimax::default();
    for mut game in positions(Game::default()).into_iter().filter(|game| !game.status().is_over()) {
        let advice = advise(&game, Level::Expert, &Budget::unlimited(), None).unwrap();
        let value = minimax.value_of(&mut game, advice.suggestion());
        let moves = game.legal_moves();
        let equals = moves.iter().filter(|&&mv| minimax.value_of(&mut game, mv) == value).count();
        // A win in n own moves takes 2n − 1 plies, and is worth 100 minus those.
        let wins_in = format!("wins in {} moves", (101 - value) / 2);
        let is_true = match advice.reason() {
            "wins the game" => value == 99,
            "holds the draw" => value == 0 && equals > 1,
            "is the only move that holds the draw" => value == 0 && equals == 1,
            "is the only legal move" => moves.len() == 1 && value >= 0,
            "fights on in a lost position" => value < 0,
            reason if reason.ends_with(", but the game is lost") => value < 0,
            reason if reason.starts_with("makes a fork") => value == 97,
            reason if reason.starts_with("blocks") => {
                let rival = game.history().last().unwrap().seat();
                value >= 0 && winning_cells(&game, rival, 3).contains(&advice.suggestion().cell())
            }
            reason => reason == wins_in,
        };
        assert!(is_true, "after {}: {advice:?}, worth {value}", game.move_list());
    }
}

#[test]
fn a_threat_is_named_only_where_it_could_be_carried_out() {
    let mut threats = 0;
    for players in [2, 3] {
        let all = positions(grid_game(k_in_a_row(3, 3, 3).players(players), ""));
        for mut game in all.into_iter().filter(|game| !game.status().is_over()) {
            let seat = game.status().turn().unwrap();
            let advice =
                advise(&game, Level::Random, &Budget::unlimited(), Some(game.position_hash()))
                    .unwrap();
            game.play(advice.suggestion()).unwrap();
            let needed = match advice.reason() {
                "makes a fork" => 2,
                "threatens to win next move" => 1,
                _ => continue,
            };
            let has_a_turn = game.legal_moves().len() >= players.into();
            assert!(
                has_a_turn && winning_cells(&game, seat, 3).len() >= needed,
                "{}",
                game.move_list()
            );
            threats += 1;
        }
    }
    assert!(threats > 500, "{threats}");
}

/// The cells on which `seat` would complete `k` in a row, were it to move now.
fn winning_cells(game: &Game, seat: Seat, k: u8) -> Vec<Cell> {
    let reach = |cell, (right, up): (i32, i32)| {
        (1..).map_while(|n| crate::naive::own_cell(game, seat, cell, (right * n, up * n))).count()
    };
    let wins = |&cell: &Cell| {
        let lines = [(1, 0), (0, 1), (1, 1), (1, -1)];
        lines.iter().any(|&(x, y)| reach(cell, (x, y)) + 1 + reach(cell, (-x, -y)) >= k.into())
    };
    game.legal_moves().into_iter().map(Move::cell).filter(wins).collect()
}

#[test]
fn medium_and_up_take_a_win_and_block_the_next_player_on_any_board() {
    let (mut wins, mut blocks) = (0, 0);
    for (width, height, k, players) in
        [(3, 3, 3, 2), (7, 4, 4, 2), (6, 6, 3, 3), (9, 9, 3, 6), (30, 20, 4, 4)]
    {
        for seed in 0..8 {
            let mut game = grid_game(k_in_a_row(width, height, k).players(players), "");
            let mut random = Level::Random.strategy(Some(seed));
            while let Some(seat) = game.status().turn() {
                let next = Seat::new(seat.number() % players + 1).unwrap();
                let (own, theirs) = (winning_cells(&game, seat, k), winning_cells(&game, next, k));
                wins += usize::from(!own.is_empty());
                blocks += usize::from(own.is_empty() && !theirs.is_empty());
                let wanted = if own.is_empty() { theirs } else { own };
                for level in LEVELS_THAT_BLOCK.into_iter().filter(|_| !wanted.is_empty()) {
                    let budget = Budget::unlimited().with_depth(3);
                    let mv = level.strategy(Some(seed)).choose(&game, &budget).unwrap();
                    assert!(
                        wanted.contains(&mv.cell()),
                        "{level}: {mv} after {}",
                        game.move_list()
                    );
                }
                game.play(random.choose(&game, &Budget::default()).unwrap()).unwrap();
            }
        }
    }
    assert!(wins > 100 && blocks > 100, "only {wins} wins and {blocks} blocks were tried");
}

#[test]
fn a_stopped_search_still_blocks_on_the_largest_board() {
    let game = grid_game(k_in_a_row(99, 99, 5), "a1 cu99 a2 ax50 a3 ax60 a4");
    let stop = StopSignal::default();
    stop.raise();
    let mv =
        Level::Expert.strategy(None).choose(&game, &Budget::unlimited().with_stop(stop.clone()));
    assert_eq!(mv.unwrap().to_string(), "a5");
    let open = grid_game(k_in_a_row(99, 99, 5), "ax50");
    let mv = Level::Expert.strategy(None).choose(&open, &Budget::unlimited().with_stop(stop));
    assert!(open.legal_moves().contains(&mv.unwrap()));
}

#[test]
fn the_levels_are_a_ladder_on_the_plain_board() {
    let losses = |level| {
        let lost = |&seed: &u64| winner(Game::default(), [Level::Expert, level], seed, 9).is_some();

        (0..200).filter(lost).count()
    };
    let [random, easy, medium, hard, expert] =
        [Level::Random, Level::Easy, Level::Medium, Level::Hard, Level::Expert].map(losses);
    assert!(random > easy && easy > medium && medium > hard, "{random} {easy} {medium} {hard}");
    assert_eq!(expert, 0);
}

#[test]
fn expert_outplays_hard_on_a_larger_board() {
    let wins_as_first = |levels| {
        (0..6)
            .filter(|&seed| {
                winner(preset("connect-four", ""), levels, seed, 9) == Some(Seat::FIRST)
            })
            .count()
    };
    assert!(
        wins_as_first([Level::Expert, Level::Hard]) > wins_as_first([Level::Hard, Level::Expert])
    );
}

#[test]
fn expert_is_perfect_with_shapes_gravity_exactness_and_misere() {
    let files = [
        "{size: 3, misere: true, win: {line: 3}}",
        "{size: 3, win: {shape: [XX, X.]}}",
        "{size: 4x3, gravity: true, win: {line: 3}}",
        "{size: 4x3, gravity: true, misere: true, win: {line: 3, exact: true}}",
        "{size: 4x3, win: [{line: 3, exact: true}, {shape: [XX, XX]}]}",
    ];
    for file in files {
        let (mut minimax, all) =
            (Minimax::default(), positions(Game::new(Rules::parse(file).unwrap())));
        let sample = all.len().div_ceil(1_500);
        for mut game in all.into_iter().step_by(sample).filter(|game| !game.status().is_over()) {
            let mv = Level::Expert.strategy(Some(1)).choose(&game, &Budget::unlimited()).unwrap();
            let value = minimax.value(&mut game);
            assert_eq!(
                minimax.value_of(&mut game, mv),
                value,
                "{file}: {mv} after {}",
                game.move_list()
            );
        }
    }
}

#[test]
fn every_level_plays_every_two_player_preset_to_its_end() {
    let games = Rules::preset_names()
        .map(|name| preset(name, ""))
        .filter(|game| game.rules().players() == 2);
    for game in games.filter(|game| game.rules().size().width() > 3) {
        for &level in &Level::ALL[1..] {
            let result = winner(game.clone(), [level, Level::Random], 1, 3);
            assert!(
                ![Level::Hard, Level::Expert].contains(&level) || result == Some(Seat::FIRST),
                "{level} at {}",
                game.rules().name()
            );
        }
    }
}

#[test]
fn a_player_who_never_blocks_can_beat_easy() {
    let misses = (0..100)
        .filter(|&seed| choice(Level::Easy, &classic("a1 b2 a2"), seed).to_string() != "a3");
    assert!((30..70).contains(&misses.count()));
}

#[test]
fn beginner_takes_a_win_usually_misses_a_threat_and_is_a_little_better_than_chance() {
    let finds = |moves| {
        (0..100)
            .filter(|&seed| choice(Level::Beginner, &classic(moves), seed).to_string() == "a3")
            .count()
    };
    assert_eq!(finds("a1 b2 a2 c1"), 100);
    assert!((10..50).contains(&finds("a1 b2 a2")), "{}", finds("a1 b2 a2"));

    // Beginner's score in 500 games, at 2 for a win and 1 for a draw.
    let half_points = |rival| -> u64 {
        let half_points_in_game = |seed: u64| {
            let (levels, own) = match seed % 2 {
                0 => ([Level::Beginner, rival], Seat::FIRST),
                _ => ([rival, Level::Beginner], Seat::SECOND),
            };
            winner(Game::default(), levels, seed, 9).map_or(1, |seat| 2 * u64::from(seat == own))
        };
        (0..500).map(half_points_in_game).sum()
    };
    assert!((600..=800).contains(&half_points(Level::Random)), "{}", half_points(Level::Random));
    assert!(half_points(Level::Easy) < 480, "{}", half_points(Level::Easy));
}

#[test]
fn levels_compare_by_strength_and_the_first_five_keep_their_numbers() {
    use Level::{Adaptive, Beginner, Easy, Expert, Hard, Medium, Random};
    assert!([Random, Beginner, Adaptive, Easy, Medium, Hard, Expert].is_sorted_by(|a, b| a < b));
    assert_eq!([Level::Random as u8, Level::Easy as u8, Level::Expert as u8], [0, 1, 4]);
}

#[test]
fn a_fork_can_beat_medium() {
    let game = classic("a1 b2 c3");
    let allows_the_fork =
        |seed| ["a3", "c1"].contains(&choice(Level::Medium, &game, seed).to_string().as_str());
    assert!((0..20).any(allows_the_fork));
}

#[test]
fn medium_has_several_openings_and_does_not_always_fall_for_one_trap() {
    let choices = |moves| {
        Vec::from_iter((0..60).map(|seed| choice(Level::Medium, &classic(moves), seed).to_string()))
    };
    assert!(BTreeSet::from_iter(choices("")).len() >= 5);
    // Against opposite corners, a corner allows a fork and an edge holds.
    let falls =
        choices("a1 b2 c3").iter().filter(|cell| ["a3", "c1"].contains(&cell.as_str())).count();
    assert!((15..=45).contains(&falls), "{falls}");
}

#[test]
fn expert_varies_its_openings_in_connect_four_and_keeps_their_verdicts() {
    let (mut solver, budget) = (Solver::new(), Budget::unlimited());
    // The first two are lost for the mover, and the others are won in several ways.
    for moves in ["4", "444", "1", "41"] {
        let game = crate::game_after(Rules::preset("connect-four").unwrap(), moves);
        let mut expert = Level::Expert.strategy(Some(1));
        let choices =
            BTreeSet::from_iter((0..24).map(|_| expert.choose(&game, &budget).unwrap().cell()));
        let is_same_but_for_mirroring = choices
            .iter()
            .all(|cell| cell.column().abs_diff(3) == choices.first().unwrap().column().abs_diff(3));
        assert!(!is_same_but_for_mirroring, "{moves}: {choices:?}");
        let verdict = solver.solve(&game, Aim::Verdict, &budget).unwrap().verdict();
        for cell in choices {
            let mut after = game.clone();
            after.play(Move::at(cell)).unwrap();
            let rivals = solver.solve(&after, Aim::Verdict, &budget).unwrap().verdict();
            assert!(rivals != verdict && rivals != Verdict::Draw, "{moves} {cell}");
        }
    }
}

#[test]
fn random_is_uniform() {
    let (game, mut bot) = (classic("b2"), Level::Random.strategy(Some(1)));
    let mut counts = BTreeMap::new();
    for _ in 0..8_000 {
        *counts.entry(bot.choose(&game, &Budget::default()).unwrap().cell()).or_insert(0) += 1;
    }
    assert!(
        counts.len() == 8 && counts.values().all(|count| (880..1_120).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn bots_vary_among_equal_moves_unless_seeded() {
    let game = classic("b2");
    for &level in Level::ALL {
        let replies = |seed| -> BTreeSet<_> {
            let reply =
                |_| level.strategy(seed).choose(&game, &Budget::unlimited()).unwrap().cell();
            (0..40).map(reply).collect()
        };
        assert!(replies(None).len() > 1, "{level}");
        assert_eq!(replies(Some(7)).len(), 1, "{level}");
    }
}

#[test]
fn a_finished_game_has_no_move() {
    assert!(Level::ALL.is_sorted());
    for level in Level::ALL {
        let result = level.strategy(None).choose(&classic("resign:1"), &Budget::default());
        assert_eq!(result, Err(NoMove::GameOver));
    }
}

#[test]
fn by_default_a_strategy_opens_swap2_as_expert_does_but_plays_its_own_move_as_o() {
    struct FirstFree;
    impl Strategy for FirstFree {
        fn choose(&mut self, game: &Game, _: &Budget) -> Result<Move, NoMove> {
            Ok(game.legal_moves()[0])
        }
    }
    let stones = |moves| FirstFree.swap2(&classic(moves), &Budget::unlimited()).unwrap();
    assert_eq!(stones("").len(), 3);
    assert_eq!(stones("b2 b1 a1"), [], "X wins");
    assert_eq!(stones("b2 a1 c3").len(), 2, "a draw");
    // O wins by c2, which `FirstFree` doesn't see.
    let o_wins = "a1 a2 b1 b2 b3";
    assert_eq!(stones(o_wins), [classic(o_wins).legal_moves()[0]]);
    assert_ne!(stones(o_wins)[0].to_string(), "c2");
}
