//! Whether a move was a mistake, what was better, and whether another try is any good.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::judgement::Judgement;
use super::judgement::Judgement::{Estimated, Proven};
use super::{Coach, reasons};
use crate::bot::estimate::{self, Lead};
use crate::bot::{Aim, Budget, Proof, Value, Verdict};
use crate::engine::{Game, Move, Seat};

/// Where only estimates tell two moves apart, a smaller gap than this says nothing. In chess it is
/// about a piece.
const CLEAR_GAP: Lead = 0.45;
/// A fall in the chance of winning that needs no other reason.
const CLEAR_FALL: f32 = 0.5;
/// Moves that are this close are as good as each other.
const NO_GAP: Lead = 0.1;
/// A seat that seems to stand worse than this had nothing left to spoil.
const HOPELESS: Lead = -0.8;
/// An estimated mistake needs a second opinion, which is the deepest of these that there is time for.
const SECOND_OPINIONS: RangeInclusive<u32> = 2..=6;
/// In plies: the length of a refutation that is not proven.
const GUESSED_LINE: u32 = 3;
/// A player who has tried a move waits no longer than this for its refutation.
const TIME_TO_REFUTE: Duration = Duration::from_millis(500);

/// A move, with how its seat stood before and after it.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub(super) after: usize,
    pub(super) played: Move,
    pub(super) before: Judgement,
    pub(super) result: Judgement,
    /// The moves that go with those two, where they are proven.
    pub(super) better: Option<Move>,
    pub(super) reply: Option<Move>,
}

impl Suspect {
    /// Whether the move deserves a closer look.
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

    /// The reason against a move that no short tactic punishes, if a network is sure enough of it.
    fn fall_in_chance(&self, game: &Game) -> Option<String> {
        let chance = |judgement: Judgement| estimate::chance_of_winning(game, judgement.lead());
        let (before, after) = (chance(self.before)?, chance(self.result)?);
        let [from, to] = [before, after].map(|chance| 100.0 * chance);
        (before - after >= CLEAR_FALL)
            .then(|| format!("cuts the chance of winning from about {from:.0}% to {to:.0}%"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    /// The number of moves before it.
    pub(crate) after: usize,
    pub(crate) seat: Seat,
    pub(crate) played: Move,
    pub(crate) better: Move,
    /// The seat's verdict before the move, and after it, where they are proven.
    pub(crate) before: Option<Verdict>,
    pub(crate) result: Option<Verdict>,
    /// What was wrong, in words that follow the move's name.
    pub(crate) reason: String,
    /// The refutation, which starts with the reply.
    pub(crate) line: Vec<Move>,
    /// Whether there was time enough, so that more would give no better reason or line.
    pub(super) is_explained: bool,
}

/// What the coach says of a move that a player has tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Good,
    /// With the reason and the refutation, as in a [`Mistake`].
    Bad {
        reason: String,
        line: Vec<Move>,
    },
    /// Neither could be proven in time.
    Unproven,
}

impl Mistake {
    pub(crate) fn is_proven(&self) -> bool {
        self.before.is_some() && self.result.is_some()
    }

    /// Whether looking at `suspect` again would add nothing to this.
    pub(super) fn settles(&self, suspect: &Suspect) -> bool {
        self.is_explained
            && (self.before, self.result) == (suspect.before.verdict(), suspect.result.verdict())
    }
}

impl Coach {
    /// The mistake that a move of `game` is, unless a closer look leaves that in doubt.
    pub(super) fn examine(
        &mut self,
        game: &Game,
        suspect: Suspect,
        budget: &Budget,
    ) -> Option<Mistake> {
        let (started, Suspect { after, played, .. }) = (Instant::now(), suspect);
        let (game, before, result) =
            (&game.cut_to(after), suspect.before.verdict(), suspect.result.verdict());
        let (better, had) = match before.zip(suspect.better) {
            Some((verdict, best)) => {
                let exact = self.solver.solve(game, Aim::Distance, &budget.share(0.3));
                let proof = exact.unwrap_or(Proof { verdict, plies: None, best });
                (proof.best, Some(Value::new(proof, game)))
            }
            None => (self.seems_better(game, played, result, &budget.share(0.7))?, None),
        };
        let result = match (had, result) {
            (Some(had), None) => self.short_of(had, game, played, &budget.left_since(started))?,
            _ => result,
        };
        let left = budget.left_since(started);
        let (reason, line) = match (had, result) {
            (_, Some(result)) => self.refute(game, played, had, (result, suspect.reply), &left),
            (Some(had), None) => {
                (reasons::win_let_go(game, had), guessed_line(game, played, &left))
            }
            (None, None) => {
                let line = guessed_line(game, played, &left);
                let reason = reasons::for_estimate(game, played, better, line.first().copied());
                (reason.or_else(|| suspect.fall_in_chance(game))?, line)
            }
        };
        let is_explained = !budget.is_spent(started) && had.is_none_or(Value::is_complete);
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
                let had = self.solver.solve(game, Aim::Distance, &brief.share(0.3));
                let at_least = Value { verdict: to_keep, plies: None, moves: None };
                let had = Some(had.map_or(at_least, |had| Value::new(had, game)));
                let (reason, line) =
                    self.refute(game, mv, had, (proof.verdict, None), &brief.share(0.7));
                Ruling::Bad { reason, line }
            }
        }
    }

