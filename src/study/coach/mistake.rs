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

/// A move that is not proven bad counts as a mistake only if some other move would have given a
/// lead that is higher by at least this much. In chess, that is about the worth of a piece.
const MIN_LEAD_LOST: Lead = 0.45;
/// A move that lowers the chance of winning (from 0 to 1) by at least this much is a mistake, even
/// if no tactic can be named that punishes it.
const MIN_CHANCE_LOST: f32 = 0.5;
/// Two moves count as equally good if their leads differ by no more than this.
const NEGLIGIBLE_LEAD: Lead = 0.1;
/// A seat whose lead is below this is as good as lost, so none of its moves counts as a mistake.
const HOPELESS_LEAD: Lead = -0.8;
/// A mistake that rests on estimates is checked again, at the greatest of these depths that there
/// is time for.
const RECHECK_DEPTHS: RangeInclusive<u32> = 2..=6;
/// How many plies of a refutation are shown if it is only estimated.
const ESTIMATED_REFUTATION_PLIES: u32 = 3;
/// A player who has tried a move waits no longer than this for its refutation.
const TIME_TO_REFUTE: Duration = Duration::from_millis(500);

/// A move of a reviewed game that may be a mistake.
#[derive(Clone, Copy)]
pub(super) struct SuspectedMistake {
    /// How many moves of the game were played before this one.
    pub(super) moves_before: usize,
    pub(super) played: Move,
    /// How the moving seat stood before the move.
    pub(super) judgement_before: Judgement,
    /// How the moving seat stood after the move.
    pub(super) judgement_after: Judgement,
    /// The best move instead, if the position before the move is proven.
    pub(super) better: Option<Move>,
    /// The best reply, if the position after the move is proven.
    pub(super) reply: Option<Move>,
}

impl SuspectedMistake {
    /// Whether the seat stands so much worse after the move that it deserves a closer look.
    pub(super) fn stands_worse(&self) -> bool {
        match (self.judgement_before, self.judgement_after) {
            (Proven(before), Proven(after)) => after < before,
            (Estimated(lead_before), Proven(Verdict::Loss)) => lead_before > HOPELESS_LEAD,
            (before @ (Proven(Verdict::Win) | Estimated(_)), Estimated(lead_after)) => {
                before.lead() - lead_after >= MIN_LEAD_LOST
            }
            _ => false,
        }
    }

    /// The reason against a move that no short tactic punishes. There is one only in a game with a
    /// neural network, and only if the move cuts the chance of winning by [`MIN_CHANCE_LOST`].
    fn reason_from_chance_lost(&self, game: &Game) -> Option<String> {
        let chance = |judgement: Judgement| estimate::chance_of_winning(game, judgement.lead());
        let (before, after) = (chance(self.judgement_before)?, chance(self.judgement_after)?);
        let [from, to] = [before, after].map(|chance| 100.0 * chance);
        (before - after >= MIN_CHANCE_LOST)
            .then(|| format!("cuts the chance of winning from about {from:.0}% to {to:.0}%"))
    }
}

