//! The plies that are left for a win, and whose they are. A turn may have several.

use crate::engine::Game;

#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    pub(super) plies: u32,
    /// Whether the next ply is the attacker's.
    pub(super) attacks: bool,
    /// The plies that remain of this turn.
    pub(super) left_in_turn: u32,
    pub(super) per_turn: u32,
}

impl Deadline {
    pub(super) fn new(game: &Game, attacks: bool, plies: u32) -> Self {
        let left_in_turn = (1..).take_while(|&ply| game.own_moves_among(ply) == ply).count() as u32;
        Self { plies, attacks, left_in_turn, per_turn: per_turn(game) }
    }

    /// The latest one by which the attacker has made no more than so many moves. It takes in the
    /// rival's turn after the last of them, in which a game of misère ends.
    pub(super) fn after_moves(game: &Game, attacks: bool, moves: u32) -> Self {
        let mut deadline = Self::new(game, attacks, 0);
        while deadline.within(deadline.plies + 1).moves() <= moves {
            deadline.plies += 1;
        }
        deadline
    }

    pub(super) fn within(self, plies: u32) -> Self {
        Self { plies, ..self }
    }

    /// The same deadline, a ply later.
    pub(super) fn next(self) -> Self {
        let plies = self.plies.saturating_sub(1);
        match self.left_in_turn {
            1 => Self { plies, attacks: !self.attacks, left_in_turn: self.per_turn, ..self },
            left => Self { plies, left_in_turn: left - 1, ..self },
        }
    }

    /// How many of the plies are the attacker's.
    pub(super) fn moves(self) -> u32 {
        let (later, round) = (self.plies.saturating_sub(self.left_in_turn), 2 * self.per_turn);
        let movers = self.plies.min(self.left_in_turn)
            + later / round * self.per_turn
            + (later % round).saturating_sub(self.per_turn);
        if self.attacks { movers } else { self.plies - movers }
    }

    /// Without the rival's plies at its end.
    pub(super) fn at_last_move(mut self) -> Self {
        while self.plies > 0 && self.within(self.plies - 1).moves() == self.moves() {
            self.plies -= 1;
        }
        self
    }
}

/// The moves in a full turn.
pub(super) fn per_turn(game: &Game) -> u32 {
    game.rules().as_grid().map_or(1, |grid| grid.variations.turns.each.into())
}
