//! The command line: its arguments, and a short file for each subcommand, which wires the rest together.

mod analyse;
mod check;
mod dev;
mod engine;
mod export;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game_args;
mod games;
mod help;
mod hint;
mod line_mode;
mod manual;
mod matches;
mod online;
mod options;
mod output;
mod play;
mod positions;
mod puzzle;
mod replay;
mod resume;
mod review;
mod rules;
mod serve;
mod solve;
mod source;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::{env, io, panic, thread};

use anyhow::{Result, bail};
use clap::{FromArgMatches, Parser, Subcommand};

use crate::bot::STACK;
use crate::files::home::UnknownGame;
use crate::tui::Signalled;
#[cfg(any(test, fuzzing))]
pub(crate) use matches::feed_match_flags;
use options::DisplayArgs;

const EXAMPLES: &str = "\
Examples:
  tictactoe                             Open the menu
  tictactoe --bot medium                Play against a bot
  tictactoe --size 9 --win 5            Five in a row on 9x9, for two people
  tictactoe --game connect-four         Another game; `rules` lists them
  tictactoe --seat bot --seat bot:easy  Watch two bots
  tictactoe host                        Play a friend on your network
  tictactoe hint --moves \"a1 b1 b2\"     Ask for a move, and why
  tictactoe solve --size 4 --win 3      Prove who wins";

/// Tic-tac-toe in the terminal.
#[derive(Parser)]
#[command(name = "tictactoe", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
    #[command(flatten)]
    display: DisplayArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Start a game at once: two people on 3x3, unless told otherwise
    Play(play::Args),
    /// Go on with a saved game: by default, the latest unfinished one
    Resume(resume::Args),
    /// Step through a saved game or a file of games, on the analysis board
    Replay(replay::Args),
    /// Try moves in a position, with the coach's verdict on each
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// List a game's mistakes, each with its reason
    Review(review::Args),
    /// Solve puzzles: forced wins, only defences, and your own mistakes
    Puzzle(puzzle::Args),
    /// List the saved games and the scores
    Games(games::Args),
    /// Write a game to standard output, as JSON, PSQ, SGF or PGN
    Export(export::Args),
    /// Start a game that friends can join over the network
    Host(online::HostArgs),
    /// Join a game over the network, or watch one
    Join(online::JoinArgs),
    /// Run a server for many games
    Serve(serve::Args),
    /// List the games, or check one and print it as a rule file
    Rules(rules::Args),
    /// Referee positions: whose turn it is, or who has won
    Check(positions::PositionArgs),
    /// Suggest a move, and say why
    Hint(hint::Args),
    /// Prove who wins with the best play
    Solve(solve::Args),
    /// Play two bots against each other, and print the score
    Match(matches::Args),
    /// Be a Gomocup brain on standard input and output
    Engine(engine::Args),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

/// Flags that make no sense together. Like clap's own errors, this ends with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn usage(message: impl ToString) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// A failure whose causes have all been printed.
#[derive(Debug, thiserror::Error)]
#[error("see above")]
struct Reported;

/// Runs the `tictactoe` program. It is public for `main` alone, and is not part of the API.
pub fn run_program() -> ExitCode {
    // The first thread's stack is too small for a search on Windows.
    let roomy = || thread::Builder::new().stack_size(STACK).spawn(run_command_line).ok();
    match cfg!(windows).then(roomy).flatten() {
        Some(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        None => run_command_line(),
    }
}

fn run_command_line() -> ExitCode {
    survive_file_size_limit();
    let words = command_line();
    let (out, result) = if let Some(tool) = dev::Tool::named_by(&words) {
        (DisplayArgs::default().output(), tool.run())
    } else {
        let matches = help::program().get_matches_from(words);
        let Arguments { command, play, display } =
            Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if !matches.subcommand_name().is_none_or(help::may_play) {
            display.warn_of_unused_log();
        }
        let result = run(command, play, &display);
        display.finish_saving();
        (display.output(), result)
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if let Some(&Signalled(number)) = error.downcast_ref() => {
            // Everything is tidied up by now, so the signal may have its usual effect.
            signal_hook::low_level::emulate_default_handler(number)
                .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
        }
        Err(error) if error.is::<Reported>() => ExitCode::FAILURE,
        Err(error) => {
            out.complain(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<Usage>() || error.is::<UnknownGame>() { 2 } else { 1 })
        }
    }
}

/// A write beyond `ulimit -f` kills a program, unless the signal is caught. Then the write fails, as
/// on a full disk.
fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        let unread_flag = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
        drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unread_flag));
    }
}

/// Gomocup's managers look for a program named `pbrain-*`, and pass it no arguments.
fn command_line() -> Vec<OsString> {
    let mut words: Vec<OsString> = env::args_os().collect();
    let name = words.first().and_then(|program| Path::new(program).file_name());
    if words.len() == 1
        && name.is_some_and(|name| {
            name.to_ascii_lowercase().as_encoded_bytes().starts_with(b"pbrain-")
        })
    {
        words.push("engine".into());
    }
    words
}

fn run(command: Option<Command>, play: play::Args, display: &DisplayArgs) -> Result<()> {
    let Some(command) = command else { return play.run_or_open_menu(display) };
    if play != play::Args::default() {
        bail!(usage("put the command first, and its options after it"));
    }
    match command {
        Command::Play(args) => args.run(display),
        Command::Resume(args) => args.run(display),
        Command::Replay(args) => args.run(display),
        Command::Analyse(args) => args.run(display),
        Command::Review(args) => args.run(display.output()),
        Command::Puzzle(args) => args.run(display),
        Command::Games(args) => args.run(display.output()),
        Command::Export(args) => args.run(display.output()),
        Command::Rules(args) => args.run(display.output()),
        Command::Check(args) => check::run(&args, display.output()),
        Command::Solve(args) => args.run(display.output()),
        Command::Match(args) => args.run(display.output()),
        Command::Engine(args) => args.run(),
        Command::Host(args) => args.run(display),
        Command::Join(args) => args.run(display),
        Command::Serve(args) => args.run(),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man_page(),
        Command::Hint(args) => args.run(display.output()),
    }
}

/// Whoever reads our output has all they want, as with `| head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
