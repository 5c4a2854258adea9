//! The general prover, for any game that has a [`Model`].
//!
//! It asks "can this seat force a win within so many plies?" of both seats in turn, for ever more
//! plies. So short wins are found first, on a board of any size. A game is drawn when both answers
//! are "no", and neither search was cut off by its depth.

use crate::bot::search::model::{Model, Scope, Turn, model_of, stop_check_interval};
use crate::bot::search::transposition::{TableEntry, TranspositionTable};
use crate::bot::{Aim, Interrupted, Proof, Prover, StopCheck, Verdict};
use crate::engine::{Game, Move, Seat, Status, mix};

type Plies = u16;
const FOREVER: Plies = Plies::MAX;

pub(super) fn prover(memory: usize) -> Box<dyn Prover> {
    Box::new(GeneralProver(TranspositionTable::new(memory)))
}

struct GeneralProver(TranspositionTable<WinBounds>);

impl Prover for GeneralProver {
    fn prove(&mut self, game: &Game, aim: Aim, stop: &StopCheck) -> Option<Proof> {
        let cap = stop.budget().depth().unwrap_or(u32::MAX).min((FOREVER - 1).into());
        let stop = stop.fork(stop_check_interval(game));
        let ((model, root), table, spare) = (model_of(game)?, &mut self.0, Vec::new());
        let mut search = ForcedWinSearch { model, root, attacker: root.seat, table, stop, spare };
        let proof = search.verdict(cap as Plies).ok()??;
        let plies = proof.plies.filter(|_| aim == Aim::Distance);
        let shortest = plies.and_then(|plies| search.shortest(proof, plies as Plies).ok());
        Some(shortest.unwrap_or(Proof { plies: None, ..proof }))
    }
}

/// Whether the attacker can force a win in time. The plies may be a stronger claim than was asked
/// for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    WinsWithin(Plies),
    HeldOffFor(Plies),
}

impl Answer {
    fn is_win(self) -> bool {
        matches!(self, Self::WinsWithin(_))
    }

    fn a_ply_earlier(self) -> Self {
        match self {
            Self::WinsWithin(plies) => Self::WinsWithin(plies + 1),
            Self::HeldOffFor(plies) => Self::HeldOffFor(plies.saturating_add(1)),
        }
    }

    /// The claim that follows from both answers, which are of the same kind.
    fn weaker(self, other: Self) -> Self {
        match (self, other) {
            (Self::WinsWithin(a), Self::WinsWithin(b)) => Self::WinsWithin(a.max(b)),
            (Self::HeldOffFor(a), Self::HeldOffFor(b)) => Self::HeldOffFor(a.min(b)),
            _ => other,
        }
    }
}

/// All the answers so far for one position and one attacker.
#[derive(Clone, Copy)]
struct WinBounds {
    wins_within: Plies,
    held_off_for: Plies,
    /// The index, in the list of moves, of the move that last decided the answer.
    best_index: u16,
    depth: Plies,
}

impl Default for WinBounds {
    fn default() -> Self {
        Self { wins_within: FOREVER, held_off_for: 0, best_index: 0, depth: 0 }
    }
}

impl TableEntry for WinBounds {
    fn cost(&self) -> u32 {
        self.depth.into()
    }
}

struct ForcedWinSearch<'a> {
    model: Box<dyn Model>,
    root: Turn,
    attacker: Seat,
    table: &'a mut TranspositionTable<WinBounds>,
    stop: StopCheck,
    /// Move lists that are free for reuse.
    spare: Vec<Vec<Move>>,
}

