//! `expert` against varied strong defence, with the solver as the judge of its every move.

use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tictactoe::{Aim, Budget, Game, Level, Move, Solver, Verdict};

use crate::{digit, game_after};

/// Before this many stones the defence varies at random half the time, to spread over the book.
const OPENING: usize = 8;

#[derive(Debug, Default)]
struct Tally {
    won: u32,
    drawn: u32,
    lost: u32,
    moves: u32,
    slips: u32,
    slowest: Duration,
}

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
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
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
            defend(&game, judge, &mut dice)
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

/// The judge has the book too, and takes its word for the book's own moves.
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

/// In the opening, `hard`'s move or any move. After it, a perfect one: the longest resistance.
fn defend(game: &Game, judge: &mut Solver, dice: &mut Xoshiro256PlusPlus) -> Move {
    if game.plies() >= OPENING {
        return judge.solve(game, Aim::Distance, &Budget::unlimited()).unwrap().best();
    }
    if dice.random() {
        let mut moves = game.legal_moves();
        moves.shuffle(dice);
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
    Level::Hard.strategy(Some(dice.random())).choose(game, &Budget::unlimited()).unwrap()
}
