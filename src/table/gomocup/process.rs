//! A child program that is talked to by lines, can't block us, and never outlives us.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::leash::Leash;
use crate::text::lines;

/// Time to obey `END`, before it is killed.
const GRACE: Duration = Duration::from_secs(1);
/// How often a wait looks up, to see whether it is still needed.
pub(super) const GLANCE: Duration = Duration::from_millis(5);

pub(super) struct Process {
    child: Child,
    _leash: Leash,
    to_child: Sender<String>,
    from_child: Receiver<String>,
}

impl Process {
    /// Runs a program in its own folder, where brains keep their files.
    pub(super) fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        if let Some(folder) = program.parent().filter(|folder| folder.is_absolute()) {
            command.current_dir(folder);
        }
        let (mut child, _leash) = Leash::spawn(&mut command)?;

        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (to_child, outbox) = mpsc::channel::<String>();
        thread::spawn(move || outbox.iter().try_for_each(|text| input.write_all(text.as_bytes())));
        let (sender, from_child) = mpsc::sync_channel(64);
        thread::spawn(move || {
            lines(BufReader::new(output))
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Ok(Self { child, _leash, to_child, from_child })
    }

    /// A program that has gone is noticed when it doesn't answer.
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
            // Its last words are read, or a full pipe could keep it from ending.
            if self.receive(GLANCE) == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(GLANCE);
            }
        }
        // This fails only for a process that has already gone.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
