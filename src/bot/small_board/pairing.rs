//! Pairing strategies. If there are pairs of cells, no two overlapping, such that every one of the
//! attacker's sets holds a pair, the defender answers each cell with its partner and never loses.

use std::cmp::Reverse;

use super::layout::{Cells, each_cell};

/// Whether one greedy pass finds such pairs, given the cells that each set lacks. It may miss some,
/// which only costs a search.
pub(super) fn has_pairing(needs: impl Iterator<Item = Cells>) -> bool {
    let mut needs: Vec<Cells> = needs.collect();
    // The set with the fewest cells goes first.
    while let Some(&tightest) = needs.iter().min_by_key(|need| need.count_ones()) {
        let Some(pair) = pairs_in(tightest).max_by_key(|&pair| merit(pair, &needs)) else {
            return false;
        };
        needs.retain(|need| need & pair != pair);
        needs.iter_mut().for_each(|need| *need &= !pair);
    }
    true
}

fn pairs_in(cells: Cells) -> impl Iterator<Item = Cells> {
    each_cell(cells).flat_map(move |a| each_cell(cells & !1 << a).map(move |b| 1 << a | 1 << b))
}

/// A good pair lies within many sets, and takes cells from few others, especially small ones.
fn merit(pair: Cells, needs: &[Cells]) -> Reverse<i32> {
    let harm = |&need: &Cells| match (need & pair, need.count_ones()) {
        (0, _) => 0,
        (shared, _) if shared == pair => -8,
        (_, ..=2) => 1000,
        (_, 3) => 6,
        (_, 4) => 3,
        _ => 2,
    };
    Reverse(needs.iter().map(harm).sum())
}
