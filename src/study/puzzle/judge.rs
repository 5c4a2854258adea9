//! Rules on a player's move in a puzzle. A right move is answered with the rival's longest defence,
//! and a wrong one with a refutation.

use super::effort::UNITS_PER_MS;
use super::ply_limit::{PlyLimit, moves_per_turn};
use super::prover::PuzzleProver;
use super::{Goal, Puzzle, mistake};
use crate::bot::{Interrupted, StopSignal, Verdict};
use crate::engine::{Game, Move, Seat};
use crate::text::Phrase;

/// Once a move is known to be wrong, the judge tries to prove whether it loses, draws or only wins
/// more slowly. This is the effort allowed for each of those tries.
const EXPLANATION_EFFORT: u64 = 100 * UNITS_PER_MS;
/// How many more turns each seat gets when the judge looks for a slower win, or for the rival's.
const EXTRA_TURNS: u32 = 3;

/// The judge's decision on one move of the player's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// No move is better. `replies` are the rival's moves, up to the player's next turn.
    Right { replies: Vec<Move>, is_solved: bool },
    /// `line` is the refutation, which starts after the wrong move.
    Wrong { fault: Fault, line: Vec<Move> },
    /// Nothing could be proven of the move in time.
    Unproven,
}

/// What is proven of a wrong move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The rival wins, in this many moves of its own if that is known. With 0, it has already won.
    Loses(Option<u32>),
    Draws,
    /// The move wins too slowly: in this many moves, itself included, if that is known.
    Slower(Option<u32>),
    /// The move doesn't win in this many moves, itself included. Nothing more is known.
    NotInTime(u32),
    /// The coach's explanation, worded to follow the name of the move.
    Explained(Phrase),
}

impl Puzzle {
    /// Judges the last move of `game`, which is the player's. All the player's earlier moves must
    /// have been right. Returns `None` if `stop` is raised.
    pub(crate) fn judge(&self, game: &Game, stop: &StopSignal) -> Option<Ruling> {
        let mv = game.last_move()?;
        let prover = &mut PuzzleProver::new(game.rules(), stop);
        let ruling = match self.goal {
            Goal::Win { moves, .. } => self.judge_attack(prover, game, moves).ok()?,
            Goal::Follow(ref script) => script.judge(game, stop)?,
            _ if self.solutions.contains(&mv) => {
                Ruling::Right { replies: Vec::new(), is_solved: true }
            }
            // The wrong move has used up the first of the plies.
            Goal::Defend { plies, .. } => self.prove_loss(prover, game, plies - 1).ok()??,
            Goal::Keep(verdict) => mistake::judge(&self.game, mv, verdict, stop),
        };
        (!stop.is_raised()).then_some(ruling)
    }

    /// The rest of the solution from `game`, in which all the player's moves must have been right.
    pub(crate) fn solution_from(&self, game: &Game, stop: &StopSignal) -> Option<Vec<Move>> {
        match self.goal {
            Goal::Win { moves, .. } => {
                let plies = self.plies_left(game, moves);
                PuzzleProver::new(game.rules(), stop)
                    .winning_line(game, self.player_seat, plies)
                    .ok()?
            }
            Goal::Follow(ref script) => script.solution_from(game, stop),
            Goal::Keep(Verdict::Win) => {
                mistake::line_starting_with(game, *self.solutions.first()?, stop)
            }
            // A defence, or a move that holds a draw, is a whole solution by itself.
            _ => Some(self.solutions.iter().copied().take(1).collect()),
        }
    }

    /// The number of moves that the player has made in `game` since the puzzle's position.
    pub(crate) fn moves_made(&self, game: &Game) -> u32 {
        let steps = game.history().iter().skip(self.game.history().len());
        steps.filter(|step| step.seat() == self.player_seat).count() as u32
    }

    /// The plies that remain in `game`, of those that a win in `moves` may take.
    fn plies_left(&self, game: &Game, moves: u32) -> u32 {
        let played = game.history().len().saturating_sub(self.game.history().len());
        PlyLimit::for_own_win(&self.game, moves).plies.saturating_sub(played as u32)
    }

    fn rival(&self) -> Seat {
        self.game.rival_of(self.player_seat)
    }

