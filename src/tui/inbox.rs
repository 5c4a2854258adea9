//! The event loop's one queue: keys, updates from the table, and signals.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::system;
use super::terminal::Control;
use crate::table::{EventSender, LoopEvent};

#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has these signals"))]
pub(super) enum Message {
    Terminal(Event),
    Event(LoopEvent),
    /// A signal has come to stop the program or continue it.
    Control(Control),
    /// A signal with this number has come to end it.
    End(i32),
    TerminalLost(io::Error),
}

pub(super) struct Inbox {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    waiting: VecDeque<Message>,
}

impl Inbox {
    pub(super) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver, waiting: VecDeque::new() }
    }

    /// For tables and background jobs.
    pub(super) fn sender(&self) -> EventSender {
        let sender = self.sender.clone();
        EventSender::new(move |event| drop(sender.send(Message::Event(event))))
    }

    /// Reads the terminal on a thread of its own. When the terminal goes away, the program ends.
    pub(super) fn listen_to_keys(&self) {
        let sender = self.sender.clone();
        thread::spawn(move || {
            let Err(error) =
                system::read_events(|event| drop(sender.send(Message::Terminal(event))));
            drop(sender.send(Message::TerminalLost(error)));
        });
    }

    pub(super) fn listen_to_signals(&self) -> io::Result<()> {
        system::listen_to_signals(self.sender.clone())
    }

    pub(super) fn is_empty(&mut self) -> bool {
        self.collect();
        self.waiting.is_empty()
    }

    /// Waits for the next message. Returns `None` if `deadline` comes first.
    pub(super) fn next(&mut self, deadline: Option<Instant>) -> Option<Message> {
        self.collect();
        self.waiting.pop_front().or_else(|| match deadline {
            Some(at) => {
                self.receiver.recv_timeout(at.saturating_duration_since(Instant::now())).ok()
            }
            None => self.receiver.recv().ok(),
        })
    }

    /// Whether a signal to end is waiting, or comes in a moment: `kill` sends a stopped job that
    /// signal together with one to continue, and they may arrive in either order.
    pub(super) fn is_about_to_end(&mut self) -> bool {
        thread::sleep(Duration::from_millis(20));
        self.collect();
        self.waiting.iter().any(|message| matches!(message, Message::End(_)))
    }

    /// Keys wait behind all other messages, so that each key of a burst sees what the one before
    /// it did.
    fn collect(&mut self) {
        let is_key = |message: &Message| matches!(message, Message::Terminal(_));
        for message in self.receiver.try_iter() {
            if is_key(&message) {
                self.waiting.push_back(message);
            } else {
                self.waiting.insert(self.waiting.partition_point(|other| !is_key(other)), message);
            }
        }
    }
}
