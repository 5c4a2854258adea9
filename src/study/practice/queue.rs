//! Keeps the next puzzle ready. It is either generated in the background, or one of the player's
//! own mistakes, which a background review of the saved games finds.

use std::collections::HashSet;

use super::mistakes::{MistakePuzzle, ReviewedGame, own_puzzles, review_saves};
use super::plan::{GeneratorOptions, PuzzlePlan, PuzzleSource};
use crate::bot::StopSignal;
use crate::engine::Move;
use crate::files::home::Progress;
use crate::files::record::Archive;
use crate::study::puzzle::{Generator, NoPuzzle, Puzzle, PuzzleKind, PuzzleSpec};
use crate::table::worker::{Job, Waker};

/// Where a puzzle comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleOrigin {
    /// It was generated, and is not the day's puzzle.
    Generated,
    /// It is the day's puzzle, which is the same for everyone.
    Daily,
    /// In a saved game, the player made the mistake `played` in this position. If the mistake is
    /// not due to come back yet, the puzzle is only for practice, and its result changes nothing.
    /// If the mistake was too deep to see, the puzzle's position is `moves_since` moves further on.
    Mistake { played: Move, moves_since: usize, is_due: bool },
    /// It is an exercise of a lesson.
    Lesson,
}

pub(super) enum NextPuzzle {
    Ready(Box<Puzzle>, PuzzleOrigin),
    NotYet,
    /// No further puzzle can be given, for this reason.
    Failed(String),
    /// All the puzzles that were asked for have been given, or all the mistakes.
    Ended,
}

/// What a generating job returns: the generator, for the next job to use, and its result.
type GeneratorAndResult = (Generator, Result<Puzzle, NoPuzzle>);

pub(super) struct PuzzleQueue {
    pub(super) plan: PuzzlePlan,
    waker: Waker,
    generating: Option<Job<GeneratorAndResult>>,
    /// What the last generating job returned, until its puzzle is taken.
    ready: Option<GeneratorAndResult>,
    /// Searches the saved games for mistakes. It sends each game's result, and `None` at the end.
    reviewing: Option<Job<Option<ReviewedGame>>>,
    /// How many puzzles have been given.
    pub(super) given: u32,
    /// How many of the given puzzles were generated, and not taken from mistakes.
    generated: u32,
    /// The position hashes of the mistakes that have been given.
    given_mistakes: HashSet<u64>,
    /// Whether the last puzzle was a mistake. It starts as true, so that a mixed series opens with
    /// a generated puzzle.
    last_was_mistake: bool,
}

impl PuzzleQueue {
    pub(super) fn new(
        plan: PuzzlePlan,
        archive: Archive,
        progress: &Progress,
        waker: Waker,
    ) -> Self {
        let mut queue = Self {
            plan,
            waker,
            generating: None,
            ready: None,
            reviewing: None,
            given: 0,
            generated: 0,
            given_mistakes: HashSet::new(),
            last_was_mistake: true,
        };
        if let PuzzleSource::Generated(options) = &queue.plan.source {
            queue.start_generating(options.generator(queue.plan.today), progress);
        }
        // The saves are reviewed only if the series can ever give a mistake. A daily series can't
        // at first, so the question is asked for the time after one puzzle.
        let generated = 1;
        if queue.plan.allows_mistakes(generated) {
            let (progress, plan) = (progress.clone(), queue.plan.clone());
            queue.reviewing = Some(Job::stream(queue.waker.clone(), move |stop, send| {
                let report = |reviewed| send(Some(reviewed));
                review_saves(&archive, &progress, &plan, &stop, report);
                send(None);
            }));
        }
        queue
    }

    fn start_generating(&mut self, mut generator: Generator, progress: &Progress) {
        let PuzzleSource::Generated(options) = &self.plan.source else { return };
        let spec = options.next_spec(self.generated, Some(progress.of(&options.rules).rating));
        let (options, is_endless) = (options.clone(), self.plan.count.is_none());
        self.generating = Some(Job::spawn(self.waker.clone(), move |stop| {
            let puzzle = generate(&mut generator, spec, &options, is_endless, &stop);
            (generator, puzzle)
        }));
    }

