//! Traps: positions in which the side to move loses at once, whatever it plays.

use super::{Idea, above, has_plain_threats, playable_threats, threats_of, winning_moves};
use crate::engine::{Cell, Game, Move, Seat};

pub(super) struct Trap {
    pub(super) idea: Idea,
    pub(super) cells: Vec<Cell>,
    /// The defender's move and, unless that ends the game, the attacker's winning reply.
    pub(super) ending: Vec<Move>,
}

/// The trap in which `attacker` has caught the side to move, if it has. Where there are several ways
/// for the game to end, the moves that are `expected` are preferred.
pub(super) fn find(game: &Game, attacker: Seat, expected: &[Move]) -> Option<Trap> {
    if game.status().turn() == Some(attacker) || !winning_moves(game).is_empty() {
        return None;
    }
    let (rules, legal) = (game.rules(), game.legal_moves());
    let playable =
        if has_plain_threats(game) { playable_threats(game, attacker) } else { Vec::new() };
    let (idea, mut cells) = match playable[..] {
        [_, _, ..] => (Idea::Fork, playable),
        [cell] if !legal.contains(&Move::at(cell)) => (Idea::Forbidden, playable),
        [cell] if rules.has_gravity() && threats_of(game, attacker).contains(&above(cell)) => {
            (Idea::Stacked, vec![cell, above(cell)])
        }
        [_] => return None,
        [] => {
            let idea =
                [Idea::Zugzwang, Idea::Send].into_iter().find(|idea| idea.occurs_in(rules))?;
            (idea, where_each_move_loses(game, attacker)?)
        }
    };

    let blocks = cells.iter().map(|&cell| Move::at(cell));
    let defences = expected.first().copied().into_iter().chain(blocks).chain(legal);
    let ending = defences.into_iter().find_map(|defence| {
        let endings = endings_after(game, attacker, defence);
        endings.iter().find(|ending| *ending == expected).or(endings.first()).cloned()
    })?;
    if idea == Idea::Fork {
        // Of three threats or more, the two that are played are named.
        cells.sort_by_key(|&cell| !ending.contains(&Move::at(cell)));
        cells.truncate(2);
        cells.sort();
    }
    Some(Trap { idea, cells, ending })
}

/// The cells on which the game would end, if `attacker` wins at once after every legal move.
fn where_each_move_loses(game: &Game, attacker: Seat) -> Option<Vec<Cell>> {
    let mut cells = Vec::new();
    for defence in game.legal_moves() {
        let endings = endings_after(game, attacker, defence);
        if endings.is_empty() {
            return None;
        }
        cells.extend(endings.iter().filter_map(|ending| ending.last()).map(|last| last.cell()));
    }
    cells.sort();
    cells.dedup();
    Some(cells)
}

/// Each way in which `attacker` wins at once if `defence` is played, as a line that starts with it.
fn endings_after(game: &Game, attacker: Seat, defence: Move) -> Vec<Vec<Move>> {
    let mut after = game.without_undone();
    if after.play(defence).is_err() {
        Vec::new()
    } else if after.status().winner() == Some(attacker) {
        vec![vec![defence]]
    } else if after.status().turn() == Some(attacker) {
        winning_moves(&after).into_iter().map(|win| vec![defence, win]).collect()
    } else {
        Vec::new()
    }
}
