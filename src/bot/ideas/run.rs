//! Runs in five in a row: attacks in which the defender never gets a free move.
//!
//! A *four* is a threat to make five. A *three* is a threat to make a fork of two fours, which is
//! most often the open four.

use super::{Idea, threats_of, winning_moves};
use crate::engine::variant::{WinningSet, winning_sets};
use crate::engine::{Cell, Game, Move, Seat};

pub(super) struct Run {
    /// [`Idea::Fours`] or [`Idea::Threats`].
    pub(super) idea: Idea,
    /// The moves of both sides, from the run's first to the fork.
    pub(super) plies: usize,
    /// The attacker's moves among those, apart from any that only block a four of the defender's.
    pub(super) cells: Vec<Cell>,
}

/// The run that has led to the fork which `attacker` has just made in `game`, looking back by no
/// more than `most_plies`. A fork alone is no run, and nor is one that was made in place of a win.
pub(super) fn leading_to(game: &Game, attacker: Seat, most_plies: usize) -> Option<Run> {
    let grid = game.rules().as_grid().filter(|_| Idea::Fours.occurs_in(game.rules()))?;
    let (sets, mut position, mut run) = (winning_sets(grid), game.clone(), None);
    let (mut idea, mut cells) = (Idea::Fours, vec![game.last_move()?.cell()]);
    position.seek(game.history().len() - 1);
    if !threats_of(&position, attacker).is_empty() {
        return None;
    }
    for plies in (3..=most_plies).step_by(2) {
        position.seek(game.history().len() - plies);
        let was_threatened = position.threats().iter().any(|&(seat, _)| seat != attacker);
        // A move is no part of a run if the attacker could have won in its place.
        if !threats_of(&position, attacker).is_empty() {
            break;
        }
        position.seek(game.history().len() - plies + 1);
        // A move that lets the defender win at once forces nothing, and so is no part of a run.
        if !winning_moves(&position).is_empty() {
            break;
        }
        if threats_of(&position, attacker).is_empty() {
            // The move must make the three, unless it had to block a four.
            let cell = position.last_move()?.cell();
            let in_play = sets.iter().filter(|set| was_threatened || set.cells.contains(&cell));
            if !has_a_three(&position, attacker, in_play) {
                break;
            }
            idea = Idea::Threats;
            if was_threatened {
                continue;
            }
        }
        cells.insert(0, position.last_move()?.cell());
        run = Some(Run { idea, plies, cells: cells.clone() });
    }
    run
}

/// Whether `attacker` could make a fork by a stone in one of `sets`, if it were to move again.
fn has_a_three<'a>(
    game: &Game,
    attacker: Seat,
    sets: impl Iterator<Item = &'a WinningSet>,
) -> bool {
    let Ok(again) = Game::arranged(game.rules().without_set_up(), game.placements(), attacker)
    else {
        return false;
    };
    let is_own = |cell: &Cell| game.mark(*cell).is_some_and(|mark| mark.seat() == attacker);
    // Only a stone in a set that lacks two can make a four.
    let lacking_two = sets.filter(|set| set.cells.iter().filter(|cell| !is_own(cell)).count() == 2);
    let makes_a_fork = |&cell: &Cell| {
        let mut trial = again.clone();
        trial.play(Move::at(cell)).is_ok() && threats_of(&trial, attacker).len() >= 2
    };
    lacking_two.flat_map(|set| &set.cells).filter(|cell| !is_own(cell)).any(makes_a_fork)
}
