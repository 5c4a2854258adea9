//! The command line as clap is told of it: each command's help shows only the flags that do something
//! there. The others are still accepted, since scripts may pass the same flags to every command.

use clap::{Arg, Command, CommandFactory};

use super::Arguments;

/// The flags, by id, that act only where a game is on show.
const OF_A_TABLE: [&str; 4] = ["plain", "theme", "no_motion", "log"];
const PLAYING: [&str; 7] = ["play", "resume", "replay", "analyse", "puzzle", "host", "join"];

/// Whether a game may be played at a table.
pub(super) fn may_play(command: &str) -> bool {
    PLAYING.contains(&command)
}

fn is_idle(command: &str, flag: &str) -> bool {
    match (command, flag) {
        _ if OF_A_TABLE.contains(&flag) => !may_play(command),
        ("export" | "serve" | "engine" | "completions" | "man", "ascii")
        | ("host", "depth" | "threads" | "seed")
        | ("review" | "solve", "seed")
        | ("puzzle" | "review" | "solve" | "match", "players") => true,
        _ => false,
    }
}

/// What a shared flag means in one command, where that is not the usual.
fn own_help(command: &str, flag: &str) -> Option<&'static str> {
    Some(match (command, flag) {
        ("solve", "think") => "The most time for a position, in milliseconds [default: no limit]",
        ("solve", "threads") => "Threads for Connect Four [default: 1]",
        ("review", "think") => "The most time for a game, in milliseconds [default: 5000]",
        ("analyse" | "review", "threads") => "Threads for Connect Four [default: up to 4]",
        _ => return None,
    })
}

pub(super) fn program() -> Command {
    let program = Arguments::command();
    let globals = Vec::from_iter(program.get_arguments().filter(|it| it.is_global_set()).cloned());
    program.mut_subcommands(|command| {
        let name = command.get_name().to_string();
        // A command that has its own copy of a global flag doesn't inherit it.
        let idle = globals.iter().filter(|flag| is_idle(&name, flag.get_id().as_str()));
        command.args(idle).mut_args(|flag: Arg| {
            let id = flag.get_id().as_str();
            match (is_idle(&name, id), own_help(&name, id)) {
                (true, _) => flag.hide(true),
                (false, Some(help)) => flag.help(help),
                (false, None) => flag,
            }
        })
    })
}
