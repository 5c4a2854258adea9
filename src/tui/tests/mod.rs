//! The screens, driven by keys and compared with stored pictures. After a change that is meant,
//! run the tests with `INSTA_UPDATE=always` and read the diff.

mod coach;
mod history;
mod keys;
mod pictures;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use tempfile::TempDir;

use super::*;
use crate::engine::{Game, GridRules, Rules, Size, WinCondition};
use crate::record::Archive;
use crate::table::Sitting;

/// The app, with the event loop's inbox and no terminal.
struct Driver {
    app: App,
    inbox: Inbox,
    folder: TempDir,
}

impl Driver {
    fn new(start: Start, theme: &str, ascii: bool) -> Self {
        Self::within(TempDir::new().unwrap(), start, theme, ascii)
    }

    fn within(folder: TempDir, start: Start, theme: &str, ascii: bool) -> Self {
        let inbox = Inbox::new();
        let home = Home::at(folder.path());
        let venue = Venue { archive: Some(Archive::of(&home)), ..Venue::default() };
        let appearance = Appearance { theme: theme.parse().ok(), ascii };
        let app = App::new(start, Context::new(home, venue, appearance, inbox.post()));
        let mut driver = Self { app, inbox, folder };
        driver.settle();
        driver
    }

    fn menu() -> Self {
        Self::new(Start::Menu, "dark", false)
    }

    fn of(game: Game) -> Self {
        Self::new(Start::Game(Box::new(Sitting::new(game, Vec::new()))), "dark", false)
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
        Self::within(self.folder, Start::Menu, "", false)
    }

    /// Hears news from other threads until the screen shows `words`.
    fn waits_for(mut self, words: &str) -> Self {
        while !self.text().contains(words) {
            match self.inbox.next(Some(Duration::from_secs(60))) {
                Message::News(news) => drop(self.app.hear(&news)),
                _ => return self.shows(words),
            }
        }
        self
    }

    fn send(&mut self, event: Event) {
        self.app.handle(event);
        self.settle();
    }

    fn settle(&mut self) {
        while !self.inbox.is_empty() {
            if let Message::News(news) = self.inbox.next(None) {
                self.app.hear(&news);
            }
        }
    }

    fn buffer(&mut self, width: u16, height: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.app.draw(&mut buffer);
        buffer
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
        let find = |(row, line): (usize, &str)| {
            Some((row as u16, line.split_once(label)?.0.chars().count() as u16))
        };
        let (row, column) = text
            .lines()
            .enumerate()
            .skip(1)
            .find_map(find)
            .unwrap_or_else(|| panic!("no {label} in\n{text}"));
        let kind = MouseEventKind::Down(MouseButton::Left);
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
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
