//! `completions` and `man`, both made from the definition of the arguments.

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Arguments;
use super::output::Output;

pub(super) fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tictactoe", &mut script);
    Output::data(String::from_utf8(script)?)
}

/// Prints the man page: one page in roff, with a section for each command.
pub(super) fn man_page() -> Result<()> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    let commands = Vec::from_iter(program.get_subcommands().cloned());
    let man = Man::new(program.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    page.extend(format!(".SH SYNOPSIS\n{}", usage_in_roff(&mut program)).bytes());
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    page.extend(examples(&program).bytes());
    let mut page = String::from_utf8(page)?;
    for command in commands {
        let name = command.get_name().to_string();
        let mut command = command.bin_name(format!("tictactoe {name}"));
        let (man, mut text) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut text)?;
        man.render_options_section(&mut text)?;
        // clap writes each command as a page of its own. Here its sections (`.SH`) become
        // subsections (`.SS`), and its description becomes a plain paragraph (`.PP`).
        let text =
            String::from_utf8(text)?.replace(".SH DESCRIPTION", ".PP").replace(".SH ", ".SS ");
        page += &format!(
            ".SH \"TICTACTOE {}\"\n{}{text}",
            name.to_uppercase(),
            usage_in_roff(&mut command)
        );
    }
    Output::data(page)
}

/// The examples at the end of `--help`, as a roff list, which fits any width.
fn examples(program: &Command) -> String {
    let table = program.get_after_help().map(ToString::to_string).unwrap_or_default();
    // In each row, two spaces or more separate the command from its effect.
    let rows = table.lines().filter_map(|row| row.trim().split_once("  "));
    let entry = |(command, effect): (&str, &str)| {
        format!(".TP\n\\fB{}\\fR\n{}\n", command.replace('-', "\\-"), effect.trim())
    };
    format!(".SH EXAMPLES\n{}", String::from_iter(rows.map(entry)))
}

/// A command's usage lines, each in bold on a line of its own.
fn usage_in_roff(command: &mut Command) -> String {
    let usage = command.render_usage().to_string().replace("Usage: ", "").replace('-', "\\-");
    usage.lines().map(|line| format!("\\fB{}\\fR\n.br\n", line.trim())).collect()
}
