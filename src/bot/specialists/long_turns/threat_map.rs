//! Finds the ways to finish a turn so that it is forcing.
//!
//! Only the few sets that are nearly full can become threats. They are copied out as bit masks, on
//! which a turn is tried many times faster than on the [`Board`]. The masks don't know that a mark
//! can make an exact line too long, so whoever plays such a turn must check it on the board.

use std::cmp::Reverse;

use super::board::{Board, CellIndex, Side};
use super::turns::{Turn, cells_per_mark};
use crate::bot::search::score::Score;

/// The most sequences of marks that are tried in one position.
const EFFORT: usize = 1024;
/// This is added to the gain of a turn that can't be blocked, so that it is tried first.
const UNBLOCKABLE: Score = 1 << 20;

/// Some of the cells in [`ThreatMap::points`], with a bit for each.
type Mask = u64;

struct ThreatMap<'a> {
    /// The free cells of the sets, each with its gain, best first.
    points: Vec<(Score, CellIndex)>,
    /// The gaps of each set. Every mark that is tried adds the sets that still matter after it, and
    /// removes them again.
    gaps: Vec<Mask>,
    per_turn: usize,
    /// How many cells are tried for each mark.
    width: usize,
    turn: Turn,
    /// The cells of each turn that has been found, so that it is listed in one order only.
    seen: Vec<Mask>,
    found: &'a mut Vec<Turn>,
}

/// Adds to `found` each forcing turn that begins with `start`, which is on the board already, and
/// has `marks` more marks.
pub(super) fn finish(board: &Board, side: Side, start: &Turn, marks: usize, found: &mut Vec<Turn>) {
    let per_turn = board.per_turn;
    let sets = || board.sets_within(side, per_turn + marks.min(per_turn));
    let mut cells = Vec::from_iter(sets().flat_map(|set| board.gaps(set)));
    cells.sort_unstable();
    cells.dedup();
    let mut points = Vec::from_iter(cells.into_iter().map(|cell| (board.gain(side, cell), cell)));
    points.sort_by_key(|&(gain, _)| Reverse(gain));
    points.truncate(Mask::BITS as usize);

    // A set that has a cell without a bit is left out.
    let bit_of = |cell| Some(1 << points.iter().position(|&(_, point)| point == cell)?);
    let gaps = sets().filter_map(|set| board.gaps(set).map(bit_of).sum::<Option<Mask>>()).collect();
    let (width, turn) = (cells_per_mark(EFFORT, marks), start.clone());
    ThreatMap { points, gaps, per_turn, width, turn, seen: Vec::new(), found }.add(0, 0, marks);
}

impl ThreatMap<'_> {
    /// Tries `marks` more marks after those on `taken`. The sets that matter begin at `first`.
    fn add(&mut self, first: usize, taken: Mask, marks: usize) {
        let end = self.gaps.len();
        if marks == 0 {
            return self.record_if_forcing(first, taken);
        }
        let candidates = self.gaps[first..].iter().fold(0, |all, gaps| all | gaps);
        for bit in bits(candidates).take(self.width) {
            for place in first..end {
                let gaps = self.gaps[place] & !bit;
                if (gaps.count_ones() as usize) < self.per_turn + marks {
                    self.gaps.push(gaps);
                }
            }
            let (gain, point) = self.points[bit.trailing_zeros() as usize];
            self.turn.push(point, gain);
            self.add(end, taken | bit, marks - 1);
            self.turn.pop(gain);
            self.gaps.truncate(end);
        }
    }

    fn record_if_forcing(&mut self, first: usize, taken: Mask) {
        let threats = &self.gaps[first..];
        if can_block(threats, 0, self.per_turn - 1) || self.seen.contains(&taken) {
            return;
        }
        let mut turn = self.turn.clone();
        if !can_block(threats, 0, self.per_turn) {
            turn.gain += UNBLOCKABLE;
        }
        self.seen.push(taken);
        self.found.push(turn);
    }
}

/// Whether `marks` marks, together with those on `blocked`, can block all the `threats`.
fn can_block(threats: &[Mask], blocked: Mask, marks: usize) -> bool {
    threats.iter().find(|&gaps| gaps & blocked == 0).is_none_or(|&gaps| {
        marks > 0 && bits(gaps).any(|bit| can_block(threats, blocked | bit, marks - 1))
    })
}

/// Each bit of `mask` by itself, lowest first.
fn bits(mut mask: Mask) -> impl Iterator<Item = Mask> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
