//! Whether a move was a mistake, which move was better, and whether a player's second try is good.
//!
//! A *refutation* is the line of play that shows what is wrong with a move.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::judgement::Judgement;
use super::judgement::Judgement::{Estimated, Proven};
use super::{Coach, reasons};
use crate::bot::estimate::{self, Lead};
use crate::bot::{Aim, Budget, Proof, Value, Verdict};
use crate::engine::{Game, Move, Seat};
use crate::text::Phrase;

/// A move that is not proven bad is a mistake only if another's lead is at least this much higher.
/// In chess that is about a piece.
const CLEAR_GAP: Lead = 0.45;
/// A move that cuts the chance of winning by this much is a mistake, even with no other reason.
const CLEAR_FALL: f32 = 0.5;
/// Moves whose leads are this close are as good as each other.
const NO_GAP: Lead = 0.1;
/// A seat whose lead is below this is as good as lost, so none of its moves counts as a mistake.
const HOPELESS: Lead = -0.8;
/// A mistake that rests on estimates is checked again, at the greatest of these depths that there
/// is time for.
const RECHECK_DEPTHS: RangeInclusive<u32> = 2..=6;
/// The length of a refutation that is not proven.
const ESTIMATED_REFUTATION_PLIES: u32 = 3;
/// A player who has tried a move waits no longer than this for its refutation.
const TIME_TO_REFUTE: Duration = Duration::from_millis(500);

/// A move of a reviewed game that may be a mistake.
#[derive(Clone, Copy)]
pub(super) struct SuspectedMistake {
    /// The number of moves before it.
    pub(super) after: usize,
    pub(super) played: Move,
    /// How the moving seat stood before the move.
    pub(super) before: Judgement,
    /// How the moving seat stood after the move.
    pub(super) result: Judgement,
    /// The best move instead, if the position before the move is proven.
    pub(super) better: Option<Move>,
    /// The best reply, if the position after the move is proven.
    pub(super) reply: Option<Move>,
}

impl SuspectedMistake {
    /// Whether the seat stands so much worse after the move that it deserves a closer look.
    pub(super) fn stands_worse(&self) -> bool {
        match (self.before, self.result) {
            (Proven(before), Proven(result)) => result < before,
            (Estimated(lead), Proven(Verdict::Loss)) => lead > HOPELESS,
            (before @ (Proven(Verdict::Win) | Estimated(_)), Estimated(lead)) => {
                before.lead() - lead >= CLEAR_GAP
            }
            _ => false,
        }
    }

    /// The reason against a move that no short tactic punishes. There is one only in a game with a
    /// neural network, and only if the move cuts the chance of winning by [`CLEAR_FALL`].
    fn fall_in_chance(&self, game: &Game) -> Option<String> {
        let chance = |judgement: Judgement| estimate::chance_of_winning(game, judgement.lead());
        let (before, after) = (chance(self.before)?, chance(self.result)?);
        let [from, to] = [before, after].map(|chance| 100.0 * chance);
        (before - after >= CLEAR_FALL)
            .then(|| format!("cuts the chance of winning from about {from:.0}% to {to:.0}%"))
    }
}

/// A move that made its seat's position clearly worse, with the explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    /// The number of moves before it.
    pub(crate) after: usize,
    pub(crate) seat: Seat,
    pub(crate) played: Move,
    pub(crate) better: Move,
    /// The seat's verdict before the move, if that is proven.
    pub(crate) before: Option<Verdict>,
    /// The seat's verdict after the move, if that is proven.
    pub(crate) result: Option<Verdict>,
    /// What was wrong, in words that follow the move's name.
    pub(crate) reason: Phrase,
    /// The refutation, which starts with the reply.
    pub(crate) line: Vec<Move>,
    /// Whether the explanation is final: more time would give no better reason or line.
    pub(super) is_explained: bool,
}

/// What the coach says of a move that a player has tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Good,
    /// The move is wrong. The reason and the refutation are as in a [`Mistake`].
    Bad {
        reason: Phrase,
        line: Vec<Move>,
    },
    /// The move could be shown neither good nor bad in time.
    Unproven,
}

