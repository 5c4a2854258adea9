//! The questions that puzzles ask about a forced win: how far off it is, which moves keep it, and
//! which moves stop it. The attacker is the seat that tries to win, and the defender is the other.
//!
//! A puzzle needs proofs that there is no win as much as proofs that there is one, since every move
//! but its solutions must be proven too slow. A [`Solver`] with a cap on depth can't give those: it
//! returns nothing both when there is no win and when it is stopped. Here, "no win" is an `Ok`, and
//! being stopped is `Err(Interrupted)`.

use super::effort::{EffortMeter, StepCosts};
use super::guide::{PuzzleDepth, PuzzleGuide};
use super::maker_breaker::MakerBreaker;
use super::ply_limit::PlyLimit;
use crate::bot::search::model::{Scope, Turn, model_of};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::solver::general::forced_win::{ForcedWinSearch, KnownBounds};
use crate::bot::{Aim, Budget, Interrupted, Proof, Solver, StopSignal};
use crate::engine::variant::{WinningSet, winning_sets};
use crate::engine::{Game, Move, Rules, Seat};

/// The most memory for the transposition table, and as much again for the solver.
const TABLE_BYTES: usize = 16 << 20;

/// Proves positions under one set of rules, and remembers its results between them.
pub(super) struct PuzzleProver {
    pub(super) effort: EffortMeter,
    table: TranspositionTable<KnownBounds>,
    /// The sets of cells that win when one seat fills them. Only a grid game has any.
    winning_sets: Vec<WinningSet>,
    solver: Solver,
}

impl PuzzleProver {
    pub(super) fn new(rules: &Rules, stop: &StopSignal) -> Self {
        Self {
            effort: EffortMeter::new(stop),
            table: TranspositionTable::new(TABLE_BYTES),
            winning_sets: rules.as_grid().map(winning_sets).unwrap_or_default(),
            solver: Solver::new().with_memory(TABLE_BYTES).without_book(),
        }
    }

    /// Prepares for questions about whether `attacker` wins `game`. Fails if the game is over.
    pub(super) fn attack(
        &mut self,
        game: &Game,
        attacker: Seat,
    ) -> Result<Attack<'_>, Interrupted> {
        let (costs, grid) = (StepCosts::of(game.rules()), game.rules().as_grid());
        self.effort.spend(costs.build_model + self.winning_sets.len() / 2)?;
        let (model, root) = model_of(game).ok_or(Interrupted)?;
        let guide = PuzzleGuide::new(&*model, costs, &mut self.effort);
        Ok(Attack {
            search: ForcedWinSearch::new(model, attacker, guide, &mut self.table),
            root,
            turn_order: PlyLimit::new(game, root.seat == attacker, 0),
            maker_breaker: MakerBreaker::new(game, attacker, &self.winning_sets),
            can_win_on_defenders_move: grid
                .is_some_and(|grid| grid.misere || grid.variations.breaker),
        })
    }

    /// The result of the whole game, if the solver proves it with at most `effort` units.
    pub(super) fn solve(&mut self, game: &Game, effort: u64) -> Result<Option<Proof>, Interrupted> {
        let budget = Budget::unlimited().with_stop(self.effort.stop().clone());
        let node_cost = StepCosts::of(game.rules()).solver_node as u64;
        let nodes_before = self.solver.nodes();
        let proof = self.solver.solve_within(game, Aim::Verdict, &budget, effort / node_cost);
        self.effort.spend(((self.solver.nodes() - nodes_before) * node_cost) as usize)?;
        Ok(proof)
    }

    /// The best moves of both seats to the end of the game, if `attacker` wins within `plies`.
    pub(super) fn winning_line(
        &mut self,
        game: &Game,
        attacker: Seat,
        plies: u32,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        let (mut game, mut line) = (game.clone(), Vec::new());
        while !game.status().is_over() {
            let plies_left = plies - line.len() as u32;
            let Some(best) = self.attack(&game, attacker)?.best_move(plies_left)? else {
                return Ok(None);
            };
            game.play(best).map_err(|_| Interrupted)?;
            line.push(best);
        }
        Ok((game.status().winner() == Some(attacker)).then_some(line))
    }
}

