//! Tests of the screens, which a [`Driver`] works by keys and clicks. On 3×3, the digits 1 to 9 play
//! the cells from the top left, so "14253" is a win for X along the top row. Other keys that the
//! tests often press are `u` and `r` (undo and redo), `!` (resign), `n` (next game), `p` (pause),
//! `=` (offer a draw), `t` (hint, or review), `#` (show coordinates) and `c` (change the theme).
//! On the screen, `›` points at the selected row of a list.
//!
//! Some tests compare the screen with a stored picture. After a deliberate change to a screen, run
//! the tests with `INSTA_UPDATE=always` and read the diff.

mod analysis;
mod bots;
mod coach;
mod history;
mod keys;
mod looks;
mod menus;
mod online;
mod options;
mod people;
mod pictures;
mod puzzles;
mod questions;
mod series;
mod studies;
mod swap2;
mod variants;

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
use super::event_loop::{BOT_PACE, EventLoop};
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

/// How long a test waits for other threads before it fails.
const PATIENCE: Duration = Duration::from_secs(60);

const NO_CLOCK: &str = "";
const NO_SERIES: u32 = 0;

/// On 3×3, the keys with which X wins along the top row.
const X_WINS: &str = "14253";
/// On 3×3, the keys that fill the board with no winner.
const DRAWN_GAME: &str = "571982463";

/// In the options of tic-tac-toe for two people, the keys from the first row to each one's name.
const TO_FIRST_NAME: &str = "↓";
const TO_SECOND_NAME: &str = "↓↓↓";
/// The keys from the first row to the width of the board.
const TO_WIDTH: &str = "↓↓↓↓↓↓";

/// A screen in memory, and a clock that moves only when a test says so.
struct TestConsole {
    screen: Buffer,
    now: Instant,
    /// The made-up time up to which the test has let the clock run.
    run_until: Instant,
    /// What the player does next, once the inbox is empty.
    input: Option<Event>,
    /// A message that the driver has taken from the inbox while it waited. It is handled next.
    received: Option<Message>,
    /// Whether any background job has woken the loop yet.
    has_job_reported: bool,
    effects: Vec<Effect>,
}

impl Console for TestConsole {
    fn now(&self) -> Instant {
        self.now
    }

