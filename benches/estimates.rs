//! Whether the analysis's estimates are chances: what it says of a position, beside how the game ends
//! between two `expert`s. Run `cargo bench --bench estimates -- [GAMES] [PRESET]...`.

use std::error::Error;
use std::process::Command;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tictactoe::{Budget, Game, Level, Move, Rules};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BANDS: usize = 5;
const THINK: Duration = Duration::from_millis(10);

/// The mover's expected points by the analysis, unless it has a proof.
fn estimate(preset: &str, game: &Game) -> Result<Option<f64>> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    program.args(["analyse", "--json", "--lines", "1", "--think", "200", "--threads", "1"]);
    let output = program.args(["--game", preset, "--moves", &game.move_list()]).output()?;
    let answer: Value = serde_json::from_slice(&output.stdout)?;
    Ok(answer["moves"][0]["score"].as_f64().map(|lead| lead.midpoint(1.0)))
}

/// Lets two `expert`s play on, up to so many plies in all.
fn play_on(game: &mut Game, plies: usize, seed: u64) -> Result<()> {
    let mut bots = [0, 1].map(|seat| Level::Expert.strategy(Some(2 * seed + seat)));
    while let Some(seat) = game.status().turn().filter(|_| game.plies() < plies) {
        game.play(bots[seat.index()].choose(game, &Budget::unlimited().with_time(THINK))?)?;
    }
    Ok(())
}

/// An estimate and the points that followed it, some way into a game from a random opening.
fn trial(preset: &str, seed: u64) -> Result<Option<[f64; 2]>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut game = Game::new(Rules::preset(preset).ok_or("no such preset")?);
    // Ultimate stays level after a few random moves, which would test only the middle band.
    let most_random_moves = if preset == "ultimate" { 36 } else { 7 };
    for _ in 0..rng.random_range(2..most_random_moves) {
        let mut moves = game.legal_moves();
        moves.retain(|mv: &Move| mv.cell().column().max(mv.cell().row()) < 9);
        let Some(&mv) = moves.choose(&mut rng) else { return Ok(None) };
        game.play(mv)?;
    }
    play_on(&mut game, rng.random_range(0..24), seed)?;
    let Some(mover) = game.status().turn() else { return Ok(None) };
    let Some(expected) = estimate(preset, &game)? else { return Ok(None) };
    play_on(&mut game, usize::MAX, seed)?;
    Ok(Some([expected, game.status().winner().map_or(0.5, |winner| f64::from(winner == mover))]))
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let games: u64 = args.next().map_or(Ok(400), |games| games.parse())?;
    let presets = Some(Vec::from_iter(args)).filter(|presets| !presets.is_empty());
    for preset in presets.unwrap_or(["gomoku", "renju", "ultimate"].map(String::from).into()) {
        let mut bands: [Vec<[f64; 2]>; BANDS] = Default::default();
        for seed in 0..games {
            if let Some(trial) = trial(&preset, seed)? {
                bands[(trial[0] * BANDS as f64) as usize].push(trial);
            }
        }
        print!("| `{preset}` |");
        for band in bands {
            let mean = |part: usize| {
                band.iter().map(|it| 100.0 * it[part]).sum::<f64>() / band.len() as f64
            };
            print!(" {:.0}, {:.0} ({}) |", mean(0), mean(1), band.len());
        }
        println!();
    }
    Ok(())
}
