//! Runs a series of puzzles for a player, and records the results. The full screen and line mode
//! share this controller.
//!
//! A puzzle is generated, or part of a lesson, or made from a mistake in one of the player's games. Such a
//! mistake is *due* from a certain day, and each miss puts that day further off.
//!
//! All slow work runs in background jobs. A front end calls [`PuzzleController::poll`] when a job
//! wakes it, and [`PuzzleController::show_next`] at whatever pace it wants moves played out.

mod action;
mod attempt;
mod fingerprint;
mod mistakes;
mod plan;
mod queue;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use action::{PuzzleAction, PuzzleInput};
pub(crate) use attempt::{Attempt, Stage};
pub(crate) use mistakes::{MistakePuzzle, own_puzzles, review_saves};
pub(crate) use plan::{GeneratorOptions, PuzzlePlan, PuzzleSource};
pub(crate) use queue::PuzzleOrigin;

use std::collections::BTreeSet;

use super::puzzle::{Puzzle, Ruling};
use crate::bot::StopSignal;
use crate::engine::{Game, Move, Step};
use crate::files::home::{Day, GameProgress, Home, Progress};
use crate::files::record::Archive;
use crate::table::worker::{Job, Waker};
use crate::text::{Phrase, words};
use queue::{NextPuzzle, PuzzleQueue};

/// What a front end has to show.
pub(crate) enum PuzzleState {
    /// The next puzzle is not ready yet.
    Preparing,
    Open(Box<Attempt>),
    /// The series has come to its end.
    Ended,
    /// No puzzle can be given, for this reason.
    Failed(String),
}

/// What a background job has worked out about the open puzzle.
enum JobResult {
    Ruling(Ruling),
    Hint(Vec<Move>),
    Solution(Vec<Move>),
    /// A hint or the solution was asked for, and not found in time.
    NoSolution,
}

/// A change to the progress. It may be applied more than once, each time to a fresh copy.
type ProgressChange = Box<dyn Fn(&mut Progress)>;

pub(crate) struct PuzzleController {
    home: Home,
    waker: Waker,
    queue: PuzzleQueue,
    state: PuzzleState,
    /// The job that is judging a move, or finding a hint or the solution.
    job: Option<Job<JobResult>>,
    /// The player's progress in all games. It is kept up to date here even if its file can't be
    /// written.
    progress: Progress,
    /// The changes that are in `progress`, and that its file has yet to take.
    unsaved_changes: Vec<ProgressChange>,
    /// The part of `progress` that belongs to the open puzzle's game.
    game_progress: GameProgress,
    /// The numbers of the puzzles that have been played to their end.
    finished: BTreeSet<u32>,
    /// An error in reading or writing the progress file. A front end takes it and shows it.
    pub(crate) warning: Option<String>,
}

impl PuzzleController {
    pub(crate) fn new(plan: PuzzlePlan, home: Home, waker: Waker) -> Self {
        let (warning, progress) = match home.progress(&plan.person) {
            Ok(progress) => (None, progress),
            Err(error) => (Some(format!("{error:#}")), Progress::default()),
        };
        let mut controller = Self {
            queue: PuzzleQueue::new(plan, Archive::of(&home), &progress, waker.clone()),
            home,
            waker,
            state: PuzzleState::Preparing,
            job: None,
            progress,
            unsaved_changes: Vec::new(),
            game_progress: GameProgress::default(),
            finished: BTreeSet::new(),
            warning,
        };
        controller.poll();
        controller
    }

    pub(crate) fn plan(&self) -> &PuzzlePlan {
        &self.queue.plan
    }

    pub(crate) fn state(&self) -> &PuzzleState {
        &self.state
    }

    /// The open puzzle, if there is one.
    pub(crate) fn attempt(&self) -> Option<&Attempt> {
        if let PuzzleState::Open(attempt) = &self.state { Some(attempt) } else { None }
    }

    /// The open puzzle's number in the series, counted from 1.
    pub(crate) fn number(&self) -> u32 {
        self.queue.given
    }

    /// Whether the series has a fixed number of puzzles, and the open one is the last of them.
    pub(crate) fn is_last(&self) -> bool {
        self.queue.has_given_all()
    }

    /// The player's rating and streak in the open puzzle's game.
    pub(crate) fn game_progress(&self) -> &GameProgress {
        &self.game_progress
    }

    /// Whether a job must end before the player can go on.
    pub(crate) fn is_busy(&self) -> bool {
        self.job.is_some() || matches!(self.state, PuzzleState::Preparing)
    }

