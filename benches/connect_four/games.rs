//! Plays `expert` against a strong and varied defence, and has the solver judge each of its moves.
//! A *slip* is a move that makes the verdict worse: it turns a win into a draw or a loss, or a draw
//! into a loss.

use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tictactoe::{Aim, Budget, Game, Level, Move, Solver, Verdict};

use crate::{digit, game_after};

/// Before this many plies, the defence plays at random half the time, so that the games cover much
/// of the opening book.
const OPENING_PLIES: usize = 8;

#[derive(Debug, Default)]
struct Tally {
    won: u32,
    drawn: u32,
    lost: u32,
    moves: u32,
    slips: u32,
    slowest: Duration,
}

/// Plays `counts[0]` games with `expert` moving first and `counts[1]` with it moving second, at
/// `milliseconds` a move.
pub fn play(counts: [u64; 2], milliseconds: u64) {
    let budget = Budget::unlimited().with_time(Duration::from_millis(milliseconds));
    let mut judge = Solver::new();
    for (seat, name) in ["first", "second"].into_iter().enumerate() {
        let mut tally = Tally::default();
        for seed in 0..counts[seat] {
            play_one(seat, seed, &budget, &mut judge, &mut tally);
        }
        let Tally { won, drawn, lost, moves, slips, slowest } = tally;
        println!(
            "Moving {name}: {won} won, {drawn} drawn, {lost} lost; \
             {slips} of {moves} moves slipped; the slowest took {slowest:.0?}"
        );
    }
}

fn play_one(seat: usize, seed: u64, budget: &Budget, judge: &mut Solver, tally: &mut Tally) {
    let mut expert = Level::Expert.strategy(Some(seed));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut game, mut played) = (game_after(""), String::new());
    while !game.status().is_over() {
        let mv = if game.plies() % 2 == seat {
            let started = Instant::now();
            let mv = expert.choose(&game, budget).unwrap();
            tally.slowest = tally.slowest.max(started.elapsed());
            tally.moves += 1;
            if is_slip(&game, mv, judge) {
                println!("  a slip: {} after {played}", digit(mv));
                tally.slips += 1;
            }
            mv
        } else {
            defend(&game, judge, &mut rng)
        };
        game.play(mv).unwrap();
        played.push(digit(mv));
    }
    match game.status().winner() {
        Some(winner) if winner.index() == seat => tally.won += 1,
        Some(_) => tally.lost += 1,
        None => tally.drawn += 1,
    }
}

/// Whether `mv` makes the verdict worse. The judge uses the opening book too, so the book's own
/// moves aren't checked.
fn is_slip(game: &Game, mv: Move, judge: &mut Solver) -> bool {
    let proof = judge.solve(game, Aim::Verdict, &Budget::unlimited()).unwrap();
    if mv == proof.best() || proof.verdict() == Verdict::Loss {
        return false;
    }
    let mut after = game.clone();
    after.play(mv).unwrap();
    let kept = match judge.solve(&after, Aim::Verdict, &Budget::unlimited()) {
        Some(reply) => reply.verdict().reversed(),
        None if after.status().winner().is_some() => Verdict::Win,
        None => Verdict::Draw,
    };
    kept < proof.verdict()
}

/// The defender's move. In the opening, that is `hard`'s move or a random one that doesn't lose at
/// once. Later it is a perfect move, which resists the longest.
fn defend(game: &Game, judge: &mut Solver, rng: &mut Xoshiro256PlusPlus) -> Move {
    if game.plies() >= OPENING_PLIES {
        return judge.solve(game, Aim::Distance, &Budget::unlimited()).unwrap().best();
    }
    if rng.random() {
        let mut moves = game.legal_moves();
        moves.shuffle(rng);
        let is_safe = |&mv: &Move| {
            let mut after = game.clone();
            after.play(mv).unwrap();
            after.legal_moves().into_iter().all(|reply| {
                let mut end = after.clone();
                end.play(reply).unwrap();
                end.status().winner().is_none()
            })
        };
        if let Some(mv) = moves.into_iter().find(is_safe) {
            return mv;
        }
    }
    Level::Hard.strategy(Some(rng.random())).choose(game, &Budget::unlimited()).unwrap()
}
