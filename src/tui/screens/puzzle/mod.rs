//! The screen for puzzles and lessons. This file turns keys into actions for the [`PuzzleController`], and plays out
//! the controller's moves one at a time. `view` draws.

mod menu;
mod view;

use std::time::{Duration, Instant};

use super::AnalysisScreen;
use super::help::Help;
use crate::engine::{Game, Move};
use crate::files::record::Record;
use crate::study::practice::{
    Attempt, GeneratorOptions, PuzzleAction, PuzzleController, PuzzleInput, PuzzlePlan,
    PuzzleSource, PuzzleState, Stage,
};
use crate::study::{AnalysisController, Seek};
use crate::table::Programs;
use crate::text::Phrase;
use crate::tui::board::Motion;
use crate::tui::keymap::puzzle::{self as keys, PuzzleKey};
use crate::tui::keymap::{BoardKey, Role};
use crate::tui::move_picker::{MovePicker, Picked};
use crate::tui::{Canvas, Context, Key, Navigation, Screen};
pub(super) use menu::open_menu;

/// The time between two moves of a reply, a refutation or a solution.
const PACE: Duration = Duration::from_millis(600);

pub(crate) struct PuzzleScreen {
    controller: PuzzleController,
    picker: MovePicker,
    /// The animation of the last move.
    motion: Motion,
    last_seen: PuzzleSnapshot,
    /// When the next move of a reply, a refutation or a solution is played.
    next_move_at: Option<Instant>,
    /// Why the last key did nothing. It stays until the next key.
    problem: Option<Phrase>,
    /// Whether there is a menu to go back to. There is none if the command line opened this screen.
    is_opened_from_menu: bool,
}

/// A few facts about the open puzzle. The screen compares two of these to tell what has changed.
#[derive(Clone, Copy, Default)]
struct PuzzleSnapshot {
    /// The puzzle's number in the series, counted from 1.
    number: u32,
    /// The number of steps that have been played on the board.
    steps: usize,
    hint: Option<Move>,
}

impl PuzzleScreen {
    pub(crate) fn new(plan: PuzzlePlan, context: &Context) -> Self {
        let mut screen = Self {
            controller: PuzzleController::new(plan, context.home.clone(), context.events.waker()),
            picker: MovePicker::new(&Game::default()),
            motion: Motion::STILL,
            last_seen: PuzzleSnapshot::default(),
            next_move_at: None,
            problem: None,
            is_opened_from_menu: false,
        };
        screen.follow(context);
        screen
    }

    /// Opens puzzles or a lesson for whoever is playing, on top of the screen in view.
    pub(super) fn open(source: PuzzleSource, context: &Context) -> Navigation {
        let plan = PuzzlePlan {
            person: context.you().clone(),
            source,
            count: None,
            today: context.today(),
        };
        Navigation::push(Self { is_opened_from_menu: true, ..Self::new(plan, context) })
    }

    /// What `key` goes on to, at the end of a lesson: the next lesson, or puzzles on its idea.
    fn sequel(&self, key: Key) -> Option<PuzzleSource> {
        let lesson = self.controller.plan().lesson()?;
        Some(match key {
            Key::Confirm => PuzzleSource::Lesson(lesson.next()?.clone()),
            Key::Letter('p') => PuzzleSource::Generated(GeneratorOptions::about(
                lesson.idea_to_practise()?,
                lesson.rules(),
            )),
            _ => return None,
        })
    }

    /// Brings the cursor, the animation and the timer into line with the controller's puzzle.
    fn follow(&mut self, context: &Context) {
        if let Some(warning) = self.controller.warning.take() {
            self.problem = Some(warning.into());
        }
        let Some(attempt @ Attempt { game, hint, .. }) = self.controller.attempt() else {
            (self.motion, self.next_move_at) = (Motion::STILL, None);
            return;
        };
        let latest = PuzzleSnapshot {
            number: self.controller.number(),
            steps: game.history().len(),
            hint: *hint,
        };
        let previous = std::mem::replace(&mut self.last_seen, latest);
        let is_new_puzzle = latest.number != previous.number;
        if is_new_puzzle {
            self.picker = MovePicker::new(game);
        }
        if is_new_puzzle || latest.steps != previous.steps {
            self.picker.cancel();
            self.picker.follow(game);
            // A new puzzle opens with its last move animated, so that the eye finds that move.
            let is_animated =
                (is_new_puzzle || latest.steps == previous.steps + 1) && context.has_motion();
            match game.history().last() {
                Some(&step) if is_animated => self.motion.start(step, game, context.now),
                _ => self.motion = Motion::STILL,
            }
        }
        if let Some(mv) = latest.hint
            && latest.hint != previous.hint
        {
            self.picker.aim_at(mv);
            self.picker.show_cursor();
        }
        let due = self.next_move_at.unwrap_or(context.now + PACE);
        self.next_move_at = attempt.has_more_to_show().then_some(due);
    }

