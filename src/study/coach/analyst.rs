//! Works out an [`Analysis`], in rounds that each allow every question more time. So the easy
//! answers come first, and a hard move never holds up the others.

use std::time::{Duration, Instant};

use super::Coach;
use super::analysis::{Analysis, Candidate, Outlook};
use crate::bot::estimate::{self, Lead};
use crate::bot::{Aim, Budget, Proof, Solver, Value, Verdict};
use crate::engine::{Game, Move};

/// The time for one question in the first round.
const FIRST_SLICE: Duration = Duration::from_millis(2);
const GROWTH: u32 = 3;
/// Within a round, progress is reported no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The estimates get a slice for each move, up to this many.
const MOST_SLICES: usize = 40;
/// Below any estimate, and above any proven loss.
const UNKNOWN_MERIT: f32 = -0.995;
const DEEPEST: u32 = 60;
/// An estimated line means little beyond this many replies.
const LONGEST_GUESS: u32 = 7;

/// The work on one move.
struct Inquiry {
    mv: Move,
    value: Option<Value>,
    /// With the depth of its search.
    estimate: Option<(Lead, u32)>,
    replies: Vec<Move>,
    /// Whether `replies` are all that there is to find for the present value or estimate.
    has_line: bool,
    /// Whether more time would prove nothing more.
    is_settled: bool,
}

impl Inquiry {
    fn new(mv: Move) -> Self {
        Self {
            mv,
            value: None,
            estimate: None,
            replies: Vec::new(),
            has_line: false,
            is_settled: false,
        }
    }

    fn outlook(&self) -> Option<Outlook> {
        self.value.map(Outlook::Proven).or(self.estimate.map(|(lead, _)| Outlook::Estimated(lead)))
    }

    fn learn(&mut self, value: Value) {
        if self.value.is_none_or(|known| known.plies.is_none() && known != value) {
            (self.value, self.has_line) = (Some(value), false);
            self.replies.clear();
        }
        self.is_settled |= value.is_complete();
    }

    fn needs_depth(&self, depth: u32) -> bool {
        self.value.is_none() && self.estimate.is_none_or(|(_, reached)| reached < depth)
    }
}

struct Analyst<'a> {
    coach: &'a mut Coach,
    game: &'a Game,
    budget: &'a Budget,
    started: Instant,
    /// One for each legal move, best first.
    inquiries: Vec<Inquiry>,
    /// How many of them get their lines, and estimates at the full depth.
    listed: usize,
    depth: u32,
    /// What is proven of the position itself. No move can be better.
    whole: Option<Proof>,
    report: &'a mut dyn FnMut(Analysis),
    reported_at: Instant,
}

impl Coach {
    /// Analyses a position until its `listed` best moves are known for certain, or the budget is
    /// spent. It reports what it has from time to time.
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
            inquiries: moves.into_iter().map(Inquiry::new).collect(),
            listed,
            depth: 1,
            whole: None,
            report: &mut report,
            reported_at: started,
        };
        analyst.glance_at(promising.max(listed));
        let mut slice = FIRST_SLICE;
        while analyst.has_work() && !budget.is_spent(started) {
            analyst.round(slice);
            slice = slice.saturating_mul(GROWTH);
        }
        Analysis { is_finished: true, ..analyst.analysis() }
    }
}