impl Mistake {
    pub(crate) fn is_proven(&self) -> bool {
        self.before.is_some() && self.result.is_some()
    }

    /// Whether examining `suspect` again would only give this mistake again.
    pub(super) fn is_up_to_date_for(&self, suspect: &SuspectedMistake) -> bool {
        self.is_explained
            && (self.before, self.result) == (suspect.before.verdict(), suspect.result.verdict())
    }
}

impl Coach {
    /// Looks closely at a move of `game`, and explains it if it really is a mistake.
    pub(super) fn examine(
        &mut self,
        game: &Game,
        suspect: SuspectedMistake,
        budget: &Budget,
    ) -> Option<Mistake> {
        let started = Instant::now();
        let SuspectedMistake { after, played, .. } = suspect;
        let game = &game.cut_to(after);
        let (before, mut result) = (suspect.before.verdict(), suspect.result.verdict());
        // `best_value` is what the best move is proven to lead to.
        let (better, best_value) = match before.zip(suspect.better) {
            Some((verdict, best)) => {
                let exact = self.solver.solve(game, Aim::Distance, &budget.share(0.3));
                let proof = exact.unwrap_or(Proof { verdict, plies: None, best });
                (proof.best, Some(Value::new(proof, game)))
            }
            None => (self.clearly_better_move(game, played, result, &budget.share(0.7))?, None),
        };
        if let (Some(win), None) = (best_value, result) {
            // The seat had a proven win, and afterwards only seems worse off. That is a mistake
            // only if a search as deep as the win shows that the move doesn't win as soon.
            let began = Instant::now();
            let capped = budget.left_since(started).share(0.7).with_depth(win.plies? + 1);
            match self.solver.solve_move(game, played, Aim::Verdict, &capped) {
                Some(proof) if proof.verdict == Verdict::Win => return None,
                Some(proof) => result = Some(proof.verdict),
                None if capped.is_spent(began) => return None,
                None => {}
            }
        }
        let left = budget.left_since(started);
        let (reason, line) = match (best_value, result) {
            (_, Some(result)) => {
                self.refute(game, played, best_value, (result, suspect.reply), &left)
            }
            (Some(win), None) => {
                (reasons::missed_win(game, win), estimated_refutation(game, played, &left))
            }
            (None, None) => {
                let line = estimated_refutation(game, played, &left);
                let reason = reasons::for_estimate(game, played, better, line.first().copied());
                (reason.or_else(|| suspect.fall_in_chance(game).map(Phrase::from))?, line)
            }
        };
        let is_explained = !budget.is_spent(started) && best_value.is_none_or(Value::is_complete);
        let seat = game.status().turn().filter(|_| better != played)?;
        Some(Mistake { after, seat, played, better, before, result, reason, line, is_explained })
    }

    /// Whether `mv` keeps a verdict of at least `to_keep` for its seat.
    pub(crate) fn judge(
        &mut self,
        game: &Game,
        mv: Move,
        to_keep: Verdict,
        budget: &Budget,
    ) -> Ruling {
        let started = Instant::now();
        match self.solver.solve_move(game, mv, Aim::Verdict, &budget.share(0.7)) {
            None => Ruling::Unproven,
            Some(proof) if proof.verdict >= to_keep => Ruling::Good,
            Some(proof) => {
                let brief = budget.left_since(started).at_most(TIME_TO_REFUTE);
                let best_value = self.solver.solve(game, Aim::Distance, &brief.share(0.3));
                let at_least = Value { verdict: to_keep, plies: None, moves: None };
                let best_value =
                    Some(best_value.map_or(at_least, |best_value| Value::new(best_value, game)));
                let (reason, line) =
                    self.refute(game, mv, best_value, (proof.verdict, None), &brief.share(0.7));
                Ruling::Bad { reason, line }
            }
        }
    }

