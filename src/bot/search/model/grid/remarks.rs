//! What a move does, in words. A remark states only facts about the sets, so it is always true.

use std::collections::BTreeSet;

use super::{Goal, GridModel};
use crate::bot::search::model::{Model, Remark, Turn};
use crate::engine::{Cell, Move, Position, Seat};

/// What a move does to the winning sets.
struct MoveEffects {
    fills_a_set: bool,
    /// Whether the mover can win with the remaining marks of this turn.
    wins_this_turn: bool,
    /// A rival who could fill a set before the move but not after, and that set's name.
    stopped_threat: Option<(Seat, &'static str)>,
    /// Whether the next seat can still fill a set in its turn.
    leaves_a_threat: bool,
    /// The number of empty cells in the sets that the mover threatens to fill in its next turn.
    winning_cells: usize,
}

impl GridModel {
    pub(super) fn describe(&mut self, turn: Turn, mv: Move) -> Remark {
        let (effects, has_long_turns) = (self.effects_of(turn, mv), self.has_long_turns);
        // Under gravity, `Self::threats` misses the sets that take several marks of a long turn.
        let may_miss_a_threat = self.has_gravity && has_long_turns;
        let is_new_threat = self.counts.through(mv.cell(), turn.seat).any(|set| set.missing() == 2);
        let quiet = |words: &str| Remark::Quiet(words.into());
        match self.goal {
            Goal::Avoid if effects.fills_a_set => quiet("puts you out of the game"),
            Goal::Avoid => quiet("keeps you in the game"),
            Goal::MakeOrBreak if effects.fills_a_set => quiet("completes a line for order"),
            _ if effects.wins_this_turn => {
                Remark::Urgent("begins a win that this turn completes".into())
            }
            Goal::Race if let Some((rival, name)) = effects.stopped_threat => {
                Remark::Urgent(format!("blocks {}'s {name}", self.board.rules().side_name(rival)))
            }
            _ if let Some((_, name)) = effects.stopped_threat => {
                Remark::Urgent(format!("spoils a {name} that the other player could complete"))
            }
            Goal::Complete if !effects.leaves_a_threat && !may_miss_a_threat => {
                quiet("leaves the other player nothing to complete")
            }
            Goal::Race if !has_long_turns && effects.winning_cells > 1 && is_new_threat => {
                Remark::Strong("makes a fork".into())
            }
            Goal::Race | Goal::MakeOrBreak if effects.winning_cells > 0 => {
                quiet(if has_long_turns {
                    "threatens to win next turn"
                } else {
                    "threatens to win next move"
                })
            }
            Goal::Race => Remark::Quiet(
                self.stopped_fork(turn, mv)
                    .unwrap_or_else(|| self.quiet_remark_in_a_race(turn, mv.cell())),
            ),
            Goal::Complete | Goal::MakeOrBreak => {
                Remark::Quiet(self.quiet_remark_on_letters(turn, mv))
            }
        }
    }

    /// Plays `mv`, compares the threats before and after it, and takes it back.
    fn effects_of(&mut self, turn: Turn, mv: Move) -> MoveEffects {
        let (me, next, per_turn) = (turn.seat, turn.next_seat(), self.plies_in_a_turn());
        let marks_left = self.board.marks_left(me) - 1;
        // If the move blocks several rivals, the one who moves next is named.
        let rivals_threats = |model: &Self| {
            let of_rival = |rival| {
                model
                    .threats(rival, per_turn)
                    .map(move |(_, set)| (rival, set.name(), Vec::from_iter(set.cells())))
            };
            Vec::from_iter([next].into_iter().chain(turn.rivals_of(me)).flat_map(of_rival))
        };
        let mut sets = self.counts.through(mv.cell(), self.marks.letter(me, mv));
        let fills_a_set = sets.any(|set| set.missing() == 1 && !self.loses_a_mark(me, set));
        drop(sets);
        let before = rivals_threats(self);

        self.play(me, mv);
        let after = BTreeSet::from_iter(rivals_threats(self));
        let wins_this_turn = marks_left > 0 && self.threats(me, marks_left).next().is_some();
        // A threat counts only if the board has room for the move that would carry it out.
        let marks_until_next_turn = marks_left + per_turn * (turn.standing.playing.len() as u8 - 1);
        let has_room = self.marks_vanish || self.board.free_cells() > marks_until_next_turn.into();
        let winning_cells = if has_room { self.winning_cells(me) } else { 0 };
        self.undo(me, mv);

        let stopped_threat = before
            .iter()
            .find(|threat| !after.contains(threat))
            .map(|&(rival, name, _)| (rival, name));
        let leaves_a_threat = after.iter().any(|&(rival, ..)| rival == next);
        MoveEffects { fills_a_set, wins_this_turn, stopped_threat, leaves_a_threat, winning_cells }
    }

