//! Each idea in a textbook position, and the traps and runs of random games against a plain referee.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::bot::seeded_rng;
use crate::engine::Rules;
use crate::engine::variant::Marks;

fn game(rules: &str, moves: &str) -> Game {
    let rules =
        Rules::preset(rules).unwrap_or_else(|| Rules::parse(format!("{{{rules}}}")).unwrap());
    let mut game = Game::new(rules);
    game.play_list(moves).unwrap();
    game
}

/// The idea and its cells, as in "fork a1 b2", if the side to move wins by `line`.
fn named(rules: &str, moves: &str, line: &str) -> Option<String> {
    let (start, end) = (game(rules, moves), game(rules, &format!("{moves} {line}")));
    let line = Vec::from_iter(
        end.history()[start.history().len()..].iter().filter_map(|step| step.played()),
    );
    let insight = of_win(&start, start.status().turn()?, &line)?;
    Some(
        insight
            .cells
            .iter()
            .fold(insight.idea.to_string(), |words, cell| format!("{words} {cell}")),
    )
}

#[test]
fn each_idea_is_named_with_its_cells() {
    for (rules, moves, line, expected) in [
        ("classic", "a1 b1 a2 b2", "a3", "win a3"),
        ("connect-four", "4433", "e1 b1 f1", "fork b1 f1"),
        ("connect-four", "434137534437", "e2 f1 f2", "stacked f1 f2"),
        ("connect-four", "632326743663341231264446255741117215", "g4 g5 g6 e4 e5", "zugzwang e5"),
        ("gomoku", "e8 d8 f8 a1 g8 a3 h9 a5 h10 a7", "h8 i8 h11 h12 h7", "fours h8 h11 h7"),
        ("gomoku", "f8 a1 g8 a3 h9 a5 h10 a7", "h8 i8 h11 h12 h7", "threats h8 h11 h7"),
        ("renju", "f8 j10 g8 k11 h9 l12 h10 e5 m13", "i9 a1 h8", "forbidden h8"),
    ] {
        assert_eq!(named(rules, moves, line).as_deref(), Some(expected));
    }
}

#[test]
fn a_move_that_makes_no_threat_is_no_part_of_a_run() {
    for (moves, line, expected) in [
        ("e8 d8 f8 a1 g8 a3", "h8 a5 o15 a7 k3 a13 l3 c1 m3 e1 n3 i8 j3", "fork"),
        ("f8 a1 g8 a3", "h8 a5 o15 a7 o1 a9 i8 j8 e8", "fork e8 j8"),
    ] {
        let named = named("gomoku", moves, line).unwrap();
        assert!(named.starts_with(expected), "{named}");
    }
}

#[test]
fn a_fork_is_credited_to_the_move_that_made_it() {
    let end = game("connect-four", "4 4 5 5 3 3 1 1 2");
    let line = Vec::from_iter(end.history().iter().filter_map(|step| step.played()));
    assert_eq!(of_win(&end.cut_to(0), Seat::FIRST, &line).unwrap().shows_after, 5);
}

#[test]
fn a_win_that_the_defender_only_gave_away_has_no_idea() {
    assert_eq!(named("classic", "b2 a1", "a2 c3 c2"), None);
}

/// The referee knows nothing but the engine's moves and results.
fn after(game: &Game, mv: Move) -> Option<Game> {
    let mut after = game.without_undone();
    after.play(mv).ok().map(|_| after)
}

fn wins_with(game: &Game, seat: Seat, mv: Move) -> bool {
    game.status().turn() == Some(seat)
        && after(game, mv).is_some_and(|end| end.status().winner() == Some(seat))
}

fn wins_at_once(game: &Game, seat: Seat) -> bool {
    game.status().winner() == Some(seat)
        || game.legal_moves().into_iter().any(|mv| wins_with(game, seat, mv))
}

/// Whether `seat` would win at once on `cell`, if the side to move played anywhere else.
fn is_a_threat(game: &Game, seat: Seat, cell: Cell) -> bool {
    let others = game.legal_moves().into_iter().filter(|mv| mv.cell() != cell);
    others.filter_map(|mv| after(game, mv)).all(|next| wins_with(&next, seat, Move::at(cell)))
}

