//! Who wins a reduced game, where that can be told without a search.

use super::layout::{Cells, each_cell};
use super::live_sets::{ReducedGame, Side};

/// The weight of a full set. Each cell that a set lacks halves its weight.
const FULL: u32 = 1 << 16;

pub(super) enum Evaluation {
    WonBy(Side),
    /// The attacker's chances: at least 1, and the more the better.
    Open {
        danger: f32,
    },
}

pub(super) fn evaluate(game: &ReducedGame) -> Evaluation {
    let mover = game.mover();
    let (own, theirs) = (Threats::of(game, mover), Threats::of(game, mover.other()));
    if own.wins != 0
        || (own.forks != 0 && theirs.wins & !own.forks == 0 && theirs.wins.count_ones() < 2)
    {
        return Evaluation::WonBy(mover);
    }
    if theirs.wins.count_ones() > 1 {
        return Evaluation::WonBy(mover.other());
    }
    // The Erdős–Selfridge theorem: a defender who always takes the heaviest cell never lets the
    // total weight grow. If the total is below that of one full set, no set is ever filled.
    match weight_for_defender(game) {
        ..FULL => Evaluation::WonBy(Side::Defender),
        weight => Evaluation::Open { danger: weight as f32 / FULL as f32 },
    }
}

/// The most that the attacker's sets can weigh when the defender is next to move.
fn weight_for_defender(game: &ReducedGame) -> u32 {
    let total: u32 = game.needs(Side::Attacker).map(weight).sum();
    let gain = (game.mover() == Side::Attacker).then(|| weights(game).into_iter().max());
    total + gain.flatten().unwrap_or(0)
}

fn weight(need: Cells) -> u32 {
    FULL >> need.count_ones().min(FULL.ilog2())
}

/// By cell: the weight of the attacker's sets through it.
pub(super) fn weights(game: &ReducedGame) -> [u32; Cells::BITS as usize] {
    let mut weights = [0; _];
    for need in game.needs(Side::Attacker) {
        let weight = weight(need);
        each_cell(need).for_each(|cell| weights[cell] += weight);
    }
    weights
}

#[derive(Default)]
struct Threats {
    /// Cells that fill a set.
    wins: Cells,
    /// Cells that make two such cells.
    forks: Cells,
}

impl Threats {
    fn of(game: &ReducedGame, side: Side) -> Self {
        let (mut threats, mut in_a_pair) = (Self::default(), 0);
        // No two live sets lack the same cells, so two pairs that share a cell make two different
        // wins.
        for need in game.needs(side) {
            let rest = need & (need - 1);
            if rest == 0 {
                threats.wins |= need;
            } else if rest & (rest - 1) == 0 {
                threats.forks |= in_a_pair & need;
                in_a_pair |= need;
            }
        }
        threats
    }
}
