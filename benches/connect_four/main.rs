//! Benchmarks of Connect Four: how fast the solver is, and whether `expert` ever makes a mistake.

mod games;
mod speed;

use std::path::Path;
use std::process::ExitCode;

use tictactoe::{Game, Move, Rules};

const USAGE: &str = "\
usage: cargo bench --bench connect_four -- MODE

  sets DIR [PEER]...         check and time the test sets in DIR, with no book
                             (a peer reads lines of columns, and prints each with its score)
  threads DIR [COUNT]        time the COUNT (10) first hard openings on one thread and on two
  boards                     time the verdict of every board of up to 36 cells
  games FIRST SECOND [MS]    play that many games in each seat, and count expert's mistakes";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    if run(&args).is_some() {
        return ExitCode::SUCCESS;
    }
    eprintln!("{USAGE}");
    ExitCode::FAILURE
}

/// Runs the mode that `args` name. Returns `None`, having done nothing, if they make no sense.
fn run(args: &[&str]) -> Option<()> {
    let number =
        |index: usize, default: u64| args.get(index).map_or(Some(default), |arg| arg.parse().ok());
    match args {
        ["sets", directory, peers @ ..] => speed::sets(Path::new(directory), peers),
        ["threads", directory, ..] => speed::threads(Path::new(directory), number(2, 10)? as usize),
        [] | ["boards"] => speed::boards(),
        ["games", _, _, ..] => games::play([number(1, 0)?, number(2, 0)?], number(3, 1000)?),
        _ => return None,
    }
    Some(())
}

/// The standard game after `columns`, which are digits from 1.
fn game_after(columns: &str) -> Game {
    let mut game = Game::new(Rules::preset("connect-four").unwrap());
    game.play_list(columns).unwrap();
    game
}

/// The move's column, counted from 1.
fn digit(mv: Move) -> char {
    char::from(b'1' + mv.cell().column())
}
