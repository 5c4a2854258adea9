//! A Unix terminal: bytes, signals and job control.

use std::convert::Infallible;
use std::io::{self, Read};
use std::sync::mpsc::RecvTimeoutError::{Disconnected, Timeout};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use crossterm::event::Event;
use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

use super::decoder::Decoder;
use crate::table::LoopEvent;
use crate::tui::inbox::Message;
use crate::tui::terminal::Control;

/// Whether the terminal can be asked to mark what is pasted.
pub(crate) const MARKS_PASTES: bool = true;

pub(crate) fn read_events(send: impl Fn(Event)) -> io::Result<Infallible> {
    // A read has no time-out, so it gets a thread of its own, and we wait on the channel.
    let (sender, bytes) = mpsc::sync_channel(4096);
    thread::spawn(move || io::stdin().lock().bytes().all(|byte| sender.send(byte).is_ok()));
    let mut decoder = Decoder::default();
    loop {
        let events = match bytes.recv_timeout(decoder.patience().unwrap_or(Duration::MAX)) {
            Ok(byte) => decoder.feed(byte?),
            Err(Timeout) => decoder.give_up(),
            Err(Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
        };
        events.into_iter().for_each(&send);
    }
}

pub(in crate::tui) fn listen_to_signals(sender: Sender<Message>) -> io::Result<()> {
    let caught = [SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH];
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    let meaning = |number| match number {
        SIGTSTP => Message::Control(Control::Stop),
        SIGCONT => Message::Control(Control::Resume),
        // The loop draws after any message, at whatever size the window then has.
        SIGWINCH => Message::Event(LoopEvent::Wake),
        _ => Message::End(number),
    };
    thread::spawn(move || {
        signals.forever().try_for_each(|number| sender.send(meaning(number))).is_ok()
    });
    Ok(())
}

/// Without a shell above us, as under `ssh -t`, nothing would ever continue a stopped game.
pub(crate) fn has_job_control() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}

pub(crate) fn is_in_the_background() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group != getpgrp())
}

/// What Ctrl-Z does outside raw mode.
pub(crate) fn stop_the_job() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::TSTP)?)
}

pub(crate) fn stop_this_process() -> io::Result<()> {
    signal_hook::low_level::emulate_default_handler(SIGTSTP)
}
