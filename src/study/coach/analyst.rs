//! Works out an [`Analysis`].
//!
//! It goes over all the moves in rounds. In a round, each question to the solver gets a fixed
//! *slice* of time, and the slice grows from one round to the next. So the easy answers come first,
//! and a hard move never holds up the others.
//!
//! The *listed* moves are the best few so far, which the player will be shown. The *shortlist* is
//! the moves that the general search finds worth trying, such as those near other stones.

use std::time::{Duration, Instant};

use super::Coach;
use super::analysis::{Analysis, Candidate, Outlook};
use crate::bot::estimate::{self, Lead};
use crate::bot::search::model::shortlist;
use crate::bot::{Aim, Budget, Proof, Solver, Value, Verdict};
use crate::engine::{Game, Move};

/// The time for one question in the first round.
const FIRST_SLICE: Duration = Duration::from_millis(2);
/// Each round's slice is this many times the one before.
const SLICE_GROWTH: u32 = 3;
/// Within a round, progress is reported no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// While no listed move is proven, a round spends one slice on estimates for each legal move, but
/// no more slices than this.
const MAX_SLICES_FOR_ESTIMATES: usize = 40;
/// The [`Outlook::sort_key`] of a move of which nothing is known: below any estimate, and above any
/// proven loss.
const UNKNOWN_SORT_KEY: f32 = -0.995;
/// The most plies that an estimate looks ahead.
const MAX_ESTIMATE_DEPTH: u32 = 60;
/// An estimated line means little beyond this many replies.
const LONGEST_ESTIMATED_LINE: u32 = 7;

/// What has been found out about one move so far.
struct MoveFindings {
    mv: Move,
    /// The proven result.
    value: Option<Value>,
    /// The estimated lead, and the depth in plies of the search that gave it.
    estimate: Option<(Lead, u32)>,
    /// The moves of both sides that are expected to follow.
    replies: Vec<Move>,
    /// Whether `replies` is complete for the present value or estimate.
    is_line_done: bool,
    /// Whether the solver has nothing more to say, even with more time.
    is_solver_done: bool,
}

impl MoveFindings {
    fn new(mv: Move) -> Self {
        Self {
            mv,
            value: None,
            estimate: None,
            replies: Vec::new(),
            is_line_done: false,
            is_solver_done: false,
        }
    }

    fn outlook(&self) -> Option<Outlook> {
        self.value.map(Outlook::Proven).or(self.estimate.map(|(lead, _)| Outlook::Estimated(lead)))
    }

    /// Stores `value` and drops the old line, unless that value, or one with a distance, is stored
    /// already.
    fn record_proof(&mut self, value: Value) {
        if self.value.is_none_or(|known| known.plies.is_none() && known != value) {
            (self.value, self.is_line_done) = (Some(value), false);
            self.replies.clear();
        }
        self.is_solver_done |= value.is_complete();
    }

    /// Whether the move is unproven, and has no estimate as deep as `depth`.
    fn needs_depth(&self, depth: u32) -> bool {
        self.value.is_none() && self.estimate.is_none_or(|(_, reached)| reached < depth)
    }
}

