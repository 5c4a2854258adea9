//! The stack of screens, of which the top one is in view and gets the keys.

use std::time::Instant;

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::context::Context;
use super::keymap::{self, AppAction, Input, Key};
use super::screens::{self, Connecting, GameScreen, ReplayScreen};
use super::widgets::bars::Notice;
use crate::engine::Game;
use crate::net::ConnectPlan;
use crate::record::Record;
use crate::table::{GameSetup, TableUpdate};

/// What the program opens with.
pub(crate) enum Start {
    Menu,
    Game(Box<GameSetup>),
    Replay(Vec<Record>),
    Online(Box<ConnectPlan>),
}

/// What the event loop is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoopAction {
    Continue,
    Repaint,
    Suspend,
    Quit,
}

/// Keys go to the screen in view. Updates and polls go to every screen on the stack, so that a
/// game goes on behind the menu or the help.
pub(crate) trait Screen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation;

    fn draw(&self, canvas: &mut Canvas);

    fn on_table_update(&mut self, _update: &TableUpdate, _context: &Context) {}

    /// Collects the results of background work, and does what is due at `context.now`.
    fn poll(&mut self, _context: &Context) -> Navigation {
        Navigation::Stay
    }

    /// When the screen must be polled, even if nothing else happens.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// Why the screen can do nothing more. If it is the only one, the program ends with this error.
    fn failure(&self) -> Option<String> {
        None
    }

    /// Whether letters are text just now, and not commands.
    fn is_typing(&self) -> bool {
        false
    }

    /// The game that the screen shows.
    fn game(&self) -> Option<&Game> {
        None
    }
}

/// Which screen comes next.
pub(crate) enum Navigation {
    Stay,
    /// Open a screen on top of this one.
    Push(Box<dyn Screen>),
    /// Return to the screen under this one, if there is one.
    Back,
    /// Close every screen, and open this one.
    ReplaceAll(Box<dyn Screen>),
    Quit,
}

impl Navigation {
    pub(super) fn push(screen: impl Screen + 'static) -> Self {
        Self::Push(Box::new(screen))
    }
}

pub(super) struct App {
    context: Context,
    /// Never empty. The last is in view.
    screens: Vec<Box<dyn Screen>>,
}

impl App {
    pub(super) fn new(start: Start, mut context: Context) -> Self {
        let first: Box<dyn Screen> = match start {
            Start::Menu => Box::new(screens::main_menu(&mut context, false)),
            Start::Game(setup) => Box::new(GameScreen::new((*setup).into(), &context)),
            Start::Online(plan) => Box::new(Connecting::new(*plan, &context)),
            Start::Replay(records) => Box::new(ReplayScreen::of_file(records, &context)),
        };
        Self { context, screens: vec![first] }
    }

    pub(super) fn set_time(&mut self, now: Instant) {
        self.context.now = now;
    }

    pub(super) fn on_terminal_event(&mut self, event: Event) -> LoopAction {
        let is_typing = self.screens.last().is_some_and(|screen| screen.is_typing());
        let mut actions =
            keymap::read(event, is_typing).into_iter().map(|input| self.on_input(input));
        actions.find(|&action| action != LoopAction::Continue).unwrap_or(LoopAction::Continue)
    }

    fn on_input(&mut self, input: Input) -> LoopAction {
        self.context.warning = None;
        match (input, self.screens.last_mut()) {
            (Input::App(AppAction::Quit), _) | (_, None) => LoopAction::Quit,
            (Input::App(AppAction::Suspend), _) => LoopAction::Suspend,
            (Input::App(AppAction::Repaint), _) => LoopAction::Repaint,
            (Input::App(AppAction::NextTheme), _) => {
                self.context.next_theme();
                LoopAction::Continue
            }
            (Input::Key(key), Some(screen)) => {
                let navigation = screen.on_key(key, &mut self.context);
                self.navigate(navigation)
            }
        }
    }

    fn navigate(&mut self, navigation: Navigation) -> LoopAction {
        match navigation {
            Navigation::Stay => {}
            Navigation::Push(screen) => self.screens.push(screen),
            Navigation::Back => self.screens.truncate((self.screens.len() - 1).max(1)),
            Navigation::ReplaceAll(screen) => self.screens = vec![screen],
            Navigation::Quit => return LoopAction::Quit,
        }
        LoopAction::Continue
    }

    pub(super) fn on_table_update(&mut self, update: &TableUpdate) {
        self.screens.iter_mut().for_each(|screen| screen.on_table_update(update, &self.context));
    }

    /// Polls every screen. Only the one in view, which is the last, may navigate.
    pub(super) fn poll(&mut self) {
        let screens = self.screens.iter_mut();
        let navigation = screens.fold(Navigation::Stay, |_, screen| screen.poll(&self.context));
        self.navigate(navigation);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.screens.iter().filter_map(|screen| screen.deadline()).min()
    }

    pub(super) fn failure(&self) -> Option<String> {
        self.screens.first()?.failure()
    }

    /// The game that was last in view.
    pub(super) fn game(&self) -> Option<&Game> {
        self.screens.iter().rev().find_map(|screen| screen.game())
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        self.context.window = buffer.area;
        let Some(screen) = self.screens.last() else { return };
        Canvas::paint(buffer, &self.context.styles, |canvas| {
            screen.draw(canvas);
            if let Some(warning) = &self.context.warning {
                let top_row = Rect { height: 1, ..canvas.area() };
                canvas.fill(top_row, ' ', canvas.styles.page());
                Notice::Problem(warning.clone()).draw(canvas, top_row);
            }
        });
    }
}
