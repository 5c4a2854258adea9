//! Keeps the next puzzle ready: one that is made in the background, or a mistake that is due.

use std::collections::HashSet;

use super::mistakes::{Findings, OwnPuzzle, own_puzzles, review_saves};
use super::plan::{Order, PuzzlePlan, PuzzleSource};
use crate::bot::StopSignal;
use crate::engine::{Move, Rules};
use crate::files::home::Progress;
use crate::files::record::Archive;
use crate::study::puzzle::{Generator, Kind, NoPuzzle, Puzzle, Wish};
use crate::table::worker::{Job, Waker};

/// Why a puzzle is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occasion {
    Fresh,
    Daily,
    /// The player once made this mistake here.
    Lesson {
        played: Move,
        is_due: bool,
    },
}

pub(super) enum Delivery {
    Puzzle(Box<Puzzle>, Occasion),
    NotYet,
    /// There is no more, for this reason.
    Failure(String),
    /// As many have been given as were wanted, or as there are.
    End,
}

type Made = (Generator, Result<Puzzle, NoPuzzle>);

pub(super) struct Supply {
    pub(super) plan: PuzzlePlan,
    waker: Waker,
    making: Option<Job<Made>>,
    ready: Option<Made>,
    /// It sends `None` when it is done.
    reviewing: Option<Job<Option<Findings>>>,
    /// The puzzles that have been given, and how many of those were made.
    pub(super) given: u32,
    made: u32,
    /// The lessons that have been given, by their position.
    met: HashSet<u64>,
    was_lesson: bool,
}

impl Supply {
    pub(super) fn new(
        plan: PuzzlePlan,
        archive: Archive,
        progress: &Progress,
        waker: Waker,
    ) -> Self {
        let mut supply = Self {
            plan,
            waker,
            making: None,
            ready: None,
            reviewing: None,
            given: 0,
            made: 0,
            met: HashSet::new(),
            was_lesson: true,
        };
        if let PuzzleSource::Fresh(order) = &supply.plan.source {
            supply.make(order.generator(supply.plan.today), progress);
        }
        if let Some(rules) = supply.rules_of_lessons(1).map(|rules| rules.cloned()) {
            let (progress, today) = (progress.clone(), supply.plan.today);
            supply.reviewing = Some(Job::stream(supply.waker.clone(), move |stop, send| {
                let report = |findings| send(Some(findings));
                review_saves(&archive, &progress, rules.as_ref(), today, &stop, report);
                send(None);
            }));
        }
        supply
    }

    /// If lessons may come after `made` other puzzles: under which rules, or else under any.
    fn rules_of_lessons(&self, made: u32) -> Option<Option<&Rules>> {
        match &self.plan.source {
            PuzzleSource::Mine(rules) => Some(rules.as_ref()),
            PuzzleSource::Fresh(order) => order.is_free(made).then_some(Some(&order.rules)),
        }
    }

    fn make(&mut self, mut generator: Generator, progress: &Progress) {
        let PuzzleSource::Fresh(order) = &self.plan.source else { return };
        let wish = order.wish(self.made, Some(progress.of(&order.rules).rating));
        let (order, is_endless) = (order.clone(), self.plan.count.is_none());
        self.making = Some(Job::spawn(self.waker.clone(), move |stop| {
            let puzzle = make_one(&mut generator, wish, &order, is_endless, &stop);
            (generator, puzzle)
        }));
    }

    /// Collects the background work, and returns what the reviews have found since the last call.
    pub(super) fn poll(&mut self) -> Vec<Findings> {
        self.ready = Job::finish(&mut self.making).or(self.ready.take());
        let results: Vec<_> = self.reviewing.iter().flat_map(Job::results).collect();
        self.reviewing.take_if(|_| results.iter().any(Option::is_none));
        results.into_iter().flatten().collect()
    }

    fn is_reviewing(&self) -> bool {
        self.reviewing.is_some()
    }

    pub(super) fn has_given_all(&self) -> bool {
        self.plan.count.is_some_and(|count| self.given >= count)
    }

    pub(super) fn take(&mut self, progress: &Progress) -> Delivery {
        if self.has_given_all() {
            return Delivery::End;
        }
        if let Some(OwnPuzzle { puzzle, played, due }) = self.next_lesson(progress) {
            self.met.insert(puzzle.game.position_hash());
            (self.given, self.was_lesson) = (self.given + 1, true);
            let is_due = due <= self.plan.today;
            return Delivery::Puzzle(Box::new(puzzle), Occasion::Lesson { played, is_due });
        }
        let PuzzleSource::Fresh(order) = &self.plan.source else {
            return match self.given {
                _ if self.is_reviewing() => Delivery::NotYet,
                0 => Delivery::Failure(NO_MISTAKES.into()),
                _ => Delivery::End,
            };
        };
        match self.ready.take() {
            None => Delivery::NotYet,
            Some((_, Err(failure))) => Delivery::Failure(order.explain(failure, self.made)),
            Some((generator, Ok(puzzle))) => {
                let is_daily = order.is_daily && self.made == 0;
                (self.given, self.made, self.was_lesson) = (self.given + 1, self.made + 1, false);
                if !self.has_given_all() {
                    self.make(generator, progress);
                }
                let occasion = if is_daily { Occasion::Daily } else { Occasion::Fresh };
                Delivery::Puzzle(Box::new(puzzle), occasion)
            }
        }
    }

    /// Among other puzzles, only those that are due come, and never two running. On their own, the
    /// rest follow, once it is sure that no more are due.
    fn next_lesson(&self, progress: &Progress) -> Option<OwnPuzzle> {
        let is_alone = matches!(self.plan.source, PuzzleSource::Mine(_));
        let rules = self.rules_of_lessons(self.made).filter(|_| is_alone || !self.was_lesson)?;
        let is_new = |own: &OwnPuzzle| !self.met.contains(&own.puzzle.game.position_hash());
        let next = own_puzzles(progress, rules).find(is_new)?;
        (next.due <= self.plan.today || (is_alone && !self.is_reviewing())).then_some(next)
    }
}

pub(crate) const NO_MISTAKES: &str = "there is no proven mistake of yours to put right; \
     they come from the games that you finish";

/// A game may lack defences that are worth a thought, and a small one runs out of new positions.
fn make_one(
    generator: &mut Generator,
    wish: Wish,
    order: &Order,
    may_repeat: bool,
    stop: &StopSignal,
) -> Result<Puzzle, NoPuzzle> {
    match generator.next(wish, stop) {
        made if wish.kind == Kind::Defend
            && !order.only_defences
            && !made.as_ref().is_ok_and(|defence| !defence.is_plain()) =>
        {
            make_one(generator, Wish { kind: Kind::Win, ..wish }, order, may_repeat, stop)
        }
        Err(NoPuzzle::NoneFound) if may_repeat && generator.start_over() => {
            generator.next(wish, stop)
        }
        made => made,
    }
}
