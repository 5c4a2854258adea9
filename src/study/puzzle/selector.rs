//! Selects one puzzle from a series of games: which positions to test, which candidate is best,
//! and when to stop looking.
//!
//! The length of a puzzle is the number of moves that the winner makes. A puzzle is trivial if
//! those all fall in one turn. A position is *quiet* if no forced win is near. A *rated* puzzle is
//! one that is asked for by the player's rating, and not by its length.

use std::collections::HashSet;

use super::candidate::{self, Assessment, Candidate, LOWEST_RATING, RATING_PER_TURN};
use super::effort::{EffortMeter, UNITS_PER_MS};
use super::ply_limit::moves_per_turn;
use super::prover::PuzzleProver;
use super::{Difficulty, Puzzle, PuzzleKind, PuzzleSpec};
use crate::bot::ideas::Idea;
use crate::bot::search::model::{Scope, model_of};
use crate::engine::{Game, Rules};

/// After this much effort, the best candidate is taken if its score is above zero.
const ENOUGH_EFFORT: u64 = 150 * UNITS_PER_MS;
/// After this many candidates, the best one is taken.
const ENOUGH_CANDIDATES: u32 = 24;
/// After this much effort, any puzzle is taken, even a trivial one.
const EFFORT_BEFORE_TAKING_ANY: u64 = 450 * UNITS_PER_MS;
/// After this much effort, the selector gives up.
const MAX_EFFORT: u64 = 4_000 * UNITS_PER_MS;
/// The effort allowed for one position when a rating is asked for, and a shorter puzzle would do.
const RATED_POSITION_EFFORT: u64 = 120 * UNITS_PER_MS;
/// The effort allowed for one position when an exact length is asked for.
const EXACT_POSITION_EFFORT: u64 = MAX_EFFORT / 4;
/// In a rated puzzle, the win that the player must find takes at most this many turns.
const MAX_WIN_TURNS: u32 = 7;
/// In a rated puzzle, the win that the player must stop takes at most this many turns.
const MAX_THREAT_TURNS: u32 = 3;
/// A candidate scores this much for each point of quality, less the distance between its rating
/// and the one that is wanted.
const SCORE_PER_QUALITY: u32 = 100;
/// A candidate with this score is taken at once: full quality, and a rating within 75.
const GOOD_SCORE: i64 = (Candidate::MAX_QUALITY * SCORE_PER_QUALITY) as i64 - 75;

/// The winner's moves that a rated puzzle must be allowed, for `idea` to come up in it.
fn least_length(idea: Option<Idea>) -> u32 {
    match idea {
        Some(Idea::Fours | Idea::Threats | Idea::Zugzwang) => 3,
        Some(Idea::Send) => 2,
        _ => 1,
    }
}

pub(super) struct Selector<'a> {
    prover: &'a mut PuzzleProver,
    spec: PuzzleSpec,
    min_length: u32,
    max_length: u32,
    /// What `max_length` was lowered to, if longer wins took too much effort to prove.
    affordable_length: Option<u32>,
    /// Whether a trivial puzzle is easier than what was asked for.
    avoids_trivial: bool,
    /// The hashes of the positions to skip: those already tested, or already given as puzzles.
    seen: HashSet<u64>,
    candidate_count: u32,
    /// The best candidate so far, and its score.
    best: Option<(i64, Puzzle)>,
    /// A trivial puzzle, in case no longer one is found.
    fallback: Option<Puzzle>,
}

impl<'a> Selector<'a> {
    /// `affordable_length` is the length to which the previous selector had to cut back, if it had
    /// to. A rated puzzle may then be at most one turn longer than that.
    pub(super) fn new(
        prover: &'a mut PuzzleProver,
        rules: &Rules,
        spec: PuzzleSpec,
        affordable_length: Option<u32>,
        seen: HashSet<u64>,
    ) -> Self {
        let per_turn = moves_per_turn(&Game::new(rules.clone()));
        let (min_length, max_length) = match spec.difficulty {
            Difficulty::WinIn(moves) => (moves, moves),
            Difficulty::Rated(_) if matches!(spec.idea, Some(Idea::Win | Idea::Block)) => {
                (1, per_turn)
            }
            // The first move is to spring the trap.
            Difficulty::Rated(_)
                if matches!(spec.idea, Some(Idea::Fork | Idea::Stacked | Idea::Forbidden)) =>
            {
                (2, 2)
            }
            Difficulty::Rated(rating) => {
                let turns = 1 + rating.saturating_sub(LOWEST_RATING) / RATING_PER_TURN;
                let turns = match spec.kind {
                    PuzzleKind::Win => turns.min(MAX_WIN_TURNS),
                    PuzzleKind::Defend => turns.clamp(2, MAX_THREAT_TURNS),
                };
                let cap = affordable_length.map_or(u32::MAX, |length| length + per_turn);
                (1, (turns * per_turn).min(cap).max(least_length(spec.idea)))
            }
        };
        Self {
            prover,
            spec,
            min_length,
            max_length,
            affordable_length: None,
            avoids_trivial: max_length > per_turn,
            seen,
            candidate_count: 0,
            best: None,
            fallback: None,
        }
    }

    pub(super) fn affordable_length(&self) -> Option<u32> {
        self.affordable_length
    }

    pub(super) fn into_best(self) -> Option<Puzzle> {
        let mut puzzle = self.best.map(|(_, puzzle)| puzzle).or(self.fallback)?;
        // The rest of the bots' game is still there to redo, and is no part of the puzzle.
        puzzle.game = puzzle.game.without_undone();
        Some(puzzle)
    }

