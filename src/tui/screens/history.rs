//! The history screen: the saved games, and tables of the scores in them.

use anyhow::{Context as _, Result};
use ratatui::layout::Constraint::{self, Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Row;

use super::help::Help;
use super::{AnalysisScreen, Connecting, GameScreen};
use crate::files::record::{Archive, Summary, head_to_head, score_table};
use crate::net::{ConnectPlan, Ticket};
use crate::study::{RecordFile, Seek};
use crate::table::GameSetup;
use crate::table::worker::Job;
use crate::text::{fit, words};
use crate::tui::key_lists::HISTORY_KEYS;
use crate::tui::keymap::{self, HistoryKey};
use crate::tui::widgets::{KeyHint, ListArea, Notice, POINTER_WIDTH, draw_page, page_body};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, centred, cyclic_index};

/// How many rows a jump up or down moves.
const JUMP_ROWS: usize = 15;
const GAMES_KEYS: &[KeyHint] = &[
    ("Enter", "replay"),
    ("r", "resume"),
    ("d", "delete"),
    ("←→", "scores"),
    ("Esc", "back"),
    ("?", "help"),
    ("q", "quit"),
];
const SCORES_KEYS: &[KeyHint] =
    &[("←→", "other pages"), ("Esc", "back"), ("?", "help"), ("q", "quit")];

/// Makes the lines of a table of scores, heading first.
type MakeScoreTable = fn(&[Summary]) -> Vec<String>;

/// Each page's name, and how its table of scores is made. The list of games has no such table.
const PAGES: [(&str, Option<MakeScoreTable>); 3] =
    [("Games", None), ("Head to head", Some(head_to_head)), ("Players", Some(score_table))];

pub(super) struct History {
    archive: Archive,
    /// The job that reads the saves, and returns the games and an error for each damaged file.
    /// Thousands of games take a moment to read, and keys must work meanwhile.
    reading: Option<Job<(Vec<Summary>, Vec<anyhow::Error>)>>,
    /// The finished games and then the unfinished ones, each newest first.
    games: Vec<Summary>,
    /// The index in [`PAGES`] of the page in view.
    page: usize,
    /// The lines of the table of scores in view, heading first. `None` on the page of games.
    scores: Option<Vec<String>>,
    selected: usize,
    /// Whether the player is asked "Delete this game? y/n".
    is_about_to_delete: bool,
    notice: Notice,
}

impl History {
    pub(super) fn open(context: &mut Context) -> Navigation {
        let archive = Archive::of(&context.home);
        Navigation::push(Self {
            archive: archive.clone(),
            reading: Some(Job::spawn(context.events.waker(), move |_| archive.list())),
            games: Vec::new(),
            page: 0,
            scores: None,
            selected: 0,
            is_about_to_delete: false,
            notice: Notice::Report("Reading…".into()),
        })
    }

    fn turn_to(&mut self, page: usize) {
        (self.page, self.selected) = (page, 0);
        self.scores = PAGES[page].1.map(|scores| scores(&self.games));
    }

    /// The pages' names, with the one in view in brackets.
    fn tabs(&self) -> String {
        let tab = |(page, (name, _)): (usize, (&str, _))| {
            if page == self.page { format!("[{name}]") } else { format!(" {name} ") }
        };
        PAGES.into_iter().enumerate().map(tab).collect::<Vec<_>>().join(" ")
    }

    /// How many rows the page in view has, without its heading.
    fn rows(&self) -> usize {
        self.scores.as_ref().map_or(self.games.len(), |table| table.len() - 1)
    }

    /// The areas of the heading, the list and the notice.
    fn layout(&self, window: Rect) -> (Rect, ListArea, Rect) {
        let [heading, list, notice] =
            page_body(window).layout(&Layout::vertical([Length(1), Fill(1), Length(1)]));
        let narrowed = |area| centred(area, if self.scores.is_some() { 72 } else { 110 }, u16::MAX);
        let list =
            ListArea { area: narrowed(list), rows: self.rows(), selected: Some(self.selected) };
        (narrowed(heading), list, notice)
    }

    fn act(
        &mut self,
        key: HistoryKey,
        was_about_to_delete: bool,
        context: &Context,
    ) -> Result<Navigation> {
        let is_on_list_of_games = self.scores.is_none();
        let game = match self.games.get(self.selected) {
            Some(game) if is_on_list_of_games => game,
            _ => return Ok(Navigation::Stay),
        };
        // A file can hold several games, but a save holds only one.
        let load = || self.archive.open(&game.path)?.next().context("the file is empty")?;
        match key {
            HistoryKey::Replay => {
                let screen =
                    AnalysisScreen::of_file(RecordFile::of(load()?.record, Seek::To(0)), context);
                return Ok(Navigation::push(screen));
            }
            HistoryKey::Resume => {
                let loaded = load()?;
                return Ok(match Ticket::for_saved_game(&context.home, &loaded.record) {
                    Some(ticket) => Connecting::open(ConnectPlan::Return(ticket)),
                    None => GameScreen::open(GameSetup::from(loaded), context),
                });
            }
            HistoryKey::Yes if was_about_to_delete => {
                Ticket::delete_saved_game(&context.home, &game.path)?;
                self.games.remove(self.selected);
                self.notice = Notice::Report("Deleted".into());
            }
            HistoryKey::Delete => self.is_about_to_delete = true,
            HistoryKey::Yes => {}
        }
        Ok(Navigation::Stay)
    }

