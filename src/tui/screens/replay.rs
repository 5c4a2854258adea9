//! The replay screen: steps through a record, beside its review.

use std::time::{Duration, Instant};

use super::GameScreen;
use super::help::Help;
use crate::bot::{Budget, Coach, Mistake, Review};
use crate::controller::{ReplayController, Seek};
use crate::engine::{BoardKind, Move};
use crate::record::Record;
use crate::table::Programs;
use crate::text::coaching;
use crate::tui::board::{BoardWidget, Look, Viewport};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::replay_keys;
use crate::tui::keymap::{self, ReplayKey};
use crate::tui::widgets::{
    Beside, GameLayout, KeyHint, Notice, banner, chart, draw_keys, draw_title, panel, scoreboard,
};
use crate::tui::{Canvas, Context, Key, Navigation, Screen};
use crate::worker::Job;

const AUTOPLAY_PACE: Duration = Duration::from_millis(700);
const REVIEW_TIME: Duration = Duration::from_secs(8);

pub(crate) struct ReplayScreen {
    replay: ReplayController,
    /// All the games of the file that is open, and which of them is in view.
    file: Vec<Record>,
    number_in_file: usize,
    /// When autoplay takes its next step.
    next_step: Option<Instant>,
    /// The review so far, and the job that works on it. Only a game for two has one.
    review: Option<(Review, Job<Review>)>,
    coach: Option<CoachNotes>,
    has_numbers: bool,
    is_flipped: bool,
}

impl ReplayScreen {
    pub(super) fn new(replay: ReplayController, context: &Context) -> Self {
        let game = replay.record().game.clone();
        let review = (game.rules().players() == 2).then(|| {
            let job = Job::stream(context.events.waker(), move |stop, send| {
                let budget = Budget::unlimited().with_time(REVIEW_TIME).with_stop(stop);
                let whole = Coach::new().review(&game, &budget, |so_far| send(so_far.clone()));
                whole.into_iter().for_each(send);
            });
            (Review::default(), job)
        });
        Self {
            replay,
            file: Vec::new(),
            number_in_file: 0,
            next_step: None,
            review,
            coach: None,
            has_numbers: false,
            is_flipped: false,
        }
    }

    /// Shows the start of one of a file's records, of which there is at least one.
    pub(crate) fn of_file(
        file: Vec<Record>,
        number_in_file: usize,
        programs: Programs,
        context: &Context,
    ) -> Self {
        let mut replay = ReplayController::new(file[number_in_file].clone(), programs);
        replay.seek(Seek::To(0));
        Self { file, number_in_file, ..Self::new(replay, context) }
    }

    fn open_next_record(&mut self, context: &Context) {
        if self.file.len() > 1 {
            let (next, coach) = ((self.number_in_file + 1) % self.file.len(), self.coach.take());
            let (file, programs) = (std::mem::take(&mut self.file), self.replay.programs().clone());
            *self = Self { coach, ..Self::of_file(file, next, programs, context) };
        }
        self.seek(Seek::To(0));
    }

    fn mistake(&self) -> Option<Mistake> {
        self.review.as_ref()?.0.mistake
    }

    /// Also stops autoplay.
    fn seek(&mut self, seek: Seek) {
        self.replay.seek(seek);
        self.next_step = None;
        self.coach.iter_mut().for_each(|coach| coach.analyse(self.replay.game(), true));
    }

    fn notice(&self, has_panel: bool) -> Notice {
        let (replay, record) = (&self.replay, self.replay.record());
        let mut text = replay.progress();
        if self.file.len() > 1 {
            text = format!("Game {} of {} · {text}", self.number_in_file + 1, self.file.len());
        }
        match &self.review {
            Some((review, _)) if !replay.is_at_end() => {
                if let Some(&Some(judgement)) = review.judgements.get(replay.position()) {
                    text = format!("{text} · {}", coaching::judgement(judgement, replay.game()));
                }
            }
            Some((review, _)) if !has_panel && review.is_finished && record.flaw.is_none() => {
                return Notice::Advice(coaching::turning_point(review, replay.game()));
            }
            _ => {}
        }
        match (record.remark(), replay.last_step()) {
            (Some(remark), None) if record.flaw.is_some() => Notice::Problem(remark),
            (Some(remark), _) if replay.is_at_end() => Notice::Advice(format!("{text} · {remark}")),
            (_, Some(step)) => Notice::Report(format!("{text} · {step}")),
            (_, None) => Notice::Report(text),
        }
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        let mut keys = vec![("←→", "step")];
        keys.extend(self.mistake().map(|_| ("t", "try again")));
        keys.push(("p", if self.next_step.is_some() { "stop" } else { "autoplay" }));
        keys.extend((!self.replay.game().status().is_over()).then_some(("Enter", "play on")));
        keys.extend((self.file.len() > 1).then_some(("n", "next game")));
        keys.extend([("↑↓", "ends"), ("Esc", "back"), ("?", "help"), ("q", "quit")]);
        keys
    }
}

