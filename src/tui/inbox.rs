//! The event loop's one queue. Other threads put keys, the table's updates and signals into it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use crossterm::event::Event;

use super::system;
use super::terminal::Control;
use crate::table::{EventSender, LoopEvent};

/// Something that the event loop has to handle.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has these signals"))]
pub(super) enum Message {
    /// A key, a click, a paste or a change of the window's size.
    Terminal(Event),
    /// An update from a table, or word that a background job has a result.
    Event(LoopEvent),
    /// A signal asks the program to suspend itself, or to continue.
    Control(Control),
    /// The signal with this number asks the program to end.
    Terminate(i32),
    /// The terminal can't be read any more.
    TerminalLost(io::Error),
}

/// How long to wait for a SIGTERM that may have been sent together with a SIGCONT.
const WAIT_FOR_SECOND_SIGNAL: Duration = Duration::from_millis(20);

pub(super) struct Inbox {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    /// Messages that have been received, in the order in which they are to be handled.
    waiting: VecDeque<Message>,
}

impl Inbox {
    pub(super) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver, waiting: VecDeque::new() }
    }

    /// The sender with which tables and background jobs reach this inbox.
    pub(super) fn sender(&self) -> EventSender {
        let sender = self.sender.clone();
        EventSender::new(move |event| drop(sender.send(Message::Event(event))))
    }

    /// Reads the terminal on a thread of its own, until that fails.
    pub(super) fn listen_to_keys(&self) {
        let sender = self.sender.clone();
        thread::spawn(move || {
            // If this thread died unnoticed, no key would work, not even Ctrl-C. So a panic is
            // reported like an error in reading, which ends the program.
            let Err(error) = panic::catch_unwind(|| forward_terminal_events(&sender))
                .unwrap_or_else(|_| Err(io::Error::other("the reader of keys panicked")));
            drop(sender.send(Message::TerminalLost(error)));
        });
    }

    pub(super) fn listen_to_signals(&self) -> io::Result<()> {
        system::listen_to_signals(self.sender.clone())
    }

    pub(super) fn is_empty(&mut self) -> bool {
        self.receive_pending();
        self.waiting.is_empty()
    }

    /// Waits for the next message. Returns `None` if `deadline` comes first.
    pub(super) fn next(&mut self, deadline: Option<Instant>) -> Option<Message> {
        self.receive_pending();
        self.waiting.pop_front().or_else(|| match deadline {
            Some(at) => {
                self.receiver.recv_timeout(at.saturating_duration_since(Instant::now())).ok()
            }
            None => self.receiver.recv().ok(),
        })
    }

    /// Whether a signal to terminate is waiting, or comes in the next moment. A shell's `kill` sends
    /// a stopped job both SIGTERM and SIGCONT, and the two may arrive in either order.
    pub(super) fn is_about_to_end(&mut self) -> bool {
        thread::sleep(WAIT_FOR_SECOND_SIGNAL);
        self.receive_pending();
        self.waiting.iter().any(|message| matches!(message, Message::Terminate(_)))
    }

    /// Moves new messages into `waiting`. Keys go behind all other messages, so that the table's
    /// answer to one key is handled before the next key, however fast they were typed.
    fn receive_pending(&mut self) {
        let is_key = |message: &Message| matches!(message, Message::Terminal(_));
        for message in self.receiver.try_iter() {
            if is_key(&message) {
                self.waiting.push_back(message);
            } else {
                let first_key = self.waiting.partition_point(|other| !is_key(other));
                self.waiting.insert(first_key, message);
            }
        }
    }
}

fn forward_terminal_events(sender: &Sender<Message>) -> io::Result<Infallible> {
    loop {
        for event in system::read_events()? {
            drop(sender.send(Message::Terminal(event)));
        }
    }
}
