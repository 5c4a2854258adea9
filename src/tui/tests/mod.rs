//! The screens, driven by keys and compared with stored pictures. After a change that is meant,
//! run the tests with `INSTA_UPDATE=always` and read the diff.

mod analysis;
mod bots;
mod coach;
mod evening;
mod family;
mod history;
mod keys;
mod looks;
mod menus;
mod online;
mod pictures;
mod puzzles;
mod swap2;

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use jiff::Timestamp;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tempfile::TempDir;

use super::app::App;
use super::event_loop::{EventLoop, WATCHING_PACE};
use super::inbox::{Inbox, Message};
use super::keymap::Input;
use super::terminal::{Console, Control};
use super::*;
use crate::bot::Budget;
use crate::engine::{Game, GridRules, Rules, Size, WinCondition};
use crate::files::home::Home;
use crate::files::record::Archive;
use crate::session::MatchState;
use crate::table::{BotOptions, GameSetup, Ladder, LoopEvent, Services, name_players};

/// A screen in memory, and a clock that moves only when a test says so.
struct TestConsole {
    screen: Buffer,
    now: Instant,
    /// The loop may sleep until then, and no further.
    wake_at: Instant,
    /// What the player does next, once the inbox is empty.
    input: Option<Event>,
    effects: Vec<Effect>,
}

impl Console for TestConsole {
    fn now(&self) -> Instant {
        self.now
    }

    fn wait(&mut self, inbox: &mut Inbox, deadline: Option<Instant>) -> Option<Message> {
        if !inbox.is_empty() {
            return inbox.next(None);
        }
        self.now = deadline.unwrap_or(self.wake_at).clamp(self.now, self.wake_at);
        self.input.take().map(Message::Terminal)
    }

    fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.screen.reset();
        draw(&mut self.screen);
        Ok(())
    }

    fn perform(&mut self, effect: Effect) -> io::Result<()> {
        self.effects.push(effect);
        Ok(())
    }

    fn control(&mut self, _: Control) -> io::Result<()> {
        Ok(())
    }
}

/// The real event loop, on a [`TestConsole`].
struct Driver {
    event_loop: EventLoop<TestConsole>,
    folder: TempDir,
}

impl Driver {
    fn new(start: Start, theme: &str, ascii: bool) -> Self {
        Self::within(TempDir::new().unwrap(), start, theme, ascii)
    }

    fn within(folder: TempDir, start: Start, theme: &str, ascii: bool) -> Self {
        let (home, now) = (Home::at(folder.path()), Instant::now());
        let (inbox, archive) = (Inbox::new(), Some(Archive::of(&home)));
        // With no limit, a bot on a large board thinks until it is stopped.
        let bots = BotOptions { budget: Budget::unlimited(), seed: Some(1), analysis: None };
        let services = Services {
            archive,
            bots,
            ladder: Some(Ladder(home.clone())),
            pace: WATCHING_PACE,
            ..Services::default()
        };
        let appearance = Appearance { theme: theme.parse().ok(), ascii, no_motion: false };
        let screen = Buffer::empty(Rect::new(0, 0, 80, 24));
        let console = TestConsole { screen, now, wake_at: now, input: None, effects: Vec::new() };
        let app = App::new(
            start,
            Context::new(home, services, appearance, inbox.sender(), (now, Timestamp::now())),
        );
        let mut driver = Self { event_loop: EventLoop::new(app, inbox, console), folder };
        driver.settle();
        driver
    }

    fn menu() -> Self {
        Self::new(Start::Menu, "dark", false)
    }

    /// A new game of plain tic-tac-toe, with its coordinates and its moves in view.
    fn classic() -> Self {
        Self::menu().press("⏎#")
    }

    /// From the main menu, opens the options of tic-tac-toe.
    fn options(mut self) -> Self {
        for _ in 0..20 {
            if !self.text().contains("› Tic-tac-toe") {
                self = self.press("↓");
            }
        }
        self.press("⏎").click("Options")
    }

    fn of(game: Game) -> Self {
        Self::seated(game, &[])
    }

    fn seated(game: Game, seats: &[&str]) -> Self {
        let seats: Vec<_> = seats.iter().map(|seat| seat.parse().unwrap()).collect();
        Self::new(Start::Game(Box::new(GameSetup::new(game, name_players(&seats)))), "dark", false)
    }

