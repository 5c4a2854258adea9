//! A Windows console: key events, and no job control.

use std::convert::Infallible;
use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{self, Event};
use signal_hook::consts::SIGINT;
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

use super::burst::Burst;
use crate::tui::inbox::Message;

/// Whether the terminal can be asked to mark what is pasted.
pub(crate) const MARKS_PASTES: bool = false;

/// The keys of a paste come closer together than this, and those of a person don't.
const BURST_GAP: Duration = Duration::from_millis(2);

pub(crate) fn read_events(send: impl Fn(Event)) -> io::Result<Infallible> {
    loop {
        let mut burst = Burst::default();
        burst.add(event::read()?);
        while event::poll(BURST_GAP)? {
            burst.add(event::read()?);
        }
        burst.into_events().into_iter().for_each(&send);
    }
}

/// Ctrl-Break and closing the window end the program, which has some seconds to tidy up.
pub(in crate::tui) fn listen_to_signals(sender: Sender<Message>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (mut broken, mut interrupted, mut closed) = (ctrl_break()?, ctrl_c()?, ctrl_close()?);
    thread::spawn(move || {
        runtime.block_on(async {
            tokio::select! {
                _ = broken.recv() => {}
                _ = interrupted.recv() => {}
                _ = closed.recv() => {}
            }
        });
        drop(sender.send(Message::End(SIGINT)));
    });
    Ok(())
}

pub(crate) fn has_job_control() -> bool {
    false
}

pub(crate) fn is_in_the_background() -> bool {
    false
}

pub(crate) fn stop_the_job() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn stop_this_process() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
