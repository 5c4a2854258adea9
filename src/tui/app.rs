//! The stack of screens.

use std::time::Duration;

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::context::Context;
use super::keymap::{self, Input};
use super::screens::{self, Connecting, Play, Replay};
use super::widgets::bars::Notice;
use crate::engine::Game;
use crate::net::Plan;
use crate::record::Record;
use crate::table::{News, Sitting};

/// What the program opens with.
pub(crate) enum Start {
    Menu,
    Game(Box<Sitting>),
    Replay(Vec<Record>),
    Online(Box<Plan>),
}

/// What the event loop is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Repaint,
    Suspend,
    Quit,
}

pub(crate) trait Screen {
    fn input(&mut self, input: Input, context: &mut Context) -> Next;

    /// Drawing changes nothing, and works nothing out that the game already knows.
    fn draw(&self, canvas: &mut Canvas);

    /// Every screen on the stack hears the news, also one that is covered.
    fn hear(&mut self, _news: &News) -> Next {
        Next::Stay
    }

    /// Why the screen can do nothing more. If it is the only one, the program ends with this error.
    fn failure(&self) -> Option<String> {
        None
    }

    /// Whether letters are text just now, and not commands.
    fn is_typing(&self) -> bool {
        false
    }

    /// How soon [`Self::tick`] is due, if anything is moving.
    fn next_tick(&self) -> Option<Duration> {
        None
    }

    fn tick(&mut self) {}

    /// The game in view.
    fn shown(&self) -> Option<&Game> {
        None
    }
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
    pub(super) fn new(start: Start, mut context: Context) -> Self {
        let first: Box<dyn Screen> = match start {
            Start::Menu => Box::new(screens::home(&mut context, false)),
            Start::Game(sitting) => Box::new(Play::new(*sitting, &context)),
            Start::Online(plan) => Box::new(Connecting::new(*plan, &context)),
            Start::Replay(records) => Box::new(Replay::new(records, &context)),
        };
        Self { context, screens: vec![first] }
    }

    /// The game that was last in view.
    pub(super) fn game(&self) -> Option<&Game> {
        self.screens.iter().rev().find_map(|screen| screen.shown())
    }

    pub(super) fn handle(&mut self, event: Event) -> Flow {
        let is_typing = self.screens.last().is_some_and(|screen| screen.is_typing());
        let mut flows = keymap::inputs(event, is_typing).into_iter().map(|input| self.input(input));
        flows.find(|&flow| flow != Flow::Continue).unwrap_or(Flow::Continue)
    }

    fn input(&mut self, input: Input) -> Flow {
        self.context.warning = None;
        match (input, self.screens.last_mut()) {
            (Input::Quit, _) | (_, None) => return Flow::Quit,
            (Input::Suspend, _) => return Flow::Suspend,
            (Input::Repaint, _) => return Flow::Repaint,
            (Input::NextTheme, _) => self.context.next_theme(),
            (_, Some(screen)) => {
                let next = screen.input(input, &mut self.context);
                return self.follow(next);
            }
        }
        Flow::Continue
    }

    fn follow(&mut self, next: Next) -> Flow {
        match next {
            Next::Stay => {}
            Next::Open(screen) => self.screens.push(screen),
            Next::Back => self.screens.truncate((self.screens.len() - 1).max(1)),
            Next::Only(screen) => self.screens = vec![screen],
            Next::Quit => return Flow::Quit,
        }
        Flow::Continue
    }

    /// Only the screen in view may lead on.
    pub(super) fn hear(&mut self, news: &News) -> Flow {
        let next = self.screens.iter_mut().fold(Next::Stay, |_, screen| screen.hear(news));
        self.follow(next)
    }

    pub(super) fn failure(&self) -> Option<String> {
        self.screens.first()?.failure()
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
            Canvas::paint(buffer, &self.context.look, |canvas| {
                screen.draw(canvas);
                if let Some(warning) = &self.context.warning {
                    let top_row = Rect { height: 1, ..canvas.area() };
                    canvas.fill(top_row, ' ', canvas.look.page());
                    Notice::Problem(warning.clone()).draw(canvas, top_row);
                }
            });
        }
    }
}
