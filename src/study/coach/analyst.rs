//! Works out an [`Analysis`].
//!
//! It goes over all the moves in rounds. In a round, each question to the solver gets a fixed
//! *slice* of time, and the slice grows from one round to the next. So the easy answers come first,
//! and a hard move never holds up the others.

use std::time::{Duration, Instant};

use super::Coach;
use super::analysis::{Analysis, Candidate, Outlook};
use crate::bot::estimate::{self, Lead};
use crate::bot::{Aim, Budget, Proof, Solver, Value, Verdict};
use crate::engine::{Game, Move};

/// The time for one question in the first round.
const FIRST_SLICE: Duration = Duration::from_millis(2);
/// Each round's slice is this many times the one before.
const SLICE_GROWTH: u32 = 3;
/// Within a round, progress is reported no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// While nothing is proven, a round gives the estimates a slice for each move, up to this many.
const MOST_SLICES: usize = 40;
/// The [`Outlook::merit`] of a move of which nothing is known: below any estimate, and above any
/// proven loss.
const UNKNOWN_MERIT: f32 = -0.995;
/// The most plies that an estimate looks ahead.
const DEEPEST: u32 = 60;
/// An estimated line means little beyond this many replies.
const LONGEST_ESTIMATED_LINE: u32 = 7;

/// What has been found out about one move so far.
struct MoveWork {
    mv: Move,
    /// The proven result.
    value: Option<Value>,
    /// The estimated lead, and the depth in plies of the search that gave it.
    estimate: Option<(Lead, u32)>,
    /// The moves of both sides that are expected to follow.
    replies: Vec<Move>,
    /// Whether `replies` is complete for the present value or estimate.
    has_line: bool,
    /// Whether the solver has nothing more to say, even with more time.
    is_solver_done: bool,
}

impl MoveWork {
    fn new(mv: Move) -> Self {
        Self {
            mv,
            value: None,
            estimate: None,
            replies: Vec::new(),
            has_line: false,
            is_solver_done: false,
        }
    }

    fn outlook(&self) -> Option<Outlook> {
        self.value.map(Outlook::Proven).or(self.estimate.map(|(lead, _)| Outlook::Estimated(lead)))
    }

    /// Takes `value`, unless a value with its distance is known already.
    fn record_proof(&mut self, value: Value) {
        if self.value.is_none_or(|known| known.plies.is_none() && known != value) {
            (self.value, self.has_line) = (Some(value), false);
            self.replies.clear();
        }
        self.is_solver_done |= value.is_complete();
    }

    /// Whether the move is unproven, and has no estimate as deep as `depth`.
    fn needs_depth(&self, depth: u32) -> bool {
        self.value.is_none() && self.estimate.is_none_or(|(_, reached)| reached < depth)
    }
}

/// The state of one call of [`Coach::analyse`].
struct Analyst<'a> {
    coach: &'a mut Coach,
    game: &'a Game,
    budget: &'a Budget,
    started: Instant,
    /// One for each legal move, best first.
    moves: Vec<MoveWork>,
    /// How many of the best moves are to be listed. Only those get lines and the deepest estimates.
    listed: usize,
    /// The depth in plies that the estimates of all the listed moves have reached.
    depth: u32,
    /// What is proven of the position itself. No move can be better than that.
    position_proof: Option<Proof>,
    report: &'a mut dyn FnMut(Analysis),
    reported_at: Instant,
}

impl Coach {
    /// Analyses a position until nothing more can be found out, or the budget is spent. The
    /// `listed` best moves get the most care. It calls `report` with the results so far from time
    /// to time.
    pub(crate) fn analyse(
        &mut self,
        game: &Game,
        listed: usize,
        budget: &Budget,
        mut report: impl FnMut(Analysis),
    ) -> Analysis {
        let (started, mut moves) = (Instant::now(), estimate::shortlist(game));
        let promising = moves.len();
        let others: Vec<Move> =
            game.legal_moves().into_iter().filter(|mv| !moves.contains(mv)).collect();
        moves.extend(others);
        let mut analyst = Analyst {
            coach: self,
            game,
            budget,
            started,
            moves: moves.into_iter().map(MoveWork::new).collect(),
            listed,
            depth: 1,
            position_proof: None,
            report: &mut report,
            reported_at: started,
        };
        analyst.estimate_briefly(promising.max(listed));
        let mut slice = FIRST_SLICE;
        while analyst.has_work() && !budget.is_spent(started) {
            analyst.round(slice);
            slice = slice.saturating_mul(SLICE_GROWTH);
        }
        Analysis { is_finished: true, ..analyst.analysis() }
    }
}

