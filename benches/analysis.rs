//! How soon every column of Connect Four has its proven verdict, and how long a review takes. Each
//! answer comes from a new process, which has learnt nothing from the one before.

use std::process::Command;
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use tictactoe::{Budget, Game, Level, Rules};

/// The values of `--think` that are tried, in milliseconds.
const THINK_TIMES: [u32; 5] = [50, 250, 500, 1000, 2000];
/// The random positions for each number of discs.
const SAMPLES: usize = 30;

/// Runs the program's `command` on `game`, and returns its JSON output.
fn ask(command: &str, game: &Game, flags: &[&str]) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    program.args([command, "--json", "--game", "connect-four", "--moves", &game.move_list()]);
    String::from_utf8(program.args(flags).output().unwrap().stdout).unwrap()
}

fn start() -> Game {
    Game::new(Rules::preset("connect-four").unwrap())
}

/// A random position with `discs` discs, in which the game is not over.
fn random_position(discs: usize, rng: &mut Xoshiro256PlusPlus) -> Game {
    let mut game = start();
    while game.plies() < discs || game.status().is_over() {
        match game.legal_moves().choose(rng) {
            Some(&mv) => drop(game.play(mv).unwrap()),
            None => game = start(),
        }
    }
    game
}

fn time_analyses() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    println!(
        "Positions whose columns are all proven within {THINK_TIMES:?} ms, and those that aren't"
    );
    for discs in 0..=12 {
        let mut counts = [0; THINK_TIMES.len() + 1];
        for _ in 0..SAMPLES.min(7_usize.pow(discs)) {
            let game = random_position(discs as usize, &mut rng);
            let is_enough = |time: &u32| {
                let answer = ask("analyse", &game, &["--think", &time.to_string()]);
                answer.contains("result") && !answer.contains("unknown")
            };
            counts[THINK_TIMES.iter().position(is_enough).unwrap_or(THINK_TIMES.len())] += 1;
        }
        println!("{discs:>2} discs: {counts:?}");
    }
}

fn time_reviews() {
    println!("Reviews of medium against hard");
    for seed in 0..6 {
        let mut game = start();
        let mut bots = [Level::Medium, Level::Hard].map(|level| level.strategy(Some(seed)));
        while let Some(seat) = game.status().turn() {
            game.play(bots[seat.index()].choose(&game, &Budget::default()).unwrap()).unwrap();
        }
        let started = Instant::now();
        let review = ask("review", &game, &[]);
        let proven = review.matches(r#""proven":true"#).count();
        let unproven = review.matches(r#""proven":false"#).count();
        println!(
            "{} moves: {proven} proven mistakes and {unproven} others, in {:.1?}",
            game.plies(),
            started.elapsed()
        );
    }
}

fn main() {
    time_analyses();
    time_reviews();
}
