//! The puzzle screen. This file says what the keys do and paces the moves, and `view` draws.

mod menu;
mod view;

use std::time::{Duration, Instant};

use super::AnalysisScreen;
use super::help::Help;
use crate::engine::{Game, Move};
use crate::files::record::Record;
use crate::study::practice::{
    Attempt, PuzzleAction, PuzzleController, PuzzlePlan, PuzzleState, Stage, Typed,
};
use crate::study::{AnalysisController, Seek};
use crate::table::Programs;
use crate::tui::board::Motion;
use crate::tui::keymap::puzzle::{self as keys, PuzzleKey};
use crate::tui::keymap::{BoardKey, Role};
use crate::tui::move_picker::{MovePicker, Picked};
use crate::tui::{Canvas, Context, Key, Navigation, Screen};
pub(super) use menu::PuzzleMenu;

/// Between two moves that are played out.
const PACE: Duration = Duration::from_millis(600);

pub(crate) struct PuzzleScreen {
    controller: PuzzleController,
    picker: MovePicker,
    motion: Motion,
    /// The puzzle's number, its steps and its hint, as the screen last followed them.
    followed: (u32, usize, Option<Move>),
    /// When the next move of a reply, a refutation or a solution is played.
    next_move: Option<Instant>,
    /// Why the last key did nothing. It stays until the next.
    problem: Option<String>,
    /// Whether the menu has opened it, and not the command line.
    is_over_a_menu: bool,
}

impl PuzzleScreen {
    pub(crate) fn new(plan: PuzzlePlan, context: &Context) -> Self {
        let mut screen = Self {
            controller: PuzzleController::new(plan, context.home.clone(), context.events.waker()),
            picker: MovePicker::new(&Game::default()),
            motion: Motion::STILL,
            followed: (0, 0, None),
            next_move: None,
            problem: None,
            is_over_a_menu: false,
        };
        screen.follow(context);
        screen
    }

    /// Brings the cursor, the motion and the pace into line with the controller.
    fn follow(&mut self, context: &Context) {
        self.problem = self.controller.warning.take().or(self.problem.take());
        let Some(attempt @ Attempt { game, hint, .. }) = self.controller.attempt() else {
            return (self.motion, self.next_move) = (Motion::STILL, None);
        };
        let (number, steps) = (self.controller.number(), game.history().len());
        let (last_number, last_steps, last_hint) =
            std::mem::replace(&mut self.followed, (number, steps, *hint));
        if number != last_number {
            self.picker = MovePicker::new(game);
        }
        if (number, steps) != (last_number, last_steps) {
            self.picker.cancel();
            self.picker.follow(game);
            // A new puzzle opens with its last move falling, so that the eye finds it.
            let is_a_move = number != last_number || steps == last_steps + 1;
            match game.history().last().filter(|_| is_a_move && context.has_motion()) {
                Some(&step) => self.motion.start(step, game, context.now),
                None => self.motion = Motion::STILL,
            }
        }
        if let Some(mv) = hint.filter(|_| *hint != last_hint) {
            self.picker.aim_at(mv);
            self.picker.show_cursor();
        }
        let due = self.next_move.unwrap_or(context.now + PACE);
        self.next_move = attempt.has_more_to_show().then_some(due);
    }

    fn handle(&mut self, key: Key, context: &mut Context) -> Result<Navigation, String> {
        // A player who is quicker than the pace needn't wait for the reply.
        while self.controller.attempt().is_some_and(|attempt| attempt.stage == Stage::Solving)
            && self.controller.show_next().is_some()
        {
            self.follow(context);
        }
        let Some(attempt) = self.controller.attempt() else {
            let is_over = !self.controller.is_busy();
            let leaves = key == Key::Back || (key == Key::Confirm && is_over);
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
            Some(PuzzleKey::Analyse) => Ok(Navigation::push(analysis_of(attempt, context))),
            Some(PuzzleKey::Board(key)) => {
                // To begin another move is to take the wrong one back.
                if attempt.stage == Stage::Refuted && key != BoardKey::TurnBoard {
                    self.act(PuzzleAction::Retry)?;
                    self.follow(context);
                }
                let Some(Attempt { game, stage, .. }) = self.controller.attempt() else {
                    return Ok(Navigation::Stay);
                };
                let picked = self.picker.on_key(key, game, *stage == Stage::Solving, &layout);
                self.on_picked(picked)
            }
        }
    }

    fn on_picked(&mut self, picked: Picked) -> Result<Navigation, String> {
        match (picked, self.controller.attempt()) {
            (Picked::Move(mv), _) => self.act(PuzzleAction::Play(mv)),
            (Picked::Refused(reason), _) => Err(reason),
            (Picked::Text(text), Some(attempt)) => match Typed::parse(&text, &attempt.game)? {
                Typed::Action(action) => self.act(action),
                Typed::Nothing => Ok(Navigation::Stay),
                Typed::Quit => Ok(Navigation::Quit),
                _ => Err("type a move, or hint, solution, retry or next".into()),
            },
            _ => Ok(Navigation::Stay),
        }
    }

    fn act(&mut self, action: PuzzleAction) -> Result<Navigation, String> {
        self.controller.act(action).map(|()| Navigation::Stay)
    }

    fn leave(&self, context: &mut Context) -> Navigation {
        match self.is_over_a_menu {
            true => Navigation::Back,
            false => Navigation::ReplaceAll(Box::new(super::main_menu(context, None))),
        }
    }
}

/// The whole line is there, and the puzzle's position is in view.
fn analysis_of(attempt: &Attempt, context: &Context) -> AnalysisScreen {
    let mut board =
        AnalysisController::new(Record::unnamed(attempt.whole_game()), Programs::default());
    board.seek(Seek::To(attempt.puzzle.game.history().len()));
    AnalysisScreen::new(board, context)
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
            other => self.draw_interval(canvas, other),
        }
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.controller.poll();
        if self.next_move.take_if(|due| *due <= context.now).is_some() {
            self.controller.show_next();
        }
        self.follow(context);
        self.motion.advance(context.now);
        Navigation::Stay
    }

    fn deadline(&self) -> Option<Instant> {
        self.motion.next_frame().into_iter().chain(self.next_move).min()
    }

    fn role_of(&self, symbol: char) -> Role {
        match self.controller.attempt() {
            None => Role::Command,
            Some(_) if self.picker.is_typing() => Role::Text,
            Some(attempt) => keys::role_in_puzzle(symbol, attempt),
        }
    }
}
