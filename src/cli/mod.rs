//! The command line. This file parses the arguments and runs the subcommand. Each subcommand has a
//! short file of its own, which calls on the rest of the program.
//!
//! A game is played either in the *full screen* or in *line mode*, which is a typed dialogue. A
//! *study* is a saved analysis board, with its variations. An *engine* is an outside gomoku
//! program.

mod analyse;
mod check;
mod dev;
mod engine;
mod export;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game_args;
mod games;
mod hint;
mod idea_json;
mod learn;
mod line_mode;
mod manual;
mod matches;
mod online;
mod options;
mod output;
mod people;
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

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::bot::SEARCH_STACK_BYTES;
use crate::files::home::UnknownGame;
use crate::tui::Signalled;
#[cfg(any(test, fuzzing))]
pub(crate) use matches::feed_match_flags;
use options::{DisplayArgs, OutputArgs};
use output::Output;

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
    play: Interactive<play::Args>,
}

#[derive(Subcommand)]
enum Command {
    /// Start a game at once: two people on 3x3, unless told otherwise
    Play(Interactive<play::Args>),
    /// Go on with a saved game: by default, the latest unfinished one
    Resume(Interactive<resume::Args>),
    /// Step through a saved game or a file of games, on the analysis board
    Replay(Interactive<replay::Args>),
    /// Try moves in a position, with the coach's verdict on each
    #[command(alias = "analyze")]
    Analyse(Interactive<analyse::Args>),
    /// List a game's mistakes, each with its reason
    Review(Printing<review::Args>),
    /// Take a short lesson, or list them
    Learn(Interactive<learn::Args>),
    /// Solve puzzles: forced wins, only defences, and your own mistakes
    Puzzle(Interactive<puzzle::Args>),
    /// List the saved games and the scores
    Games(Printing<games::Args>),
    /// Write a game to standard output, as JSON, PSQ, SGF or PGN
    Export(export::Args),
    /// Start a game that friends can join over the network
    Host(Interactive<online::HostArgs>),
    /// Join a game over the network, or watch one
    Join(Interactive<online::JoinArgs>),
    /// Run a server for many games
    Serve(serve::Args),
    /// List the games, or check one and print it as a rule file
    Rules(Printing<rules::Args>),
    /// Referee positions: whose turn it is, or who has won
    Check(Printing<positions::PositionArgs>),
    /// Suggest a move, and say why
    Hint(Printing<hint::Args>),
    /// Prove who wins with the best play
    Solve(Printing<solve::Args>),
    /// Play two bots against each other, and print the score
    Match(Printing<matches::Args>),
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

/// A command that opens the full screen or line mode, and so takes all the display flags.
#[derive(clap::Args)]
#[group(skip)]
struct Interactive<A: clap::Args> {
    #[command(flatten)]
    args: A,
    #[command(flatten)]
    display: DisplayArgs,
}

impl<A: clap::Args> Interactive<A> {
    fn run(self, command: fn(A, &DisplayArgs) -> Result<()>) -> ExitCode {
        // The full screen shows this warning itself.
        if !self.display.is_full_screen() {
            people::warn_of_unreadable_settings(self.display.output());
        }
        let result = command(self.args, &self.display);
        self.display.finish_saving();
        exit_code(result, self.display.output())
    }
}

/// A command that prints its answer and ends. Of the display flags, it takes only `--ascii`.
#[derive(clap::Args)]
#[group(skip)]
struct Printing<A: clap::Args> {
    #[command(flatten)]
    args: A,
    #[command(flatten)]
    output: OutputArgs,
}

impl<A: clap::Args> Printing<A> {
    fn run(self, command: fn(A, Output) -> Result<()>) -> ExitCode {
        let out = self.output.output();
        exit_code(command(self.args, out), out)
    }
}

/// An error in how the command was given, such as flags that make no sense together. Like clap's
/// own errors, it ends the program with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn usage(message: impl ToString) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// A failure whose messages are on standard error already, so only the exit status is left to set.
#[derive(Debug, thiserror::Error)]
#[error("see above")]
struct Reported;

/// Runs the `tictactoe` program. It is public for `main` alone, and is not part of the API.
pub fn run_program() -> ExitCode {
    if !cfg!(windows) {
        return run_command_line();
    }
    // On Windows the main thread's stack is too small for a search.
    let thread = thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn(run_command_line);
    let thread = thread.expect("the system has a thread to spare");
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn run_command_line() -> ExitCode {
    survive_file_size_limit();
    let words = command_line();
    let out = OutputArgs::default().output();
    if let Some(tool) = dev::Tool::named_by(&words) {
        return exit_code(tool.run(), out);
    }
    let Arguments { command, play } = parse(words);
    let Some(command) = command else { return play.run(play::Args::run_or_open_menu) };
    // A flag of `play`, such as `--size`, stands before another command, which would never see it.
    if play.args != play::Args::default() {
        return exit_code(Err(usage("put the command first, and its options after it")), out);
    }
    match command {
        Command::Play(command) => command.run(play::Args::run),
        Command::Resume(command) => command.run(resume::Args::run),
        Command::Replay(command) => command.run(replay::Args::run),
        Command::Analyse(command) => command.run(analyse::Args::run),
        Command::Learn(command) => command.run(learn::Args::run),
        Command::Puzzle(command) => command.run(puzzle::Args::run),
        Command::Host(command) => command.run(online::HostArgs::run),
        Command::Join(command) => command.run(online::JoinArgs::run),
        Command::Review(command) => command.run(review::Args::run),
        Command::Games(command) => command.run(games::Args::run),
        Command::Rules(command) => command.run(rules::Args::run),
        Command::Check(command) => command.run(check::run),
        Command::Hint(command) => command.run(hint::Args::run),
        Command::Solve(command) => command.run(solve::Args::run),
        Command::Match(command) => command.run(matches::Args::run),
        Command::Export(args) => exit_code(args.run(out), out),
        Command::Engine(args) => exit_code(args.run(), out),
        Command::Serve(args) => exit_code(args.run(), out),
        Command::Completions { shell } => exit_code(manual::completions(shell), out),
        Command::Man => exit_code(manual::man_page(), out),
    }
}

/// Parses the command line, or prints clap's message and exits.
///
/// Display flags may stand before the command, as in `tictactoe --theme light resume`. The command's
/// name is then moved to the front, so that the command takes or refuses them as it does its other
/// flags.
fn parse(mut words: Vec<OsString>) -> Arguments {
    let program = Arguments::command();
    let matches = program.clone().get_matches_from(&words);
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let is_the_command = |word: &OsString| {
        let command = program.find_subcommand(word);
        command.is_some_and(|command| Some(command.get_name()) == matches.subcommand_name())
    };
    match words.iter().skip(1).position(is_the_command) {
        Some(words_before @ 1..) if arguments.play.args == play::Args::default() => {
            // The word at index 0 is the program's name.
            let command_index = words_before + 1;
            words[1..=command_index].rotate_right(1);
            Arguments::parse_from(words)
        }
        _ => arguments,
    }
}

/// Prints a command's error, if it has one, and gives the status that the program ends with.
fn exit_code(result: Result<()>, out: Output) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if let Some(&Signalled(number)) = error.downcast_ref() => {
            // The game is saved and the terminal restored, so the signal may have its usual effect.
            signal_hook::low_level::emulate_default_handler(number)
                .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
        }
        Err(error) if error.is::<Reported>() => ExitCode::FAILURE,
        Err(error) => {
            out.complain(format_args!("error: {error:#}"));
            let is_bad_usage = error.is::<Usage>() || error.is::<UnknownGame>();
            ExitCode::from(if is_bad_usage { 2 } else { 1 })
        }
    }
}

/// Catches SIGXFSZ, which otherwise kills a program that writes beyond `ulimit -f`. The write then
/// fails as it would on a full disk.
fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        let unread_flag = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
        drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unread_flag));
    }
}

/// The program's name and its arguments. Under a name that starts with `pbrain-` it runs `engine`,
/// because the match managers of Gomocup (a tournament of gomoku programs) pass no arguments.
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

/// Whether the reader of standard output has closed it, as `| head` does. That is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
