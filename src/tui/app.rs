//! The stack of screens, of which the top one is in view and gets the keys.

use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::screens::{self, Connecting, GameScreen, ReplayScreen};
use super::widgets::Notice;
use super::{Canvas, Context, Key};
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

    /// Whether it is polled also behind the menu or the help, as a game must be.
    fn runs_when_covered(&self) -> bool {
        false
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
    pub(super) context: Context,
    pub(super) has_quit: bool,
    /// Never empty. The last is in view.
    screens: Vec<Box<dyn Screen>>,
}

impl App {
    pub(super) fn new(start: Start, mut context: Context) -> Self {
        let first: Box<dyn Screen> = match start {
            Start::Menu => Box::new(screens::main_menu(&mut context, false)),
            Start::Game(setup) => Box::new(GameScreen::new((*setup).into(), &context)),
            Start::Online(plan) => Box::new(Connecting::new(*plan, &context)),
            Start::Replay(records) => Box::new(ReplayScreen::of_file(records, 0, &context)),
        };
        Self { context, has_quit: false, screens: vec![first] }
    }

    pub(super) fn is_typing(&self) -> bool {
        self.screens.last().is_some_and(|screen| screen.is_typing())
    }

    pub(super) fn on_key(&mut self, key: Key) {
        let navigation =
            self.screens.last_mut().map(|screen| screen.on_key(key, &mut self.context));
        self.navigate(navigation.unwrap_or(Navigation::Stay));
    }

    fn navigate(&mut self, navigation: Navigation) {
        match navigation {
            Navigation::Stay => {}
            Navigation::Push(screen) => self.screens.push(screen),
            Navigation::Back => {
                self.screens.truncate((self.screens.len() - 1).max(1));
                self.poll();
            }
            Navigation::ReplaceAll(screen) => self.screens = vec![screen],
            Navigation::Quit => self.has_quit = true,
        }
    }

    pub(super) fn on_table_update(&mut self, update: &TableUpdate) {
        self.screens.iter_mut().for_each(|screen| screen.on_table_update(update, &self.context));
    }

    pub(super) fn poll(&mut self) {
        let Some((top, covered)) = self.screens.split_last_mut() else { return };
        for screen in covered.iter_mut().filter(|screen| screen.runs_when_covered()) {
            screen.poll(&self.context);
        }
        let navigation = top.poll(&self.context);
        self.navigate(navigation);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let running = self.screens.iter().filter(|screen| screen.runs_when_covered());
        running.chain(self.screens.last()).filter_map(|screen| screen.deadline()).min()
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
                canvas.fill(top_row, ' ', canvas.styles.page);
                Notice::Problem(warning.clone()).draw(canvas, top_row);
            }
        });
    }
}
