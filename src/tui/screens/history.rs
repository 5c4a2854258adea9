//! The saved games, and the scores that follow from them.

use anyhow::{Context as _, Result};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Play, Replay};
use crate::record::{Archive, Opened, Summary, score_table};
use crate::table::{Job, News, Request};
use crate::text::{fit, words};
use crate::tui::app::{Next, Screen};
use crate::tui::canvas::{Canvas, centred, first_visible, take_bottom, take_top};
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, Input};
use crate::tui::widgets::bars::{Notice, draw_page, page_body};

const PAGE: usize = 15;

pub(super) struct History {
    archive: Archive,
    /// Thousands of games take a moment to read, and keys must work meanwhile.
    reading: Option<Job<(Vec<Summary>, Vec<anyhow::Error>)>>,
    games: Vec<Summary>,
    /// The table of scores, while that is shown and not the games.
    scores: Option<Vec<String>>,
    selected: usize,
    is_about_to_delete: bool,
    notice: Notice,
}

impl History {
    pub(super) fn open(context: &Context) -> Next {
        let archive = Archive::of(&context.home);
        let folder = archive.clone();
        Next::Open(Box::new(Self {
            archive,
            reading: Some(Job::spawn(&context.post, move |_| folder.list())),
            games: Vec::new(),
            scores: None,
            selected: 0,
            is_about_to_delete: false,
            notice: Notice::Report("Reading…".into()),
        }))
    }

    fn rows(&self) -> usize {
        self.scores.as_ref().map_or(self.games.len(), |table| table.len() - 1)
    }

    /// The heading's place, the rows in view with theirs, and the notice's.
    fn layout(&self, window: Rect) -> (Rect, Vec<(usize, Rect)>, Rect) {
        let mut body = page_body(window);
        let notice = take_bottom(&mut body, 1);
        let mut list = centred(body, if self.scores.is_some() { 66 } else { 110 }, body.height);
        let heading = take_top(&mut list, 1);
        let first = first_visible(self.selected, self.rows(), list.height);
        (heading, (first..self.rows()).zip(list.rows()).collect(), notice)
    }

    fn act_on_game(&mut self, input: Input, is_confirmed: bool, context: &Context) -> Result<Next> {
        let Some(game) = self.games.get(self.selected).filter(|_| self.scores.is_none()) else {
            return Ok(Next::Stay);
        };
        let open = || -> Result<Opened> {
            self.archive.open(&game.path)?.next().context("the file is empty")?
        };
        match input {
            Input::Confirm => {
                return Ok(Next::Open(Box::new(Replay::new(vec![open()?.record], context))));
            }
            Input::Ask(Request::Redo) => {
                return Ok(Next::Only(Box::new(Play::new(open()?.into(), context))));
            }
            Input::Delete if is_confirmed => {
                self.archive.delete(&game.path)?;
                self.games.remove(self.selected);
                self.notice = Notice::Report("Deleted".into());
            }
            Input::Delete => self.is_about_to_delete = true,
            _ => {}
        }
        Ok(Next::Stay)
    }
}

/// Date, game, players and result, sharing out `width`.
fn columns([date, game, players, result]: [&str; 4], width: u16) -> String {
    let date_width = if width >= 70 { 16 } else { 0 };
    let rest = usize::from(width).saturating_sub(date_width + 8);
    let cells = [
        (date, date_width),
        (game, rest * 3 / 10),
        (players, rest * 43 / 100),
        (result, rest * 27 / 100),
    ];
    cells
        .iter()
        .filter(|(_, width)| *width > 0)
        .map(|&(text, width)| fit(text, width))
        .collect::<Vec<_>>()
        .join("  ")
}

impl Screen for History {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        let is_confirmed = std::mem::take(&mut self.is_about_to_delete);
        let mut next = Ok(Next::Stay);
        match input {
            Input::Go(Arrow::Up) => self.selected = self.selected.saturating_sub(1),
            Input::Go(Arrow::Down) => self.selected += 1,
            Input::Jump(Arrow::Up) => self.selected = self.selected.saturating_sub(PAGE),
            Input::Jump(Arrow::Down) => self.selected += PAGE,
            Input::Go(Arrow::Left | Arrow::Right) => {
                self.scores = self.scores.is_none().then(|| score_table(&self.games));
                self.selected = 0;
            }
            Input::Click(position) => match self
                .layout(context.window)
                .1
                .iter()
                .find(|(_, place)| place.contains(position))
            {
                Some(&(row, _)) if row == self.selected => {
                    next = self.act_on_game(Input::Confirm, false, context)
                }
                Some(&(row, _)) => self.selected = row,
                None => {}
            },
            Input::Back if is_confirmed => {}
            Input::Back => return Next::Back,
            _ => next = self.act_on_game(input, is_confirmed, context),
        }
        self.selected = self.selected.min(self.rows().saturating_sub(1));
        next.unwrap_or_else(|error| {
            self.notice = Notice::Problem(format!("{error:#}"));
            Next::Stay
        })
    }

    fn hear(&mut self, _: &News) -> Next {
        let Some((games, damaged)) = Job::finish(&mut self.reading) else { return Next::Stay };
        self.notice = match damaged.len() {
            0 => Notice::Report(words::count(games.len(), "game")),
            files => Notice::Problem(format!(
                "{} can't be read; `tictactoe games` says why",
                words::count(files, "file")
            )),
        };
        self.games = games;
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let look = canvas.look;
        match self.scores {
            Some(_) => {
                draw_page(canvas, "Scores", &[("←→", "games"), ("Esc", "back"), ("q", "quit")])
            }
            None => draw_page(
                canvas,
                "History",
                &[
                    ("Enter", "replay"),
                    ("r", "resume"),
                    ("d", "delete"),
                    ("←→", "scores"),
                    ("Esc", "back"),
                    ("q", "quit"),
                ],
            ),
        }
        let (heading, rows, notice) = self.layout(canvas.area());
        let titles = self.scores.as_ref().map_or_else(
            || columns(["Date", "Game", "Players", "Result"], heading.width),
            |table| table[0].clone(),
        );
        canvas.line(heading, Line::styled(format!("  {titles}"), look.muted()));
        for (row, place) in rows {
            let of_game = |game: &Summary| {
                columns(
                    [&game.local_date(), &game.game, &game.names(), &game.result()],
                    place.width,
                )
            };
            let text = self
                .scores
                .as_ref()
                .map_or_else(|| of_game(&self.games[row]), |table| table[row + 1].clone());
            canvas.choice(place, &text, row == self.selected);
        }
        match self.is_about_to_delete {
            true => Notice::Advice("Press d again to delete this game for good".into())
                .draw(canvas, notice),
            false => self.notice.draw(canvas, notice),
        }
    }
}
