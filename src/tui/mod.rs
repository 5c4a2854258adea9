//! The full-screen game. This file is its event loop:
//!
//! ```text
//! key ─▶ keymap ─▶ screen ─▶ Request ─▶ table ─▶ Session ─▶ Game
//!                                                   │
//!        terminal ◀─ draw ◀─ screen ◀─ inbox ◀─ observer
//! ```

mod app;
mod board;
mod canvas;
mod context;
mod inbox;
mod keymap;
mod screens;
mod terminal;
mod theme;
mod widgets;

#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::engine::Game;
use crate::home::Home;
use crate::table::Venue;
pub(crate) use app::Start;
use app::{App, Flow};
pub(crate) use context::Appearance;
use context::Context;
use inbox::{Inbox, Message, Signal};
use terminal::FullScreen;
pub(crate) use theme::Theme;

/// The least time that a move takes when people watch bots.
const WATCHING_PACE: Duration = Duration::from_millis(500);

/// The program was told to end by the signal with this number.
#[derive(Debug, thiserror::Error)]
#[error("ended by signal {0}")]
pub(crate) struct Signalled(pub(crate) i32);

/// Runs until the player quits, or a signal ends the program. Returns the last game in view.
pub(crate) fn run(start: Start, venue: Venue, appearance: Appearance) -> Result<Option<Game>> {
    let mut inbox = Inbox::new();
    inbox.listen_to_signals()?;
    let mut screen = FullScreen::enter()?;
    inbox.listen_to_keys();
    let venue = Venue { pace: WATCHING_PACE, ..venue };
    let mut app = App::new(start, Context::new(Home::locate(), venue, appearance, inbox.post()));
    loop {
        // One drawing serves a whole burst of messages. With nothing moving, the wait has no
        // time-out, so an idle game uses no CPU.
        if inbox.is_empty() {
            screen.draw(|buffer| app.draw(buffer))?;
        }
        let flow = match inbox.next(app.next_tick()) {
            Message::Terminal(event) => app.handle(event),
            Message::News(news) => app.hear(&news),
            Message::Tick => app.tick(),
            Message::Signal(Signal::Suspend) => screen.stop().map(|()| Flow::Continue)?,
            Message::Signal(Signal::Resume) if inbox.is_about_to_end() => Flow::Continue,
            Message::Signal(Signal::Resume) => screen.resume().map(|()| Flow::Continue)?,
            Message::Signal(Signal::End(number)) => return Err(Signalled(number).into()),
            Message::Lost(error) => return Err(error).context("can't read the terminal"),
        };
        if let Some(why) = app.failure() {
            anyhow::bail!(why);
        }
        match flow {
            Flow::Continue => {}
            Flow::Repaint => screen.repaint()?,
            Flow::Suspend => screen.suspend()?,
            Flow::Quit => return Ok(app.game().cloned()),
        }
    }
}
