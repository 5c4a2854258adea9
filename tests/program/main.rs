//! Tests of the real binary, through pipes and in a pseudo-terminal. This file has the helpers that
//! run it through pipes.

mod admission;
mod analysis;
mod bad_network;
mod browser;
mod coach;
mod dev;
mod fairness;
mod formats;
mod gomocup;
mod http;
mod lessons;
mod line_mode;
mod manual;
mod matches;
#[cfg(target_os = "linux")]
mod memory;
#[path = "../minimax/mod.rs"]
mod minimax;
mod notes;
mod offers_online;
mod online;
mod online_saves;
mod other_programs;
mod page;
#[cfg(feature = "chess")]
mod pgn;
#[cfg(unix)]
mod pictures;
mod positions;
#[cfg(unix)]
mod proxy;
#[cfg(unix)]
mod pty;
mod puzzle_referee;
mod puzzles;
mod questions;
mod reading;
mod rejoining;
mod relay;
mod reviews;
mod rules;
mod saves;
mod screen_reader;
mod seats;
mod series;
mod series_online;
mod server;
mod set_ups;
#[cfg(unix)]
mod storage;
mod store;
mod studies;
#[cfg(unix)]
mod svg;
mod swap2;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix_brains;
#[cfg(windows)]
mod windows_brains;
mod wire;

use std::io::Write;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tictactoe");

/// A user's folder, empty at first, in which the program runs and keeps its files.
struct Home(TempDir);

/// The exit status, standard output and standard error of a run of the program.
struct FinishedRun {
    status: i32,
    out: String,
    err: String,
}

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn command(&self, args: &str) -> std::process::Command {
        let mut command = std::process::Command::new(PROGRAM);
        command.args(split_args(args)).current_dir(self.path()).env("TICTACTOE_HOME", self.path());
        command
    }

    fn run(&self, args: &str, input: impl AsRef<[u8]>) -> FinishedRun {
        let mut command = Command::from_std(self.command(args));
        let output = command.write_stdin(input.as_ref()).timeout(PATIENCE).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        FinishedRun {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

/// How long a test waits for the program before it fails. This is enough for the slowest machine.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(30);

/// Splits a command line at its spaces. Text in single quotes stays one argument.
fn split_args(args: &str) -> Vec<&str> {
    let parts = args.split('\'').enumerate();
    parts
        .flat_map(
            |(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .collect()
}

/// Runs the program once, in a new and empty [`Home`].
fn run(args: &str, input: impl AsRef<[u8]>) -> FinishedRun {
    Home::new().run(args, input)
}

impl FinishedRun {
    /// Asserts that the run succeeded with nothing on standard error, and returns its output.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""), "{}", self.out);
        self.out
    }

    /// Asserts the exit status, and that standard error contains `message`. A status of 0 checks
    /// for a warning.
    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert!(
            self.status == status && self.err.contains(message),
            "status {}: {}",
            self.status,
            self.err
        );
    }
}

/// Says that the running test is skipped for want of a program. In CI, that fails the test.
#[expect(clippy::explicit_write, reason = "`eprintln!` would be captured")]
fn skip(needed: &str) {
    assert!(std::env::var_os("TICTACTOE_TESTS_SKIP_NOTHING").is_none(), "it needs {needed}");
    let test = std::thread::current().name().unwrap_or("a test").to_string();
    writeln!(std::io::stderr(), "SKIPPED {test}: it needs {needed}").unwrap();
}

/// Asserts that `text` has each of `parts`, in this order.
#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| match rest.split_once(part) {
        Some((_, after)) => after,
        None => panic!("no {part:?} where expected in:\n{text}"),
    });
}