    /// Handles a key. An error says why the key did nothing.
    fn handle(&mut self, key: Key, context: &mut Context) -> Result<Navigation, Phrase> {
        // A reply that is waiting for its time is played at once, so a quick player needn't wait.
        while self.controller.attempt().is_some_and(|attempt| attempt.stage == Stage::Solving)
            && self.controller.show_next().is_some()
        {
            self.follow(context);
        }
        let Some(attempt) = self.controller.attempt() else {
            if let Some(source) = self.sequel(key) {
                let plan = PuzzlePlan { source, ..self.controller.plan().clone() };
                *self = Self {
                    is_opened_from_menu: self.is_opened_from_menu,
                    ..Self::new(plan, context)
                };
                return Ok(Navigation::Stay);
            }
            // With no puzzle open and none being made, the series has ended or failed.
            let is_series_over = !self.controller.is_busy();
            let leaves = key == Key::Back || (key == Key::Confirm && is_series_over);
            return Ok(if leaves { self.leave(context) } else { Navigation::Stay });
        };
        let layout = self.layout(attempt, context.window);
        self.picker.anchor_scrolling(key, &layout);
        if let Some(picked) = self.picker.on_prompt_key(key, &attempt.game, &layout) {
            return self.on_picked(picked);
        }
        match keys::meaning(key, attempt) {
            None if key == Key::Back => Ok(self.leave(context)),
            None => Ok(Navigation::Stay),
            Some(PuzzleKey::Act(action)) => self.act(action),
            Some(PuzzleKey::Help) => Ok(Help::open(attempt.game.rules(), view::help(attempt))),
            Some(PuzzleKey::ReadAll) => Ok(Help::open_notes(view::words_of(attempt))),
            Some(PuzzleKey::Analyse) => Ok(Navigation::push(analysis_of(attempt, context))),
            Some(PuzzleKey::Board(key)) => {
                // After a wrong move, a key for the board starts another try, so the wrong move is
                // taken back first.
                if attempt.stage == Stage::Refuted && key != BoardKey::TurnBoard {
                    self.act(PuzzleAction::Retry)?;
                    self.follow(context);
                }
                let Some(Attempt { game, stage, .. }) = self.controller.attempt() else {
                    return Ok(Navigation::Stay);
                };
                let may_move = *stage == Stage::Solving;
                let picked = self.picker.on_key(key, game, may_move, &layout);
                self.on_picked(picked)
            }
        }
    }

    fn on_picked(&mut self, picked: Picked) -> Result<Navigation, Phrase> {
        match (picked, self.controller.attempt()) {
            (Picked::Move(mv), _) => self.act(PuzzleAction::Play(mv)),
            (Picked::Refused(reason), _) => Err(reason),
            (Picked::Text(text), Some(attempt)) => {
                match PuzzleInput::parse(&text, &attempt.game)? {
                    PuzzleInput::Action(action) => self.act(action),
                    PuzzleInput::Nothing => Ok(Navigation::Stay),
                    PuzzleInput::Quit => Ok(Navigation::Quit),
                    _ => Err("type a move, or hint, solution, retry or next".into()),
                }
            }
            _ => Ok(Navigation::Stay),
        }
    }

    fn act(&mut self, action: PuzzleAction) -> Result<Navigation, Phrase> {
        self.controller.act(action).map(|()| Navigation::Stay)
    }

    fn leave(&self, context: &mut Context) -> Navigation {
        match self.is_opened_from_menu {
            true => Navigation::Back,
            false => Navigation::ReplaceAll(Box::new(super::main_menu(context, None))),
        }
    }
}

/// The analysis screen for a finished puzzle. It holds the solution, and opens at the puzzle's
/// position.
fn analysis_of(attempt: &Attempt, context: &Context) -> AnalysisScreen {
    let mut analysis = AnalysisController::new(
        Record::unnamed(attempt.game_with_moves_to_show()),
        Programs::default(),
    );
    analysis.seek(Seek::To(attempt.puzzle.game.history().len()));
    AnalysisScreen::new(analysis, context)
}

impl Screen for PuzzleScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let handled = self.handle(key, context);
        self.problem = handled.as_ref().err().cloned();
        self.follow(context);
        handled.unwrap_or(Navigation::Stay)
    }

    fn draw(&self, canvas: &mut Canvas) {
        match self.controller.state() {
            PuzzleState::Open(attempt) => self.draw_attempt(canvas, attempt),
            other => self.draw_without_puzzle(canvas, other),
        }
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.controller.poll();
        if self.next_move_at.take_if(|due| *due <= context.now).is_some() {
            self.controller.show_next();
        }
        self.follow(context);
        self.motion.advance(context.now);
        Navigation::Stay
    }

    fn deadline(&self) -> Option<Instant> {
        self.motion.next_frame().into_iter().chain(self.next_move_at).min()
    }

    fn role_of(&self, symbol: char) -> Role {
        match self.controller.attempt() {
            None => Role::Command,
            Some(_) if self.picker.is_typing() => Role::Text,
            Some(attempt) => keys::role_in_puzzle(symbol, attempt),
        }
    }
}