    /// Plain tic-tac-toe with a clock, or with "" none, in a series, or with 0 in none.
    fn timed(clock: &str, first_to: u32, seats: &[&str]) -> Self {
        let seats: Vec<_> = seats.iter().map(|seat| seat.parse().unwrap()).collect();
        let mut setup = GameSetup::new(Game::default(), name_players(&seats));
        setup.match_state =
            MatchState::new(clock.parse().ok(), first_to.try_into().ok(), &setup.game);
        Self::new(Start::Game(Box::new(setup)), "dark", false)
    }

    /// Presses keys. `←↑→↓` are the arrows, `⏎` is Enter and `⎋` is Esc.
    fn press(mut self, keys: &str) -> Self {
        for key in keys.chars() {
            let code = match key {
                '←' => KeyCode::Left,
                '↑' => KeyCode::Up,
                '→' => KeyCode::Right,
                '↓' => KeyCode::Down,
                '⏎' => KeyCode::Enter,
                '⎋' => KeyCode::Esc,
                other => KeyCode::Char(other),
            };
            self.send(Event::Key(code.into()));
        }
        self
    }

    /// Quits, and starts again at the menu with no flag.
    fn restart(self) -> Self {
        drop(self.event_loop);
        Self::within(self.folder, Start::Menu, "", false)
    }

    /// Lets other threads work until the screen shows `words`. The made-up clock stands still.
    #[track_caller]
    fn waits_for(self, words: &str) -> Self {
        self.waits_until(|text| text.contains(words)).shows(words)
    }

    /// It gives up after a minute.
    fn waits_until(mut self, is_shown: impl Fn(&str) -> bool) -> Self {
        let started = Instant::now();
        while !is_shown(&self.text()) && started.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(1));
            self.settle();
        }
        self
    }

    /// Lets so much made-up time pass.
    fn after(mut self, millis: u64) -> Self {
        self.event_loop.console.wake_at += Duration::from_millis(millis);
        self.settle();
        self
    }

    fn send(&mut self, event: Event) {
        self.event_loop.console.input = Some(event);
        self.settle();
    }

    /// Runs the loop until it has nothing left to do.
    fn settle(&mut self) {
        let is_busy = |EventLoop { inbox, console, .. }: &mut EventLoop<TestConsole>| {
            !inbox.is_empty() || console.input.is_some() || console.now < console.wake_at
        };
        while is_busy(&mut self.event_loop) {
            self.event_loop.run_once().unwrap();
        }
    }

    fn buffer(&mut self, width: u16, height: u16) -> Buffer {
        self.event_loop.console.screen.resize(Rect::new(0, 0, width, height));
        self.event_loop.draw().unwrap();
        self.event_loop.console.screen.clone()
    }

    fn text_at(&mut self, width: u16, height: u16) -> String {
        let buffer = self.buffer(width, height);
        let row = |cells: &[ratatui::buffer::Cell]| {
            cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_string()
        };
        buffer.content.chunks(width.into()).map(row).collect::<Vec<_>>().join("\n")
    }

    fn text(&mut self) -> String {
        self.text_at(80, 24)
    }

    /// Clicks where `label` is on the screen.
    fn click(mut self, label: &str) -> Self {
        let text = self.text();
        let find =
            |(row, line): (usize, &str)| Some((row, line.split_once(label)?.0.chars().count()));
        let found = text.lines().enumerate().skip(1).find_map(find);
        let (row, column) = found.unwrap_or_else(|| panic!("no {label} in\n{text}"));
        self.click_at(column as u16, row as u16)
    }

    fn click_at(mut self, column: u16, row: u16) -> Self {
        let kind = MouseEventKind::Down(MouseButton::Left);
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self
    }

    #[track_caller]
    fn lacks(mut self, words: &str) -> Self {
        let text = self.text();
        assert!(!text.contains(words), "{words:?} is in\n{text}");
        self
    }

    #[track_caller]
    fn shows(mut self, words: &str) -> Self {
        let text = self.text();
        assert!(text.contains(words), "no {words:?} in\n{text}");
        self
    }
}

fn grid(side: u8, k: u8, players: u8, moves: &str) -> Game {
    let grid =
        GridRules::new(Size::new(side, side).unwrap(), WinCondition::line(k)).players(players);
    let mut game = Game::new(Rules::grid("Tic-tac-toe", grid).unwrap());
    game.play_list(moves).unwrap();
    game
}

fn preset(name: &str, moves: &str) -> Game {
    let mut game = Game::new(Rules::preset(name).unwrap());
    game.play_list(moves).unwrap();
    game
}

/// O takes the centre board.
const ULTIMATE: &str = "e5 d4 b2 e4 e2 f4 g1";
