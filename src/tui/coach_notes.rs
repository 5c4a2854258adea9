//! Works out the coach's analysis of a position in the background, so that no key waits for it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Context;
use super::board::BoardNotes;
use crate::bot::Budget;
use crate::engine::{Cell, Game, Move, Seat};
use crate::study::coach::{Analysis, Coach};
use crate::table::worker::{Job, Waker};
use crate::text::{Phrase, phrase};

/// During a game, the analysis of one position stops after this long, so that the program doesn't
/// keep a core busy while the player is away.
const MAX_TIME_IN_PLAY: Duration = Duration::from_secs(20);

/// The coach's latest findings about the position on the screen.
pub(crate) struct CoachNotes {
    pub(super) analysis: Analysis,
    /// Each cell that is threatened, with the seat that threatens it.
    threats: Vec<(Seat, Cell)>,
    budget: Budget,
    /// The coach is shared with the job, and keeps its tables from one position to the next.
    coach: Arc<Mutex<Coach>>,
    /// What [`Self::analyse`] was last asked for: the position's hash, and `with_analysis`.
    last_request: Option<(u64, bool)>,
    job: Option<Job<Analysis>>,
    waker: Waker,
}

impl CoachNotes {
    /// Notes for a game that is being played.
    pub(super) fn new(waker: Waker) -> Self {
        Self::with_budget(Budget::unlimited().with_time(MAX_TIME_IN_PLAY), waker)
    }

    /// Notes for the analysis board. Unless a flag sets a limit, the coach thinks on several cores
    /// for as long as there is anything to find out.
    pub(super) fn for_analysis(context: &Context) -> Self {
        let unlimited = || Budget::unlimited().on_several_cores();
        let budget = context.services.bots.analysis.clone().unwrap_or_else(unlimited);
        Self::with_budget(budget, context.events.waker())
    }

    fn with_budget(budget: Budget, waker: Waker) -> Self {
        Self {
            analysis: Analysis::default(),
            threats: Vec::new(),
            budget,
            coach: Arc::new(Mutex::new(Coach::new())),
            last_request: None,
            job: None,
            waker,
        }
    }

    /// Starts to analyse `game`, unless the notes are about that position already. Threats are
    /// always found. Leave `with_analysis` off while a bot thinks, so that the bot has the
    /// processor to itself.
    pub(super) fn analyse(&mut self, game: &Game, with_analysis: bool) {
        let request = Some((game.position_hash(), with_analysis));
        if self.last_request == request {
            return;
        }
        self.last_request = request;
        (self.analysis, self.threats) = (Analysis::default(), game.threats());
        let (game, coach, budget) = (game.clone(), self.coach.clone(), self.budget.clone());
        // Replacing the job cancels the one for the previous position, which then frees the coach.
        self.job = (with_analysis && !game.status().is_over()).then(|| {
            Job::stream(self.waker.clone(), move |stop, send| {
                let mut coach = coach.lock().unwrap_or_else(PoisonError::into_inner);
                let listed = Analysis::worth_listing(game.legal_moves().len());
                let finished =
                    coach.analyse_with_reports(&game, listed, &budget.with_stop(stop), send);
                send(finished);
            })
        });
    }

    /// Takes the latest analysis that the job has sent.
    pub(super) fn poll(&mut self) {
        if let Some(latest) = self.job.as_ref().and_then(|job| job.results().last()) {
            self.analysis = latest;
        }
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.job.is_some() && !self.analysis.is_finished
    }

    /// The findings in the form in which they are drawn on the board.
    pub(super) fn notes(&self) -> BoardNotes<'_> {
        BoardNotes {
            analysis: &self.analysis,
            threats: &self.threats,
            listed: None,
            held: None,
            chosen_mark: None,
        }
    }

    /// A move's value in words, such as "b2 wins in 3 moves". The board itself may have room for
    /// no more than one symbol in a cell.
    pub(super) fn words_for(&self, mv: Move, game: &Game) -> Option<Phrase> {
        Some(phrase!("{} {}", Phrase::of_move(mv, game), self.analysis.outlook(mv)?.in_words(game)))
    }
}