    /// Judges the last move of `game`, in a puzzle that asks for a win in `moves`.
    fn judge_attack(
        &self,
        prover: &mut PuzzleProver,
        game: &Game,
        moves: u32,
    ) -> Result<Ruling, Interrupted> {
        let plies = self.plies_left(game, moves);
        if let Some(line) = prover.winning_line(game, self.player_seat, plies)? {
            let (replies, after) = self.play_rivals_turn(game, &line);
            return Ok(Ruling::Right { replies, is_solved: after.status().is_over() });
        }
        let defence = self.rivals_defence(prover, game, plies)?;
        // The moves that the player had left before the wrong one, which `moves_made` includes.
        let moves_allowed = (moves + 1).saturating_sub(self.moves_made(game));
        let not_in_time = Ruling::Wrong { fault: Fault::NotInTime(moves_allowed), line: defence };
        Ok(self.explain(prover, game, plies).unwrap_or(not_in_time))
    }

    /// Tries to prove whether the last move of `game` loses, draws or wins too slowly. It is
    /// already known not to win within `plies` more.
    fn explain(&self, prover: &mut PuzzleProver, game: &Game, plies: u32) -> Option<Ruling> {
        let more_plies = plies + 2 * EXTRA_TURNS * moves_per_turn(game);
        prover.effort.allow(EXPLANATION_EFFORT);
        if let Ok(Some(loss)) = self.prove_loss(prover, game, more_plies) {
            return Some(loss);
        }
        // If the game is over, it is drawn, since neither seat has been found to win it.
        let Some(next_seat) = game.status().turn() else {
            return Some(Ruling::Wrong { fault: Fault::Draws, line: Vec::new() });
        };
        prover.effort.allow(EXPLANATION_EFFORT);
        if let Ok(Some(line)) = prover.winning_line(game, self.player_seat, more_plies) {
            let rest = PlyLimit::new(game, next_seat == self.player_seat, line.len() as u32);
            let fault = Fault::Slower(Some(1 + rest.attacker_moves()));
            return Some(Ruling::Wrong { fault, line });
        }
        // The solver may overshoot its allowance, so the meter gets room to spare.
        prover.effort.allow(2 * EXPLANATION_EFFORT);
        let proof = prover.solve(game, EXPLANATION_EFFORT).ok()??;
        let (verdict, reply) = match next_seat == self.player_seat {
            true => (proof.verdict(), Vec::new()),
            false => (proof.verdict().reversed(), vec![proof.best()]),
        };
        Some(match verdict {
            Verdict::Loss => Ruling::Wrong { fault: Fault::Loses(None), line: reply },
            Verdict::Draw => Ruling::Wrong { fault: Fault::Draws, line: reply },
            Verdict::Win => {
                prover.effort.allow(u64::MAX);
                let line = self.rivals_defence(prover, game, plies).ok()?;
                Ruling::Wrong { fault: Fault::Slower(None), line }
            }
        })
    }

    /// The ruling that the player loses, if the rival wins `game` within `plies`.
    fn prove_loss(
        &self,
        prover: &mut PuzzleProver,
        game: &Game,
        plies: u32,
    ) -> Result<Option<Ruling>, Interrupted> {
        let Some(line) = prover.winning_line(game, self.rival(), plies)? else { return Ok(None) };
        let rival_to_move = game.status().turn() == Some(self.rival());
        let moves = PlyLimit::new(game, rival_to_move, line.len() as u32).attacker_moves();
        Ok(Some(Ruling::Wrong { fault: Fault::Loses(Some(moves)), line }))
    }

    /// Moves for the rival's turn that leave the player no win within `plies`.
    fn rivals_defence(
        &self,
        prover: &mut PuzzleProver,
        game: &Game,
        mut plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        let (mut game, mut line) = (game.clone(), Vec::new());
        while game.status().turn() == Some(self.rival()) {
            let mut attack = prover.attack(&game, self.player_seat)?;
            let moves = attack.ordered_moves();
            let max_found = 1;
            let Some(&mv) = attack.holding_among(&moves, plies, max_found)?.first() else { break };
            game.play(mv).map_err(|_| Interrupted)?;
            line.push(mv);
            plies = plies.saturating_sub(1);
        }
        Ok(line)
    }

    /// Plays `line` for as long as it is the rival's turn. Returns the moves that were played, and
    /// the game after them.
    fn play_rivals_turn(&self, game: &Game, line: &[Move]) -> (Vec<Move>, Game) {
        let (mut game, mut played) = (game.clone(), Vec::new());
        for &mv in line {
            if game.status().turn() != Some(self.rival()) || game.play(mv).is_err() {
                break;
            }
            played.push(mv);
        }
        (played, game)
    }
}
