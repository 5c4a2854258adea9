//! Solving puzzles, one after another. The full screen and line mode share this controller.
//!
//! All that is slow happens in jobs. A front end calls [`PuzzleController::poll`] when it is woken,
//! and [`PuzzleController::show_next`] at whatever pace it wants the moves played out.

mod action;
mod attempt;
mod mistakes;
mod plan;
mod queue;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use action::{PuzzleAction, Typed};
pub(crate) use attempt::{Attempt, Stage};
pub(crate) use mistakes::{OwnPuzzle, own_puzzles, review_saves};
pub(crate) use plan::{Order, PuzzlePlan, PuzzleSource};
pub(crate) use queue::{NO_MISTAKES, Occasion};

use super::puzzle::{Puzzle, Ruling};
use crate::bot::StopSignal;
use crate::engine::{Game, Move, Step};
use crate::files::home::{Day, GameProgress, Home, Progress};
use crate::files::record::Archive;
use crate::table::worker::{Job, Waker};
use queue::{Delivery, Supply};

/// What there is to show.
pub(crate) enum PuzzleState {
    /// The next puzzle is not ready.
    Preparing,
    Open(Box<Attempt>),
    /// There are no more.
    Ended,
    /// There is none, for this reason.
    Failed(String),
}

enum Answer {
    Ruling(Ruling),
    Hint(Vec<Move>),
    Solution(Vec<Move>),
    /// A hint or the solution was asked for, and not found in time.
    NoSolution,
}

pub(crate) struct PuzzleController {
    home: Home,
    waker: Waker,
    supply: Supply,
    state: PuzzleState,
    thinking: Option<Job<Answer>>,
    /// As it was last stored. If storing fails, it is kept up here all the same.
    progress: Progress,
    /// That of the open puzzle's game.
    standing: GameProgress,
    /// Trouble with the file of progress, until a front end takes it.
    pub(crate) warning: Option<String>,
}

impl PuzzleController {
    pub(crate) fn new(plan: PuzzlePlan, home: Home, waker: Waker) -> Self {
        let (warning, progress) = match home.progress() {
            Ok(progress) => (None, progress),
            Err(error) => (Some(format!("{error:#}")), Progress::default()),
        };
        let mut controller = Self {
            supply: Supply::new(plan, Archive::of(&home), &progress, waker.clone()),
            home,
            waker,
            state: PuzzleState::Preparing,
            thinking: None,
            progress,
            standing: GameProgress::default(),
            warning,
        };
        controller.poll();
        controller
    }

    pub(crate) fn plan(&self) -> &PuzzlePlan {
        &self.supply.plan
    }

    pub(crate) fn state(&self) -> &PuzzleState {
        &self.state
    }

    pub(crate) fn attempt(&self) -> Option<&Attempt> {
        if let PuzzleState::Open(attempt) = &self.state { Some(attempt) } else { None }
    }

    /// The open puzzle's number, from 1.
    pub(crate) fn number(&self) -> u32 {
        self.supply.given
    }

    pub(crate) fn is_last(&self) -> bool {
        self.supply.has_given_all()
    }

    /// The player's rating and streak in the open puzzle's game.
    pub(crate) fn standing(&self) -> &GameProgress {
        &self.standing
    }

    /// Whether a job must end before the player can go on.
    pub(crate) fn is_busy(&self) -> bool {
        self.thinking.is_some() || matches!(self.state, PuzzleState::Preparing)
    }

    /// What becomes of the open lesson, once it has been tried.
    pub(crate) fn fate_of_lesson(&self) -> Option<String> {
        let attempt = self.attempt().filter(|attempt| attempt.success.is_some())?;
        let Occasion::Lesson { .. } = attempt.occasion else { return None };
        let moves = attempt.puzzle.game.move_list();
        let lesson = self.standing.lessons.iter().find(|lesson| lesson.moves == moves);
        Some(wording::fate(lesson.map(|lesson| lesson.due.0), self.plan().today))
    }

