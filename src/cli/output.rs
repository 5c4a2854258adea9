//! Lines on standard output and standard error. Unlike `println!`, nothing here panics when a
//! pipe closes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use serde::Serialize;

use crate::session::printable;
use crate::text::ascii::to_ascii;

#[derive(Clone, Copy)]
pub(crate) struct Output {
    /// Whether text for people is reduced to ASCII.
    pub(crate) ascii: bool,
}

impl Output {
    /// Prints a line or more for people.
    pub(crate) fn say(self, text: impl Display) -> Result<()> {
        Self::data(self.render(text))
    }

    /// Prints one or more lines for programs, unchanged, and flushes them.
    pub(crate) fn data(text: impl Display) -> Result<()> {
        let mut out = io::stdout().lock();
        writeln!(out, "{text}")?;
        Ok(out.flush()?)
    }

    /// Prints `value` as one line of JSON, for programs.
    pub(crate) fn json(value: &impl Serialize) -> Result<()> {
        Self::data(serde_json::to_string(value)?)
    }

    /// Asks for input: on the same line at a keyboard, and as a whole line for a pipe.
    pub(crate) fn prompt(self, text: impl Display) -> Result<()> {
        let mut out = io::stdout().lock();
        write!(out, "{}:{}", self.render(text), if is_keyboard() { ' ' } else { '\n' })?;
        Ok(out.flush()?)
    }

    /// Ends the line of a prompt that will get no answer. Only at a keyboard is that line still
    /// open.
    pub(crate) fn end_prompt(self) -> Result<()> {
        if is_keyboard() { self.say("") } else { Ok(()) }
    }

    /// Rings the bell, if someone is there to hear it.
    pub(crate) fn ring(self) -> Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(if is_keyboard() { b"\x07" } else { b"" })?;
        Ok(out.flush()?)
    }

    pub(crate) fn warn(self, text: impl Display) {
        self.complain(format_args!("warning: {text}"));
    }

    /// Prints one line on standard error. Any line break in `text` can only have come from a file's
    /// name or from a server, so it is replaced with a space.
    pub(crate) fn complain(self, text: impl Display) {
        // If standard error is gone too, there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{}", self.render(printable(&text.to_string())));
    }

    /// Makes each line safe to print, since any text may quote a file or a file's name.
    fn render(self, text: impl Display) -> String {
        let text = text.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n");
        if self.ascii { to_ascii(&text) } else { text }
    }
}

/// Whether a person is typing, and not a script: both input and output are a terminal.
pub(crate) fn is_keyboard() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}
