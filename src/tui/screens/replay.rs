//! Steps through a record. The record never changes: playing on makes a new game.

use std::time::Duration;

use super::Play;
use super::help::Help;
use crate::engine::{Event, Game, Move, Seat, Surface};
use crate::record::Record;
use crate::table::{Request, Sitting};
use crate::text::words;
use crate::tui::app::{Next, Screen};
use crate::tui::board::{BoardView, Camera};
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, Input, REPLAY_KEYS};
use crate::tui::widgets::bars::{self, Notice};
use crate::tui::widgets::stage::Stage;
use crate::tui::widgets::{banner, panel};

const AUTOPLAY_PACE: Duration = Duration::from_millis(700);
const JUMP: usize = 10;

pub(crate) struct Replay {
    /// The games of one file. Never empty.
    records: Vec<Record>,
    current: usize,
    /// The current record's game, wound back to the position in view.
    game: Game,
    is_playing: bool,
}

impl Replay {
    pub(crate) fn new(records: Vec<Record>) -> Self {
        let mut replay = Self { records, current: 0, game: Game::default(), is_playing: false };
        replay.open(0);
        replay
    }

    fn open(&mut self, index: usize) {
        self.current = index % self.records.len();
        self.game = self.record().game.clone();
        self.seek(0);
    }

    fn record(&self) -> &Record {
        &self.records[self.current]
    }

    fn at(&self) -> usize {
        self.game.history().len()
    }

    fn length(&self) -> usize {
        self.record().game.history().len()
    }

    fn seek(&mut self, steps: usize) {
        self.game.seek(steps.min(self.length()));
        self.is_playing = false;
    }

    fn notice(&self) -> Notice {
        let mut text = format!("Move {} of {}", self.at(), self.length());
        if self.records.len() > 1 {
            text = format!("Game {} of {} · {text}", self.current + 1, self.records.len());
        }
        match (self.record().remark(), self.game.history().last()) {
            (Some(remark), None) if self.record().flaw.is_some() => Notice::Problem(remark),
            (Some(remark), _) if self.at() == self.length() => {
                Notice::Advice(format!("{text} · {remark}"))
            }
            (_, Some(&step)) => {
                Notice::Report(format!("{text} · {}", words::event(Event::Done(step), &self.game)))
            }
            (_, None) => Notice::Report(text),
        }
    }
}

impl Screen for Replay {
    fn input(&mut self, input: Input, context: &mut Context) -> Next {
        match input {
            Input::Go(Arrow::Right) | Input::Ask(Request::Redo) => self.seek(self.at() + 1),
            Input::Go(Arrow::Left) | Input::Ask(Request::Undo) => {
                self.seek(self.at().saturating_sub(1))
            }
            Input::Jump(Arrow::Right) => self.seek(self.at() + JUMP),
            Input::Jump(Arrow::Left) => self.seek(self.at().saturating_sub(JUMP)),
            Input::Go(Arrow::Up) | Input::Jump(Arrow::Up) => self.seek(0),
            Input::Go(Arrow::Down) | Input::Jump(Arrow::Down) => self.seek(usize::MAX),
            Input::Ask(Request::Pause) => {
                let was_playing = self.is_playing;
                self.seek(if self.at() == self.length() { 0 } else { self.at() });
                self.is_playing = !was_playing;
            }
            Input::Ask(Request::NextGame) => self.open(self.current + 1),
            Input::Confirm if !self.game.status().is_over() => {
                let sitting =
                    Sitting::new(self.game.without_undone(), self.record().players.clone());
                return Next::Only(Box::new(Play::new(sitting, context)));
            }
            Input::Help => return Help::open(self.game.rules().clone(), REPLAY_KEYS),
            Input::Back => return Next::Back,
            _ => {}
        }
        Next::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (game, players) = (&self.game, &self.record().players);
        let humans = game.rules().seats().filter(|seat| players[seat.index()].is_human());
        let is_turned = game.rules().surface() == Surface::Chequered && humans.eq([Seat::SECOND]);
        let focus = game.last_move().map_or(game.rules().size().centre(), Move::cell);
        let stage =
            Stage::new(canvas.area(), game.rules(), Camera { focus, corner: None, is_turned });

        bars::draw_title(canvas, stage.title, game.rules());
        banner::draw(canvas, stage.banner, game, players, "");
        if let Some(area) = stage.panel {
            let rest = panel::draw_players(canvas, area, game, players, None);
            panel::draw_moves(canvas, rest, game);
        }
        let mut keys = vec![
            ("←→", "step"),
            ("↑↓", "ends"),
            ("p", if self.is_playing { "stop" } else { "autoplay" }),
        ];
        keys.extend((!game.status().is_over()).then_some(("Enter", "play on")));
        keys.extend((self.records.len() > 1).then_some(("n", "next game")));
        bars::draw_keys(
            canvas,
            stage.keys,
            &[&keys[..], &[("Esc", "back"), ("?", "help"), ("q", "quit")]].concat(),
        );
        if let Some(geometry) = stage.board_or_apology(canvas) {
            BoardView { game, cursor: None, mover: None, held: None, falls: &[] }
                .draw(canvas, geometry);
            self.notice().draw(canvas, stage.message);
        }
    }

    fn next_tick(&self) -> Option<Duration> {
        self.is_playing.then_some(AUTOPLAY_PACE)
    }

    fn tick(&mut self) {
        self.seek(self.at() + 1);
        self.is_playing = self.at() < self.length();
    }

    fn shown(&self) -> Option<&Game> {
        Some(&self.game)
    }
}