impl Analyst<'_> {
    fn left(&self, slice: Duration) -> Budget {
        self.budget.left_since(self.started).at_most(slice)
    }

    fn is_spent(&self) -> bool {
        self.budget.is_spent(self.started)
    }

    fn is_provable(&self) -> bool {
        self.game.standing().playing.len() == 2
    }

    fn can_deepen(&self) -> bool {
        let deepest = self.budget.depth().unwrap_or(DEEPEST).min(DEEPEST);
        self.depth < deepest && self.inquiries.iter().take(self.listed).any(|it| it.value.is_none())
    }

    fn has_work(&self) -> bool {
        let can_prove = self.is_provable() && self.inquiries.iter().any(|it| !it.is_settled);
        can_prove
            || self.can_deepen()
            || self.inquiries.iter().take(self.listed).any(|it| !it.has_line)
    }

    /// Gives the first moves an estimate, if they have nothing. It ignores the clock, so that there is always an answer.
    fn glance_at(&mut self, count: usize) {
        let untimed = self.budget.clone().with_time(Duration::MAX);
        for inquiry in self.inquiries.iter_mut().take(count).filter(|it| it.outlook().is_none()) {
            inquiry.estimate =
                estimate::of_move(self.game, inquiry.mv, 1, &untimed).map(|it| (it, 1));
        }
        self.sort();
    }

    fn round(&mut self, slice: Duration) {
        if self.is_provable() {
            self.prove_moves(Aim::Verdict, slice);
            self.sort();
            self.glance_at(self.listed);
        }
        let (for_details, for_estimates) = self.shares(slice);
        if self.is_provable() {
            self.prove_position(for_estimates.min(slice));
            self.sort();
            self.prove_moves(Aim::Distance, for_details);
        }
        let (began, budget) = (Instant::now(), self.left(for_estimates));
        while self.can_deepen() && self.deepen(&budget.left_since(began)).is_some() {}
        self.sort();
        self.find_lines(for_details.max(for_estimates / 8));
        self.send();
    }

    /// In a round with this `slice` for a verdict: the time for one distance or line, and for all estimates.
    fn shares(&self, slice: Duration) -> (Duration, Duration) {
        let proven =
            self.inquiries.iter().take(self.listed).filter(|it| it.value.is_some()).count();
        match proven {
            _ if proven == self.listed.min(self.inquiries.len()) => (slice, slice),
            // The verdicts are sure to come, and will make the estimates needless.
            _ if Solver::solves_any_position(self.game.rules()) => (slice / 200, slice / 25),
            0 => (slice / 5, slice.saturating_mul(self.inquiries.len().min(MOST_SLICES) as u32)),
            _ => (slice / 5, slice),
        }
    }

    /// Asks about each move for which `aim` is the next thing to know.
    fn prove_moves(&mut self, aim: Aim, slice: Duration) {
        // A move that is not even on the shortlist matters only once moves turn out to lose.
        let is_sharp = self.inquiries.iter().any(|it| it.value.is_some());
        for index in 0..self.inquiries.len() {
            let (inquiry, is_listed) = (&self.inquiries[index], index < self.listed);
            let is_next = (aim == Aim::Distance) == inquiry.value.is_some();
            let is_wanted = is_sharp || inquiry.estimate.is_some();
            if inquiry.is_settled || !is_next || !is_wanted || self.is_spent() {
                continue;
            }
            let (began, budget) =
                (Instant::now(), self.left(if is_listed { slice } else { slice / 4 }));
            let proof = self.coach.solver.solve_move(self.game, inquiry.mv, aim, &budget);
            let inquiry = &mut self.inquiries[index];
            proof.into_iter().for_each(|proof| inquiry.learn(Value::new(proof, self.game)));
            let has_given_up = proof.is_none() || aim == Aim::Distance;
            inquiry.is_settled |= has_given_up && !budget.is_spent(began);
            self.send_if_due();
        }
        // If the solver has given up on all of the shortlist, the rest are never asked about.
        let is_left_open =
            |it: &Inquiry| it.value.is_none() && (it.is_settled || it.estimate.is_none());
        if self.inquiries.iter().all(is_left_open) {
            self.inquiries.iter_mut().for_each(|inquiry| inquiry.is_settled = true);
        }
    }

    /// Finds a winning move that the shortlist lacks, or that every move loses.
    fn prove_position(&mut self, slice: Duration) {
        if self.whole.is_some() || self.inquiries.iter().all(|it| it.value.is_some()) {
            return;
        }
        self.whole = self.coach.solver.solve(self.game, Aim::Verdict, &self.left(slice));
        let Some(Proof { verdict, best, .. }) = self.whole else { return };
        let shares_it = |inquiry: &&mut Inquiry| inquiry.mv == best || verdict == Verdict::Loss;
        for inquiry in self.inquiries.iter_mut().filter(shares_it) {
            inquiry.learn(Value { verdict, plies: None, moves: None });
        }
    }

    /// Searches one ply deeper, unless the time runs out first. A move's estimate may fall, and
    /// another take its place among the listed, so it goes on until all of those are at that depth.
    fn deepen(&mut self, budget: &Budget) -> Option<()> {
        let (began, depth) = (Instant::now(), self.depth + 1);
        let (_, favourite) = estimate::of_position(self.game, depth, budget)?;
        let is_due = |index: usize, inquiry: &Inquiry, listed: usize| {
            inquiry.needs_depth(depth) && (index < listed || inquiry.mv == favourite)
        };
        while let Some(index) = (0..self.inquiries.len())
            .find(|&index| is_due(index, &self.inquiries[index], self.listed))
        {
            let inquiry = &mut self.inquiries[index];
            let lead = estimate::of_move(self.game, inquiry.mv, depth, &budget.left_since(began))?;
            (inquiry.estimate, inquiry.has_line) = (Some((lead, depth)), false);
            self.sort();
        }
        self.depth = depth;
        self.send_if_due();
        Some(())
    }

    fn find_lines(&mut self, slice: Duration) {
        for index in 0..self.listed.min(self.inquiries.len()) {
            let (began, budget, mut after) = (Instant::now(), self.left(slice), self.game.clone());
            let inquiry = &mut self.inquiries[index];
            if inquiry.has_line || after.play(inquiry.mv).is_err() {
                continue;
            }
            let (replies, is_whole) = match (inquiry.value, inquiry.estimate) {
                (Some(value), _) => {
                    let aim = if value.is_complete() { Aim::Distance } else { Aim::Verdict };
                    self.coach.line_from(&after, aim, &budget)
                }
                (None, estimate) => {
                    let depth = estimate.map_or(0, |(_, depth)| depth - 1).min(LONGEST_GUESS);
                    (estimate::line(&after, depth, &budget), false)
                }
            };
            inquiry.has_line = is_whole || !budget.is_spent(began);
            if inquiry.has_line || replies.len() > inquiry.replies.len() {
                inquiry.replies = replies;
            }
        }
    }

    /// What can be said of a move. Where the position is proven drawn, none can seem better than that.
    fn outlook(&self, inquiry: &Inquiry) -> Option<Outlook> {
        let is_drawn = self.whole.is_some_and(|proof| proof.verdict == Verdict::Draw);
        inquiry.outlook().map(|outlook| match outlook {
            Outlook::Estimated(lead) if is_drawn => Outlook::Estimated(lead.min(0.0)),
            other => other,
        })
    }

    /// A move of which nothing is known goes before those that are proven to lose.
    fn sort(&mut self) {
        let mut inquiries = std::mem::take(&mut self.inquiries);
        let merit = |inquiry: &Inquiry| self.outlook(inquiry).map_or(UNKNOWN_MERIT, Outlook::merit);
        inquiries.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        self.inquiries = inquiries;
    }

    fn analysis(&self) -> Analysis {
        let candidate = |inquiry: &Inquiry| {
            Some(Candidate {
                mv: inquiry.mv,
                outlook: self.outlook(inquiry)?,
                replies: inquiry.replies.clone(),
            })
        };
        let mut candidates: Vec<Candidate> = self.inquiries.iter().filter_map(candidate).collect();
        candidates.sort_by(|a, b| b.outlook.merit().total_cmp(&a.outlook.merit()));
        // This comes last, since it makes all large leads alike.
        for Candidate { outlook, .. } in &mut candidates {
            if let Outlook::Estimated(lead) = outlook {
                *lead = estimate::calibrated(self.game, *lead);
            }
        }
        Analysis {
            candidates,
            legal_moves: self.inquiries.len(),
            depth: self.depth,
            is_finished: false,
        }
    }

    fn send(&mut self) {
        let analysis = self.analysis();
        (self.report)(analysis);
        self.reported_at = Instant::now();
    }

    fn send_if_due(&mut self) {
        if self.reported_at.elapsed() >= REPORT_INTERVAL {
            self.send();
        }
    }
}