/// One position, and the seat that tries to win from it. Either seat may be the one to move.
///
/// The moves that are passed to a method must be legal, and `plies` includes the move that is being
/// tested. Once a method has returned an error, the `Attack` must not be used again.
pub(super) struct Attack<'a> {
    search: ForcedWinSearch<'a, PuzzleGuide<'a>>,
    root: Turn,
    /// Which seat plays each of the coming plies. Its number of plies is 0, and each question
    /// replaces that with its own.
    turn_order: PlyLimit,
    maker_breaker: Option<MakerBreaker>,
    /// Whether the defender's own move can give the attacker the game, as under misère.
    can_win_on_defenders_move: bool,
}

/// A move is winning if the attacker wins in time after it, and holding if not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveKind {
    Winning,
    Holding,
}

impl Attack<'_> {
    /// Every legal move, the promising ones first.
    pub(super) fn ordered_moves(&mut self) -> Vec<Move> {
        let (mut promising, mut others) = (Vec::new(), Vec::new());
        self.search.model.list_moves(self.root, Scope::Root, &mut promising);
        self.search.model.position().moves(&mut others);
        others.retain(|mv| !promising.contains(mv));
        [promising, others].concat()
    }

    /// The fewest plies in which the attacker forces a win, if `max_plies` are enough.
    pub(super) fn distance(&mut self, max_plies: u32) -> Result<Option<u32>, Interrupted> {
        for plies in 1..=max_plies {
            // If the attacker can't win on the last of these plies, this search would only repeat
            // an earlier one.
            if self.useful_plies(plies) < plies {
                continue;
            }
            if self.search.prove(self.root, &self.depth(plies)?)?.is_win() {
                return Ok(Some(plies));
            }
        }
        Ok(None)
    }

    /// Whether the attacker wins within `plies` if `mv` is played.
    pub(super) fn wins_after(&mut self, mv: Move, plies: u32) -> Result<bool, Interrupted> {
        Ok(!self.winning_among(&[mv], plies)?.is_empty())
    }

    /// The moves among `moves` after which the attacker wins within `plies`.
    pub(super) fn winning_among(
        &mut self,
        moves: &[Move],
        plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        self.filter_moves(MoveKind::Winning, moves, plies, usize::MAX)
    }

    /// The first `max_found` moves among `moves` that leave the attacker no win within `plies`.
    pub(super) fn holding_among(
        &mut self,
        moves: &[Move],
        plies: u32,
        max_found: usize,
    ) -> Result<Vec<Move>, Interrupted> {
        self.filter_moves(MoveKind::Holding, moves, plies, max_found)
    }

    /// The best move for the seat to move, if the attacker wins within `max_plies`. That is the
    /// attacker's quickest win, or the defender's longest defence.
    fn best_move(&mut self, max_plies: u32) -> Result<Option<Move>, Interrupted> {
        let Some(plies) = self.distance(max_plies)? else { return Ok(None) };
        let moves = self.ordered_moves();
        let max_found = 1;
        let mut best = match self.turn_order.attacker_to_move {
            true => self.filter_moves(MoveKind::Winning, &moves, plies, max_found)?,
            // The longest defence is one that makes the attacker use every one of the plies.
            false => self.holding_among(&moves, plies - 1, max_found)?,
        };
        Ok(best.pop())
    }

    /// The first `max_found` moves among `moves` that are of the `wanted` kind within `plies`.
    fn filter_moves(
        &mut self,
        wanted: MoveKind,
        moves: &[Move],
        plies: u32,
        max_found: usize,
    ) -> Result<Vec<Move>, Interrupted> {
        // The move itself takes a ply, even if no win can come of it.
        let depth = self.depth(self.useful_plies(plies).max(1))?;
        let mut found = Vec::new();
        for &mv in moves {
            if found.len() == max_found {
                break;
            }
            let wins = plies > 0 && self.search.prove_move(self.root, mv, &depth)?.is_win();
            let kind = if wins { MoveKind::Winning } else { MoveKind::Holding };
            if kind == wanted {
                found.push(mv);
            }
        }
        Ok(found)
    }

    /// `plies`, less any at the end in which the attacker can't win.
    fn useful_plies(&self, plies: u32) -> u32 {
        match self.can_win_on_defenders_move {
            true => plies,
            false => self.turn_order.with_plies(plies).ending_with_attacker().plies,
        }
    }

    fn depth(&self, plies: u32) -> Result<PuzzleDepth, Interrupted> {
        PuzzleDepth::new(self.turn_order.with_plies(plies), self.maker_breaker.as_ref())
    }
}
