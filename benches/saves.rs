//! The real program with thousands of saved games: how soon the menu opens, and how long listing
//! them takes. Run `cargo bench --bench saves`.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tictactoe");

fn run(home: &Path, args: &[&str]) -> String {
    let output = Command::new(PROGRAM).args(args).env("TICTACTOE_HOME", home).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    String::from_utf8(output.stdout).unwrap()
}

/// The time from starting the program until the menu is on the screen.
fn open_menu(home: &Path) -> Duration {
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(PROGRAM);
    command.env("TICTACTOE_HOME", home);
    command.env("TERM", "xterm-256color");
    let (mut screen, mut seen, mut bytes) =
        (pty.master.try_clone_reader().unwrap(), String::new(), [0; 4096]);
    let started = Instant::now();
    let mut child = pty.slave.spawn_command(command).unwrap();
    while !seen.contains("History") {
        let read = screen.read(&mut bytes).unwrap();
        seen += &String::from_utf8_lossy(&bytes[..read]);
    }
    let elapsed = started.elapsed();
    child.kill().unwrap();
    child.wait().unwrap();
    elapsed
}

/// The median of five measurements.
fn median(measure: impl Fn() -> Duration) -> Duration {
    let mut times = [(); 5].map(|()| measure());
    times.sort_unstable();
    times[2]
}

fn main() {
    // Every sample game is finished, so the menu's search for an unfinished one goes as far as it
    // ever does.
    let home = tempfile::tempdir().unwrap();
    let samples = ["classic", "connect-four", "gomoku", "ultimate"].map(|game| {
        run(
            home.path(),
            &["--game", game, "--seat", "bot:random", "--seat", "bot:random", "--seed", "1"],
        );
        run(home.path(), &["export"])
    });
    println!("saved games   menu (target: about 100 ms)   list   per game");
    let mut saved = samples.len();
    for count in [100, 1_000, 10_000] {
        for number in saved..count {
            std::fs::write(
                home.path().join(format!("games/{number}.json")),
                &samples[number % samples.len()],
            )
            .unwrap();
        }
        saved = count;
        let list = median(|| {
            let started = Instant::now();
            assert_eq!(run(home.path(), &["games", "--json"]).lines().count(), count);
            started.elapsed()
        });
        println!(
            "{count:>11} {:>12.1?} {list:>23.1?} {:>10.1?}",
            median(|| open_menu(home.path())),
            list / count as u32
        );
    }
}
