//! `completions` and `man`, both made from the definition of the arguments.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Arguments;
use crate::output::Output;

pub(super) fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tictactoe", &mut script);
    Output::data(String::from_utf8(script)?)
}

/// One page, with a section for each command's options.
pub(super) fn man_page() -> Result<()> {
    let (program, mut page) = (Arguments::command().disable_help_subcommand(true), Vec::new());
    Man::new(program.clone()).render(&mut page)?;
    let mut page = String::from_utf8(page)?;
    for command in program.get_subcommands() {
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        let options = String::from_utf8(options)?.replace(".SH ", ".SS ");
        page += &format!(".SH \"TICTACTOE {}\"\n{options}", command.get_name().to_uppercase());
    }
    Output::data(page)
}