impl Screen for ReplayScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        match keymap::replay(key) {
            Some(ReplayKey::Seek(seek)) => self.seek(seek),
            Some(ReplayKey::ToggleAutoplay) => {
                let was_stopped = self.next_step.is_none();
                if self.replay.is_at_end() {
                    self.seek(Seek::To(0));
                }
                self.next_step = was_stopped.then_some(context.now + AUTOPLAY_PACE);
            }
            Some(ReplayKey::NextRecord) => self.open_next_record(context),
            Some(ReplayKey::Retry) if let Some(mistake) = self.mistake() => {
                return GameScreen::open(self.replay.play_from(mistake.after), context);
            }
            Some(ReplayKey::PlayOn) if !self.replay.game().status().is_over() => {
                return GameScreen::open(self.replay.play_from(self.replay.position()), context);
            }
            Some(ReplayKey::ToggleCoach) => {
                self.coach = self.coach.is_none().then(|| CoachNotes::new(context.events.waker()));
                self.seek(Seek::Forward(0));
            }
            Some(ReplayKey::ToggleNumbers) => self.has_numbers = !self.has_numbers,
            Some(ReplayKey::TurnBoard)
                if self.replay.game().rules().board_kind() == BoardKind::Pieces =>
            {
                self.is_flipped = !self.is_flipped
            }
            Some(ReplayKey::Help) => {
                let game = self.replay.game();
                return Help::open(
                    game.rules(),
                    replay_keys(game, self.mistake().is_some(), self.file.len() > 1),
                );
            }
            Some(ReplayKey::Back) => return Navigation::Back,
            _ => {}
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (game, players) = (self.replay.game(), &self.replay.record().players);
        let humans = game.rules().seats().filter(|seat| players[seat.index()].is_human());
        let viewport = Viewport {
            focus: game.last_move().map_or(game.rules().size().centre(), Move::cell),
            corner: None,
            is_turned: Viewport::turns_for(game.rules(), humans) != self.is_flipped,
        };
        let layout = GameLayout::new(canvas.area(), game, viewport, Beside::Panel);

        draw_title(canvas, layout.title, game.rules());
        banner::draw(canvas, layout.banner, game, players, "");
        if let Some(area) = layout.panel {
            let mut rest = scoreboard::draw_rows(canvas, area, game, players, None);
            if let Some((review, _)) = &self.review {
                rest = chart::draw(canvas, rest, review, game, self.replay.position());
            }
            if rest.height > 1 {
                panel::draw_moves(canvas, rest, game);
            }
        }
        draw_keys(canvas, layout.keys, &self.key_hints());
        if let Some(geometry) = layout.board_or_too_small(canvas) {
            BoardWidget {
                has_labels: true,
                has_numbers: self.has_numbers,
                ..BoardWidget::of(game)
            }
            .draw(canvas, geometry);
            self.coach
                .iter()
                .for_each(|coach| coach.notes.draw(canvas, geometry, Look::of(game), None, None));
            self.notice(layout.panel.is_some())
                .named(Look::of(game).naming(), game)
                .draw(canvas, layout.message);
        }
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.coach.iter_mut().for_each(CoachNotes::poll);
        if let Some((review, job)) = &mut self.review
            && let Some(latest) = job.results().last()
        {
            *review = latest;
        }
        if self.next_step.is_some_and(|due| due <= context.now) {
            self.seek(Seek::Forward(1));
            self.next_step = (!self.replay.is_at_end()).then_some(context.now + AUTOPLAY_PACE);
        }
        Navigation::Stay
    }

    fn deadline(&self) -> Option<Instant> {
        self.next_step
    }
}