    /// Whether `mv` would have done in place of a mistake, which was made in `game`.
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
        match self.judge(
            game,
            mv,
            mistake.before.unwrap_or(Verdict::Draw),
            if mistake.is_proven() { budget } else { &half },
        ) {
            Ruling::Unproven
                if mistake.before.is_none()
                    && deepest(&half, |depth, left| gap(game, mistake.better, mv, depth, left))
                        .is_some_and(|gap| gap <= NO_GAP) =>
            {
                Ruling::Good
            }
            ruling => ruling,
        }
    }

    /// In a position that is not proven, a move that is clearly better than `played`.
    fn seems_better(
        &mut self,
        game: &Game,
        played: Move,
        result: Option<Verdict>,
        budget: &Budget,
    ) -> Option<Move> {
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
        let (best, gap) = deepest(budget, opinion)?;
        (gap >= CLEAR_GAP).then_some(best)
    }

    /// The reason against a move whose `result` is proven, and its refutation. That is just the
    /// `reply`, if there is no time for more.
    fn refute(
        &mut self,
        game: &Game,
        played: Move,
        had: Option<Value>,
        (result, reply): (Verdict, Option<Move>),
        budget: &Budget,
    ) -> (String, Vec<Move>) {
        let (started, after) = (Instant::now(), reasons::after(game, played));
        let proof = self.solver.solve(&after, Aim::Distance, &budget.share(0.6));
        let plies = proof.and_then(|proof| proof.plies);
        let aim = if plies.is_some() { Aim::Distance } else { Aim::Verdict };
        let (mut line, _) = self.line_from(&after, aim, &budget.left_since(started));
        if line.is_empty() {
            line.extend(proof.map(|proof| proof.best).or(reply));
        }
        (reasons::for_proof(game, played, had, (result, plies), &line), line)
    }

    /// If a move is proven not to win as soon as its seat `had` to, its verdict, where that is proven too.
    fn short_of(
        &mut self,
        had: Value,
        game: &Game,
        played: Move,
        budget: &Budget,
    ) -> Option<Option<Verdict>> {
        let (started, capped) = (Instant::now(), budget.share(0.7).with_depth(had.plies? + 1));
        match self.solver.solve_move(game, played, Aim::Verdict, &capped) {
            Some(proof) => (proof.verdict < Verdict::Win).then_some(Some(proof.verdict)),
            None => (!capped.is_spent(started)).then_some(None),
        }
    }
}

/// The last opinion that `ask` gives in time, at ever greater depths.
fn deepest<T>(budget: &Budget, ask: impl Fn(u32, &Budget) -> Option<T>) -> Option<T> {
    let started = Instant::now();
    SECOND_OPINIONS.map_while(|depth| ask(depth, &budget.left_since(started))).last()
}

/// By how much `best` seems better than `other`.
fn gap(game: &Game, best: Move, other: Move, depth: u32, budget: &Budget) -> Option<Lead> {
    let started = Instant::now();
    let lead = |mv| estimate::of_move(game, mv, depth, &budget.left_since(started));
    Some(lead(best)? - lead(other)?)
}

fn guessed_line(game: &Game, played: Move, budget: &Budget) -> Vec<Move> {
    estimate::line(&reasons::after(game, played), GUESSED_LINE, budget)
}