    /// Collects the background work, and returns what the reviews have found since the last call.
    pub(super) fn poll(&mut self) -> Vec<ReviewedGame> {
        if let Some(generated) = Job::finish(&mut self.generating) {
            self.ready = Some(generated);
        }
        // The job sends `None` when it has reviewed the last game.
        let results: Vec<_> = self.reviewing.iter().flat_map(Job::results).collect();
        if results.iter().any(Option::is_none) {
            self.reviewing = None;
        }
        results.into_iter().flatten().collect()
    }

    fn is_reviewing(&self) -> bool {
        self.reviewing.is_some()
    }

    pub(super) fn has_given_all(&self) -> bool {
        let count =
            self.plan.lesson().map(|lesson| lesson.exercises.len() as u32).or(self.plan.count);
        count.is_some_and(|count| self.given >= count)
    }

    /// Takes the next puzzle if it is ready, and starts to generate the one after it.
    pub(super) fn take(&mut self, progress: &Progress) -> NextPuzzle {
        if self.has_given_all() {
            return NextPuzzle::Ended;
        }
        if let Some(lesson) = self.plan.lesson() {
            self.given += 1;
            return NextPuzzle::Ready(
                lesson.exercises[self.given as usize - 1].clone().into(),
                PuzzleOrigin::Lesson,
            );
        }
        if let Some(MistakePuzzle { puzzle, played, moves_since, due }) =
            self.next_mistake(progress)
        {
            self.given_mistakes.insert(puzzle.game.position_hash());
            self.given += 1;
            self.last_was_mistake = true;
            let is_due = due <= self.plan.today;
            return NextPuzzle::Ready(
                Box::new(puzzle),
                PuzzleOrigin::Mistake { played, moves_since, is_due },
            );
        }
        let PuzzleSource::Generated(options) = &self.plan.source else {
            return match self.given {
                _ if self.is_reviewing() => NextPuzzle::NotYet,
                0 => NextPuzzle::Failed(self.plan.no_mistakes()),
                _ => NextPuzzle::Ended,
            };
        };
        match self.ready.take() {
            None => NextPuzzle::NotYet,
            Some((_, Err(failure))) => NextPuzzle::Failed(options.explain(failure, self.generated)),
            Some((generator, Ok(puzzle))) => {
                let is_daily = options.is_daily && self.generated == 0;
                self.given += 1;
                self.generated += 1;
                self.last_was_mistake = false;
                if !self.has_given_all() {
                    self.start_generating(generator, progress);
                }
                let origin = if is_daily { PuzzleOrigin::Daily } else { PuzzleOrigin::Generated };
                NextPuzzle::Ready(Box::new(puzzle), origin)
            }
        }
    }

    /// The mistake to give now, if any. A series of generated puzzles mixes in only mistakes that
    /// are due, and never two in a row. A series of mistakes also gives those that aren't due, but
    /// only once the review of the saves has ended, since that may still find some that are.
    fn next_mistake(&self, progress: &Progress) -> Option<MistakePuzzle> {
        let is_mixed = matches!(self.plan.source, PuzzleSource::Generated(_));
        if !self.plan.allows_mistakes(self.generated) || (is_mixed && self.last_was_mistake) {
            return None;
        }
        let next = own_puzzles(progress, self.plan.rules())
            .find(|mistake| !self.given_mistakes.contains(&mistake.puzzle.game.position_hash()))?;
        let is_due = next.due <= self.plan.today;
        let may_come_early = !is_mixed && !self.is_reviewing();
        (is_due || may_come_early).then_some(next)
    }
}

/// Generates a puzzle. If there is none to match `spec`, it may give a win in place of a defence,
/// or, if `may_repeat`, a position that has been given before.
fn generate(
    generator: &mut Generator,
    spec: PuzzleSpec,
    options: &GeneratorOptions,
    may_repeat: bool,
    stop: &StopSignal,
) -> Result<Puzzle, NoPuzzle> {
    let result = generator.next(spec, stop);
    // Some games have no defence worth solving. A win will do, unless defences were asked for.
    let is_worth_solving = result.as_ref().is_ok_and(|puzzle| !puzzle.is_trivial());
    if spec.kind == PuzzleKind::Defend
        && !options.only_defences
        && spec.idea.is_none()
        && !is_worth_solving
    {
        let win = PuzzleSpec { kind: PuzzleKind::Win, ..spec };
        return generate(generator, win, options, may_repeat, stop);
    }
    // A small game runs out of new positions.
    if result == Err(NoPuzzle::NoneFound) && may_repeat && generator.start_over() {
        return generator.next(spec, stop);
    }
    result
}
