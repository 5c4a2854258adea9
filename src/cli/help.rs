//! The command line as clap is told of it: each command's help shows only the flags that do something
//! there. The others are still accepted, since scripts may pass the same flags to every command.

use clap::{Arg, Command, CommandFactory};

use super::Arguments;

/// The flags, by id, that act only where a game is on show.
const OF_A_TABLE: [&str; 4] = ["plain", "theme", "no_motion", "log"];
const PLAYING: [&str; 7] = ["play", "resume", "replay", "analyse", "puzzle", "host", "join"];

/// Other flags, each with the commands in which it does nothing.
const IDLE: [(&str, &[&str]); 5] = [
    ("ascii", &["export", "serve", "engine", "completions", "man"]),
    ("depth", &["host"]),
    ("threads", &["host"]),
    ("seed", &["host", "review", "solve"]),
    ("players", &["puzzle", "review", "solve", "match"]),
];

/// What a shared flag means in one command, where that is not the usual.
const OWN_HELP: [(&str, &str, &str); 6] = [
    ("engine", "threads", "Threads for expert [default: 1]"),
    ("solve", "think", "The most time for a position, in milliseconds [default: no limit]"),
    ("solve", "threads", "Threads for Connect Four [default: 1]"),
    ("review", "think", "The most time for a game, in milliseconds [default: 5000]"),
    ("review", "threads", "Threads for Connect Four [default: 1]"),
    ("analyse", "threads", "Threads for Connect Four [default: up to 4]"),
];

/// Whether a game may be played at a table.
pub(super) fn may_play(command: &str) -> bool {
    PLAYING.contains(&command)
}

fn is_idle(command: &str, flag: &str) -> bool {
    OF_A_TABLE.contains(&flag) && !may_play(command)
        || IDLE.iter().any(|(idle, commands)| *idle == flag && commands.contains(&command))
}

fn own_help(command: &str, flag: &str) -> Option<&'static str> {
    OWN_HELP.iter().find(|own| (own.0, own.1) == (command, flag)).map(|own| own.2)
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The tables above name commands and flags by strings, which a rename would leave behind.
    #[test]
    fn every_command_and_flag_that_is_named_exists() {
        let program = program();
        let has = |command: &str, flag: &str| {
            let command = program.find_subcommand(command);
            command.is_some_and(|it| it.get_arguments().any(|arg| arg.get_id() == flag))
        };
        assert!(PLAYING.iter().all(|command| program.find_subcommand(command).is_some()));
        assert!(OF_A_TABLE.iter().all(|flag| has("serve", flag)));
        for (flag, commands) in IDLE {
            assert!(commands.iter().all(|command| has(command, flag)), "{flag}");
        }
        for (command, flag, _) in OWN_HELP {
            assert!(has(command, flag), "{command} {flag}");
        }
    }
}
