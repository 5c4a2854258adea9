//! Works out the coach's analysis of a position in the background, so that no key waits for it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Context;
use super::board::BoardNotes;
use crate::bot::Budget;
use crate::engine::{Cell, Game, Move, Seat};
use crate::study::coach::{Analysis, Coach};
use crate::table::worker::{Job, Waker};

/// During a game, the program is idle again after this long on one position.
const MOST_TIME_IN_PLAY: Duration = Duration::from_secs(20);

pub(crate) struct CoachNotes {
    pub(super) analysis: Analysis,
    threats: Vec<(Seat, Cell)>,
    budget: Budget,
    /// Shared with the job, and kept for the next position.
    coach: Arc<Mutex<Coach>>,
    /// The hash of the position that the notes are about, and whether they include the analysis.
    subject: Option<(u64, bool)>,
    job: Option<Job<Analysis>>,
    waker: Waker,
}

impl CoachNotes {
    /// For a game in play.
    pub(super) fn new(waker: Waker) -> Self {
        Self::within(Budget::unlimited().with_time(MOST_TIME_IN_PLAY), waker)
    }

    /// Unless a flag sets a limit, it thinks about a position while there is anything to find out.
    pub(super) fn for_analysis(context: &Context) -> Self {
        let untiring = || Budget::unlimited().on_several_cores();
        let budget = context.services.bots.analysis.clone().unwrap_or_else(untiring);
        Self::within(budget, context.events.waker())
    }

    fn within(budget: Budget, waker: Waker) -> Self {
        Self {
            analysis: Analysis::default(),
            threats: Vec::new(),
            budget,
            coach: Arc::new(Mutex::new(Coach::new())),
            subject: None,
            job: None,
            waker,
        }
    }

    /// Starts on a position, unless it is the same as before. Threats are always shown. Leave
    /// `with_analysis` off while a bot thinks, so that it has the processor to itself.
    pub(super) fn analyse(&mut self, game: &Game, with_analysis: bool) {
        let subject = (game.position_hash(), with_analysis);
        if self.subject.replace(subject) == Some(subject) {
            return;
        }
        (self.analysis, self.threats) = (Analysis::default(), game.threats());
        let (game, coach, budget) = (game.clone(), self.coach.clone(), self.budget.clone());
        self.job = (with_analysis && !game.status().is_over()).then(|| {
            Job::stream(self.waker.clone(), move |stop, send| {
                let mut coach = coach.lock().unwrap_or_else(PoisonError::into_inner);
                let listed = Analysis::worth_listing(game.legal_moves().len());
                send(coach.analyse(&game, listed, &budget.with_stop(stop), send));
            })
        });
    }

    /// Takes in what has been found meanwhile.
    pub(super) fn poll(&mut self) {
        if let Some(latest) = self.job.as_ref().and_then(|job| job.results().last()) {
            self.analysis = latest;
        }
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.job.is_some() && !self.analysis.is_finished
    }

    pub(super) fn notes(&self) -> BoardNotes<'_> {
        BoardNotes {
            analysis: &self.analysis,
            threats: &self.threats,
            listed: None,
            held: None,
            letter: None,
        }
    }

    /// "b2 wins in 3 moves". A small cell has only a sign for that.
    pub(super) fn words_for(&self, mv: Move, game: &Game) -> Option<String> {
        Some(format!("{} {}", game.label_for(mv), self.analysis.outlook(mv)?))
    }
}
