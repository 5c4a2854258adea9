//! The full-screen game. This file is its event loop:
//!
//! ```text
//! key event ─▶ keymap ─▶ Controller ─▶ Table ─▶ Session ─▶ Game
//!                                                  │
//!   terminal ◀─ Renderer::draw ◀─ inbox ◀─ Renderer::notify
//! ```

mod app;
mod board;
mod canvas;
mod coach_notes;
mod context;
mod game_state;
mod inbox;
mod keymap;
mod picker;
mod renderer;
mod screens;
mod terminal;
mod theme;
mod widgets;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};

use crate::engine::Game;
use crate::home::Home;
use crate::table::{LoopEvent, Services};
pub(crate) use app::Start;
use app::{App, LoopAction};
pub(crate) use context::Appearance;
use context::Context;
use inbox::{Inbox, Message, Signal};
use terminal::{Console, Control, FullScreen};
pub(crate) use theme::Theme;

/// The least time that a move takes when people watch bots.
const WATCHING_PACE: Duration = Duration::from_millis(500);

/// The program was told to end by the signal with this number.
#[derive(Debug, thiserror::Error)]
#[error("ended by signal {0}")]
pub(crate) struct Signalled(pub(crate) i32);

/// Runs until the player quits, or a signal ends the program. Returns the last game in view.
pub(crate) fn run(
    start: Start,
    services: Services,
    appearance: Appearance,
) -> Result<Option<Game>> {
    let inbox = Inbox::new();
    inbox.listen_to_signals()?;
    let console = FullScreen::enter()?;
    inbox.listen_to_keys();
    let mut event_loop =
        EventLoop::new(console, inbox, start, Home::locate(), services, appearance);
    while event_loop.turn()?.is_continue() {}
    Ok(event_loop.app.game().cloned())
}

struct EventLoop<C> {
    app: App,
    inbox: Inbox,
    /// The terminal and the clock. Tests put made-up ones in their place.
    console: C,
}

impl<C: Console> EventLoop<C> {
    fn new(
        console: C,
        inbox: Inbox,
        start: Start,
        home: Home,
        services: Services,
        appearance: Appearance,
    ) -> Self {
        let services = Services { pace: WATCHING_PACE, ..services };
        let context = Context::new(home, services, appearance, inbox.sender(), console.now());
        Self { app: App::new(start, context), inbox, console }
    }

    /// Draws, sleeps until the next message or deadline, and handles it. With no deadline the
    /// sleep has no time-out, so an idle game uses no CPU.
    fn turn(&mut self) -> Result<ControlFlow<()>> {
        // One drawing serves a whole burst of messages.
        if self.inbox.is_empty() {
            self.draw()?;
        }
        let message = self.console.wait(&mut self.inbox, self.app.deadline());
        self.app.set_time(self.console.now());
        let action = message.map_or(Ok(LoopAction::Continue), |message| self.handle(message))?;
        if self.app.deadline().is_some_and(|deadline| deadline <= self.console.now()) {
            self.app.poll();
        }
        if let Some(why) = self.app.failure() {
            bail!(why);
        }
        match action {
            LoopAction::Continue => {}
            LoopAction::Repaint => self.console.control(Control::Repaint)?,
            LoopAction::Suspend => self.console.control(Control::Suspend)?,
            LoopAction::Quit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn handle(&mut self, message: Message) -> Result<LoopAction> {
        match message {
            Message::Terminal(event) => return Ok(self.app.on_terminal_event(event)),
            Message::Event(LoopEvent::Table(update)) => self.app.on_table_update(&update),
            Message::Event(LoopEvent::Wake) => self.app.poll(),
            Message::Signal(Signal::Suspend) => self.console.control(Control::Stop)?,
            Message::Signal(Signal::Resume) if self.inbox.is_about_to_end() => {}
            Message::Signal(Signal::Resume) => self.console.control(Control::Resume)?,
            Message::Signal(Signal::End(number)) => return Err(Signalled(number).into()),
            Message::TerminalLost(error) => return Err(error).context("can't read the terminal"),
        }
        Ok(LoopAction::Continue)
    }

    fn draw(&mut self) -> Result<()> {
        Ok(self.console.draw(|buffer| self.app.draw(buffer))?)
    }
}
