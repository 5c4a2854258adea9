//! A peer's process, which takes lines and gives lines.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};

pub(crate) struct Process {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    /// Starts the program in its own folder, where it may look for files.
    pub(crate) fn start(command: &[String]) -> Result<Self> {
        let (program, arguments) = command.split_first().context("give the peer's path")?;
        let program = Path::new(program).canonicalize()?;
        let mut child = Command::new(&program)
            .args(arguments)
            .current_dir(program.parent().context("the peer's path is no file")?)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
        Ok(Self { child, input, output: BufReader::new(output).lines() })
    }

    pub(crate) fn send(&mut self, line: &str) -> Result<()> {
        Ok(self.input.write_all(format!("{line}\n").as_bytes())?)
    }

    pub(crate) fn receive(&mut self) -> Result<String> {
        Ok(self.output.next().context("the peer has ended")??)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
