//! Wins by forcing turns. A turn is forcing if its threats take all the defender's marks to block, so
//! that the defender has few replies and none to spare. In Connect6 that is a double threat.

use super::board::{Board, Side};
use super::turns;
use super::turns::Turn;
use crate::bot::search::transposition::{TableEntry, TranspositionTable};
use crate::bot::{Interrupted, StopCheck};

/// No sequence has more turns of the attacker.
const LONGEST: u8 = 16;
/// Only so many of a position's forcing turns are followed up. A miss costs a win, and claims none.
const WIDTH: usize = 12;

/// What is known of a position at the start of the attacker's turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    /// Whether it wins with so many forcing turns. Otherwise no win was found with so many.
    wins: bool,
    turns: u8,
}

impl TableEntry for Known {
    fn cost(&self) -> u32 {
        self.turns.into()
    }
}

enum Finding {
    Wins(Turn),
    /// Not with so few turns.
    NotYet,
    /// The forcing turns run out.
    Never,
}

pub(super) struct ForcingSearch<'a> {
    pub(super) board: &'a mut Board,
    pub(super) table: &'a mut TranspositionTable<Known>,
    pub(super) stop: &'a mut StopCheck,
    pub(super) attacker: Side,
    /// It gives up when it has listed the turns of so many more positions.
    pub(super) allowance: u32,
}

impl ForcingSearch<'_> {
    /// The rest of a turn, of so many `marks`, that begins the shortest win that can be found.
    pub(super) fn winning_turn(mut self, marks: usize) -> Result<Option<Turn>, Interrupted> {
        for turns in 1..=LONGEST {
            match self.attack(marks, turns)? {
                Finding::Wins(turn) => return Ok(Some(turn)),
                Finding::NotYet if self.allowance > 0 => {}
                Finding::NotYet | Finding::Never => break,
            }
        }
        Ok(None)
    }

    /// Whether a win can be found at the start of the attacker's turn.
    pub(super) fn wins(mut self) -> Result<bool, Interrupted> {
        for turns in 1..=LONGEST {
            match self.look_up_or_attack(turns)? {
                Finding::Wins(_) => return Ok(true),
                Finding::NotYet if self.allowance > 0 => {}
                Finding::NotYet | Finding::Never => break,
            }
        }
        Ok(false)
    }

    /// A win that it reports comes without its turn.
    fn look_up_or_attack(&mut self, turns: u8) -> Result<Finding, Interrupted> {
        if self.board.threats(self.attacker).next().is_some() {
            return Ok(Finding::Wins(Turn::default()));
        }
        let key = if self.attacker == 0 { self.board.hash() } else { !self.board.hash() };
        match self.table.get(key) {
            Some(Known { wins: true, turns: needed }) if needed <= turns => {
                return Ok(Finding::Wins(Turn::default()));
            }
            Some(Known { wins: false, turns: u8::MAX }) => return Ok(Finding::Never),
            Some(Known { wins: false, turns: tried }) if tried >= turns => {
                return Ok(Finding::NotYet);
            }
            Some(Known { wins: true, .. }) => return Ok(Finding::NotYet),
            _ => {}
        }
        let finding = self.attack(self.board.per_turn, turns)?;
        match finding {
            Finding::Wins(_) => self.table.put(key, Known { wins: true, turns }),
            Finding::Never => self.table.put(key, Known { wins: false, turns: u8::MAX }),
            Finding::NotYet if self.allowance > 0 => {
                self.table.put(key, Known { wins: false, turns })
            }
            Finding::NotYet => {}
        }
        Ok(finding)
    }

    fn attack(&mut self, marks: usize, turns: u8) -> Result<Finding, Interrupted> {
        if self.allowance == 0 {
            return Ok(Finding::NotYet);
        }
        self.allowance -= 1;
        self.stop.count_node()?;
        let mut finding = Finding::Never;
        for (place, turn) in
            turns::forcing(self.board, self.attacker, marks).into_iter().enumerate()
        {
            self.board.place_all(self.attacker, &turn.points);
            let after = self.defend(if place < WIDTH { turns - 1 } else { 0 });
            self.board.take_all_back(self.attacker, &turn.points);
            match after? {
                Finding::Wins(_) => return Ok(Finding::Wins(turn)),
                Finding::NotYet if place < WIDTH => finding = Finding::NotYet,
                Finding::NotYet | Finding::Never => {}
            }
        }
        Ok(finding)
    }

    /// What the attacker has after the defender's best block.
    fn defend(&mut self, turns: u8) -> Result<Finding, Interrupted> {
        let (attacker, defender) = (self.attacker, 1 - self.attacker);
        if turns == 0 && turns::can_block(self.board, attacker, self.board.per_turn) {
            return Ok(Finding::NotYet);
        }
        for block in turns::blocks(self.board, attacker) {
            self.board.place_all(defender, &block);
            let after = self.look_up_or_attack(turns);
            self.board.take_all_back(defender, &block);
            if let held @ (Finding::NotYet | Finding::Never) = after? {
                return Ok(held);
            }
        }
        Ok(Finding::Wins(Turn::default()))
    }
}
