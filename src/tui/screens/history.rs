//! The history screen: the saved games, and tables of the scores in them. A series is one row,
//! which opens to show its games.

use anyhow::{Context as _, Result, ensure};
use ratatui::layout::Constraint::{self, Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Row;

use super::help::Help;
use super::person::PersonPage;
use super::{AnalysisScreen, Connecting, GameScreen};
use crate::files::home::Person;
use crate::files::record::{
    Archive, Entry, Results, Summary, head_to_head, names_in_score_table, score_table,
};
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
    ("Enter", "open"),
    ("r", "resume"),
    ("d", "delete"),
    ("←→", "scores"),
    ("Esc", "back"),
    ("?", "help"),
    ("q", "quit"),
];
const SCORES_KEYS: &[KeyHint] =
    &[("←→", "other pages"), ("Esc", "back"), ("?", "help"), ("q", "quit")];

const PLAYERS_KEYS: &[KeyHint] = &[
    ("Enter", "their page"),
    ("←→", "other pages"),
    ("Esc", "back"),
    ("?", "help"),
    ("q", "quit"),
];

/// Makes the lines of a table of scores, heading first.
type MakeScoreTable = fn(&[Summary]) -> Vec<String>;

/// Each page's name, and how its table of scores is made. The list of games has no such table.
const PAGES: [(&str, Option<MakeScoreTable>); 3] =
    [("Games", None), ("Head to head", Some(head_to_head)), ("Players", Some(score_table))];

const PLAYERS_PAGE: usize = 2;

pub(super) struct History {
    archive: Archive,
    /// The job that reads the saves, and returns the games and an error for each damaged file.
    /// Thousands of games take a moment to read, and keys must work meanwhile.
    reading: Option<Job<(Vec<Summary>, Vec<anyhow::Error>)>>,
    /// Newest first.
    games: Vec<Summary>,
    /// The finished games and series, and then the unfinished ones, each newest first.
    entries: Vec<Entry>,
    /// The index in `entries` of the series whose games are listed under it.
    open_series: Option<usize>,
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
            entries: Vec::new(),
            open_series: None,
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
        let games_of_series = self.open_series.map_or(0, |index| self.entries[index].games().len());
        self.scores.as_ref().map_or(self.entries.len() + games_of_series, |table| table.len() - 1)
    }

    /// What a row of the list of games holds: the index of an entry, and if the row is a game of
    /// the open series, that game's index in it.
    fn content_of(&self, row: usize) -> (usize, Option<usize>) {
        let Some(series) = self.open_series.filter(|&series| series < row) else {
            return (row, None);
        };
        let games = self.entries[series].games().len();
        if row <= series + games { (series, Some(row - series - 1)) } else { (row - games, None) }
    }

    /// The games of the selected row, oldest first. There are none on a page of scores.
    fn selected_games(&self) -> &[Summary] {
        let (entry, game) = self.content_of(self.selected);
        match self.entries.get(entry).filter(|_| self.scores.is_none()) {
            Some(entry) => game.map_or(entry.games(), |game| &entry.games()[game..=game]),
            None => &[],
        }
    }

    fn list_entries(&mut self) {
        (self.entries, self.open_series) = (Entry::group(&self.games), None);
        self.entries.sort_by_key(|entry| !entry.is_over());
    }

    fn open_page_of_person(&self, context: &Context) -> Result<Navigation> {
        let Some(name) = names_in_score_table(&self.games).into_iter().nth(self.selected) else {
            return Ok(Navigation::Stay);
        };
        let person = Person::called(&name);
        let results = Results::of(&person, &self.games);
        let is_a_guest = !person.is_named() && name != person.to_string();
        ensure!(
            !results.is_empty() && !is_a_guest,
            "a bot, a guest or an online rival has no page"
        );
        Ok(PersonPage::open(person, results, context))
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
        if self.page == PLAYERS_PAGE && key == HistoryKey::Replay {
            return self.open_page_of_person(context);
        }
        let games = self.selected_games().to_vec();
        let Some(game) = games.last() else { return Ok(Navigation::Stay) };
        // A file can hold several games, but a save holds only one.
        let load = || self.archive.open(&game.path)?.next().context("the file is empty")?;
        match key {
            HistoryKey::Replay if games.len() > 1 => {
                (self.selected, _) = self.content_of(self.selected);
                self.open_series =
                    Some(self.selected).filter(|&series| self.open_series != Some(series));
            }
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
                for Summary { path, .. } in &games {
                    Ticket::delete_saved_game(&context.home, path)?;
                    self.games.retain(|game| game.path != *path);
                    self.list_entries();
                }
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
            None => vec![date, rest * 36 / 100, rest * 35 / 100, rest * 29 / 100],
        }
    }

    /// The text in each column of a row. `None` stands for the heading.
    fn cells(&self, row: Option<usize>) -> Vec<String> {
        match (&self.scores, row) {
            (Some(table), _) => vec![table[row.map_or(0, |row| row + 1)].clone()],
            (None, None) => ["Date", "Game", "Players", "Result"].map(String::from).into(),
            (None, Some(row)) => match self.content_of(row) {
                (entry, Some(index)) => {
                    let game = &self.entries[entry].games()[index];
                    vec![
                        game.local_date(),
                        format!("  game {}", index + 1),
                        game.names(),
                        game.result(),
                    ]
                }
                (entry, None) => {
                    let (entry, game) = (&self.entries[entry], self.entries[entry].latest());
                    let kind = if entry.is_series() { ", series" } else { "" };
                    vec![
                        game.local_date(),
                        format!("{}{kind}", game.game),
                        entry.games()[0].names(),
                        entry.result(),
                    ]
                }
            },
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
            self.list_entries();
            self.turn_to(self.page);
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(canvas, &self.tabs(), [GAMES_KEYS, SCORES_KEYS, PLAYERS_KEYS][self.page]);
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
        let question = match self.selected_games().len() {
            _ if !self.is_about_to_delete => return self.notice.draw(canvas, notice),
            1 => "Delete this game for good? y/n".into(),
            count => format!("Delete these {count} games for good? y/n"),
        };
        Notice::Advice(question.into()).draw(canvas, notice);
    }
}
