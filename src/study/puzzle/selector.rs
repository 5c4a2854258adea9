//! The search for one puzzle: which positions to look at, which find is best, and when to stop.

use std::collections::HashSet;

use super::candidate::{Candidate, EASIEST, Finding, RATING_PER_TURN};
use super::effort::{MILLI, Work};
use super::ply_limit::per_turn;
use super::prover::Prover;
use super::{Kind, Length, Puzzle, Wish, candidate};
use crate::bot::search::model::{Scope, model_of};
use crate::engine::{Game, Rules};

/// After this much work, or so many candidates, the best so far will do.
const ENOUGH_WORK: u64 = 150 * MILLI;
const ENOUGH_CANDIDATES: u32 = 24;
/// After this much, even a plain one will, or one that scores nothing.
const ENOUGH_FOR_A_STOPGAP: u64 = 450 * MILLI;
/// After this much, it gives up.
const MOST_WORK: u64 = 4_000 * MILLI;
/// For one position, where a shorter puzzle would do as well.
const POSITION_WORK: u64 = 120 * MILLI;
/// No rating asks for a win in more turns, or for a defence against one.
const LONGEST_WIN: u32 = 7;
const LONGEST_DEFENCE: u32 = 3;
/// A puzzle that is off the wanted rating by this much loses a point of merit.
const RATING_PER_MERIT: u32 = 100;
/// A puzzle with this score is taken at once.
const GOOD_SCORE: i64 = (Candidate::FLAWLESS * RATING_PER_MERIT) as i64 - 75;

pub(super) struct Hunt<'a> {
    prover: &'a mut Prover,
    wish: Wish,
    /// The least and the most moves of the winner's.
    moves: (u32, u32),
    /// What the most has been cut to, if it proved too costly.
    reach: u32,
    /// Whether a win of more than one turn is wanted.
    wants_depth: bool,
    /// The hashes of the positions that need no look.
    seen: HashSet<u64>,
    candidates: u32,
    /// With its score.
    best: Option<(i64, Puzzle)>,
    /// A plain puzzle, in case no deeper one is found.
    stopgap: Option<Puzzle>,
}

impl<'a> Hunt<'a> {
    /// Where the length is left to it, it goes at most a turn beyond an earlier hunt's `reach`.
    pub(super) fn new(
        prover: &'a mut Prover,
        rules: &Rules,
        wish: Wish,
        reach: u32,
        seen: HashSet<u64>,
    ) -> Self {
        let per_turn = per_turn(&Game::new(rules.clone()));
        let moves = match wish.length {
            Length::Exactly(moves) => (moves, moves),
            Length::Rated(rating) => {
                let turns = 1 + rating.saturating_sub(EASIEST) / RATING_PER_TURN;
                let turns = match wish.kind {
                    Kind::Win => turns.min(LONGEST_WIN),
                    Kind::Defend => turns.clamp(2, LONGEST_DEFENCE),
                };
                (1, (turns * per_turn).min(reach.saturating_add(per_turn)))
            }
        };
        Self {
            prover,
            reach: u32::MAX,
            wish,
            moves,
            wants_depth: moves.1 > per_turn,
            seen,
            candidates: 0,
            best: None,
            stopgap: None,
        }
    }

    pub(super) fn reach(&self) -> u32 {
        self.reach
    }

    pub(super) fn best(self) -> Option<Puzzle> {
        let mut puzzle = self.best.map(|(_, puzzle)| puzzle).or(self.stopgap)?;
        puzzle.game = puzzle.game.without_undone();
        Some(puzzle)
    }

    pub(super) fn is_over(&self) -> bool {
        let work = self.prover.work.done();
        let is_content = match self.best {
            Some((score, _)) => {
                let enough = if score > 0 { ENOUGH_WORK } else { ENOUGH_FOR_A_STOPGAP };
                score >= GOOD_SCORE || work >= enough || self.candidates >= ENOUGH_CANDIDATES
            }
            None => self.stopgap.is_some() && work >= ENOUGH_FOR_A_STOPGAP,
        };
        is_content || work >= MOST_WORK || self.prover.work.stop().is_raised()
    }

