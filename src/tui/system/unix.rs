//! A Unix terminal: its events, signals and job control (Ctrl-Z, `fg` and `bg`).

use std::sync::mpsc::Sender;
use std::{io, thread};

use crossterm::event::{self, EnableBracketedPaste, Event};
use crossterm::execute;
use crossterm::style::Print;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

use crate::tui::inbox::Message;
use crate::tui::terminal::Control;

/// Turns on xterm's modes 1000 (report mouse buttons and the wheel) and 1006 (in the SGR format,
/// which has no limit on coordinates). crossterm's `EnableMouseCapture` would also have every
/// movement of the mouse reported, and each report wakes the event loop.
const REPORT_CLICKS: &str = "\x1b[?1000h\x1b[?1006h";

/// Asks the terminal to report clicks, and to mark pasted text so that it isn't taken for keys.
pub(crate) fn enable_clicks_and_pastes() -> io::Result<()> {
    execute!(io::stdout(), Print(REPORT_CLICKS), EnableBracketedPaste)
}

/// Waits for the terminal's next event. It is in a list because Windows may return several.
pub(crate) fn read_events() -> io::Result<Vec<Event>> {
    Ok(vec![event::read()?])
}

/// Starts a thread that sends a message for each signal that stops, continues or ends the program.
pub(in crate::tui) fn listen_to_signals(sender: Sender<Message>) -> io::Result<()> {
    listen_for_hang_up(sender.clone());
    let caught = [SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP];
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    let message_for = |signal| match signal {
        SIGTSTP => Message::Control(Control::Stop),
        SIGCONT => Message::Control(Control::Resume),
        _ => Message::Terminate(signal),
    };
    thread::spawn(move || {
        signals.forever().try_for_each(|signal| sender.send(message_for(signal))).is_ok()
    });
    Ok(())
}

/// Starts a thread that ends the program when the terminal closes. Not every process is sent SIGHUP
/// then, and crossterm's reader would take the closed terminal for an idle one, and poll it for ever.
fn listen_for_hang_up(sender: Sender<Message>) {
    thread::spawn(move || {
        // With no event asked for, `poll` returns only for a hang-up or an error.
        let mut terminal = [PollFd::from_borrowed_fd(rustix::stdio::stdin(), PollFlags::empty())];
        let has_polled = retry_on_intr(|| poll(&mut terminal, None)).is_ok();
        if has_polled && terminal[0].revents().contains(PollFlags::HUP) {
            drop(sender.send(Message::Terminate(SIGHUP)));
        }
    });
}

/// Whether a shell could continue the program once it is stopped. Such a shell gives each job a
/// process group of its own. Without one, as under `ssh -t`, this process's group is that of
/// the session's leader, and so has the same id as the session.
pub(crate) fn has_job_control() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}

/// Whether another process group has the terminal, as it does after `bg`.
pub(crate) fn is_in_the_background() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group != getpgrp())
}

/// Sends SIGTSTP to our whole process group, as Ctrl-Z does outside raw mode.
pub(crate) fn stop_the_job() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::TSTP)?)
}

/// Stops this process, as SIGTSTP would if we didn't catch it.
pub(crate) fn stop_this_process() -> io::Result<()> {
    signal_hook::low_level::emulate_default_handler(SIGTSTP)
}
