//! The event loop of the full-screen game: draw, wait for a message or a deadline, handle it.
//!
//! ```text
//! key event ─▶ keymap ─▶ Controller ─▶ Table ─▶ Session ─▶ Game
//!                                                  │
//!   terminal ◀─ Renderer::draw ◀─ inbox ◀─ Renderer::notify
//! ```

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use crossterm::event::Event;
use jiff::Timestamp;

use super::app::{App, Start};
use super::context::{Appearance, Context};
use super::inbox::{Inbox, Message};
use super::keymap::{self, FirstLetter, Input, Role};
use super::terminal::{Console, Control, FullScreen};
use crate::files::home::Home;
use crate::table::{LoopEvent, Services};

/// The least time that a bot's move takes, so that its turn can be seen.
pub(super) const BOT_PACE: Duration = Duration::from_millis(500);

/// The error with which [`run`] ends at a signal such as SIGTERM. It holds the signal's number.
#[derive(Debug, thiserror::Error)]
#[error("ended by signal {0}")]
pub(crate) struct Signalled(pub(crate) i32);

/// Runs the full-screen game until the player quits, or a signal ends the program. Returns any text
/// that the player has asked to have printed afterwards.
pub(crate) fn run(
    start: Start,
    services: Services,
    appearance: Appearance,
) -> Result<Option<String>> {
    let inbox = Inbox::new();
    inbox.listen_to_signals()?;
    let console = FullScreen::enter()?;
    inbox.listen_to_keys();
    let services = Services { pace: BOT_PACE, ..services };
    let started = (console.now(), Timestamp::now());
    let context = Context::new(Home::locate(), services, appearance, inbox.sender(), started);
    let mut event_loop = EventLoop::new(App::new(start, context), inbox, console);
    while !event_loop.app.has_quit {
        event_loop.run_once()?;
    }
    // A last poll charges a running game clock with the time until now.
    event_loop.app.poll();
    Ok(event_loop.app.context.print_on_exit.take())
}

pub(super) struct EventLoop<C> {
    pub(super) app: App,
    pub(super) inbox: Inbox,
    /// The terminal and the clock. Tests put made-up ones in their place.
    pub(super) console: C,
    /// The last key, if it was a letter that is a command and could also begin a typed move, as
    /// `n` begins `n5`. The next key decides which was meant.
    first_letter: Option<FirstLetter>,
}

impl<C: Console> EventLoop<C> {
    pub(super) fn new(app: App, inbox: Inbox, console: C) -> Self {
        Self { app, inbox, console, first_letter: None }
    }

    /// Draws, sleeps until the next message or deadline, and handles it. With no deadline the
    /// sleep has no time-out, so an idle game uses no CPU.
    pub(super) fn run_once(&mut self) -> Result<()> {
        // One drawing serves a whole burst of messages.
        if self.inbox.is_empty() {
            self.draw()?;
        }
        let letter_deadline = self.first_letter.as_ref().and_then(FirstLetter::deadline);
        let deadline = self.app.deadline().into_iter().chain(letter_deadline).min();
        let message = self.console.wait(&mut self.inbox, deadline);
        self.app.context.now = self.console.now();
        if let Some(message) = message {
            self.handle(message)?;
        }
        self.do_what_is_due()?;
        for effect in self.app.take_effects() {
            self.console.perform(effect)?;
        }
        match self.app.failure() {
            Some(reason) => bail!(reason),
            None => Ok(()),
        }
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Terminal(event) if keymap::is_from_player(&event) => {
                self.on_player_event(event)?
            }
            // A new window size needs nothing but the drawing that follows every message.
            Message::Terminal(_) => {}
            Message::Event(LoopEvent::Table(update)) => self.app.on_table_update(&update),
            Message::Event(LoopEvent::Wake) => self.app.poll(),
            // A shell's `kill` continues a suspended program so that it can exit. The shell is
            // still using the terminal then, so the full screen must not be set up again.
            Message::Control(Control::Resume) if self.inbox.is_about_to_end() => {}
            Message::Control(control) => self.console.control(control)?,
            Message::Terminate(signal) => bail!(Signalled(signal)),
            Message::TerminalLost(error) => return Err(error).context("can't read the terminal"),
        }
        Ok(())
    }

    /// Handles a key, a click or a paste. If an ambiguous letter came just before, this event
    /// decides what that letter meant, and the letter is handled first.
    fn on_player_event(&mut self, event: Event) -> Result<()> {
        let now = self.app.context.now;
        if let Some(letter) = self.first_letter.take() {
            self.deliver(letter.followed_by(&event, now))?;
        }
        // This comes after the held letter has been delivered, which keeps its own time.
        self.app.context.pressed_at = now;
        self.first_letter = FirstLetter::new(&event, |symbol| self.app.role_of(symbol), now);
        if self.first_letter.as_ref().is_some_and(FirstLetter::is_held_back) {
            self.app.context.key_feedback =
                Some("Type the rest of the move, or wait for the key to act");
            return Ok(());
        }
        let inputs = keymap::translate(event, |symbol| self.app.role_of(symbol) == Role::Text);
        self.deliver(inputs)
    }

    fn do_what_is_due(&mut self) -> Result<()> {
        let now = self.app.context.now;
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|deadline| deadline <= now);
        if let Some(letter) = self.first_letter.take_if(|letter| is_due(letter.deadline())) {
            self.deliver(letter.into_command())?;
        }
        if is_due(self.app.deadline()) {
            self.app.poll();
        }
        Ok(())
    }

    fn deliver(&mut self, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
        for input in inputs {
            match input {
                Input::Control(control) => self.console.control(control)?,
                other => self.app.on_input(other),
            }
        }
        Ok(())
    }

    pub(super) fn draw(&mut self) -> Result<()> {
        Ok(self.console.draw(|buffer| self.app.draw(buffer))?)
    }
}
