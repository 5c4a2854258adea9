//! The stack of screens, and what they share.

use std::time::Duration;

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::keymap::{self, Input};
use super::screens::{self, Play};
use super::theme::Look;
use crate::engine::Game;
use crate::home::Home;
use crate::player::Player;
use crate::table::{News, Post, Venue};

/// What the program opens with.
pub(crate) enum Start {
    Menu,
    Game(Box<Game>, Vec<Player>),
}

/// What the event loop is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Repaint,
    Suspend,
    Quit,
}

pub(crate) struct Context {
    pub(super) home: Home,
    pub(super) venue: Venue,
    pub(super) post: Post,
    pub(super) look: Look,
    /// The window as it was last drawn, which is what a click was aimed at.
    pub(super) window: Rect,
}

pub(crate) trait Screen {
    fn input(&mut self, input: Input, context: &mut Context) -> Next;

    /// Drawing changes nothing, and works nothing out that the game already knows.
    fn draw(&self, canvas: &mut Canvas);

    /// Every screen on the stack hears the news, also one that is covered.
    fn hear(&mut self, _news: &News) {}

    /// Whether letters are text just now, and not commands.
    fn is_typing(&self) -> bool {
        false
    }

    /// How soon [`Self::tick`] is due, if anything is moving.
    fn next_tick(&self) -> Option<Duration> {
        None
    }

    fn tick(&mut self) {}
}

/// Where a screen sends the player.
pub(crate) enum Next {
    Stay,
    /// To a screen on top of this one.
    Open(Box<dyn Screen>),
    /// To the screen under this one, if there is one.
    Back,
    /// To a screen that takes the place of all others.
    Only(Box<dyn Screen>),
    Quit,
}

pub(crate) struct App {
    context: Context,
    /// Never empty. The last is in view.
    screens: Vec<Box<dyn Screen>>,
}

impl App {
    pub(super) fn new(start: Start, home: Home, venue: Venue, look: Look, post: Post) -> Self {
        let context = Context { home, venue, post, look, window: Rect::ZERO };
        let first: Box<dyn Screen> = match start {
            Start::Menu => Box::new(screens::home(&context, false)),
            Start::Game(game, players) => Box::new(Play::new(*game, players, &context)),
        };
        Self { context, screens: vec![first] }
    }

    pub(super) fn handle(&mut self, event: Event) -> Flow {
        let is_typing = self.screens.last().is_some_and(|screen| screen.is_typing());
        let mut flows = keymap::inputs(event, is_typing).into_iter().map(|input| self.input(input));
        flows.find(|&flow| flow != Flow::Continue).unwrap_or(Flow::Continue)
    }

    fn input(&mut self, input: Input) -> Flow {
        let look = &mut self.context.look;
        match (input, self.screens.last_mut()) {
            (Input::Quit, _) | (_, None) => return Flow::Quit,
            (Input::Suspend, _) => return Flow::Suspend,
            (Input::Repaint, _) => return Flow::Repaint,
            (Input::NextTheme, _) => *look = Look::new(look.theme.next(), look.ascii),
            (_, Some(screen)) => match screen.input(input, &mut self.context) {
                Next::Stay => {}
                Next::Open(screen) => self.screens.push(screen),
                Next::Back => self.screens.truncate((self.screens.len() - 1).max(1)),
                Next::Only(screen) => self.screens = vec![screen],
                Next::Quit => return Flow::Quit,
            },
        }
        Flow::Continue
    }

    pub(super) fn hear(&mut self, news: &News) -> Flow {
        self.screens.iter_mut().for_each(|screen| screen.hear(news));
        Flow::Continue
    }

    pub(super) fn next_tick(&self) -> Option<Duration> {
        self.screens.last()?.next_tick()
    }

    pub(super) fn tick(&mut self) -> Flow {
        self.screens.last_mut().into_iter().for_each(|screen| screen.tick());
        Flow::Continue
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        self.context.window = buffer.area;
        if let Some(screen) = self.screens.last() {
            Canvas::paint(buffer, &self.context.look, |canvas| screen.draw(canvas));
        }
    }
}