/// A move that made its seat's position clearly worse, with the explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    /// How many moves of the game were played before this one.
    pub(crate) moves_before: usize,
    pub(crate) seat: Seat,
    pub(crate) played: Move,
    pub(crate) better: Move,
    /// The seat's verdict before the move, if that is proven.
    pub(crate) verdict_before: Option<Verdict>,
    /// The seat's verdict after the move, if that is proven.
    pub(crate) verdict_after: Option<Verdict>,
    /// What was wrong, worded to follow the move's name, as in "misses the block at a3".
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
        self.verdict_before.is_some() && self.verdict_after.is_some()
    }

    /// Whether examining `suspect` again would only give this mistake again.
    pub(super) fn is_up_to_date_for(&self, suspect: &SuspectedMistake) -> bool {
        self.is_explained
            && self.verdict_before == suspect.judgement_before.verdict()
            && self.verdict_after == suspect.judgement_after.verdict()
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
        let SuspectedMistake { moves_before, played, .. } = suspect;
        let game = &game.cut_to(moves_before);
        let verdict_before = suspect.judgement_before.verdict();
        let mut verdict_after = suspect.judgement_after.verdict();
        // `best_value` is what the best move is proven to lead to.
        let (better, best_value) = match (verdict_before, suspect.better) {
            (Some(verdict), Some(best)) => {
                let with_distance = self.solver.solve(game, Aim::Distance, &budget.share(0.3));
                let proof = with_distance.unwrap_or(Proof { verdict, plies: None, best });
                (proof.best, Some(Value::new(proof, game)))
            }
            _ => (self.clearly_better_move(game, played, verdict_after, &budget.share(0.7))?, None),
        };
        if let (Some(win), None) = (best_value, verdict_after) {
            // The seat had a proven win, and afterwards only seems worse off. That is a mistake
            // only if a search as deep as the win shows that the move doesn't win as soon.
            let began = Instant::now();
            let as_deep = budget.left_since(started).share(0.7).with_depth(win.plies? + 1);
            match self.solver.solve_move(game, played, Aim::Verdict, &as_deep) {
                Some(proof) if proof.verdict == Verdict::Win => return None,
                Some(proof) => verdict_after = Some(proof.verdict),
                None if as_deep.is_spent(began) => return None,
                // The search reached its full depth, and found no win.
                None => {}
            }
        }
        let left = budget.left_since(started);
        let (reason, line) = match (best_value, verdict_after) {
            (_, Some(verdict)) => {
                self.refute(game, played, best_value, (verdict, suspect.reply), &left)
            }
            (Some(win), None) => {
                (reasons::missed_win(game, win), estimated_refutation(game, played, &left))
            }
            // With nothing proven, the move counts as a mistake only if a reason can be given.
            (None, None) => {
                let line = estimated_refutation(game, played, &left);
                let reason = reasons::for_estimate(game, played, better, line.first().copied())
                    .or_else(|| suspect.reason_from_chance_lost(game).map(Phrase::from))?;
                (reason, line)
            }
        };
        if better == played {
            return None;
        }
        Some(Mistake {
            moves_before,
            seat: game.status().turn()?,
            played,
            better,
            verdict_before,
            verdict_after,
            reason,
            line,
            is_explained: !budget.is_spent(started) && best_value.is_none_or(Value::is_complete),
        })
    }

    /// Rules on `mv`, which is good if its seat is left with the verdict `to_keep` or a better one.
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
                let for_refuting = budget.left_since(started).at_most(TIME_TO_REFUTE);
                let best_value =
                    match self.solver.solve(game, Aim::Distance, &for_refuting.share(0.3)) {
                        Some(best) => Value::new(best, game),
                        None => Value { verdict: to_keep, plies: None, moves: None },
                    };
                let (known_reply, for_line) = (None, for_refuting.share(0.7));
                let (reason, line) = self.refute(
                    game,
                    mv,
                    Some(best_value),
                    (proof.verdict, known_reply),
                    &for_line,
                );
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
        let to_keep = mistake.verdict_before.unwrap_or(Verdict::Draw);
        let ruling = self.judge(game, mv, to_keep, for_proof);
        // In a position that is not proven, it is enough to seem as good as the coach's own move.
        let seems_as_good = || {
            at_greatest_depth(&half, |depth, left| lead_lost(game, mistake.better, mv, depth, left))
                .is_some_and(|lost| lost <= NEGLIGIBLE_LEAD)
        };
        if ruling == Ruling::Unproven && mistake.verdict_before.is_none() && seems_as_good() {
            return Ruling::Good;
        }
        ruling
    }

    /// A move that seems clearly better than `played`, in a position that is not proven.
    /// `verdict_after` is the verdict after `played`, if that is proven.
    fn clearly_better_move(
        &mut self,
        game: &Game,
        played: Move,
        verdict_after: Option<Verdict>,
        budget: &Budget,
    ) -> Option<Move> {
        // From an unproven position, the only proven verdict that makes a move a suspect is a loss.
        // So any move that doesn't seem hopeless is better than `played`.
        if verdict_after.is_some() {
            let moves_to_list = 1;
            let analysis = self.analyse(game, moves_to_list, budget);
            let best = analysis.candidates.first()?;
            let has_hope = best.outlook.sort_key() > estimate::calibrated(game, HOPELESS_LEAD);
            return has_hope.then_some(best.mv);
        }
        let compare_with_best = |depth, budget: &Budget| {
            let began = Instant::now();
            let (_, best) = estimate::of_position(game, depth, budget)?;
            Some((best, lead_lost(game, best, played, depth, &budget.left_since(began))?))
        };
        let (best, lost) = at_greatest_depth(budget, compare_with_best)?;
        (lost >= MIN_LEAD_LOST).then_some(best)
    }

    /// Returns the reason against `played`, which is proven to lead to `verdict_after`, and its
    /// refutation. If there is no time to find a line, the refutation is just the `known_reply`.
    fn refute(
        &mut self,
        game: &Game,
        played: Move,
        best_value: Option<Value>,
        (verdict_after, known_reply): (Verdict, Option<Move>),
        budget: &Budget,
    ) -> (Phrase, Vec<Move>) {
        let (started, after) = (Instant::now(), reasons::with_move(game, played));
        let proof = self.solver.solve(&after, Aim::Distance, &budget.share(0.6));
        let plies = proof.and_then(|proof| proof.plies);
        let aim = if plies.is_some() { Aim::Distance } else { Aim::Verdict };
        let (mut line, _is_whole) = self.line_from(&after, aim, &budget.left_since(started));
        if line.is_empty() {
            line.extend(proof.map(|proof| proof.best).or(known_reply));
        }
        (reasons::for_proof(game, played, best_value, (verdict_after, plies), &line), line)
    }
}

/// Calls `ask` with each of the [`RECHECK_DEPTHS`] until it fails, and returns its last answer.
fn at_greatest_depth<T>(budget: &Budget, ask: impl Fn(u32, &Budget) -> Option<T>) -> Option<T> {
    let started = Instant::now();
    RECHECK_DEPTHS.map_while(|depth| ask(depth, &budget.left_since(started))).last()
}

/// How much lower the mover's lead is after `other` than after `best`.
fn lead_lost(game: &Game, best: Move, other: Move, depth: u32, budget: &Budget) -> Option<Lead> {
    let started = Instant::now();
    let lead = |mv| estimate::of_move(game, mv, depth, &budget.left_since(started));
    Some(lead(best)? - lead(other)?)
}

/// The play that a shallow search expects after `played`.
fn estimated_refutation(game: &Game, played: Move, budget: &Budget) -> Vec<Move> {
    estimate::line(&reasons::with_move(game, played), ESTIMATED_REFUTATION_PLIES, budget)
}