    /// Never sleeps. If no message is waiting, it moves the made-up clock on to `deadline`, but not
    /// past `run_until`, and returns the player's next input, if there is one.
    fn wait(&mut self, inbox: &mut Inbox, deadline: Option<Instant>) -> Option<Message> {
        let message = if let Some(message) = self.received.take() {
            Some(message)
        } else if !inbox.is_empty() {
            inbox.next(None)
        } else {
            self.now = deadline.unwrap_or(self.run_until).clamp(self.now, self.run_until);
            self.input.take().map(Message::Terminal)
        };
        self.has_job_reported |= matches!(message, Some(Message::Event(LoopEvent::Wake)));
        message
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

/// Plays the part of a user. It runs the real event loop on a [`TestConsole`], with `folder` as the
/// home folder. Its methods return the driver, so that a test reads as a chain of steps.
struct Driver {
    event_loop: EventLoop<TestConsole>,
    folder: TempDir,
}

impl Driver {
    fn new(start: Start, theme: &str, ascii: bool) -> Self {
        Self::within(TempDir::new().unwrap(), start, theme, ascii)
    }

    /// Starts the program with `folder` as its home. `theme` and `ascii` stand for the flags
    /// `--theme` and `--ascii`. A `theme` of "" means that the flag isn't given.
    fn within(folder: TempDir, start: Start, theme: &str, ascii: bool) -> Self {
        let (home, now) = (Home::at(folder.path()), Instant::now());
        let (inbox, archive) = (Inbox::new(), Some(Archive::of(&home)));
        // With no limit, a bot on a large board thinks until it is stopped.
        let bots = BotOptions { budget: Budget::unlimited(), seed: Some(1), analysis: None };
        let services = Services {
            archive,
            bots,
            ladder: Some(Ladder(home.clone())),
            pace: BOT_PACE,
            ..Services::default()
        };
        let appearance = Appearance { theme: theme.parse().ok(), ascii, no_motion: false };
        let screen = Buffer::empty(Rect::new(0, 0, 80, 24));
        let console = TestConsole {
            screen,
            now,
            run_until: now,
            input: None,
            received: None,
            has_job_reported: false,
            effects: Vec::new(),
        };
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
        // The menu's first items vary, so step down until the game is selected. No menu has 20.
        for _ in 0..20 {
            if !self.text().contains("› Tic-tac-toe") {
                self = self.press("↓");
            }
        }
        self.press("⏎").click("Options")
    }

    /// `game`, for people at this keyboard.
    fn of(game: Game) -> Self {
        Self::seated(game, &[])
    }

    /// `game`, with each seat given as for the flag `--seat`.
    fn seated(game: Game, seats: &[&str]) -> Self {
        let seats: Vec<_> = seats.iter().map(|seat| seat.parse().unwrap()).collect();
        Self::new(Start::Game(Box::new(GameSetup::new(game, name_players(&seats)))), "dark", false)
    }

    /// Plain tic-tac-toe with a clock such as "3+2", in a series that takes `first_to` wins. Either
    /// may be left out, with [`NO_CLOCK`] or [`NO_SERIES`].
    fn with_terms(clock: &str, first_to: u32, seats: &[&str]) -> Self {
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

    /// Waits until a new question takes answers, and then presses `keys`.
    fn answers(self, keys: &str) -> Self {
        self.after(700).press(keys)
    }

    fn resigns(self) -> Self {
        self.press("!").answers("y")
    }

    /// Quits, and starts again at the menu with no flag.
    fn restart(self) -> Self {
        drop(self.event_loop);
        Self::within(self.folder, Start::Menu, "", false)
    }

    /// Lets the time pass for which a bot's move is held back.
    fn after_the_bots_turn(self) -> Self {
        self.after(BOT_PACE.as_millis() as u64)
    }

    /// Lets other threads work until the screen shows `words`. The made-up clock stands still.
    #[track_caller]
    fn waits_for(self, words: &str) -> Self {
        self.waits_until(|text| text.contains(words)).shows(words)
    }

    /// Handles messages from other threads as they come, until `is_shown` accepts the screen's text.
    /// It gives up after [`PATIENCE`].
    fn waits_until(mut self, is_shown: impl Fn(&str) -> bool) -> Self {
        let deadline = Instant::now() + PATIENCE;
        while !is_shown(&self.text()) && self.handle_next_message(deadline) {}
        self
    }

    /// Waits until a background job, such as a bot's search, has reported a result.
    fn waits_for_a_job(mut self) -> Self {
        let deadline = Instant::now() + PATIENCE;
        while !self.event_loop.console.has_job_reported {
            assert!(self.handle_next_message(deadline), "no job has finished");
        }
        self
    }

    /// Sleeps until another thread sends a message, and runs the loop on it. Returns false if
    /// `deadline`, which is in real time, comes first.
    fn handle_next_message(&mut self, deadline: Instant) -> bool {
        let Some(message) = self.event_loop.inbox.next(Some(deadline)) else { return false };
        self.event_loop.console.received = Some(message);
        self.event_loop.run_once().unwrap();
        self.settle();
        Instant::now() < deadline
    }

    /// Lets `millis` milliseconds of made-up time pass.
    fn after(mut self, millis: u64) -> Self {
        self.event_loop.console.run_until += Duration::from_millis(millis);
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
            !inbox.is_empty() || console.input.is_some() || console.now < console.run_until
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
        // The title row is skipped, since it may repeat a label.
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

/// A game of `k` in a row for `players`, on a board of `side` × `side`, after `moves`.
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

/// Moves of ultimate, with which O takes the centre board.
const ULTIMATE: &str = "e5 d4 b2 e4 e2 f4 g1";
