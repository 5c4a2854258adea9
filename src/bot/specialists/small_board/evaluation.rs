//! Tells who succeeds in a position without a search, where that is possible: by immediate threats,
//! or by the Erdős–Selfridge potential. The *attacker* succeeds by filling a winning set, and the
//! *defender* by preventing that.
//!
//! The *weight* of a winning set is ½ to the power of the cells that it lacks, and the *potential*
//! is the total weight of the attacker's sets. A defender who always takes the cell with the most
//! weight through it never lets the potential grow from one of its turns to the next. So if the
//! potential is below 1, the weight of a full set, the attacker never fills a set.

use super::layout::{Cells, each_cell};
use super::live_sets::{LiveSetPosition, Side};

/// The weight of a full set. Weights are fixed-point numbers, in which this stands for 1.
const FULL_WEIGHT: u32 = 1 << 16;

pub(super) enum Evaluation {
    /// This side succeeds: the attacker wins, or the defender stops it from winning.
    WonBy(Side),
    /// Only a search can tell. `potential` is at least 1, and the higher it is, the better for the
    /// attacker.
    Open { potential: f32 },
}

/// Who succeeds in `position`, or else how promising it is for the attacker.
pub(super) fn evaluate(position: &LiveSetPosition) -> Evaluation {
    let mover = position.mover();
    let (own, theirs) = (Threats::of(position, mover), Threats::of(position, mover.other()));
    // A fork wins unless the opponent has a win at once that the forking move doesn't block.
    let fork_wins = own.forks != 0 && theirs.wins & !own.forks == 0 && theirs.wins.count_ones() < 2;
    if own.wins != 0 || fork_wins {
        return Evaluation::WonBy(mover);
    }
    if theirs.wins.count_ones() > 1 {
        return Evaluation::WonBy(mover.other());
    }
    match potential_at_defenders_turn(position) {
        ..FULL_WEIGHT => Evaluation::WonBy(Side::Defender),
        weight => Evaluation::Open { potential: weight as f32 / FULL_WEIGHT as f32 },
    }
}

/// The highest that the potential can be when the defender is next to move. A move of the
/// attacker's doubles the weight of each set through its cell.
fn potential_at_defenders_turn(position: &LiveSetPosition) -> u32 {
    let total: u32 = position.missing_cells(Side::Attacker).map(weight).sum();
    match position.mover() {
        Side::Attacker => total + weights(position).into_iter().max().unwrap_or(0),
        Side::Defender => total,
    }
}

/// The weight of a set that lacks the cells `missing`.
fn weight(missing: Cells) -> u32 {
    FULL_WEIGHT >> missing.count_ones().min(FULL_WEIGHT.ilog2())
}

/// For each cell, the total weight of the attacker's sets through it.
pub(super) fn weights(position: &LiveSetPosition) -> [u32; Cells::BITS as usize] {
    let mut weights = [0; _];
    for missing in position.missing_cells(Side::Attacker) {
        let weight = weight(missing);
        each_cell(missing).for_each(|cell| weights[cell] += weight);
    }
    weights
}

/// One side's moves that win at once, or that threaten to win on two cells.
#[derive(Default)]
struct Threats {
    /// Cells that fill a set.
    wins: Cells,
    /// Cells that create two different winning cells at once.
    forks: Cells,
}

impl Threats {
    fn of(position: &LiveSetPosition, side: Side) -> Self {
        let (mut threats, mut in_a_pair) = (Self::default(), 0);
        // `in_a_pair` collects the cells of the sets that lack two. No two live sets lack the same
        // cells, so a cell that is in two such sets is a fork.
        for missing in position.missing_cells(side) {
            // `x & (x - 1)` is `x` without its lowest bit, so these test for one cell and for two.
            let rest = missing & (missing - 1);
            if rest == 0 {
                threats.wins |= missing;
            } else if rest & (rest - 1) == 0 {
                threats.forks |= in_a_pair & missing;
                in_a_pair |= missing;
            }
        }
        threats
    }
}