    /// If the open puzzle is one of the player's mistakes and has been tried: a sentence that says
    /// when it comes back.
    pub(crate) fn when_it_comes_back(&self) -> Option<String> {
        let attempt = self.attempt()?;
        let is_mistake = matches!(attempt.origin, PuzzleOrigin::Mistake { .. });
        if !is_mistake || attempt.solved_first_try.is_none() {
            return None;
        }
        let moves = attempt.puzzle.game.move_list();
        let mistake = self.game_progress.mistakes.iter().find(|mistake| mistake.moves == moves);
        Some(wording::when_it_comes_back(mistake.map(|mistake| mistake.due.0), self.plan().today))
    }

    /// Carries out an action, or returns a message that says why it can't be done.
    pub(crate) fn act(&mut self, action: PuzzleAction) -> Result<(), Phrase> {
        let PuzzleState::Open(attempt) = &mut self.state else {
            return Err("there is no puzzle just now".into());
        };
        // A quick player may act before all the rival's replies have been shown.
        while attempt.stage == Stage::Solving && attempt.show_next().is_some() {}
        match (action, attempt.stage) {
            (PuzzleAction::Next, _) => {
                self.leave_puzzle();
                (self.state, self.job) = (PuzzleState::Preparing, None);
                self.poll();
            }
            (_, Stage::Waiting) => return Err("one moment: the last move is being judged".into()),
            (PuzzleAction::Play(mv), Stage::Solving) => {
                attempt
                    .try_move(mv)
                    .map_err(|reason| words::refusal(&reason, attempt.game.rules()))?;
                self.start_job(|puzzle, game, stop| {
                    JobResult::Ruling(puzzle.judge(game, stop).unwrap_or(Ruling::Unproven))
                });
            }
            (PuzzleAction::Play(_), Stage::Refuted) => {
                return Err("take the move back first".into());
            }
            (PuzzleAction::Play(_), _) => return Err("this puzzle is over".into()),
            (PuzzleAction::Retry, Stage::Solving) => return Err("no move has gone wrong".into()),
            (PuzzleAction::Retry, _) => attempt.retry(),
            (PuzzleAction::Hint | PuzzleAction::Solution, _) => {
                let to_result = if action == PuzzleAction::Hint {
                    JobResult::Hint
                } else {
                    JobResult::Solution
                };
                // The solution is worked out from the last position that is known to be right.
                attempt.retry();
                attempt.stage = Stage::Waiting;
                self.start_job(move |puzzle, game, stop| {
                    puzzle.solution_from(game, stop).map_or(JobResult::NoSolution, to_result)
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
        let reviews = self.queue.poll();
        if !reviews.is_empty() {
            self.update_progress(move |progress| {
                reviews.iter().for_each(|review| review.add_to(progress))
            });
        }
        if let Some(result) = Job::finish(&mut self.job) {
            self.apply_result(result);
        }
        if let PuzzleState::Preparing = self.state {
            self.state = match self.queue.take(&self.progress) {
                NextPuzzle::Ready(puzzle, origin) => {
                    self.game_progress = self.progress.of(puzzle.game.rules());
                    let today = Day(self.plan().today);
                    let is_repeat = origin != PuzzleOrigin::Lesson
                        && has_counted(&self.game_progress, &puzzle, origin, today);
                    PuzzleState::Open(Box::new(Attempt::new(*puzzle, origin, is_repeat)))
                }
                NextPuzzle::NotYet => PuzzleState::Preparing,
                NextPuzzle::Failed(why) => PuzzleState::Failed(why),
                NextPuzzle::Ended => PuzzleState::Ended,
            };
        }
    }

    /// Runs `work` in the background, on the open puzzle and the game as it stands.
    fn start_job(
        &mut self,
        work: impl FnOnce(&Puzzle, &Game, &StopSignal) -> JobResult + Send + 'static,
    ) {
        let Some(Attempt { puzzle, game, .. }) = self.attempt() else { return };
        let (puzzle, game) = (puzzle.clone(), game.clone());
        self.job = Some(Job::spawn(self.waker.clone(), move |stop| work(&puzzle, &game, &stop)));
    }

    fn apply_result(&mut self, result: JobResult) {
        let PuzzleState::Open(attempt) = &mut self.state else { return };
        match result {
            JobResult::Ruling(ruling) => attempt.apply_ruling(ruling),
            JobResult::Hint(line) => attempt.give_hint(&line),
            JobResult::Solution(line) => attempt.reveal_solution(line),
            JobResult::NoSolution => attempt.give_hint(&[]),
        }
        match attempt.stage {
            _ if attempt.origin == PuzzleOrigin::Lesson => self.record_exercise(),
            Stage::Solved => self.record_result(true),
            Stage::Refuted | Stage::Revealed => self.record_result(false),
            // Taking a hint counts as a miss.
            _ if attempt.hint.is_some() => self.record_result(false),
            _ => {}
        }
    }

    /// "Forks, 2 of 3", if the series is a lesson.
    pub(crate) fn place_in_lesson(&self) -> Option<String> {
        let lesson = self.plan().lesson()?;
        Some(format!("{}, {} of {}", lesson.title, self.number(), lesson.exercises.len()))
    }

    pub(crate) fn how_the_lesson_ended(&self) -> &'static str {
        match self.is_lesson_done() {
            true => "Well done! That is the end of this lesson.",
            false => "That is the end of this lesson. It counts as done once you skip no position.",
        }
    }

    /// Whether the series is a lesson, and each of its exercises has been played to its end.
    fn is_lesson_done(&self) -> bool {
        self.plan().lesson().is_some_and(|lesson| lesson.exercises.len() == self.finished.len())
    }

    /// A lesson isn't rated, and may take any number of tries.
    fn record_exercise(&mut self) {
        let is_news =
            self.attempt().is_some_and(Attempt::is_finished) && self.finished.insert(self.number());
        if let Some(lesson) = self.plan().lesson().filter(|_| is_news && self.is_lesson_done()) {
            let id = lesson.id.clone();
            self.update_progress(move |progress| progress.lessons_done.extend([id.clone()]));
        }
    }

    /// Leaving a puzzle half solved is a miss. Skipping it before any move is not.
    fn leave_puzzle(&mut self) {
        if self.attempt().is_some_and(|attempt| attempt.puzzle.moves_made(&attempt.game) > 0) {
            self.record_result(false);
        }
    }

    /// Counts the open puzzle as solved or as missed. Only the first try counts.
    fn record_result(&mut self, is_solved: bool) {
        let counts = |attempt: &&Attempt| {
            attempt.solved_first_try.is_none() && attempt.origin != PuzzleOrigin::Lesson
        };
        let Some(attempt) = self.attempt().filter(counts) else {
            return;
        };
        let (puzzle, origin) = (attempt.puzzle.clone(), attempt.origin);
        let (rules, today) = (puzzle.game.rules().clone(), Day(self.plan().today));
        let before = self.progress.of(&rules);
        let missed = puzzle
            .insight
            .as_ref()
            .filter(|_| !is_solved && !attempt.is_repeat)
            .map(|insight| insight.idea);
        self.update_progress(move |progress| {
            missed.into_iter().for_each(|idea| progress.count_miss(idea));
            count_result(progress.of_mut(puzzle.game.rules()), &puzzle, origin, is_solved, today)
        });
        self.game_progress = self.progress.of(&rules);
        let rating_change = i64::from(self.game_progress.rating) - i64::from(before.rating);
        if let PuzzleState::Open(attempt) = &mut self.state {
            attempt.solved_first_try = Some(is_solved);
            attempt.rating_change =
                (self.game_progress.tried > before.tried).then_some(rating_change);
        }
    }

    /// Applies `change` here and to the progress file.
    fn update_progress(&mut self, change: impl Fn(&mut Progress) + 'static) {
        change(&mut self.progress);
        self.unsaved_changes.push(Box::new(change));
        self.save_progress();
    }

    /// Writes the unsaved changes. If that fails, they are kept for the next try.
    fn save_progress(&mut self) {
        if self.unsaved_changes.is_empty() {
            return;
        }
        let changes = &self.unsaved_changes;
        let apply = |stored: &mut Progress| changes.iter().for_each(|change| change(stored));
        match self.home.change_progress(&self.queue.plan.person, apply) {
            Ok(stored) => (self.progress, self.unsaved_changes) = (stored, Vec::new()),
            Err(error) => self.warning = Some(format!("{error:#}")),
        }
    }
}

/// However a front end closes, the player has left the open puzzle.
impl Drop for PuzzleController {
    fn drop(&mut self) {
        self.leave_puzzle();
        self.save_progress();
    }
}

/// Enters the first try at a puzzle in its game's progress.
fn count_result(
    progress: &mut GameProgress,
    puzzle: &Puzzle,
    origin: PuzzleOrigin,
    is_solved: bool,
    today: Day,
) {
    // This is asked afresh, since another running copy may have counted the puzzle.
    let is_repeat = has_counted(progress, puzzle, origin, today);
    match origin {
        // The player's own mistakes don't count for the rating.
        PuzzleOrigin::Mistake { .. } => {
            return progress.count_try_at_mistake(&puzzle.game.move_list(), is_solved, today);
        }
        PuzzleOrigin::Daily => progress.daily = Some(today),
        PuzzleOrigin::Generated | PuzzleOrigin::Lesson => {}
    }
    if !is_repeat {
        progress.counted.push(fingerprint::of_puzzle(puzzle));
        progress.count_try(puzzle.rating, is_solved);
    }
}

/// Whether `puzzle` has counted for the rating already, or it is a daily puzzle and that day's has.
fn has_counted(progress: &GameProgress, puzzle: &Puzzle, origin: PuzzleOrigin, today: Day) -> bool {
    (origin == PuzzleOrigin::Daily && progress.daily == Some(today))
        || progress.counted.contains(&fingerprint::of_puzzle(puzzle))
}
