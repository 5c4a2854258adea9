//! Whether the analysis's estimates are well calibrated. It compares the estimate for a position
//! with how the game then ends between two `expert`s.
//! Run `cargo bench --bench estimates -- [GAMES] [PRESET]...`.
//!
//! Each preset gets a row of a Markdown table, with a cell for each band of estimates: the mean
//! estimate and the mean result, both in percent, and the number of games.

use std::error::Error;
use std::process::Command;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tictactoe::{Budget, Game, Level, Move, Rules};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The estimates are sorted into this many bands of equal width.
const BANDS: usize = 5;
/// An `expert`'s time for a move.
const THINK: Duration = Duration::from_millis(10);

/// One position's points for its mover, where a win is 1 and a draw is 0.5.
struct Trial {
    estimated: f64,
    scored: f64,
}

/// The points that the analysis expects for the mover. `None` if the position is proven.
fn estimate(preset: &str, game: &Game) -> Result<Option<f64>> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    program.args(["analyse", "--json", "--lines", "1", "--think", "200", "--threads", "1"]);
    let output = program.args(["--game", preset, "--moves", &game.move_list()]).output()?;
    let answer: Value = serde_json::from_slice(&output.stdout)?;
    Ok(answer["moves"][0]["score"].as_f64().map(|lead| lead.midpoint(1.0)))
}

/// Lets two `expert`s play on, until the game ends or has `plies` in all.
fn play_on(game: &mut Game, plies: usize, seed: u64) -> Result<()> {
    let mut bots = [0, 1].map(|seat| Level::Expert.strategy(Some(2 * seed + seat)));
    while let Some(seat) = game.status().turn().filter(|_| game.plies() < plies) {
        game.play(bots[seat.index()].choose(game, &Budget::unlimited().with_time(THINK))?)?;
    }
    Ok(())
}

/// Plays a random opening and some moves more, takes an estimate, and plays the game out. `None` if
/// the game is over or proven before the estimate.
fn trial(preset: &str, seed: u64) -> Result<Option<Trial>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut game = Game::new(Rules::preset(preset).ok_or("no such preset")?);
    // Ultimate stays level after a few random moves, which would test only the middle band.
    let most_random_moves = if preset == "ultimate" { 36 } else { 7 };
    for _ in 0..rng.random_range(2..most_random_moves) {
        let mut moves = game.legal_moves();
        // On a large board, keep the stones near each other.
        moves.retain(|mv: &Move| mv.cell().column().max(mv.cell().row()) < 9);
        let Some(&mv) = moves.choose(&mut rng) else { return Ok(None) };
        game.play(mv)?;
    }
    play_on(&mut game, rng.random_range(0..24), seed)?;
    let Some(mover) = game.status().turn() else { return Ok(None) };
    let Some(estimated) = estimate(preset, &game)? else { return Ok(None) };
    play_on(&mut game, usize::MAX, seed)?;
    let scored = game.status().winner().map_or(0.5, |winner| f64::from(winner == mover));
    Ok(Some(Trial { estimated, scored }))
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let games: u64 = args.next().map_or(Ok(400), |games| games.parse())?;
    let presets = Some(Vec::from_iter(args)).filter(|presets| !presets.is_empty());
    for preset in presets.unwrap_or(["gomoku", "renju", "ultimate"].map(String::from).into()) {
        let mut bands: [Vec<Trial>; BANDS] = Default::default();
        for seed in 0..games {
            if let Some(trial) = trial(&preset, seed)? {
                bands[(trial.estimated * BANDS as f64) as usize].push(trial);
            }
        }
        print!("| `{preset}` |");
        for band in bands {
            let mean_percent = |points: fn(&Trial) -> f64| {
                100.0 * band.iter().map(points).sum::<f64>() / band.len() as f64
            };
            let estimated = mean_percent(|trial| trial.estimated);
            let scored = mean_percent(|trial| trial.scored);
            print!(" {estimated:.0}, {scored:.0} ({}) |", band.len());
        }
        println!();
    }
    Ok(())
}