    /// Whether `mv` would have been a good move in place of `mistake`. `game` is the position in
    /// which the mistake was made.
    pub(crate) fn judge_instead(
        &mut self,
        mistake: &Mistake,
        game: &Game,
        mv: Move,
        budget: &Budget,
    ) -> Ruling {
        if mv == mistake.better {
            return Ruling::Good;
        } else if mv == mistake.played {
            return Ruling::Bad { reason: mistake.reason.clone(), line: mistake.line.clone() };
        }
        let half = budget.share(0.5);
        let for_proof = if mistake.is_proven() { budget } else { &half };
        let ruling = self.judge(game, mv, mistake.before.unwrap_or(Verdict::Draw), for_proof);
        // In a position that is not proven, it is enough to seem as good as the coach's own move.
        let seems_as_good = || {
            at_greatest_depth(&half, |depth, left| gap(game, mistake.better, mv, depth, left))
                .is_some_and(|gap| gap <= NO_GAP)
        };
        if ruling == Ruling::Unproven && mistake.before.is_none() && seems_as_good() {
            return Ruling::Good;
        }
        ruling
    }

    /// A move that seems clearly better than `played`, in a position that is not proven. `result`
    /// is the verdict after `played`, if that is proven.
    fn clearly_better_move(
        &mut self,
        game: &Game,
        played: Move,
        result: Option<Verdict>,
        budget: &Budget,
    ) -> Option<Move> {
        // `played` is proven to lose, so any move that doesn't seem hopeless is better.
        if result.is_some() {
            let analysis = self.analyse(game, 1, budget, drop);
            let best = analysis.candidates.first()?;
            return (best.outlook.merit() > estimate::calibrated(game, HOPELESS))
                .then_some(best.mv);
        }
        let opinion = |depth, budget: &Budget| {
            let (began, (_, best)) = (Instant::now(), estimate::of_position(game, depth, budget)?);
            Some((best, gap(game, best, played, depth, &budget.left_since(began))?))
        };
        let (best, gap) = at_greatest_depth(budget, opinion)?;
        (gap >= CLEAR_GAP).then_some(best)
    }

    /// The reason against `played`, whose `result` is proven, and its refutation. If there is no
    /// time to find a line, the refutation is just the known `reply`.
    fn refute(
        &mut self,
        game: &Game,
        played: Move,
        best_value: Option<Value>,
        (result, reply): (Verdict, Option<Move>),
        budget: &Budget,
    ) -> (Phrase, Vec<Move>) {
        let (started, after) = (Instant::now(), reasons::after(game, played));
        let proof = self.solver.solve(&after, Aim::Distance, &budget.share(0.6));
        let plies = proof.and_then(|proof| proof.plies);
        let aim = if plies.is_some() { Aim::Distance } else { Aim::Verdict };
        let (mut line, _) = self.line_from(&after, aim, &budget.left_since(started));
        if line.is_empty() {
            line.extend(proof.map(|proof| proof.best).or(reply));
        }
        (reasons::for_proof(game, played, best_value, (result, plies), &line), line)
    }
}

/// Calls `ask` with each of the [`RECHECK_DEPTHS`] until it fails, and returns its last answer.
fn at_greatest_depth<T>(budget: &Budget, ask: impl Fn(u32, &Budget) -> Option<T>) -> Option<T> {
    let started = Instant::now();
    RECHECK_DEPTHS.map_while(|depth| ask(depth, &budget.left_since(started))).last()
}

/// By how much the lead after `best` exceeds the lead after `other`.
fn gap(game: &Game, best: Move, other: Move, depth: u32, budget: &Budget) -> Option<Lead> {
    let started = Instant::now();
    let lead = |mv| estimate::of_move(game, mv, depth, &budget.left_since(started));
    Some(lead(best)? - lead(other)?)
}

/// The play that a shallow search expects after `played`.
fn estimated_refutation(game: &Game, played: Move, budget: &Budget) -> Vec<Move> {
    estimate::line(&reasons::after(game, played), ESTIMATED_REFUTATION_PLIES, budget)
}
