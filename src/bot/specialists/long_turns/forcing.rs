//! Finds wins by forcing turns, in the manner of threat-space search. A *threat* is a winning set
//! that one turn can fill. A turn is *forcing* if its threats take all the defender's marks to
//! block, so that the defender has few replies and no mark to spare. In Connect6 that is a double
//! threat.

use super::board::{Board, Side};
use super::turns;
use super::turns::Turn;
use crate::bot::search::transposition::{TableEntry, TranspositionTable};
use crate::bot::{Interrupted, StopCheck};

/// The most turns of the attacker's that a sequence may have.
const MAX_DEPTH: u8 = 16;
/// Only this many of a position's forcing turns are searched deeper. That may miss a win, but never
/// invents one.
const MAX_TURNS_TRIED: usize = 12;
/// The depth in the entry of a position in which no search, however deep, finds a win.
const ANY_DEPTH: u8 = u8::MAX;

/// A table entry: what is known of a position at the start of the attacker's turn.
#[derive(Clone, Copy, Default)]
pub(super) struct ForcingEntry {
    /// Whether a win was found within `turns` forcing turns.
    wins: bool,
    /// How many turns deep the search went, or [`ANY_DEPTH`].
    turns: u8,
}

impl TableEntry for ForcingEntry {
    fn cost(&self) -> u32 {
        self.turns.into()
    }
}

/// The result of a search to a given number of turns.
enum ForcingResult {
    /// The attacker wins. The turn that begins the win is filled in only by `attack`, and is empty
    /// otherwise.
    Wins(Turn),
    /// No win was found, but a deeper search may find one.
    NotAtThisDepth,
    /// The forcing turns run out, so a deeper search won't help.
    Never,
}

/// An iterative-deepening search for a win by forcing turns.
pub(super) struct ForcingSearch<'a> {
    pub(super) board: &'a mut Board,
    pub(super) table: &'a mut TranspositionTable<ForcingEntry>,
    pub(super) stop: &'a mut StopCheck,
    pub(super) attacker: Side,
    /// How many more positions the search may expand before it gives up.
    pub(super) positions_left: u32,
}

impl ForcingSearch<'_> {
    /// The turn that begins the shortest win that can be found, when the attacker has `marks` marks
    /// left to place.
    pub(super) fn winning_turn(mut self, marks: usize) -> Result<Option<Turn>, Interrupted> {
        for turns in 1..=MAX_DEPTH {
            match self.attack(marks, turns)? {
                ForcingResult::Wins(turn) => return Ok(Some(turn)),
                ForcingResult::NotAtThisDepth if self.positions_left > 0 => {}
                ForcingResult::NotAtThisDepth | ForcingResult::Never => break,
            }
        }
        Ok(None)
    }

    /// The forcing turns in the shortest win that can be found, at the start of the attacker's turn.
    pub(super) fn turns_to_win(mut self) -> Result<Option<u8>, Interrupted> {
        for turns in 1..=MAX_DEPTH {
            match self.look_up_or_attack(turns)? {
                ForcingResult::Wins(_) => return Ok(Some(turns)),
                ForcingResult::NotAtThisDepth if self.positions_left > 0 => {}
                ForcingResult::NotAtThisDepth | ForcingResult::Never => break,
            }
        }
        Ok(None)
    }

    /// Whether the attacker wins within `turns` turns, from the start of its turn: by the table, or
    /// else by a search. A win may come with an empty [`Turn`].
    fn look_up_or_attack(&mut self, turns: u8) -> Result<ForcingResult, Interrupted> {
        if self.board.threats(self.attacker).next().is_some() {
            return Ok(ForcingResult::Wins(Turn::default()));
        }
        // The same marks get a different key for each attacker.
        let key = if self.attacker == 0 { self.board.hash() } else { !self.board.hash() };
        match self.table.get(key) {
            Some(ForcingEntry { wins: true, turns: needed }) if needed <= turns => {
                return Ok(ForcingResult::Wins(Turn::default()));
            }
            Some(ForcingEntry { wins: false, turns: ANY_DEPTH }) => {
                return Ok(ForcingResult::Never);
            }
            Some(ForcingEntry { wins: false, turns: tried }) if tried >= turns => {
                return Ok(ForcingResult::NotAtThisDepth);
            }
            // A win is known, but it takes more turns than this search allows.
            Some(ForcingEntry { wins: true, .. }) => return Ok(ForcingResult::NotAtThisDepth),
            _ => {}
        }
        let result = self.attack(self.board.per_turn, turns)?;
        match result {
            ForcingResult::Wins(_) => self.table.put(key, ForcingEntry { wins: true, turns }),
            ForcingResult::Never => {
                self.table.put(key, ForcingEntry { wins: false, turns: ANY_DEPTH })
            }
            ForcingResult::NotAtThisDepth if self.positions_left > 0 => {
                self.table.put(key, ForcingEntry { wins: false, turns })
            }
            // The search ran out of positions before it finished this depth, so it shows nothing.
            ForcingResult::NotAtThisDepth => {}
        }
        Ok(result)
    }

    /// Tries the attacker's forcing turns of `marks` marks, for a win within `turns` turns.
    fn attack(&mut self, marks: usize, turns: u8) -> Result<ForcingResult, Interrupted> {
        if self.positions_left == 0 {
            return Ok(ForcingResult::NotAtThisDepth);
        }
        self.positions_left -= 1;
        self.stop.count_node()?;
        let mut result = ForcingResult::Never;
        // A turn that wins by itself comes first, so the last turn of a sequence needs only one try.
        let tries = if turns == 1 { 1 } else { MAX_TURNS_TRIED };
        for turn in turns::forcing(self.board, self.attacker, marks).into_iter().take(tries) {
            self.board.place_all(self.attacker, &turn.points);
            let after = self.defend(turns - 1);
            self.board.take_all_back(self.attacker, &turn.points);
            match after? {
                ForcingResult::Wins(_) => return Ok(ForcingResult::Wins(turn)),
                ForcingResult::NotAtThisDepth => result = ForcingResult::NotAtThisDepth,
                ForcingResult::Never => {}
            }
        }
        Ok(result)
    }

    /// The result after the defender's best block, when the attacker has `turns` more turns.
    fn defend(&mut self, turns: u8) -> Result<ForcingResult, Interrupted> {
        let (attacker, defender) = (self.attacker, 1 - self.attacker);
        if turns == 0 && turns::can_block(self.board, attacker, self.board.per_turn) {
            return Ok(ForcingResult::NotAtThisDepth);
        } else if turns::can_block(self.board, attacker, self.board.per_turn - 1) {
            // The turn has spoilt an exact line of its own, and isn't forcing after all.
            return Ok(ForcingResult::Never);
        }
        for block in turns::blocks(self.board, attacker) {
            self.board.place_all(defender, &block);
            let after = self.look_up_or_attack(turns);
            self.board.take_all_back(defender, &block);
            match after? {
                ForcingResult::Wins(_) => {}
                no_win => return Ok(no_win),
            }
        }
        Ok(ForcingResult::Wins(Turn::default()))
    }
}