    /// Carries out an action, or says why not.
    pub(crate) fn act(&mut self, action: PuzzleAction) -> Result<(), String> {
        let PuzzleState::Open(attempt) = &mut self.state else {
            return Err("there is no puzzle just now".into());
        };
        while attempt.stage == Stage::Solving && attempt.show_next().is_some() {}
        match (action, attempt.stage) {
            (PuzzleAction::Next, _) => {
                // To leave a puzzle half solved is to miss it, but one may be passed over unseen.
                if attempt.puzzle.moves_made(&attempt.game) > 0 {
                    self.settle(false);
                }
                (self.state, self.thinking) = (PuzzleState::Preparing, None);
                self.poll();
            }
            (_, Stage::Waiting) => return Err("one moment: the last move is being judged".into()),
            (PuzzleAction::Play(mv), Stage::Solving) => {
                attempt.try_move(mv).map_err(|reason| reason.to_string())?;
                self.think(|puzzle, game, stop| {
                    Answer::Ruling(puzzle.judge(game, stop).unwrap_or(Ruling::Unproven))
                });
            }
            (PuzzleAction::Play(_), Stage::Refuted) => {
                return Err("take the move back first".into());
            }
            (PuzzleAction::Play(_), _) => return Err("this puzzle is over".into()),
            (PuzzleAction::Retry, Stage::Solving) => return Err("no move has gone wrong".into()),
            (PuzzleAction::Retry, _) => attempt.retry(),
            (PuzzleAction::Hint | PuzzleAction::Solution, _) => {
                let answer =
                    if action == PuzzleAction::Hint { Answer::Hint } else { Answer::Solution };
                attempt.retry();
                attempt.stage = Stage::Waiting;
                self.think(move |puzzle, game, stop| {
                    puzzle.solution_from(game, stop).map_or(Answer::NoSolution, answer)
                });
            }
        }
        Ok(())
    }

    /// Plays the next move of a reply, a refutation or a solution, if there is one.
    pub(crate) fn show_next(&mut self) -> Option<Step> {
        let PuzzleState::Open(attempt) = &mut self.state else { return None };
        attempt.show_next()
    }

    /// Collects the results of the jobs.
    pub(crate) fn poll(&mut self) {
        let findings = self.supply.poll();
        if !findings.is_empty() {
            self.store(|progress| findings.iter().for_each(|found| found.add_to(progress)));
        }
        if let Some(answer) = Job::finish(&mut self.thinking) {
            self.take(answer);
        }
        if let PuzzleState::Preparing = self.state {
            self.state = match self.supply.take(&self.progress) {
                Delivery::Puzzle(puzzle, occasion) => {
                    self.standing = self.progress.of(puzzle.game.rules());
                    PuzzleState::Open(Box::new(Attempt::new(*puzzle, occasion)))
                }
                Delivery::NotYet => PuzzleState::Preparing,
                Delivery::Failure(why) => PuzzleState::Failed(why),
                Delivery::End => PuzzleState::Ended,
            };
        }
    }

    fn think(&mut self, work: impl FnOnce(&Puzzle, &Game, &StopSignal) -> Answer + Send + 'static) {
        let Some(Attempt { puzzle, game, .. }) = self.attempt() else { return };
        let (puzzle, game) = (puzzle.clone(), game.clone());
        self.thinking =
            Some(Job::spawn(self.waker.clone(), move |stop| work(&puzzle, &game, &stop)));
    }

    fn take(&mut self, answer: Answer) {
        let PuzzleState::Open(attempt) = &mut self.state else { return };
        match answer {
            Answer::Ruling(ruling) => attempt.take_ruling(ruling),
            Answer::Hint(line) => attempt.take_hint(line.first().copied()),
            Answer::Solution(line) => attempt.take_solution(line),
            Answer::NoSolution => attempt.take_hint(None),
        }
        match attempt.stage {
            Stage::Solved => self.settle(true),
            Stage::Refuted | Stage::Revealed => self.settle(false),
            _ if attempt.hint.is_some() => self.settle(false),
            _ => {}
        }
    }

    /// Counts the open puzzle as solved or as missed. Only the first try counts.
    fn settle(&mut self, is_solved: bool) {
        let Some(attempt) = self.attempt().filter(|attempt| attempt.success.is_none()) else {
            return;
        };
        let (puzzle, occasion) = (attempt.puzzle.clone(), attempt.occasion);
        let (rules, today) = (puzzle.game.rules(), Day(self.plan().today));
        let mut rating_change = None;
        self.store(|progress| {
            let game = progress.of_mut(rules);
            match occasion {
                Occasion::Lesson { .. } => {
                    return game.count_lesson(&puzzle.game.move_list(), is_solved, today);
                }
                Occasion::Daily if game.daily >= Some(today) => return,
                Occasion::Daily => game.daily = Some(today),
                Occasion::Fresh => {}
            }
            let before = i64::from(game.rating);
            game.count_try(puzzle.rating, is_solved);
            rating_change = Some(i64::from(game.rating) - before);
        });
        self.standing = self.progress.of(rules);
        if let PuzzleState::Open(attempt) = &mut self.state {
            (attempt.success, attempt.rating_change) = (Some(is_solved), rating_change);
        }
    }

    fn store(&mut self, mut change: impl FnMut(&mut Progress)) {
        match self.home.change_progress(&mut change) {
            Ok(stored) => self.progress = stored,
            Err(error) => {
                change(&mut self.progress);
                self.warning = Some(format!("{error:#}"));
            }
        }
    }
}