/// The state of one call of [`Coach::analyse_with_reports`].
struct Analyst<'a> {
    coach: &'a mut Coach,
    game: &'a Game,
    budget: &'a Budget,
    started: Instant,
    /// One for each legal move, best first.
    moves: Vec<MoveFindings>,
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
    /// Analyses a position until nothing more can be found out, or the budget is spent. `listed`
    /// is how many of the best moves the caller will show. Those get the most time.
    pub(crate) fn analyse(&mut self, game: &Game, listed: usize, budget: &Budget) -> Analysis {
        self.analyse_with_reports(game, listed, budget, |_| {})
    }

    /// Like [`Self::analyse`], but also calls `report` from time to time with the results so far.
    pub(crate) fn analyse_with_reports(
        &mut self,
        game: &Game,
        listed: usize,
        budget: &Budget,
        mut report: impl FnMut(Analysis),
    ) -> Analysis {
        // The shortlist goes first, and the other legal moves follow it.
        let (started, mut moves) = (Instant::now(), shortlist(game));
        let shortlist_length = moves.len();
        let others: Vec<Move> =
            game.legal_moves().into_iter().filter(|mv| !moves.contains(mv)).collect();
        moves.extend(others);
        let mut analyst = Analyst {
            coach: self,
            game,
            budget,
            started,
            moves: moves.into_iter().map(MoveFindings::new).collect(),
            listed,
            depth: 1,
            position_proof: None,
            report: &mut report,
            reported_at: started,
        };
        analyst.estimate_at_one_ply(shortlist_length.max(listed));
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
        let deepest = self.budget.depth().unwrap_or(MAX_ESTIMATE_DEPTH).min(MAX_ESTIMATE_DEPTH);
        self.depth < deepest
            && self.moves.iter().take(self.listed).any(|found| found.value.is_none())
    }

    fn has_work(&self) -> bool {
        let can_prove = self.is_provable() && self.moves.iter().any(|found| !found.is_solver_done);
        can_prove
            || self.can_deepen()
            || self.moves.iter().take(self.listed).any(|found| !found.is_line_done)
    }

    /// Gives a one-ply estimate to each of the first `count` moves of which nothing is known. It
    /// ignores the clock, so that there is always an answer.
    fn estimate_at_one_ply(&mut self, count: usize) {
        let untimed = self.budget.clone().with_time(Duration::MAX);
        for found in self.moves.iter_mut().take(count).filter(|found| found.outlook().is_none()) {
            found.estimate =
                estimate::of_move(self.game, found.mv, 1, &untimed).map(|lead| (lead, 1));
        }
        self.sort();
    }

    /// Runs one round, which looks for verdicts, distances, deeper estimates and lines, in that
    /// order.
    fn round(&mut self, slice: Duration) {
        if self.is_provable() {
            self.prove_moves(Aim::Verdict, slice);
            self.sort();
            // Proven losses sink, so moves of which nothing is known may have risen into the list.
            self.estimate_at_one_ply(self.listed);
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
            self.moves.iter().take(self.listed).filter(|found| found.value.is_some()).count();
        match proven {
            // Every listed move has its verdict, so only the details are left.
            _ if proven == self.listed.min(self.moves.len()) => (slice, slice),
            // The verdicts are sure to come, and will make the estimates needless.
            _ if Solver::solves_any_position(self.game.rules()) => (slice / 200, slice / 25),
            // Nothing may ever be proven here, so most of the time goes into estimates.
            0 => (
                slice / 5,
                slice.saturating_mul(self.moves.len().min(MAX_SLICES_FOR_ESTIMATES) as u32),
            ),
            // Some listed moves are proven, so the others may be too.
            _ => (slice / 5, slice),
        }
    }

    /// Asks the solver for the verdict of each move that has none or, with [`Aim::Distance`], for
    /// the distance of each move that has a verdict.
    fn prove_moves(&mut self, aim: Aim, slice: Duration) {
        // A move with no estimate is not on the shortlist. It is asked about only once some other
        // move has been proven, which shows that proofs are within reach.
        let is_any_proven = self.moves.iter().any(|found| found.value.is_some());
        for index in 0..self.moves.len() {
            let (found, is_listed) = (&self.moves[index], index < self.listed);
            let next_aim = if found.value.is_some() { Aim::Distance } else { Aim::Verdict };
            let is_worth_asking = is_any_proven || found.estimate.is_some();
            if found.is_solver_done || next_aim != aim || !is_worth_asking || self.is_spent() {
                continue;
            }
            let (began, budget) =
                (Instant::now(), self.budget_for(if is_listed { slice } else { slice / 4 }));
            let proof = self.coach.solver.solve_move(self.game, found.mv, aim, &budget);
            let found = &mut self.moves[index];
            if let Some(proof) = proof {
                found.record_proof(Value::new(proof, self.game));
            }
            // If the solver stopped with time to spare, more time won't help.
            let has_further_question = proof.is_some() && aim == Aim::Verdict;
            found.is_solver_done |= !has_further_question && !budget.is_spent(began);
            self.report_if_due();
        }
        // If the solver has given up on all of the shortlist, the rest are never asked about.
        let will_stay_unproven = |found: &MoveFindings| {
            found.value.is_none() && (found.is_solver_done || found.estimate.is_none())
        };
        if self.moves.iter().all(will_stay_unproven) {
            self.moves.iter_mut().for_each(|found| found.is_solver_done = true);
        }
    }

    /// Asks the solver about the position as a whole. That can find a winning move that is not on
    /// the shortlist, or show that every move loses.
    fn prove_position(&mut self, slice: Duration) {
        if self.position_proof.is_some() || self.moves.iter().all(|found| found.value.is_some()) {
            return;
        }
        self.position_proof =
            self.coach.solver.solve(self.game, Aim::Verdict, &self.budget_for(slice));
        let Some(Proof { verdict, best, .. }) = self.position_proof else { return };
        let has_this_verdict =
            |found: &&mut MoveFindings| found.mv == best || verdict == Verdict::Loss;
        for found in self.moves.iter_mut().filter(has_this_verdict) {
            found.record_proof(Value { verdict, plies: None, moves: None });
        }
    }

    /// Takes the estimates one ply deeper, and returns `None` if the time runs out first. A move's
    /// estimate may fall, so that another move takes its place in the list. It therefore goes on
    /// until all the listed moves, and the move that the search itself chooses, are at the new
    /// depth.
    fn deepen(&mut self, budget: &Budget) -> Option<()> {
        let (began, depth) = (Instant::now(), self.depth + 1);
        let (_, chosen_by_search) = estimate::of_position(self.game, depth, budget)?;
        let needs_search = |index: usize, found: &MoveFindings, listed: usize| {
            found.needs_depth(depth) && (index < listed || found.mv == chosen_by_search)
        };
        while let Some(index) = (0..self.moves.len())
            .find(|&index| needs_search(index, &self.moves[index], self.listed))
        {
            let found = &mut self.moves[index];
            let lead = estimate::of_move(self.game, found.mv, depth, &budget.left_since(began))?;
            (found.estimate, found.is_line_done) = (Some((lead, depth)), false);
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
            let found = &mut self.moves[index];
            if found.is_line_done || after.play(found.mv).is_err() {
                continue;
            }
            let (replies, is_whole) = match (found.value, found.estimate) {
                (Some(value), _) => {
                    let aim = if value.is_complete() { Aim::Distance } else { Aim::Verdict };
                    let line = self.coach.solver.best_play(&after, aim, &budget);
                    (line.moves, line.is_whole)
                }
                // The estimate's depth includes the move itself, so its replies are one ply fewer.
                (None, estimate) => {
                    let depth =
                        estimate.map_or(0, |(_, depth)| depth - 1).min(LONGEST_ESTIMATED_LINE);
                    (estimate::line(&after, depth, &budget), false)
                }
            };
            // If the search ended with time to spare, more time would give no longer line.
            found.is_line_done = is_whole || !budget.is_spent(began);
            if found.is_line_done || replies.len() > found.replies.len() {
                found.replies = replies;
            }
        }
    }

    /// What can be said of a move. If the position is proven drawn, no move may seem better than a
    /// draw.
    fn outlook(&self, found: &MoveFindings) -> Option<Outlook> {
        let is_drawn = self.position_proof.is_some_and(|proof| proof.verdict == Verdict::Draw);
        found.outlook().map(|outlook| match outlook {
            Outlook::Estimated(lead) if is_drawn => Outlook::Estimated(lead.min(0.0)),
            other => other,
        })
    }

    /// Sorts the moves, best first.
    fn sort(&mut self) {
        let mut moves = std::mem::take(&mut self.moves);
        let sort_key =
            |found: &MoveFindings| self.outlook(found).map_or(UNKNOWN_SORT_KEY, Outlook::sort_key);
        moves.sort_by(|a, b| sort_key(b).total_cmp(&sort_key(a)));
        self.moves = moves;
    }

    fn analysis(&self) -> Analysis {
        let candidate = |found: &MoveFindings| {
            Some(Candidate {
                mv: found.mv,
                outlook: self.outlook(found)?,
                replies: found.replies.clone(),
            })
        };
        let mut candidates: Vec<Candidate> = self.moves.iter().filter_map(candidate).collect();
        candidates.sort_by(|a, b| b.outlook.sort_key().total_cmp(&a.outlook.sort_key()));
        // The leads are rescaled for display only after sorting, since that makes all large leads
        // look alike.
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
