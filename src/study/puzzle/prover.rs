//! Proves whether a seat can force a win by a deadline.
//!
//! A puzzle rests on "no" as much as on "yes", since every move but its solutions must be proven
//! too slow. The solver has no "no": with a cap on depth it is silent both when there is no win and
//! when it is stopped. Here the two are `Ok(false)` and `Err(Interrupted)`.

use super::effort::{Costs, Work};
use super::guide::{AttackSearch, Bounds};
use super::maker_breaker;
use super::maker_breaker::Race;
use super::ply_limit::Deadline;
use crate::bot::search::model::{Scope, Turn, model_of};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Aim, Budget, Interrupted, Proof, Solver, StopSignal};
use crate::engine::variant::{WinningSet, winning_sets};
use crate::engine::{Game, Move, Rules, Seat};

const MEMORY: usize = 16 << 20;

/// For one set of rules. It remembers its answers between positions.
pub(super) struct Prover {
    pub(super) work: Work,
    table: TranspositionTable<Bounds>,
    /// Of a grid game.
    sets: Vec<WinningSet>,
    solver: Solver,
}

impl Prover {
    pub(super) fn new(rules: &Rules, stop: &StopSignal) -> Self {
        Self {
            work: Work::new(stop),
            table: TranspositionTable::new(MEMORY),
            sets: rules.as_grid().map(winning_sets).unwrap_or_default(),
            solver: Solver::new().with_memory(MEMORY).without_book(),
        }
    }

    /// Gets ready for questions about `attacker`. A game that is over allows none.
    pub(super) fn about(&mut self, game: &Game, attacker: Seat) -> Result<Attack<'_>, Interrupted> {
        self.work.spend(Costs::of(game.rules()).model + self.sets.len() / 2)?;
        let (model, root) = model_of(game).ok_or(Interrupted)?;
        Ok(Attack {
            race: Race::new(game, attacker, &self.sets),
            start: Deadline::new(game, root.seat == attacker, 0),
            search: AttackSearch::new(game, model, attacker, &mut self.table, &mut self.work),
            root,
        })
    }

    /// What the solver proves of the whole game with so much work, if anything.
    pub(super) fn solve(&mut self, game: &Game, work: u64) -> Result<Option<Proof>, Interrupted> {
        let budget = Budget::unlimited().with_stop(self.work.stop().clone());
        let (before, cost) = (self.solver.nodes(), Costs::of(game.rules()).node as u64);
        let proof = self.solver.solve_within(game, Aim::Verdict, &budget, work / cost);
        self.work.spend(((self.solver.nodes() - before) * cost) as usize).map(|()| proof)
    }

    /// The best play of both sides to the end, if `attacker` wins within `plies`.
    pub(super) fn line(
        &mut self,
        game: &Game,
        attacker: Seat,
        plies: u32,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        let (mut game, mut line) = (game.clone(), Vec::new());
        while !game.status().is_over() {
            let left = plies - line.len() as u32;
            let Some(best) = self.about(&game, attacker)?.best_move(left)? else { return Ok(None) };
            game.play(best).map_err(|_| Interrupted)?;
            line.push(best);
        }
        Ok((game.status().winner() == Some(attacker)).then_some(line))
    }
}

/// One position, and the seat that tries to win from it. After an `Err`, it is of no more use.
pub(super) struct Attack<'a> {
    search: AttackSearch<'a>,
    root: Turn,
    race: Option<Race>,
    start: Deadline,
}

impl Attack<'_> {
    /// Every legal move, the promising ones first.
    pub(super) fn moves(&mut self) -> Vec<Move> {
        let (mut moves, mut legal) = (Vec::new(), Vec::new());
        self.search.model.options(self.root, Scope::Root, &mut moves);
        self.search.model.position().moves(&mut legal);
        legal.retain(|mv| !moves.contains(mv));
        [moves, legal].concat()
    }

    /// The fewest plies in which the attacker forces a win, if `most` are enough.
    pub(super) fn distance(&mut self, most: u32) -> Result<Option<u32>, Interrupted> {
        for plies in 1..=most {
            let deadline = self.start.within(plies);
            if !self.search.rival_can_end_it && deadline.at_last_move().plies < plies {
                continue;
            }
            let race = self.race_within(deadline);
            if self.search.wins(self.root, deadline, race.as_ref())? {
                return Ok(Some(plies));
            }
        }
        Ok(None)
    }

    /// Whether the attacker wins after `mv`, which is legal and is one of the `plies`.
    pub(super) fn wins_after(&mut self, mv: Move, plies: u32) -> Result<bool, Interrupted> {
        Ok(!self.winning_among(&[mv], plies)?.is_empty())
    }

    /// Those of `moves` after which the attacker wins within `plies`.
    pub(super) fn winning_among(
        &mut self,
        moves: &[Move],
        plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        self.first_where(true, moves, plies, usize::MAX)
    }

    /// The first few of `moves` after which it doesn't.
    pub(super) fn holding_among(
        &mut self,
        moves: &[Move],
        plies: u32,
        most: usize,
    ) -> Result<Vec<Move>, Interrupted> {
        self.first_where(false, moves, plies, most)
    }

    /// The attacker's quickest win or the rival's most stubborn defence, if it wins within `most`.
    pub(super) fn best_move(&mut self, most: u32) -> Result<Option<Move>, Interrupted> {
        let Some(plies) = self.distance(most)? else { return Ok(None) };
        let (moves, attacks) = (self.moves(), self.start.attacks);
        Ok(self.first_where(attacks, &moves, plies - u32::from(!attacks), 1)?.pop())
    }

    fn first_where(
        &mut self,
        wins: bool,
        moves: &[Move],
        plies: u32,
        most: usize,
    ) -> Result<Vec<Move>, Interrupted> {
        let (deadline, mut found) = (self.start.within(plies), Vec::new());
        let race = self.race_within(deadline);
        for &mv in moves {
            if found.len() == most {
                break;
            }
            if wins
                == (plies > 0 && self.search.wins_after(self.root, mv, deadline, race.as_ref())?)
            {
                found.push(mv);
            }
        }
        Ok(found)
    }

    fn race_within(&self, deadline: Deadline) -> Option<Race> {
        let race =
            self.race.as_ref().filter(|_| deadline.moves() as usize <= maker_breaker::LONGEST)?;
        Some(race.within(deadline))
    }
}
