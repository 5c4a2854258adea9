//! How soon every column of Connect Four has its proven verdict, how long a review takes, and how
//! many of its mistakes get an idea. Each answer comes from a new process, which has learnt nothing
//! from the one before. With the argument `reviews`, only the reviews are made.

use std::process::Command;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::Value;
use tictactoe::{Budget, Game, Level, Rules};

/// The values of `--think` that are tried, in milliseconds.
const THINK_TIMES: [u32; 5] = [50, 250, 500, 1000, 2000];
/// The random positions for each number of discs.
const SAMPLES: usize = 30;
/// The games of `medium` against `hard` that are reviewed in each preset.
const REVIEWS: u64 = 12;

/// Runs the program's `command` on `game`, and returns its JSON output.
fn ask(command: &str, preset: &str, game: &Game, flags: &[&str]) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    program.args([command, "--json", "--game", preset, "--moves", &game.move_list()]);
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
                let answer = ask("analyse", "connect-four", &game, &["--think", &time.to_string()]);
                answer.contains("result") && !answer.contains("unknown")
            };
            counts[THINK_TIMES.iter().position(is_enough).unwrap_or(THINK_TIMES.len())] += 1;
        }
        println!("{discs:>2} discs: {counts:?}");
    }
}

fn time_reviews(preset: &str) {
    let (mut proven, mut explained, mut slowest) = (0, 0, Duration::ZERO);
    for seed in 0..REVIEWS {
        let mut game = Game::new(Rules::preset(preset).unwrap());
        let mut bots = [Level::Medium, Level::Hard].map(|level| level.strategy(Some(seed)));
        bots.rotate_left(seed as usize % 2);
        while let Some(seat) = game.status().turn() {
            game.play(bots[seat.index()].choose(&game, &Budget::default()).unwrap()).unwrap();
        }
        let started = Instant::now();
        let review: Value = serde_json::from_str(&ask("review", preset, &game, &[])).unwrap();
        slowest = slowest.max(started.elapsed());
        // In gomoku, it is seldom proven that the game could still be saved before a losing move.
        let is_proven = |mistake: &&Value| mistake["proven"] == true || mistake["after"] == "loss";
        for mistake in review["mistakes"].as_array().unwrap().iter().filter(is_proven) {
            proven += 1;
            explained += u32::from(!mistake["idea"].is_null());
        }
    }
    println!(
        "{preset}: {explained} of {proven} proven mistakes have an idea; slowest review {slowest:.1?}"
    );
}

fn main() {
    if !std::env::args().any(|argument| argument == "reviews") {
        time_analyses();
    }
    ["connect-four", "gomoku"].into_iter().for_each(time_reviews);
}
