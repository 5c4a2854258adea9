//! Answers a player's move in a puzzle: with the most stubborn defence, or with a refutation.

use super::effort::MILLI;
use super::ply_limit::{Deadline, per_turn};
use super::prover::Prover;
use super::{Goal, Puzzle, mistake};
use crate::bot::{Interrupted, StopSignal, Verdict};
use crate::engine::{Game, Move, Seat};

/// For each attempt to say more of a wrong move than that it is too slow.
const EXPLAINING_WORK: u64 = 100 * MILLI;
/// It looks for a slower win, or the rival's, up to this many turns beyond the deadline.
const FURTHER_TURNS: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// The move is as good as any. The rival's `replies` follow, up to the solver's next move.
    Right { replies: Vec<Move>, is_solved: bool },
    /// `line` is the refutation, and starts after the move.
    Wrong { fault: Fault, line: Vec<Move> },
    /// Nothing could be proven of the move in time.
    Unproven,
}

/// What is proven of a wrong move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The rival wins with so many moves of its own, if that is known. With 0 it has won.
    Loses(Option<u32>),
    Draws,
    /// It still wins, in so many moves if that is known, this one included.
    Slower(Option<u32>),
    /// It doesn't win in the moves that were left, this one included. Nothing more is known.
    NotInTime(u32),
    /// The coach's words, which follow the move's name.
    Explained(String),
}

impl Puzzle {
    /// Judges the last move of `game`, which is the solver's and follows only right ones. There is
    /// no ruling if it is stopped.
    pub(crate) fn judge(&self, game: &Game, stop: &StopSignal) -> Option<Ruling> {
        let (mv, prover) = (game.last_move()?, &mut Prover::new(game.rules(), stop));
        let solved = Ruling::Right { replies: Vec::new(), is_solved: true };
        let ruling = match self.goal {
            Goal::Win { moves, .. } => self.judge_attack(prover, game, moves).ok()?,
            _ if self.solutions.contains(&mv) => solved,
            Goal::Defend { plies, .. } => self.loss(prover, game, plies - 1).ok()??,
            Goal::Keep(verdict) => mistake::judge(&self.game, mv, verdict, stop),
        };
        (!stop.is_raised()).then_some(ruling)
    }

    /// The best play from `game`, which only right moves have led to, for as long as the puzzle goes.
    pub(crate) fn solution_from(&self, game: &Game, stop: &StopSignal) -> Option<Vec<Move>> {
        let moves = match self.goal {
            Goal::Win { moves, .. } => moves,
            Goal::Keep(Verdict::Win) => return mistake::line(game, *self.solutions.first()?, stop),
            _ => return Some(self.solutions.iter().copied().take(1).collect()),
        };
        let plies = self.plies_left(game, moves);
        Prover::new(game.rules(), stop).line(game, self.solver, plies).ok()?
    }

    /// The moves that the solver has made in `game`, since the puzzle's position.
    pub(crate) fn moves_made(&self, game: &Game) -> u32 {
        let steps = game.history().iter().skip(self.game.history().len());
        steps.filter(|step| step.seat() == self.solver).count() as u32
    }

    fn plies_left(&self, game: &Game, moves: u32) -> u32 {
        let made = game.history().len().saturating_sub(self.game.history().len());
        Deadline::after_moves(&self.game, true, moves).plies.saturating_sub(made as u32)
    }

    fn rival(&self) -> Seat {
        self.game.standing().playing.after(self.solver)
    }

    fn judge_attack(
        &self,
        prover: &mut Prover,
        game: &Game,
        moves: u32,
    ) -> Result<Ruling, Interrupted> {
        let plies = self.plies_left(game, moves);
        if let Some(line) = prover.line(game, self.solver, plies)? {
            let (replies, after) = self.rivals_turn(game, &line);
            return Ok(Ruling::Right { replies, is_solved: after.status().is_over() });
        }
        let escape = self.escape(prover, game, plies)?;
        let left = (moves + 1).saturating_sub(self.moves_made(game));
        let too_slow = Ruling::Wrong { fault: Fault::NotInTime(left), line: escape };
        Ok(self.explain(prover, game, plies).unwrap_or(too_slow))
    }

    /// The most that a little work proves of a move that doesn't win within `plies` more.
    fn explain(&self, prover: &mut Prover, game: &Game, plies: u32) -> Option<Ruling> {
        let further = plies + 2 * FURTHER_TURNS * per_turn(game);
        prover.work.allow(EXPLAINING_WORK);
        if let Ok(Some(loss)) = self.loss(prover, game, further) {
            return Some(loss);
        }
        let Some(next) = game.status().turn() else {
            return Some(Ruling::Wrong { fault: Fault::Draws, line: Vec::new() });
        };
        prover.work.allow(EXPLAINING_WORK);
        if let Ok(Some(line)) = prover.line(game, self.solver, further) {
            let moves = 1 + Deadline::new(game, next == self.solver, line.len() as u32).moves();
            return Some(Ruling::Wrong { fault: Fault::Slower(Some(moves)), line });
        }
        prover.work.allow(2 * EXPLAINING_WORK);
        let proof = prover.solve(game, EXPLAINING_WORK).ok()??;
        let (verdict, reply) = match next == self.solver {
            true => (proof.verdict(), Vec::new()),
            false => (proof.verdict().reversed(), vec![proof.best()]),
        };
        Some(match verdict {
            Verdict::Loss => Ruling::Wrong { fault: Fault::Loses(None), line: reply },
            Verdict::Draw => Ruling::Wrong { fault: Fault::Draws, line: reply },
            Verdict::Win => {
                prover.work.allow(u64::MAX);
                let line = self.escape(prover, game, plies).ok()?;
                Ruling::Wrong { fault: Fault::Slower(None), line }
            }
        })
    }

    /// The rival's win within `plies`, if it has one.
    fn loss(
        &self,
        prover: &mut Prover,
        game: &Game,
        plies: u32,
    ) -> Result<Option<Ruling>, Interrupted> {
        let attacks = game.status().turn() == Some(self.rival());
        Ok(prover.line(game, self.rival(), plies)?.map(|line| {
            let moves = Deadline::new(game, attacks, line.len() as u32).moves();
            Ruling::Wrong { fault: Fault::Loses(Some(moves)), line }
        }))
    }

    /// The rival's turn, played so that the solver has no win within `plies`.
    fn escape(
        &self,
        prover: &mut Prover,
        game: &Game,
        mut plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        let (mut game, mut line) = (game.clone(), Vec::new());
        while game.status().turn() == Some(self.rival()) {
            let mut attack = prover.about(&game, self.solver)?;
            let moves = attack.moves();
            let Some(&mv) = attack.holding_among(&moves, plies, 1)?.first() else { break };
            game.play(mv).map_err(|_| Interrupted)?;
            line.push(mv);
            plies = plies.saturating_sub(1);
        }
        Ok(line)
    }

    /// The start of `line`, for as long as it is the rival's turn, and the game after that.
    fn rivals_turn(&self, game: &Game, line: &[Move]) -> (Vec<Move>, Game) {
        let mut game = game.clone();
        let is_rivals =
            |mv: &Move| game.status().turn() == Some(self.rival()) && game.play(*mv).is_ok();
        (line.iter().copied().take_while(is_rivals).collect(), game)
    }
}