    /// The widths of the date, game, players and result in a list this wide. A narrow list has no
    /// date, and a table of scores is one column.
    fn widths(&self, width: u16) -> Vec<u16> {
        let date = if width >= 70 { 16 } else { 0 };
        // The pointer takes two columns, and so does each of the three gaps.
        let rest = width.saturating_sub(date + POINTER_WIDTH + 3 * 2);
        match self.scores {
            Some(_) => vec![width.saturating_sub(POINTER_WIDTH)],
            None => vec![date, rest * 3 / 10, rest * 43 / 100, rest * 27 / 100],
        }
    }

    /// The text in each column of a row. `None` stands for the heading.
    fn cells(&self, row: Option<usize>) -> Vec<String> {
        match (&self.scores, row) {
            (Some(table), _) => vec![table[row.map_or(0, |row| row + 1)].clone()],
            (None, None) => ["Date", "Game", "Players", "Result"].map(String::from).into(),
            (None, Some(row)) => {
                let game = &self.games[row];
                vec![game.local_date(), game.game.clone(), game.names(), game.result()]
            }
        }
    }
}

impl Screen for History {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let was_about_to_delete = std::mem::take(&mut self.is_about_to_delete);
        let mut action = keymap::history(key);
        match key {
            Key::Move(Direction::Up) => self.selected = self.selected.saturating_sub(1),
            Key::Move(Direction::Down) => self.selected += 1,
            Key::Jump(Direction::Up) => self.selected = self.selected.saturating_sub(JUMP_ROWS),
            Key::Jump(Direction::Down) => self.selected += JUMP_ROWS,
            Key::Move(direction) => {
                let step = if direction == Direction::Right {
                    cyclic_index::next
                } else {
                    cyclic_index::previous
                };
                self.turn_to(step(self.page, PAGES.len()));
            }
            Key::Click(position)
                if let Some(row) = self.layout(context.window).1.row_at(position) =>
            {
                // A click selects a game, and a click on the selected game replays it.
                action = (row == self.selected).then_some(HistoryKey::Replay);
                self.selected = row;
            }
            Key::Help => return Help::open_keys("History", HISTORY_KEYS),
            // At the question whether to delete, Esc only says no.
            Key::Back if !was_about_to_delete => return Navigation::Back,
            _ => {}
        }
        let next =
            action.map_or(Ok(Navigation::Stay), |key| self.act(key, was_about_to_delete, context));
        // A step down or a deletion may have left the selection past the last row.
        self.selected = self.selected.min(self.rows().saturating_sub(1));
        next.unwrap_or_else(|error| {
            self.notice = Notice::Problem(format!("{error:#}").into());
            Navigation::Stay
        })
    }

    fn poll(&mut self, _: &Context) -> Navigation {
        if let Some((games, damaged)) = Job::finish(&mut self.reading) {
            let files = words::count(damaged.len(), "file");
            self.notice = match damaged.len() {
                0 => Notice::Report(words::count(games.len(), "game").into()),
                _ => Notice::Problem(
                    format!("{files} can't be read; `tictactoe games` says why").into(),
                ),
            };
            self.games = games;
            self.games.sort_by_key(|game| !game.status.is_over());
            self.turn_to(self.page);
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(
            canvas,
            &self.tabs(),
            if self.scores.is_some() { SCORES_KEYS } else { GAMES_KEYS },
        );
        let (heading, list, notice) = self.layout(canvas.area());
        let (widths, muted) = (self.widths(heading.width), canvas.styles.muted);
        let columns = || widths.iter().copied().filter(|&width| width > 0).map(Constraint::Length);
        let row = |row| {
            let cells = self.cells(row).into_iter().zip(&widths).filter(|&(_, &width)| width > 0);
            Row::new(cells.map(|(text, &width)| fit(&text, width.into())))
        };
        let heading = ListArea { area: heading, rows: 1, selected: None };
        heading.draw(canvas, columns(), |_| row(None).style(muted));
        list.draw(canvas, columns(), |index| row(Some(index)));
        match self.is_about_to_delete {
            true => Notice::Advice("Delete this game for good? y/n".into()).draw(canvas, notice),
            false => self.notice.draw(canvas, notice),
        }
    }
}