    /// Has a game played, and goes back from its end, where wins are thickest. It leaves the game
    /// once quiet positions have taken as much work as a new game would.
    pub(super) fn look_through(&mut self, play: impl FnOnce(&mut Work) -> Game) {
        let before = self.prover.work.done();
        self.prover.work.allow(MOST_WORK.saturating_sub(before));
        let mut game = play(&mut self.prover.work);
        let (mut last_sharp, mut quiet_positions) = (self.prover.work.done(), 0);
        let game_work = last_sharp - before;
        for steps in (1..game.history().len()).rev() {
            let is_barren =
                quiet_positions >= 2 && self.prover.work.done() > last_sharp + game_work;
            if self.is_over() || is_barren {
                break;
            }
            game.seek(steps);
            if !self.seen.insert(game.position_hash()) {
                continue;
            }
            match self.examine(&game) {
                Finding::Quiet => {
                    quiet_positions += 1;
                    continue;
                }
                Finding::Sharp => self.try_other_threats(&game),
                Finding::Puzzle(candidate) => self.consider(*candidate),
            }
            (last_sharp, quiet_positions) = (self.prover.work.done(), 0);
        }
    }

    /// In some games an only defence is rare in play. If none has come up, this tries other moves in
    /// place of the last one, in a game that has become sharp.
    fn try_other_threats(&mut self, game: &Game) {
        let is_free = matches!(self.wish, Wish { kind: Kind::Defend, length: Length::Rated(_) });
        if !is_free || self.best.is_some() || self.prover.work.done() < ENOUGH_WORK {
            return;
        }
        // So many positions leave no work for long threats.
        self.moves.1 = self.moves.1.min(2 * per_turn(game));
        let before = game.cut_to(game.history().len() - 1);
        let Some((mut model, turn)) = model_of(&before) else { return };
        let mut moves = Vec::new();
        model.options(turn, Scope::Root, &mut moves);
        for mv in moves {
            let mut other = before.clone();
            if !self.is_over()
                && other.play(mv).is_ok()
                && self.seen.insert(other.position_hash())
                && let Finding::Puzzle(candidate) = self.examine(&other)
            {
                self.consider(*candidate);
            }
        }
    }

    /// A position whose proofs take too long counts as quiet. Where the length is left to us, that
    /// shows it to be too great for this game.
    fn examine(&mut self, game: &Game) -> Finding {
        let is_rated = matches!(self.wish.length, Length::Rated(_));
        self.prover.work.allow(if is_rated { POSITION_WORK } else { MOST_WORK / 4 });
        let finding = match self.wish.kind {
            Kind::Win => candidate::win(self.prover, game, self.moves),
            Kind::Defend => candidate::defence(self.prover, game, self.moves),
        };
        finding.unwrap_or_else(|_| {
            let (most, shortest) = (self.moves.1, 2 * per_turn(game));
            if is_rated && most > shortest {
                self.moves.1 = (most * 3 / 4).max(shortest);
                self.reach = self.moves.1;
            }
            Finding::Quiet
        })
    }

    fn consider(&mut self, Candidate { puzzle, merit }: Candidate) {
        let is_plain = puzzle.is_plain();
        let miss = match self.wish.length {
            Length::Rated(_) if is_plain && self.wants_depth => {
                self.moves.0 = per_turn(&puzzle.game) + 1;
                return self.stopgap = Some(puzzle);
            }
            Length::Rated(rating) => rating.abs_diff(puzzle.rating),
            Length::Exactly(_) => 0,
        };
        // Where a plain puzzle is wanted, one is as good as another.
        let merit = if is_plain { Candidate::FLAWLESS } else { merit };
        let score = i64::from(merit * RATING_PER_MERIT) - i64::from(miss);
        self.candidates += 1;
        if self.best.as_ref().is_none_or(|&(best, _)| score > best) {
            self.best = Some((score, puzzle));
        }
    }
}
