//! Steps through a record, with its review. The record never changes: playing on makes a new game.

use std::time::Duration;

use super::Play;
use super::help::Help;
use crate::bot::{Budget, Coach, Mistake, Review};
use crate::engine::{Event, Game, Move};
use crate::record::Record;
use crate::table::{Job, News, Request, Sitting};
use crate::text::{coaching, words};
use crate::tui::app::{Next, Screen};
use crate::tui::board::{BoardView, Camera};
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::keymap::{Arrow, Input, REPLAY_KEYS};
use crate::tui::widgets::bars::{self, Notice};
use crate::tui::widgets::overlay::Overlay;
use crate::tui::widgets::stage::Stage;
use crate::tui::widgets::{banner, chart, panel};

const AUTOPLAY_PACE: Duration = Duration::from_millis(700);
const REVIEW_TIME: Duration = Duration::from_secs(8);
const JUMP: usize = 10;

pub(crate) struct Replay {
    /// The games of one file. Never empty.
    records: Vec<Record>,
    current: usize,
    /// The current record's game, wound back to the position in view.
    game: Game,
    is_playing: bool,
    review: Option<(Review, Job<Review>)>,
    overlay: Option<Overlay>,
}

impl Replay {
    pub(crate) fn new(records: Vec<Record>, context: &Context) -> Self {
        let mut replay = Self {
            records,
            current: 0,
            game: Game::default(),
            is_playing: false,
            review: None,
            overlay: None,
        };
        replay.open(0, context);
        replay
    }

    pub(super) fn from_the_end(record: Record, context: &Context) -> Self {
        let mut replay = Self::new(vec![record], context);
        replay.seek(usize::MAX);
        replay
    }

    fn open(&mut self, index: usize, context: &Context) {
        self.current = index % self.records.len();
        self.game = self.record().game.clone();
        let game = self.game.clone();
        self.review = (game.rules().players() == 2).then(|| {
            let job = Job::stream(&context.post, move |stop, give| {
                let budget = Budget::unlimited().with_time(REVIEW_TIME).with_stop(stop);
                Coach::new()
                    .review(&game, &budget, |so_far| give(so_far.clone()))
                    .into_iter()
                    .for_each(give);
            });
            (Review::default(), job)
        });
        self.seek(0);
    }

    fn mistake(&self) -> Option<Mistake> {
        self.review.as_ref()?.0.mistake
    }

    fn play_on(&self, steps: usize, context: &Context) -> Next {
        let sitting = Sitting::borrowed(self.game.cut_to(steps), self.record().players.clone());
        Next::Only(Box::new(Play::new(sitting, context)))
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
        if let Some(overlay) = &mut self.overlay {
            overlay.look_at(&self.game, true);
        }
    }

    fn notice(&self, has_panel: bool) -> Notice {
        let mut text = format!("Move {} of {}", self.at(), self.length());
        if self.records.len() > 1 {
            text = format!("Game {} of {} · {text}", self.current + 1, self.records.len());
        }
        if let Some((review, _)) = &self.review {
            if !has_panel
                && self.at() == self.length()
                && review.is_finished
                && self.record().flaw.is_none()
            {
                return Notice::Advice(coaching::turning_point(review, &self.game));
            }
            if let Some(&Some(judgement)) =
                review.judgements.get(self.at()).filter(|_| self.at() < self.length())
            {
                text = format!("{text} · {}", coaching::judgement(judgement, &self.game));
            }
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
            Input::Ask(Request::NextGame) => self.open(self.current + 1, context),
            Input::Ask(Request::Hint) if let Some(mistake) = self.mistake() => {
                return self.play_on(mistake.after, context);
            }
            Input::Confirm if !self.game.status().is_over() => {
                return self.play_on(self.at(), context);
            }
            Input::Coach => {
                self.overlay = self.overlay.is_none().then(|| Overlay::new(&context.post));
                self.seek(self.at());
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
        let is_turned = Camera::turns_for(game.rules(), humans);
        let focus = game.last_move().map_or(game.rules().size().centre(), Move::cell);
        let stage =
            Stage::new(canvas.area(), game.rules(), Camera { focus, corner: None, is_turned });

        bars::draw_title(canvas, stage.title, game.rules());
        banner::draw(canvas, stage.banner, game, players, "");
        if let Some(area) = stage.panel {
            let rest = panel::draw_players(canvas, area, game, players, None, None);
            let rest = self
                .review
                .as_ref()
                .map_or(rest, |(review, _)| chart::draw(canvas, rest, review, game, self.at()));
            if rest.height > 1 {
                panel::draw_moves(canvas, rest, game);
            }
        }
        let mut keys = vec![("←→", "step")];
        keys.extend(self.mistake().map(|_| ("t", "try again")));
        keys.push(("p", if self.is_playing { "stop" } else { "autoplay" }));
        keys.extend((!game.status().is_over()).then_some(("Enter", "play on")));
        keys.extend((self.records.len() > 1).then_some(("n", "next game")));
        bars::draw_keys(
            canvas,
            stage.keys,
            &[&keys[..], &[("↑↓", "ends"), ("Esc", "back"), ("?", "help"), ("q", "quit")]].concat(),
        );
        if let Some(geometry) = stage.board_or_apology(canvas) {
            BoardView { game, cursor: None, mover: None, held: None, falls: &[] }
                .draw(canvas, geometry);
            self.overlay.iter().for_each(|overlay| overlay.notes.draw(canvas, geometry, None));
            self.notice(stage.panel.is_some()).draw(canvas, stage.message);
        }
    }

    fn hear(&mut self, _: &News) -> Next {
        self.overlay.iter_mut().for_each(Overlay::poll);
        if let Some((review, job)) = &mut self.review
            && let Some(latest) = job.results().last()
        {
            *review = latest;
        }
        Next::Stay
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
