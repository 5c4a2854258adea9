//! How long a puzzle takes to make in each preset, and whether plain minimax agrees with it. Run
//! `cargo bench --bench puzzles`, or add `-- PRESET` for one game.

#[path = "../tests/minimax/mod.rs"]
mod minimax;
#[path = "../tests/program/puzzle_referee.rs"]
mod puzzle_referee;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use puzzle_referee::Referee;
use serde_json::Value;
use tictactoe::Rules;

/// The time that minimax gets to check one puzzle.
const MINIMAX_TIME: Duration = Duration::from_millis(700);
/// For each kind of puzzle: its flags, the number of the winner's moves, and how many to make.
/// Minimax can check only those whose number of moves is known.
const KINDS: [(&str, Option<u64>, usize); 6] = [
    ("", None, 8),
    ("--win-in 1", Some(1), 12),
    ("--win-in 2", Some(2), 10),
    ("--win-in 3", Some(3), 6),
    ("--win-in 4", Some(4), 3),
    ("--defend --win-in 2", Some(2), 3),
];
/// The presets with so few legal moves that minimax nearly always finishes. They get four times as
/// many puzzles.
const FEW_MOVES: [&str; 7] =
    ["classic", "misere", "notakto", "wild", "infinite", "connect-four", "ultimate"];

/// The processor time that a process has used, which other load on the machine doesn't add to. Only
/// Linux tells it.
fn processor_time(process_id: u32) -> Option<Duration> {
    let figures = std::fs::read_to_string(format!("/proc/{process_id}/schedstat")).ok()?;
    figures.split(' ').next()?.parse().ok().map(Duration::from_nanos)
}

/// Runs the program, and returns each puzzle with the time that it took to make. A small game may
/// have fewer than `count`.
fn puzzles(preset: &str, flags: &str, count: usize) -> Vec<(Value, Duration)> {
    let args = format!("puzzle --json --seed 1 --count {count} --game {preset} {flags}");
    let mut command = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    command.args(args.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut program, started) = (command.spawn().unwrap(), Instant::now());
    let (id, mut last) = (program.id(), Duration::ZERO);
    let timed = |line: std::io::Result<String>| {
        let now = processor_time(id).unwrap_or(started.elapsed());
        let took = now.saturating_sub(std::mem::replace(&mut last, now));
        (serde_json::from_str(&line.unwrap()).unwrap(), took)
    };
    let puzzles = BufReader::new(program.stdout.take().unwrap()).lines().map(timed).collect();
    program.wait().unwrap();
    puzzles
}

fn main() {
    let only = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    println!("The median and the longest time for a puzzle in ms, and how many minimax finished");
    println!("| Game | {} |", KINDS.map(|(flags, ..)| flags).join(" | "));
    let (mut made, mut checked) = (0, 0);
    for preset in Rules::preset_names().filter(|name| only.as_ref().is_none_or(|only| only == name))
    {
        let rules = Rules::preset(preset).unwrap();
        if rules.players() != 2 {
            continue;
        }
        print!("| {preset} |");
        for (flags, moves, count) in KINDS {
            let count = if FEW_MOVES.contains(&preset) { 4 * count } else { count };
            let (puzzles, mut times): (Vec<_>, Vec<_>) =
                puzzles(preset, flags, count).into_iter().unzip();
            times.sort_unstable();
            let Some(longest) = times.last() else {
                print!(" none |");
                continue;
            };
            print!(" {} / {}", times[times.len() / 2].as_millis(), longest.as_millis());
            if let Some(moves) = moves {
                let agrees = |puzzle: &&Value| {
                    Referee::new(&rules, puzzle, MINIMAX_TIME).check(puzzle, moves).is_ok()
                };
                let agreed = puzzles.iter().filter(agrees).count();
                (made, checked) = (made + puzzles.len(), checked + agreed);
                print!(" ({agreed} of {})", puzzles.len());
            }
            print!(" |");
        }
        println!();
    }
    println!("Minimax finished {checked} of {made} puzzles, and agrees with all of those");
}
