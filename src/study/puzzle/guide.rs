//! The search for a win by a deadline: some move of the attacker's, against all of the rival's.

use super::effort::{Costs, Work};
use super::maker_breaker::{Prospect, Race};
use super::ply_limit::Deadline;
use crate::bot::Interrupted;
use crate::bot::search::model::{Model, Scope, Turn};
use crate::bot::search::transposition::{TableEntry, TranspositionTable};
use crate::engine::{Game, Move, Seat, Status, mix};

/// What is known of one position and one attacker, in plies.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    wins_within: Option<u16>,
    held_off_for: u16,
}

impl TableEntry for Bounds {
    fn cost(&self) -> u32 {
        self.wins_within.unwrap_or(self.held_off_for).into()
    }
}

pub(super) struct AttackSearch<'a> {
    table: &'a mut TranspositionTable<Bounds>,
    work: &'a mut Work,
    pub(super) model: Box<dyn Model>,
    attacker: Seat,
    /// Whether a move of the rival's can win the game for the attacker.
    pub(super) rival_can_end_it: bool,
    costs: Costs,
    /// By the plies left: the move that last settled a position. It often settles the next too.
    deciders: Vec<Option<Move>>,
}

impl<'a> AttackSearch<'a> {
    pub(super) fn new(
        game: &Game,
        model: Box<dyn Model>,
        attacker: Seat,
        table: &'a mut TranspositionTable<Bounds>,
        work: &'a mut Work,
    ) -> Self {
        let grid = game.rules().as_grid();
        let rival_can_end_it = grid.is_some_and(|grid| grid.misere || grid.variations.breaker);
        let costs = Costs::of(game.rules());
        Self { table, work, model, attacker, rival_can_end_it, costs, deciders: Vec::new() }
    }

    /// Whether the attacker forces a win by the deadline. `race` holds the sets within its reach.
    pub(super) fn wins(
        &mut self,
        turn: Turn,
        deadline: Deadline,
        race: Option<&Race>,
    ) -> Result<bool, Interrupted> {
        let deadline = if self.rival_can_end_it { deadline } else { deadline.at_last_move() };
        if deadline.plies == 0 || self.model.is_dead_draw() {
            return Ok(false);
        }
        // If positions can repeat, an answer depends on the path, and can't be stored.
        if deadline.plies <= 2 || self.model.most_plies_left().is_none() {
            return self.try_moves(turn, deadline, race);
        }
        let key = self.model.position().hash()
            ^ mix(!turn.standing.key() << 8 | self.attacker.index() as u64);
        let mut bounds = self.table.get(key).unwrap_or_default();
        let plies = u16::try_from(deadline.plies).map_err(|_| Interrupted)?;
        if bounds.wins_within.is_some_and(|known| known <= plies) {
            return Ok(true);
        }
        if bounds.held_off_for >= plies {
            return Ok(false);
        }
        let wins = self.try_moves(turn, deadline, race)?;
        match wins {
            true => bounds.wins_within = Some(plies),
            false => bounds.held_off_for = plies,
        }
        self.table.put(key, bounds);
        Ok(wins)
    }

    fn try_moves(
        &mut self,
        turn: Turn,
        deadline: Deadline,
        race: Option<&Race>,
    ) -> Result<bool, Interrupted> {
        let (attacks, plies) = (deadline.attacks, deadline.plies as usize);
        self.deciders.resize(self.deciders.len().max(plies + 1), None);
        // A good guess saves listing the moves.
        let guess = match race.map(|race| race.prospect(deadline, self.work)) {
            Some(Err(interrupted)) => return Err(interrupted),
            Some(Ok(Prospect::Hopeless)) => return Ok(false),
            Some(Ok(Prospect::Open(Some(cell)))) => Some(Move::at(cell)),
            _ => self.deciders[plies].filter(|_| !attacks),
        };
        let guess = guess.filter(|&mv| self.model.position().check(mv).is_ok());
        if let Some(mv) = guess
            && self.wins_after(turn, mv, deadline, race)? == attacks
        {
            return Ok(attacks);
        }
        for mv in self.moves(turn, deadline, race)?.into_iter().filter(|&mv| Some(mv) != guess) {
            if self.wins_after(turn, mv, deadline, race)? == attacks {
                self.deciders[plies] = Some(mv);
                return Ok(attacks);
            }
        }
        Ok(!attacks)
    }

    /// Enough moves to settle the question, the promising ones first.
    fn moves(
        &mut self,
        turn: Turn,
        deadline: Deadline,
        race: Option<&Race>,
    ) -> Result<Vec<Move>, Interrupted> {
        let mut moves = Vec::new();
        if let Some(cells) = race.and_then(|race| race.needed_cells(deadline)) {
            self.work.spend(2 * cells.len())?;
            let position = self.model.position();
            moves.extend(cells.into_iter().map(Move::at).filter(|&mv| position.check(mv).is_ok()));
            return Ok(moves);
        }
        self.work.spend(self.costs.listing)?;
        self.model.moves_within(turn, self.attacker, deadline.plies as usize, &mut moves);
        if moves.is_empty() {
            self.model.options(turn, Scope::Proof, &mut moves);
        }
        let decider = self.deciders[deadline.plies as usize];
        if let Some(place) = moves.iter().position(|&mv| Some(mv) == decider) {
            moves[..=place].rotate_right(1);
        }
        Ok(moves)
    }

    /// The same after `mv`, which is the deadline's next ply.
    pub(super) fn wins_after(
        &mut self,
        turn: Turn,
        mv: Move,
        deadline: Deadline,
        race: Option<&Race>,
    ) -> Result<bool, Interrupted> {
        self.work.spend(self.costs.a_move + race.map_or(0, Race::len) / 8)?;
        let standing = turn.standing.after_move(turn.seat, self.model.play(turn.seat, mv));
        let wins = match standing.status {
            Status::Turn(seat) => {
                let race = race.map(|race| race.after(mv.cell(), deadline));
                self.wins(Turn { seat, standing }, deadline.next(), race.as_ref())?
            }
            ended => ended.winner() == Some(self.attacker),
        };
        self.model.undo(turn.seat, mv);
        Ok(wins)
    }
}
