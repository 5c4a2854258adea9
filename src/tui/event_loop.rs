//! The event loop of the full-screen game: draw, wait for a message or a deadline, handle it.
//!
//! ```text
//! key event ─▶ keymap ─▶ Controller ─▶ Table ─▶ Session ─▶ Game
//!                                                  │
//!   terminal ◀─ Renderer::draw ◀─ inbox ◀─ Renderer::notify
//! ```

use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use jiff::Timestamp;

use super::app::{App, Start};
use super::context::{Appearance, Context};
use super::inbox::{Inbox, Message};
use super::keymap::{self, Input};
use super::terminal::{Console, Control, FullScreen};
use crate::files::home::Home;
use crate::table::{LoopEvent, Services};

/// The least time that a move takes when people watch bots.
pub(super) const WATCHING_PACE: Duration = Duration::from_millis(500);

/// The program was told to end by the signal with this number.
#[derive(Debug, thiserror::Error)]
#[error("ended by signal {0}")]
pub(crate) struct Signalled(pub(crate) i32);

/// Runs until the player quits, or a signal ends the program. Returns what the player has asked to
/// have printed afterwards.
pub(crate) fn run(
    start: Start,
    services: Services,
    appearance: Appearance,
) -> Result<Option<String>> {
    let inbox = Inbox::new();
    inbox.listen_to_signals()?;
    let console = FullScreen::enter()?;
    inbox.listen_to_keys();
    let services = Services { pace: WATCHING_PACE, ..services };
    let started = (console.now(), Timestamp::now());
    let context = Context::new(Home::locate(), services, appearance, inbox.sender(), started);
    let mut event_loop = EventLoop { app: App::new(start, context), inbox, console };
    while !event_loop.app.has_quit {
        event_loop.run_once()?;
    }
    // The time until now is charged before the game is left.
    event_loop.app.poll();
    Ok(event_loop.app.context.parting_words.take())
}

pub(super) struct EventLoop<C> {
    pub(super) app: App,
    pub(super) inbox: Inbox,
    /// The terminal and the clock. Tests put made-up ones in their place.
    pub(super) console: C,
}

impl<C: Console> EventLoop<C> {
    /// Draws, sleeps until the next message or deadline, and handles it. With no deadline the
    /// sleep has no time-out, so an idle game uses no CPU.
    pub(super) fn run_once(&mut self) -> Result<()> {
        // One drawing serves a whole burst of messages.
        if self.inbox.is_empty() {
            self.draw()?;
        }
        let message = self.console.wait(&mut self.inbox, self.app.deadline());
        self.app.context.now = self.console.now();
        message.map(|message| self.handle(message)).transpose()?;
        if self.app.deadline().is_some_and(|deadline| deadline <= self.app.context.now) {
            self.app.poll();
        }
        self.app.take_effects().into_iter().try_for_each(|effect| self.console.perform(effect))?;
        self.app.failure().map_or(Ok(()), |why| bail!(why))
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Terminal(event) => {
                let typed = event.as_key_press_event().map(|key| key.code.as_char());
                for input in keymap::translate(event, |symbol| self.app.is_text(symbol)) {
                    match input {
                        Input::Control(control) => self.console.control(control)?,
                        other => self.app.on_input(other),
                    }
                }
                if let Some(symbol) = typed {
                    let Context { last_typed, now, .. } = &mut self.app.context;
                    *last_typed = [last_typed[1], symbol.zip(Some(*now))];
                }
            }
            Message::Event(LoopEvent::Table(update)) => self.app.on_table_update(&update),
            Message::Event(LoopEvent::Wake) => self.app.poll(),
            Message::Control(Control::Resume) if self.inbox.is_about_to_end() => {}
            Message::Control(control) => self.console.control(control)?,
            Message::Terminate(signal) => bail!(Signalled(signal)),
            Message::TerminalLost(error) => return Err(error).context("can't read the terminal"),
        }
        Ok(())
    }

    pub(super) fn draw(&mut self) -> Result<()> {
        Ok(self.console.draw(|buffer| self.app.draw(buffer))?)
    }
}
