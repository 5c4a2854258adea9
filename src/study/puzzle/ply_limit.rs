//! Converts between plies and the attacker's own moves, in games where a turn may have several.
//!
//! A ply is one move by either seat. The attacker is the seat that tries to win, and the defender
//! is the other.

use crate::engine::Game;

/// The plies that are left for the attacker's win, and which seat plays each of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlyLimit {
    pub(super) plies: u32,
    pub(super) attacker_to_move: bool,
    /// The moves that remain of the turn in progress, which is at least one.
    pub(super) left_in_turn: u32,
    /// The moves in each later turn.
    pub(super) moves_per_turn: u32,
}

impl PlyLimit {
    pub(super) fn new(game: &Game, attacker_to_move: bool, plies: u32) -> Self {
        // The turn lasts for as long as every ply belongs to the seat that is to move.
        let left_in_turn = (1..).take_while(|&ply| game.own_moves_among(ply) == ply).count() as u32;
        Self { plies, attacker_to_move, left_in_turn, moves_per_turn: moves_per_turn(game) }
    }

    /// The limit for a win in `moves` moves by the seat that is to move.
    pub(super) fn for_own_win(game: &Game, moves: u32) -> Self {
        Self::for_moves(game, true, moves)
    }

    /// The limit for a win in `moves` moves by the seat that is not to move.
    pub(super) fn for_rivals_win(game: &Game, moves: u32) -> Self {
        Self::for_moves(game, false, moves)
    }

    /// The longest limit that gives the attacker at most `moves` moves. It includes the defender's
    /// turn after the last of them, because a game of misère ends on the loser's move.
    fn for_moves(game: &Game, attacker_to_move: bool, moves: u32) -> Self {
        let mut limit = Self::new(game, attacker_to_move, 0);
        while limit.with_plies(limit.plies + 1).attacker_moves() <= moves {
            limit.plies += 1;
        }
        limit
    }

    pub(super) fn with_plies(self, plies: u32) -> Self {
        Self { plies, ..self }
    }

    /// What is left of this limit once the next ply has been played.
    pub(super) fn after_one_ply(self) -> Self {
        let mut next = self.with_plies(self.plies.saturating_sub(1));
        next.left_in_turn -= 1;
        if next.left_in_turn == 0 {
            next.attacker_to_move = !self.attacker_to_move;
            next.left_in_turn = self.moves_per_turn;
        }
        next
    }

    /// How many of the plies the attacker plays.
    pub(super) fn attacker_moves(self) -> u32 {
        // After the turn in progress come rounds of two turns. The seat that is to move now has the
        // second turn of each round.
        let later_plies = self.plies.saturating_sub(self.left_in_turn);
        let plies_per_round = 2 * self.moves_per_turn;
        let in_this_turn = self.plies.min(self.left_in_turn);
        let in_full_rounds = later_plies / plies_per_round * self.moves_per_turn;
        let in_last_round = (later_plies % plies_per_round).saturating_sub(self.moves_per_turn);
        let by_mover = in_this_turn + in_full_rounds + in_last_round;
        if self.attacker_to_move { by_mover } else { self.plies - by_mover }
    }

    /// This limit without the defender's plies at its end.
    pub(super) fn ending_with_attacker(mut self) -> Self {
        let moves = self.attacker_moves();
        while self.plies > 0 && self.with_plies(self.plies - 1).attacker_moves() == moves {
            self.plies -= 1;
        }
        self
    }
}

/// The moves in a full turn, such as two in Connect6.
pub(super) fn moves_per_turn(game: &Game) -> u32 {
    game.rules().as_grid().map_or(1, |grid| grid.variations.turns.each.into())
}