    pub(super) fn is_done(&self) -> bool {
        let spent = self.prover.effort.spent();
        let is_satisfied = match self.best {
            Some((score, _)) => {
                let effort_limit = if score > 0 { ENOUGH_EFFORT } else { EFFORT_BEFORE_TAKING_ANY };
                score >= GOOD_SCORE
                    || spent >= effort_limit
                    || self.candidate_count >= ENOUGH_CANDIDATES
            }
            None => self.fallback.is_some() && spent >= EFFORT_BEFORE_TAKING_ANY,
        };
        is_satisfied || spent >= MAX_EFFORT || self.prover.effort.stop().is_raised()
    }

    /// Gets a game from `play`, and tests its positions backwards from the end, where forced wins
    /// are most common. It stops once a run of quiet positions has cost more than a new game would.
    pub(super) fn scan_game(&mut self, play: impl FnOnce(&mut EffortMeter) -> Game) {
        let spent_before = self.prover.effort.spent();
        self.prover.effort.allow(MAX_EFFORT.saturating_sub(spent_before));
        let mut game = play(&mut self.prover.effort);
        let game_cost = self.prover.effort.spent() - spent_before;
        // The run of quiet positions: its length, and the effort that was spent when it began.
        let (mut quiet_count, mut quiet_since) = (0, self.prover.effort.spent());
        for steps in (1..game.history().len()).rev() {
            let quiet_cost = self.prover.effort.spent() - quiet_since;
            if self.is_done() || (quiet_count >= 2 && quiet_cost > game_cost) {
                break;
            }
            game.seek(steps);
            if !self.seen.insert(game.position_hash()) {
                continue;
            }
            match self.assess(&game) {
                Assessment::Quiet => {
                    quiet_count += 1;
                    continue;
                }
                Assessment::Unsuitable => self.try_other_last_moves(&game),
                Assessment::Puzzle(candidate) => self.consider(*candidate),
            }
            (quiet_count, quiet_since) = (0, self.prover.effort.spent());
        }
    }

    /// In some games, a position with exactly one defence seldom comes up in play. If a rated
    /// defence is wanted, and [`ENOUGH_EFFORT`] has found none, this replaces `game`'s last move
    /// with each of the others in turn, and tests those positions.
    fn try_other_last_moves(&mut self, game: &Game) {
        let wants_defence = self.spec.kind == PuzzleKind::Defend && self.is_rated();
        if !wants_defence || self.best.is_some() || self.prover.effort.spent() < ENOUGH_EFFORT {
            return;
        }
        // With this many positions to test, only threats of up to two turns are affordable.
        self.max_length = self.max_length.min(2 * moves_per_turn(game));
        let before = game.cut_to(game.history().len() - 1);
        let Some((mut model, turn)) = model_of(&before) else { return };
        let mut moves = Vec::new();
        model.list_moves(turn, Scope::Root, &mut moves);
        for mv in moves {
            let mut other = before.clone();
            if !self.is_done()
                && other.play(mv).is_ok()
                && self.seen.insert(other.position_hash())
                && let Assessment::Puzzle(candidate) = self.assess(&other)
            {
                self.consider(*candidate);
            }
        }
    }

    /// Tests one position. If its proofs take too much effort, it counts as quiet, and the search
    /// for a rated puzzle goes on with a lower `max_length`.
    fn assess(&mut self, game: &Game) -> Assessment {
        let allowance = if self.is_rated() { RATED_POSITION_EFFORT } else { EXACT_POSITION_EFFORT };
        self.prover.effort.allow(allowance);
        let lengths = self.min_length..=self.max_length;
        let assessment = match self.spec.kind {
            PuzzleKind::Win => candidate::assess_win(self.prover, game, lengths, self.spec.idea),
            PuzzleKind::Defend => {
                candidate::assess_defence(self.prover, game, lengths, self.spec.idea)
            }
        };
        let shortest = least_length(self.spec.idea).max(2 * moves_per_turn(game));
        if assessment.is_err() && self.is_rated() && self.max_length > shortest {
            self.max_length = (self.max_length * 3 / 4).max(shortest);
            self.affordable_length = Some(self.max_length);
        }
        assessment.unwrap_or(Assessment::Quiet)
    }

    /// Keeps the candidate if it is the best so far.
    fn consider(&mut self, Candidate { puzzle, quality }: Candidate) {
        let is_trivial = puzzle.is_trivial();
        if is_trivial && self.avoids_trivial && self.is_rated() {
            // One fallback is enough, so only longer wins are looked for from here on.
            self.min_length = moves_per_turn(&puzzle.game) + 1;
            self.fallback = Some(puzzle);
            return;
        }
        let rating_gap = match self.spec.difficulty {
            Difficulty::Rated(rating) => rating.abs_diff(puzzle.rating),
            Difficulty::WinIn(_) => 0,
        };
        // When a trivial puzzle is what was asked for, one is as good as another.
        let quality = if is_trivial { Candidate::MAX_QUALITY } else { quality };
        let score = i64::from(quality * SCORE_PER_QUALITY) - i64::from(rating_gap);
        self.candidate_count += 1;
        if self.best.as_ref().is_none_or(|&(best, _)| score > best) {
            self.best = Some((score, puzzle));
        }
    }

    fn is_rated(&self) -> bool {
        matches!(self.spec.difficulty, Difficulty::Rated(_))
    }
}
