//! Whether a move was a mistake, which move was better, and whether a player's second try is good.
//!
//! A *refutation* is the line of play that shows what is wrong with a move.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::judgement::Judgement;
use super::judgement::Judgement::{Estimated, Proven};
use super::{Coach, reasons};
use crate::bot::estimate::{self, Lead};
use crate::bot::ideas::{self, Insight};
use crate::bot::{Aim, Budget, Proof, Value, Verdict};
use crate::engine::{Game, Move, Seat};
use crate::text::Phrase;

/// A move that is not proven bad counts as a mistake only if some other move would have given a
/// lead that is higher by at least this much.
const MIN_LEAD_LOST: Lead = 0.45;
/// In chess, to lose about a piece is enough, however far ahead or behind the seat is. A pawn is 100.
const MIN_MATERIAL_LOST: f32 = 280.0;
/// A move that lowers the chance of winning (from 0 to 1) by at least this much is a mistake, even
/// if no tactic can be named that punishes it.
const MIN_CHANCE_LOST: f32 = 0.5;
/// Two moves count as equally good if their leads differ by no more than this.
const NEGLIGIBLE_LEAD: Lead = 0.1;
/// A seat whose lead is below this is as good as lost, so no move is blamed for the loss.
const HOPELESS_LEAD: Lead = -0.8;
/// A seat whose chance of winning is below this is *nearly lost*. A move is then blamed for the loss
/// only if it allows a tactic that can be named.
const SLIM_CHANCE: f32 = 0.03;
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
    /// Whether the move of `game` deserves a closer look: its seat stands much worse after it, or
    /// could have won at once.
    pub(super) fn deserves_a_look(&self, game: &Game) -> bool {
        match (self.judgement_before, self.judgement_after) {
            (Proven(before), Proven(after)) if after < before => true,
            (Proven(Verdict::Win), _) if self.missed_win_at_once(game).is_some() => true,
            (Estimated(lead_before), Proven(Verdict::Loss)) => lead_before > HOPELESS_LEAD,
            (before @ (Proven(Verdict::Win) | Estimated(_)), after) => {
                is_clearly_less(game, after.lead(), before.lead())
            }
            _ => false,
        }
    }

    /// A move that would have won at once, if the seat's turn ends without a win.
    fn missed_win_at_once(&self, game: &Game) -> Option<Move> {
        let before = game.cut_to(self.moves_before);
        let (seat, after) = (before.status().turn(), reasons::with_move(&before, self.played));
        if after.status().winner() == seat || after.status().turn() == seat {
            return None;
        }
        ideas::winning_moves(&before).first().copied()
    }

    /// The reason against a move that no short tactic punishes. There is one only in a game with a
    /// neural network, and only if the move cuts the chance of winning by [`MIN_CHANCE_LOST`].
    fn reason_from_chance_lost(&self, game: &Game) -> Option<Phrase> {
        let chance = |judgement: Judgement| estimate::chance_of_winning(game, judgement.lead());
        let (before, after) = (chance(self.judgement_before)?, chance(self.judgement_after)?);
        (before - after >= MIN_CHANCE_LOST).then(|| reasons::chance_cut(before, after))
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
    /// The idea that the move allowed, or the one of its own seat's that it missed. Its line starts in
    /// the position before the move.
    pub(crate) insight: Option<Insight>,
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
    /// Whether the move is proven to make its seat's result worse.
    pub(crate) fn is_proven(&self) -> bool {
        self.verdict_before.zip(self.verdict_after).is_some_and(|(before, after)| after < before)
    }

    /// Whether its insight is about a win that the move let go, and not about what it allowed.
    pub(crate) fn has_missed_its_idea(&self) -> bool {
        self.insight.as_ref().is_some_and(|insight| insight.attacker == self.seat)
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
        let win_at_once = suspect.missed_win_at_once(game);
        let game = &game.cut_to(moves_before);
        let verdict_before = suspect.judgement_before.verdict();
        let mut verdict_after = suspect.judgement_after.verdict();
        let (better, best_value) = self.better_move(game, &suspect, win_at_once, budget)?;
        if let (Some(win), None, None) = (best_value, verdict_after, win_at_once) {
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
        // Unless the move loses, most of the time is kept for the line of the win that it missed.
        let share = if verdict_after == Some(Verdict::Loss) { 1.0 } else { 0.2 };
        let left = budget.left_since(started).share(share);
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
                    .or_else(|| suspect.reason_from_chance_lost(game))?;
                (reason, line)
            }
        };
        // Along a line that is only estimated, nothing can be claimed beyond the reply.
        let proven_part =
            if verdict_after.is_some() { &line[..] } else { &line[..line.len().min(1)] };
        let allowed = ideas::allowed_by(game, played, proven_part);
        let was_lost_anyway = verdict_after == Some(Verdict::Loss)
            && is_nearly_lost(game, suspect.judgement_before)
            && !allowed.as_ref().is_some_and(reasons::is_easy_to_see);
        if better == played || was_lost_anyway {
            return None;
        }
        let seat = game.status().turn()?;
        let insight = match allowed {
            Some(_) if win_at_once.is_none() => allowed,
            _ if verdict_before == Some(Verdict::Win) || win_at_once.is_some() => {
                let rest = self
                    .proven_line(&reasons::with_move(game, better), &budget.left_since(started));
                ideas::of_win(game, seat, &[&[better], &rest[..]].concat())
            }
            _ => None,
        };
        // The insight's line goes on to the end of the game, even where the proof has run out of time.
        let rest = insight.as_ref().and_then(|insight| insight.line.strip_prefix(&[played]));
        let line = rest.filter(|rest| rest.len() >= line.len()).map_or(line, Vec::from);
        Some(Mistake {
            moves_before,
            seat,
            played,
            better,
            verdict_before,
            verdict_after,
            reason,
            line,
            insight,
            is_explained: !budget.is_spent(started) && best_value.is_none_or(Value::is_complete),
        })
    }

    /// A better move than the suspect's in `game`, and what it is proven to lead to, if anything.
    fn better_move(
        &mut self,
        game: &Game,
        suspect: &SuspectedMistake,
        win_at_once: Option<Move>,
        budget: &Budget,
    ) -> Option<(Move, Option<Value>)> {
        let proof = match (win_at_once, suspect.judgement_before.verdict(), suspect.better) {
            (Some(best), ..) => Proof { verdict: Verdict::Win, plies: Some(1), best },
            (None, Some(verdict), Some(best)) => {
                let with_distance = self.solver.solve(game, Aim::Distance, &budget.share(0.3));
                with_distance.unwrap_or(Proof { verdict, plies: None, best })
            }
            _ => {
                let verdict_after = suspect.judgement_after.verdict();
                let better = self.clearly_better_move(
                    game,
                    suspect.played,
                    verdict_after,
                    &budget.share(0.7),
                );
                return Some((better?, None));
            }
        };
        Some((proof.best, Some(Value::new(proof, game))))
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
            at_greatest_depth(&half, |depth, left| {
                leads_after(game, [mistake.better, mv], depth, left)
            })
            .is_some_and(|[best, tried]| best - tried <= NEGLIGIBLE_LEAD)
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
        // Any move that doesn't seem hopeless is better than a proven loss.
        if verdict_after == Some(Verdict::Loss) {
            let moves_to_list = 1;
            let analysis = self.analyse(game, moves_to_list, budget);
            let best = analysis.candidates.first()?;
            let has_hope = best.outlook.sort_key() > estimate::calibrated(game, HOPELESS_LEAD);
            return has_hope.then_some(best.mv);
        }
        let (best, [best_lead, played_lead]) = compare_with_best(game, played, budget)?;
        is_clearly_less(game, played_lead, best_lead).then_some(best)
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
        let proof = self.solver.solve(&after, Aim::Distance, &budget.share(0.4));
        let plies = proof.and_then(|proof| proof.plies);
        let aim = if plies.is_some() { Aim::Distance } else { Aim::Verdict };
        let mut line = self.solver.best_play(&after, aim, &budget.left_since(started)).moves;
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

/// The move that seems best, with the mover's leads after that move and after `played`.
pub(super) fn compare_with_best(
    game: &Game,
    played: Move,
    budget: &Budget,
) -> Option<(Move, [Lead; 2])> {
    at_greatest_depth(budget, |depth, budget| {
        let began = Instant::now();
        let (_, best) = estimate::of_position(game, depth, budget)?;
        Some((best, leads_after(game, [best, played], depth, &budget.left_since(began))?))
    })
}

/// The mover's lead after each of two moves.
fn leads_after(game: &Game, moves: [Move; 2], depth: u32, budget: &Budget) -> Option<[Lead; 2]> {
    let started = Instant::now();
    let lead = |mv| estimate::of_move(game, mv, depth, &budget.left_since(started));
    Some([lead(moves[0])?, lead(moves[1])?])
}

/// Whether `lead` is so far below `other` that a move which makes the difference is a mistake.
fn is_clearly_less(game: &Game, lead: Lead, other: Lead) -> bool {
    let score_lost = estimate::score_from_lead(other) - estimate::score_from_lead(lead);
    other - lead >= MIN_LEAD_LOST || (game.rules().is_chess() && score_lost >= MIN_MATERIAL_LOST)
}

/// Whether `judgement` gives its seat less than a [`SLIM_CHANCE`] of winning, in a game with a network.
pub(super) fn is_nearly_lost(game: &Game, judgement: Judgement) -> bool {
    estimate::chance_of_winning(game, judgement.lead()).is_some_and(|chance| chance < SLIM_CHANCE)
}

/// The play that a shallow search expects after `played`.
pub(super) fn estimated_refutation(game: &Game, played: Move, budget: &Budget) -> Vec<Move> {
    estimate::line(&reasons::with_move(game, played), ESTIMATED_REFUTATION_PLIES, budget)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;
    use crate::study::review_words::sign;

    #[test]
    fn a_move_that_is_proven_to_lose_does_not_get_the_sign_of_one_that_only_seems_bad() {
        // O ignores an open three.
        let mut game = Game::new(Rules::preset("gomoku").unwrap());
        game.play_list("h8 h9 i8 i9 j8 a1").unwrap();
        let review = Coach::new().review(&game, &Budget::unlimited().with_depth(3)).unwrap();
        let mistake = review.mistake_after(5).unwrap();
        assert_eq!((mistake.verdict_before, sign(mistake)), (None, "?"));
    }
}