    fn winning_cells(&self, seat: Seat) -> usize {
        let threats = self.threats(seat, self.plies_in_a_turn());
        BTreeSet::from_iter(threats.flat_map(|(_, set)| self.empty_cells(set))).len()
    }

    /// Says so if the next seat, who has no threat yet, could have made a fork by `mv`.
    fn stopped_fork(&mut self, turn: Turn, mv: Move) -> Option<String> {
        let (rival, seats) = (turn.next_seat(), turn.standing.playing.len() as usize);
        let is_plain =
            !self.has_long_turns && !self.marks_vanish && self.board.marks_left(turn.seat) == 1;
        // In renju, the fork might be forbidden to X.
        let may_be_forbidden = self.board.rules().variations.renju && rival == Seat::FIRST;
        if !is_plain
            || may_be_forbidden
            || self.board.free_cells() <= seats + 1
            || self.counts.nearly_complete(rival).next().is_some()
        {
            return None;
        }
        self.play(rival, mv);
        let is_a_fork = self.winning_cells(rival) >= 2;
        self.undo(rival, mv);
        self.board.give_turn_to(turn.seat);
        let side = self.board.rules().side_name(rival);
        is_a_fork.then(|| match self.counts.through(mv.cell(), rival).map(|set| set.marks).max() {
            Some(3) => format!("blocks {side}'s three"),
            _ => format!("takes the cell where {side} could fork"),
        })
    }

    /// The most marks in any of `letter`'s live sets through `cell`, that set's name, and the letter.
    fn fullest_set(&self, cell: Cell, letter: Seat) -> Option<(u8, &'static str, Seat)> {
        self.counts
            .through(cell, letter)
            .max_by_key(|set| set.marks)
            .map(|set| (set.marks, set.name(), letter))
    }

    fn starts_on(&self, cell: Cell, letter: Seat) -> String {
        match self.counts.through(cell, letter).count() {
            1 => "starts on one way to win".into(),
            ways => format!("starts on {ways} ways to win"),
        }
    }

    /// Describes a move that neither makes nor stops a threat, by the fullest set through its cell.
    fn quiet_remark_in_a_race(&self, turn: Turn, cell: Cell) -> String {
        let built = self.fullest_set(cell, turn.seat);
        let broken = turn
            .rivals_of(turn.seat)
            .filter_map(|rival| self.fullest_set(cell, rival))
            .max_by_key(|set| set.0);
        match (built, broken) {
            (_, Some((marks, name, rival)))
                if built.is_none_or(|(own_marks, ..)| own_marks < marks) =>
            {
                let side = self.board.rules().side_name(rival);
                if marks == 3 {
                    format!("blocks {side}'s three")
                } else {
                    format!("gets in the way of {side}'s {name}")
                }
            }
            (Some((1.., name, _)), _) => format!("builds on your {name}"),
            (Some(_), _) => self.starts_on(cell, turn.seat),
            (None, _) => "fills a cell that nobody can win with".into(),
        }
    }

    /// Describes a quiet move in a game whose letters belong to nobody.
    fn quiet_remark_on_letters(&self, turn: Turn, mv: Move) -> String {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        let built = self.fullest_set(cell, letter);
        let broken = self
            .letters_of(turn.seat)
            .find(|&other| other != letter)
            .and_then(|other| self.fullest_set(cell, other));
        let is_breaker = self.goal == Goal::MakeOrBreak && turn.seat == Seat::SECOND;
        match (built, broken) {
            (_, Some((marks @ 1.., name, other)))
                if is_breaker || built.is_none_or(|(own_marks, ..)| own_marks < marks) =>
            {
                format!("gets in the way of a {name} of {other}s")
            }
            (Some((1.., name, _)), _) => format!("adds to a {name} of {letter}s"),
            (Some(_), _) if is_breaker => "adds to no line that has been begun".into(),
            (Some(_), _) => self.starts_on(cell, letter),
            (None, _) => format!("is in no line that {letter}s can still fill"),
        }
    }
}