impl Analyst<'_> {
    /// The budget for one task: `slice`, or the time that is left if that is less.
    fn budget_for(&self, slice: Duration) -> Budget {
        self.budget.left_since(self.started).at_most(slice)
    }

    fn is_spent(&self) -> bool {
        self.budget.is_spent(self.started)
    }

    /// The solver takes only games between two seats.
    fn is_provable(&self) -> bool {
        self.game.standing().playing.len() == 2
    }

    /// Whether a listed move is still unproven, and its estimate may go deeper.
    fn can_deepen(&self) -> bool {
        let deepest = self.budget.depth().unwrap_or(DEEPEST).min(DEEPEST);
        self.depth < deepest && self.moves.iter().take(self.listed).any(|work| work.value.is_none())
    }

    fn has_work(&self) -> bool {
        let can_prove = self.is_provable() && self.moves.iter().any(|work| !work.is_solver_done);
        can_prove
            || self.can_deepen()
            || self.moves.iter().take(self.listed).any(|work| !work.has_line)
    }

    /// Gives a one-ply estimate to each of the first `count` moves of which nothing is known. It
    /// ignores the clock, so that there is always an answer.
    fn estimate_briefly(&mut self, count: usize) {
        let untimed = self.budget.clone().with_time(Duration::MAX);
        for work in self.moves.iter_mut().take(count).filter(|work| work.outlook().is_none()) {
            work.estimate =
                estimate::of_move(self.game, work.mv, 1, &untimed).map(|lead| (lead, 1));
        }
        self.sort();
    }

    /// One round: verdicts, then distances, then deeper estimates, then lines.
    fn round(&mut self, slice: Duration) {
        if self.is_provable() {
            self.prove_moves(Aim::Verdict, slice);
            self.sort();
            self.estimate_briefly(self.listed);
        }
        let (for_details, for_estimates) = self.time_for_details_and_estimates(slice);
        if self.is_provable() {
            self.prove_position(for_estimates.min(slice));
            self.sort();
            self.prove_moves(Aim::Distance, for_details);
        }
        let (began, budget) = (Instant::now(), self.budget_for(for_estimates));
        while self.can_deepen() && self.deepen(&budget.left_since(began)).is_some() {}
        self.sort();
        self.find_lines(for_details.max(for_estimates / 8));
        self.report_now();
    }

    /// Given a round's `slice` for one verdict, returns the time for one detail (a distance or a
    /// line), and the time for all the estimates together.
    fn time_for_details_and_estimates(&self, slice: Duration) -> (Duration, Duration) {
        let proven =
            self.moves.iter().take(self.listed).filter(|work| work.value.is_some()).count();
        match proven {
            // Every listed move has its verdict, so only the details are left.
            _ if proven == self.listed.min(self.moves.len()) => (slice, slice),
            // The verdicts are sure to come, and will make the estimates needless.
            _ if Solver::solves_any_position(self.game.rules()) => (slice / 200, slice / 25),
            // Nothing may ever be proven here, so most of the time goes into estimates.
            0 => (slice / 5, slice.saturating_mul(self.moves.len().min(MOST_SLICES) as u32)),
            _ => (slice / 5, slice),
        }
    }

    /// Asks the solver for the verdict of each move that has none or, with [`Aim::Distance`], for
    /// the distance of each move that has a verdict.
    fn prove_moves(&mut self, aim: Aim, slice: Duration) {
        // A move with no estimate is not on the shortlist. It is asked about only once some other
        // move has been proven, which shows that proofs are within reach.
        let is_any_proven = self.moves.iter().any(|work| work.value.is_some());
        for index in 0..self.moves.len() {
            let (work, is_listed) = (&self.moves[index], index < self.listed);
            let is_next = (aim == Aim::Distance) == work.value.is_some();
            let is_wanted = is_any_proven || work.estimate.is_some();
            if work.is_solver_done || !is_next || !is_wanted || self.is_spent() {
                continue;
            }
            let (began, budget) =
                (Instant::now(), self.budget_for(if is_listed { slice } else { slice / 4 }));
            let proof = self.coach.solver.solve_move(self.game, work.mv, aim, &budget);
            let work = &mut self.moves[index];
            if let Some(proof) = proof {
                work.record_proof(Value::new(proof, self.game));
            }
            // If the solver stopped with time to spare, more time won't help.
            let has_given_up = proof.is_none() || aim == Aim::Distance;
            work.is_solver_done |= has_given_up && !budget.is_spent(began);
            self.report_if_due();
        }
        // If the solver has given up on all of the shortlist, the rest are never asked about.
        let is_left_open = |work: &MoveWork| {
            work.value.is_none() && (work.is_solver_done || work.estimate.is_none())
        };
        if self.moves.iter().all(is_left_open) {
            self.moves.iter_mut().for_each(|work| work.is_solver_done = true);
        }
    }

    /// Asks the solver about the position as a whole. That can find a winning move that is not on
    /// the shortlist, or show that every move loses.
    fn prove_position(&mut self, slice: Duration) {
        if self.position_proof.is_some() || self.moves.iter().all(|work| work.value.is_some()) {
            return;
        }
        self.position_proof =
            self.coach.solver.solve(self.game, Aim::Verdict, &self.budget_for(slice));
        let Some(Proof { verdict, best, .. }) = self.position_proof else { return };
        let has_this_verdict = |work: &&mut MoveWork| work.mv == best || verdict == Verdict::Loss;
        for work in self.moves.iter_mut().filter(has_this_verdict) {
            work.record_proof(Value { verdict, plies: None, moves: None });
        }
    }

    /// Takes the estimates one ply deeper, and returns `None` if the time runs out first. A move's
    /// estimate may fall, so that another move takes its place in the list. It therefore goes on
    /// until all the listed moves, and the search's own favourite, are at the new depth.
    fn deepen(&mut self, budget: &Budget) -> Option<()> {
        let (began, depth) = (Instant::now(), self.depth + 1);
        let (_, favourite) = estimate::of_position(self.game, depth, budget)?;
        let is_due = |index: usize, work: &MoveWork, listed: usize| {
            work.needs_depth(depth) && (index < listed || work.mv == favourite)
        };
        while let Some(index) =
            (0..self.moves.len()).find(|&index| is_due(index, &self.moves[index], self.listed))
        {
            let work = &mut self.moves[index];
            let lead = estimate::of_move(self.game, work.mv, depth, &budget.left_since(began))?;
            (work.estimate, work.has_line) = (Some((lead, depth)), false);
            self.sort();
        }
        self.depth = depth;
        self.report_if_due();
        Some(())
    }

    /// Finds the expected replies to each listed move, with `slice` for each move.
    fn find_lines(&mut self, slice: Duration) {
        for index in 0..self.listed.min(self.moves.len()) {
            let (began, budget, mut after) =
                (Instant::now(), self.budget_for(slice), self.game.clone());
            let work = &mut self.moves[index];
            if work.has_line || after.play(work.mv).is_err() {
                continue;
            }
            let (replies, is_whole) = match (work.value, work.estimate) {
                (Some(value), _) => {
                    let aim = if value.is_complete() { Aim::Distance } else { Aim::Verdict };
                    self.coach.line_from(&after, aim, &budget)
                }
                (None, estimate) => {
                    let depth =
                        estimate.map_or(0, |(_, depth)| depth - 1).min(LONGEST_ESTIMATED_LINE);
                    (estimate::line(&after, depth, &budget), false)
                }
            };
            work.has_line = is_whole || !budget.is_spent(began);
            if work.has_line || replies.len() > work.replies.len() {
                work.replies = replies;
            }
        }
    }

    /// What can be said of a move. If the position is proven drawn, no move may seem better than a
    /// draw.
    fn outlook(&self, work: &MoveWork) -> Option<Outlook> {
        let is_drawn = self.position_proof.is_some_and(|proof| proof.verdict == Verdict::Draw);
        work.outlook().map(|outlook| match outlook {
            Outlook::Estimated(lead) if is_drawn => Outlook::Estimated(lead.min(0.0)),
            other => other,
        })
    }

    /// Sorts the moves, best first.
    fn sort(&mut self) {
        let mut moves = std::mem::take(&mut self.moves);
        let merit = |work: &MoveWork| self.outlook(work).map_or(UNKNOWN_MERIT, Outlook::merit);
        moves.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        self.moves = moves;
    }

    fn analysis(&self) -> Analysis {
        let candidate = |work: &MoveWork| {
            Some(Candidate {
                mv: work.mv,
                outlook: self.outlook(work)?,
                replies: work.replies.clone(),
            })
        };
        let mut candidates: Vec<Candidate> = self.moves.iter().filter_map(candidate).collect();
        candidates.sort_by(|a, b| b.outlook.merit().total_cmp(&a.outlook.merit()));
        // Calibration comes after the sorting, since it makes all large leads look alike.
        for Candidate { outlook, .. } in &mut candidates {
            if let Outlook::Estimated(lead) = outlook {
                *lead = estimate::calibrated(self.game, *lead);
            }
        }
        Analysis {
            candidates,
            legal_moves: self.moves.len(),
            depth: self.depth,
            is_finished: false,
        }
    }

    fn report_now(&mut self) {
        let analysis = self.analysis();
        (self.report)(analysis);
        self.reported_at = Instant::now();
    }

    fn report_if_due(&mut self) {
        if self.reported_at.elapsed() >= REPORT_INTERVAL {
            self.report_now();
        }
    }
}
