//! A child process that exchanges lines with us. Threads do the reading and the writing, so it
//! can't block us, and it is killed when we end.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::kill_on_drop::KillOnDrop;
use crate::text::lines;

/// How long the program has to obey `END` before it is killed.
const GRACE: Duration = Duration::from_secs(1);
/// While we wait for the program, this is how often we check whether to stop waiting.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// How many lines of the program's output may be read before we have asked for them.
const LINES_AHEAD: usize = 64;

pub(super) struct Process {
    child: Child,
    _kill_on_drop: KillOnDrop,
    to_child: Sender<String>,
    from_child: Receiver<String>,
}

impl Process {
    /// Runs a program in its own folder, where brains keep their files.
    pub(super) fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // A bare name is looked up in PATH, so its folder is not known here.
        if let Some(folder) = program.parent().filter(|folder| folder.is_absolute()) {
            command.current_dir(folder);
        }
        let (mut child, _kill_on_drop) = KillOnDrop::spawn(&mut command)?;

        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (to_child, outbox) = mpsc::channel::<String>();
        thread::spawn(move || outbox.iter().try_for_each(|text| input.write_all(text.as_bytes())));
        let (sender, from_child) = mpsc::sync_channel(LINES_AHEAD);
        thread::spawn(move || {
            lines(BufReader::new(output))
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Ok(Self { child, _kill_on_drop, to_child, from_child })
    }

    /// Sends `lines`. A failure is ignored, since a program that has gone is noticed when it
    /// doesn't answer.
    pub(super) fn send(&self, lines: &[String]) {
        let _ = self.to_child.send(lines.iter().map(|line| format!("{line}\r\n")).collect());
    }

    pub(super) fn receive(&self, timeout: Duration) -> Result<String, RecvTimeoutError> {
        self.from_child.recv_timeout(timeout)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send(&["END".to_string()]);
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            // The program's output is still read, since a full pipe could keep it from ending. Once
            // that output is closed, `receive` returns at once, so a sleep does the waiting.
            if self.receive(POLL_INTERVAL) == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(POLL_INTERVAL);
            }
        }
        // This fails only for a process that has already gone.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