/// Checks what `insight` claims of `game`, in which the defender is to move.
fn check_trap(game: &Game, insight: &Insight) {
    let (attacker, cells) = (insight.attacker, &insight.cells[..]);
    let mut replies = game.legal_moves().into_iter().filter_map(|mv| after(game, mv));
    // With marks of one's own and no gravity, one more mark never does harm.
    let rules = game.rules().as_grid();
    let is_an_open_race = rules
        .is_some_and(|grid| !grid.gravity && !grid.misere && grid.variations.marks == Marks::Own);
    assert!(insight.idea != Idea::Zugzwang || !is_an_open_race);
    assert!(replies.clone().all(|next| wins_at_once(&next, attacker)));
    assert!(match (insight.idea, cells) {
        (Idea::Fork, &[one, other]) =>
            one != other && is_a_threat(game, attacker, one) && is_a_threat(game, attacker, other),
        (Idea::Stacked, &[lower, upper]) => {
            upper == above(lower)
                && is_a_threat(game, attacker, lower)
                && wins_with(&after(game, Move::at(lower)).unwrap(), attacker, Move::at(upper))
        }
        (Idea::Forbidden, &[cell]) =>
            after(game, Move::at(cell)).is_none() && is_a_threat(game, attacker, cell),
        (Idea::Zugzwang | Idea::Send, _) => replies.all(|next| {
            let wins_on_a_cell =
                |mv: Move| cells.contains(&mv.cell()) && wins_with(&next, attacker, mv);
            next.status().is_over() || next.legal_moves().into_iter().any(wins_on_a_cell)
        }),
        _ => false,
    });
}

#[test]
fn a_trap_is_named_only_where_every_move_loses_and_its_cells_say_how() {
    let (mut rng, mut seen) = (seeded_rng(Some(27)), Vec::new());
    for (rules, games) in [
        ("classic", 100),
        ("connect-four", 100),
        ("size: 4, gravity: true, win: {line: 3}", 200),
        ("size: 5x4, gravity: true, wrap: true, win: {line: 4}", 200),
        ("size: 4, misere: true, win: {line: 3}", 100),
        ("size: 4, marks: any, win: {line: 3}", 30),
        ("size: 4, win: {shape: [XX, X.]}", 30),
        ("size: 5, win: {line: 3, exact: true}", 30),
        ("size: 6, first_turn: 2, win: {line: 4}", 30),
        ("infinite", 30),
        ("ultimate", 30),
    ] {
        for _ in 0..games {
            let mut game = game(rules, "");
            while let Some(defender) = game.status().turn().filter(|_| game.plies() < 90) {
                let attacker = game.rival_of(defender);
                if let Some(insight) = of_win(&game, attacker, &[]) {
                    check_trap(&game, &insight);
                    seen.push(insight.idea);
                }
                // Games last longer, and so reach zugzwang, if moves that lose at once come last.
                let (legal, is_safe) = (game.legal_moves(), |&mv: &Move| {
                    !wins_at_once(&after(&game, mv).unwrap(), attacker)
                });
                let tries = Vec::from_iter(legal.sample(&mut rng, 7).copied());
                game.play(tries.iter().copied().find(is_safe).unwrap_or(tries[0])).unwrap();
            }
        }
    }
    for idea in [Idea::Fork, Idea::Stacked, Idea::Zugzwang, Idea::Send] {
        assert!(seen.contains(&idea), "{idea} never came up");
    }
}

#[test]
fn each_move_of_a_run_of_fours_makes_a_threat_that_was_not_there_before() {
    let (mut rng, mut runs) = (seeded_rng(Some(5)), 0);
    for rules in ["size: 8, win: {line: 5}", "size: 8, renju: true, win: {line: 5}"] {
        for _ in 0..150 {
            // Both sides play at random, but block a four on most of their moves.
            let (mut end, mut line) = (game(rules, ""), Vec::new());
            while !end.status().is_over() {
                let (legal, threats) = (end.legal_moves(), end.threats());
                let urgent =
                    threats.iter().map(|&(_, cell)| Move::at(cell)).find(|mv| legal.contains(mv));
                line.push(
                    urgent
                        .filter(|_| rng.random_bool(0.9))
                        .unwrap_or(*legal.choose(&mut rng).unwrap()),
                );
                end.play(line[line.len() - 1]).unwrap();
            }
            let insight =
                end.status().winner().and_then(|winner| of_win(&end.cut_to(0), winner, &line));
            let Some(run) = insight.filter(|insight| insight.idea == Idea::Fours) else { continue };
            for played in (run.shows_after..run.line.len() - 2).step_by(2) {
                let (before, next) = (end.cut_to(played), end.cut_to(played + 1));
                let threatens = |mv: Move| is_a_threat(&next, run.attacker, mv.cell());
                let any_cell = || {
                    next.rules()
                        .size()
                        .cells()
                        .filter(|&cell| next.mark(cell).is_none())
                        .map(Move::at)
                };
                assert!(
                    !wins_at_once(&before, run.attacker) && any_cell().any(threatens),
                    "{}",
                    next.move_list()
                );
            }
            runs += 1;
        }
    }
    assert!(runs > 0);
}

#[test]
fn a_slip_is_named_by_what_the_move_overlooked() {
    let idea = |rules, moves, played, reply| {
        let game = game(rules, moves);
        let played = game.parse_move(played).unwrap();
        let reply = after(&game, played).unwrap().parse_move(reply).unwrap();
        allowed_by(&game, played, &[reply]).map(|insight| insight.idea)
    };
    assert_eq!(idea("classic", "a1 b2 a2", "c3", "a3"), Some(Idea::Block));
    assert_eq!(idea("connect-four", "3252464144", "c2", "c3"), Some(Idea::UnderThreat));
}
