//! A Windows console: its events and signals. It has no job control, so nothing suspends the program.

use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{self, EnableMouseCapture, Event};
use crossterm::execute;
use signal_hook::consts::SIGINT;
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

use super::burst::Burst;
use crate::tui::inbox::Message;

/// The keys of a paste come closer together than this, and those that a person types don't.
const BURST_GAP: Duration = Duration::from_millis(2);

/// Asks the console to report every mouse event, since it has no mode for clicks alone. It can't be
/// asked to mark pasted text, so [`Burst`] recognises pastes.
pub(crate) fn enable_clicks_and_pastes() -> io::Result<()> {
    execute!(io::stdout(), EnableMouseCapture)
}

/// Waits for the console's next event, and returns it with any that follow without a pause.
pub(crate) fn read_events() -> io::Result<Vec<Event>> {
    let mut burst = Burst::default();
    burst.add(event::read()?);
    while event::poll(BURST_GAP)? {
        burst.add(event::read()?);
    }
    Ok(burst.into_events())
}

/// Starts a thread that ends the program at Ctrl-Break or Ctrl-C, or when the window is closed.
/// Windows then gives the program a few seconds to tidy up.
pub(in crate::tui) fn listen_to_signals(sender: Sender<Message>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (mut break_pressed, mut interrupted, mut closed) =
        (ctrl_break()?, ctrl_c()?, ctrl_close()?);
    thread::spawn(move || {
        runtime.block_on(async {
            tokio::select! {
                _ = break_pressed.recv() => {}
                _ = interrupted.recv() => {}
                _ = closed.recv() => {}
            }
        });
        drop(sender.send(Message::Terminate(SIGINT)));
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
