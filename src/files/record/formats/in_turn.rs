//! Plays a diagram's stones as moves, for where a game can't start from them.

use crate::engine::{Cell, Game, Move, Rejected};

/// Plays the black and the white `stones` in turn. In renju their order matters, so a stone is put
/// off for as long as its point is forbidden.
pub(super) fn play(game: &mut Game, mut stones: [Vec<Cell>; 2]) -> Result<(), Rejected> {
    let counts = stones.each_ref().map(Vec::len);
    while stones.iter().any(|unplayed| !unplayed.is_empty()) {
        let mover = game.status().turn().ok_or(Rejected::GameOver)?;
        let unplayed = stones.get_mut(mover.index()).filter(|unplayed| !unplayed.is_empty());
        let unplayed = unplayed.ok_or_else(|| not_reachable(counts))?;
        // This plays the first of the mover's stones that is legal.
        if let Some(index) = unplayed.iter().position(|&cell| game.play(Move::at(cell)).is_ok()) {
            unplayed.remove(index);
        } else {
            // No stone is legal. Trying the first one again fails, and gives the reason.
            game.play(Move::at(unplayed[0]))?;
        }
    }
    Ok(())
}

pub(super) fn not_reachable([black, white]: [usize; 2]) -> Rejected {
    let stones = format!("the setup stones, {black} black and {white} white,");
    Rejected::Illegal(format!("{stones} are no position that moves in turn can reach"))
}
