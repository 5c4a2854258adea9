//! Times the Connect Four solver: against other solvers (its *peers*), on two threads, and on other
//! sizes of board.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tictactoe::{Aim, Budget, Game, GridRules, Rules, Size, Solver, WinCondition};

use crate::game_after;

/// Pascal Pons's test sets, each with how many of its positions are timed. `L3` is the end of the
/// game and `L1` its beginning. `R1` is easy and `R3` is hard.
const SETS: [(&str, usize); 6] = [
    ("L3_R1", 1000),
    ("L2_R1", 1000),
    ("L2_R2", 1000),
    ("L1_R1", 1000),
    ("L1_R2", 100),
    ("L1_R3", 10),
];

/// The columns played and the published score of the first `count` positions.
fn read_set(directory: &Path, name: &str, count: usize) -> Vec<(String, i64)> {
    let path = directory.join(format!("Test_{name}"));
    let text =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let cases = text.lines().filter_map(|line| line.split_once(' ')).take(count);
    cases.map(|(played, score)| (played.to_string(), score.trim().parse().unwrap())).collect()
}

/// Prints the CPU time that our program and each of the `peers` take on each test set in
/// `directory`.
pub fn sets(directory: &Path, peers: &[&str]) {
    println!("CPU seconds, with a new process for each set: ours, then {peers:?}");
    for (name, count) in SETS {
        let cases = read_set(directory, name, count);
        let mut ours = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
        ours.args(["solve", "--no-book", "--json", "--game", "connect-four", "-"]);
        print!("{name} {count:>5} {:>8.2}", time_set(ours, &cases, our_score));
        for peer in peers {
            let score = |_: &str, line: &str| line.rsplit(' ').next()?.parse().ok();
            print!(" {:>8.2}", time_set(Command::new(peer), &cases, score));
        }
        println!();
    }
}

/// Converts a line of our JSON to the score that the test sets use, where a win is 22 less the
/// winner's stones.
fn our_score(played: &str, line: &str) -> Option<i64> {
    let answer: Value = serde_json::from_str(line).ok()?;
    let win = || Some(22 - (played.len() as i64 + answer["plies"].as_i64()? + 1) / 2);
    match answer["result"].as_str()? {
        "win" => win(),
        "loss" => Some(-win()?),
        "draw" => Some(0),
        _ => None,
    }
}

/// The CPU seconds that `solver` takes over `cases`, all of which it must get right.
fn time_set(
    mut solver: Command,
    cases: &[(String, i64)],
    score: fn(&str, &str) -> Option<i64>,
) -> f64 {
    let before = cpu_seconds(Process::EndedChildren);
    let mut child =
        solver.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let input: String = cases.iter().map(|(played, _)| format!("{played}\n")).collect();
    let mut pipe = child.stdin.take().unwrap();
    thread::spawn(move || pipe.write_all(input.as_bytes()));
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let mut lines = output.lines();
    for (played, expected) in cases {
        let found = lines.next().and_then(|line| score(played, line));
        assert_eq!(found, Some(*expected), "{solver:?} on {played}");
    }
    cpu_seconds(Process::EndedChildren) - before
}

/// Whose CPU time to read. The number is the index of the user time among the fields that follow
/// the program's name in `/proc/self/stat`. The system time comes next.
enum Process {
    This = 11,
    EndedChildren = 13,
}

/// User plus system time, which Linux counts in hundredths of a second.
fn cpu_seconds(process: Process) -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").expect("CPU time is read from Linux's /proc");
    let fields = stat.rsplit(')').next().unwrap().split_whitespace().skip(process as usize);
    fields.take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// Times the first `count` hard openings on one thread, and on two.
pub fn threads(directory: &Path, count: usize) {
    let cases = read_set(directory, "L1_R3", count);
    for threads in [1, 2] {
        let (mut solver, started) = (Solver::new().without_book(), Instant::now());
        let (budget, before) =
            (Budget::unlimited().with_threads(threads), cpu_seconds(Process::This));
        for (played, score) in &cases {
            let proof = solver.solve(&game_after(played), Aim::Distance, &budget).unwrap();
            let stones =
                proof.plies().map_or(22, |plies| (played.len() as u32 + plies).div_ceil(2));
            assert_eq!(22 - i64::from(stones), score.abs(), "{played}");
        }
        let (wall, cpu) = (started.elapsed(), cpu_seconds(Process::This) - before);
        println!("{threads} thread(s): {wall:.2?}, {cpu:.2}s of CPU, {} nodes", solver.nodes());
    }
}

/// Times the verdict of every empty board of up to 36 cells.
pub fn boards() {
    let budget = Budget::unlimited().with_time(Duration::from_secs(60));
    for (width, height) in
        (3..=12).flat_map(|width| (3..=36 / width).map(move |height| (width, height)))
    {
        let size = Size::new(width, height).unwrap();
        let Ok(rules) =
            Rules::grid("Bench", GridRules::new(size, WinCondition::line(4)).gravity(true))
        else {
            continue;
        };
        let (mut solver, started) = (Solver::new().without_book(), Instant::now());
        let verdict =
            solver.solve(&Game::new(rules), Aim::Verdict, &budget).map(|proof| proof.verdict());
        let verdict = verdict.map_or("unknown".to_string(), |verdict| format!("{verdict:?}"));
        println!("{size}: {verdict} in {:.2?}, {} nodes", started.elapsed(), solver.nodes());
    }
}