impl ForcedWinSearch<'_> {
    /// The verdict, if it lies within `cap`. Its distance is only an upper bound.
    fn verdict(&mut self, cap: Plies) -> Result<Option<Proof>, Interrupted> {
        let left = self.model.most_plies_left().map_or(FOREVER, |plies| plies as Plies);
        let sides = [(self.root.seat, Verdict::Win), (self.root.next_seat(), Verdict::Loss)];
        // For each side that is proven never to win, the mover's move that goes with that proof.
        let mut cannot_win = [None; 2];
        for round in 1..=cap {
            let side = usize::from(round % 2 == 0);
            // From halfway to the end, it is cheaper to go there at once than step by step.
            let depth = if round > left / 2 { left.clamp(1, cap) } else { round };
            let (attacker, verdict) = sides[side];
            if cannot_win[side].is_some() {
                continue;
            }
            self.attacker = attacker;
            match self.ask_at_root(depth)? {
                (Answer::WinsWithin(plies), best) => {
                    return Ok(Some(Proof { verdict, plies: Some(plies.into()), best }));
                }
                (Answer::HeldOffFor(FOREVER), best) => cannot_win[side] = Some(best),
                (Answer::HeldOffFor(_), _) => {}
            }
            if let [Some(_), Some(best)] = cannot_win {
                return Ok(Some(Proof { verdict: Verdict::Draw, plies: None, best }));
            }
        }
        Ok(None)
    }

    /// Tests ever shorter wins than `plies`, to find the exact distance.
    fn shortest(&mut self, mut proof: Proof, mut plies: Plies) -> Result<Proof, Interrupted> {
        while plies > 1 {
            let (answer, best) = self.ask_at_root(plies - 1)?;
            // The move must make the quickest win, or prevent any quicker one.
            if answer.is_win() == (proof.verdict == Verdict::Win) {
                proof.best = best;
            }
            let Answer::WinsWithin(sooner) = answer else { break };
            plies = sooner;
        }
        Ok(Proof { plies: Some(plies.into()), ..proof })
    }

    fn ask_at_root(&mut self, depth: Plies) -> Result<(Answer, Move), Interrupted> {
        self.try_moves(self.root, depth, &mut 0)
    }

    fn ask(&mut self, turn: Turn, depth: Plies) -> Result<Answer, Interrupted> {
        if self.model.is_dead_draw() {
            return Ok(Answer::HeldOffFor(FOREVER));
        }
        if depth == 0 {
            return Ok(Answer::HeldOffFor(0));
        }
        let key = self.model.position().hash()
            ^ mix(!turn.standing.key() << 8 | self.attacker.index() as u64);
        let mut bounds = self.table.get(key).unwrap_or_default();
        if bounds.wins_within <= depth {
            return Ok(Answer::WinsWithin(bounds.wins_within));
        }
        if bounds.held_off_for >= depth {
            return Ok(Answer::HeldOffFor(bounds.held_off_for));
        }

        let (answer, _) = self.try_moves(turn, depth, &mut bounds.best_index)?;
        // If positions can repeat, a result depends on the path, so only the move is stored.
        match answer {
            _ if self.model.most_plies_left().is_none() => {}
            Answer::WinsWithin(plies) => bounds.wins_within = plies,
            Answer::HeldOffFor(plies) => bounds.held_off_for = plies,
        }
        self.table.put(key, WinBounds { depth: depth.max(bounds.depth), ..bounds });
        Ok(answer)
    }

    /// The answer, and the move by which the mover wins or holds out, or any move if there is none.
    fn try_moves(
        &mut self,
        turn: Turn,
        depth: Plies,
        best_index: &mut u16,
    ) -> Result<(Answer, Move), Interrupted> {
        let mut moves = self.spare.pop().unwrap_or_default();
        let horizon = self.options(turn, depth, &mut moves);
        let attacks = turn.seat == self.attacker;
        let mut answer = if attacks { Answer::HeldOffFor(horizon) } else { Answer::WinsWithin(0) };
        let first = usize::from(*best_index).min(moves.len() - 1);
        let mut best = moves[first];
        for place in [first].into_iter().chain((0..moves.len()).filter(|&place| place != first)) {
            let after = self.try_move(turn, moves[place], depth)?;
            if after.is_win() == attacks {
                (answer, best, *best_index) = (after, moves[place], place as u16);
                break;
            }
            answer = answer.weaker(after);
        }
        moves.clear();
        self.spare.push(moves);
        Ok((answer, best))
    }

    /// Fills `moves`, and returns the number of plies for which the list is sure to be enough.
    fn options(&mut self, turn: Turn, depth: Plies, moves: &mut Vec<Move>) -> Plies {
        let sees_the_end = self.model.most_plies_left().is_some_and(|left| left <= depth.into());
        if !sees_the_end {
            self.model.moves_within(turn, self.attacker, depth.into(), moves);
        }
        if !moves.is_empty() {
            return depth;
        }
        self.model.options(turn, Scope::Proof, moves);
        FOREVER
    }

    fn try_move(&mut self, turn: Turn, mv: Move, depth: Plies) -> Result<Answer, Interrupted> {
        self.stop.count_node()?;
        let standing = turn.standing.after_move(turn.seat, self.model.play(turn.seat, mv));
        let answer = match standing.status {
            Status::Turn(seat) => self.ask(Turn { seat, standing }, depth - 1)?,
            Status::Won { seat, .. } if seat == self.attacker => Answer::WinsWithin(0),
            _ => Answer::HeldOffFor(FOREVER),
        };
        self.model.undo(turn.seat, mv);
        Ok(answer.a_ply_earlier())
    }
}
