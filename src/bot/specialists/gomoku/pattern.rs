//! A line through a free cell, as the network sees it, and one table that gives both that and the
//! line's [`Shape`]s.
//!
//! Looking outwards from the cell, nothing matters beyond the first stone that differs from the
//! nearest: by then both sides are blocked. That leaves 57 half lines of four cells, and 1,653 lines.

use std::sync::{LazyLock, OnceLock};

use super::shape::{RADIUS, Shape, ShapeTable, View};
use crate::bot::specialists::network::Feature;
use crate::engine::FiveRule;

/// The cells in one direction, nearest first, two bits to each as in a [`View`].
type Half = usize;
const HALVES: usize = 1 << (2 * RADIUS);
const WALL: Half = 3;
/// The network doesn't see the last cell, which matters only for six in a row.
const SEEN: usize = RADIUS - 1;
/// More than the number of halves that differ in what matters, with the last cell.
const CLASSES: usize = 128;

/// Every half that differs in what matters to the network, in order.
static SEEN_HALVES: LazyLock<Vec<Half>> = LazyLock::new(|| distinct_halves(SEEN));

/// `half` with walls in place of all that doesn't matter, or is more than `length` cells away.
fn essence(half: Half, length: usize) -> Half {
    let cell = |distance: usize| half >> (2 * distance) & 3;
    let mut seen = 0;
    let open = (0..length).take_while(|&distance| {
        seen |= cell(distance);
        seen != WALL
    });
    (half | !0 << (2 * open.count())) % HALVES
}

fn distinct_halves(length: usize) -> Vec<Half> {
    (0..HALVES).filter(|&half| essence(half, length) == half).collect()
}

fn reversed(half: Half) -> Half {
    (0..RADIUS).fold(0, |reversed, distance| reversed << 2 | half >> (2 * distance) & 3)
}

fn place_in(halves: &[Half], half: Half, length: usize) -> usize {
    halves.binary_search(&essence(half, length)).expect("every essence is listed")
}

/// The feature for two of the [`SEEN_HALVES`]. It is the same whichever way the line is read.
fn feature([a, b]: [usize; 2]) -> Feature {
    Feature((a.max(b) * (a.max(b) + 1) / 2 + a.min(b)) as u16)
}

/// For each feature, the same line with the two sides' stones exchanged.
pub(crate) fn swapped_features() -> Vec<Feature> {
    const LOW_BITS: Half = HALVES / 3;
    let swap = |&half: &Half| (half & LOW_BITS) << 1 | half >> 1 & LOW_BITS;
    let swapped = SEEN_HALVES.iter().map(|half| place_in(&SEEN_HALVES, swap(half), SEEN));
    let swapped = &Vec::from_iter(swapped);
    (0..swapped.len())
        .flat_map(|a| (0..=a).map(move |b| feature([swapped[a], swapped[b]])))
        .collect()
}

#[derive(Clone, Copy)]
pub(super) struct Pattern {
    /// By side.
    pub(super) shapes: [Shape; 2],
    pub(super) feature: Feature,
}

pub(super) struct PatternTable {
    /// The class of the half of a view that is behind its centre, and of the half ahead.
    classes: [[u8; HALVES]; 2],
    patterns: Box<[[Pattern; CLASSES]; CLASSES]>,
}

impl PatternTable {
    pub(super) fn get(rule: FiveRule) -> &'static Self {
        static TABLES: [OnceLock<PatternTable>; 3] = [const { OnceLock::new() }; 3];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: FiveRule) -> Self {
        let length = if rule == FiveRule::Freestyle { SEEN } else { RADIUS };
        let (halves, shapes) = (distinct_halves(length), ShapeTable::get(rule));
        let seen = Vec::from_iter(halves.iter().map(|&half| place_in(&SEEN_HALVES, half, SEEN)));
        let pattern = |behind: usize, ahead: usize| {
            let [behind, ahead] = [behind, ahead].map(|class| class.min(halves.len() - 1));
            let view = (reversed(halves[behind]) | halves[ahead] << (2 * RADIUS + 2)) as View;
            let shapes = [0, 1].map(|side| shapes.shape(view, side));
            Pattern { shapes, feature: feature([seen[behind], seen[ahead]]) }
        };
        let rows = (0..CLASSES).map(|behind| std::array::from_fn(|ahead| pattern(behind, ahead)));
        let class = |half| place_in(&halves, half, length) as u8;
        Self {
            classes: [
                std::array::from_fn(|half| class(reversed(half))),
                std::array::from_fn(class),
            ],
            patterns: Vec::from_iter(rows).try_into().ok().expect("there is a row for each class"),
        }
    }

    #[inline(always)]
    pub(super) fn pattern(&self, view: View) -> Pattern {
        let behind = self.classes[0][view as usize % HALVES];
        let ahead = self.classes[1][(view >> (2 * RADIUS + 2)) as usize % HALVES];
        self.patterns[usize::from(behind) % CLASSES][usize::from(ahead) % CLASSES]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_pattern_leaves_out_of_a_line_never_changes_its_shapes() {
        for rule in FiveRule::ALL {
            let (patterns, shapes) = (PatternTable::get(rule), ShapeTable::get(rule));
            for (behind, ahead) in (0..HALVES).flat_map(|a| (0..HALVES).map(move |b| (a, b))) {
                let view = (behind | ahead << (2 * RADIUS + 2)) as View;
                let expected = [0, 1].map(|side| shapes.shape(view, side));
                assert_eq!(patterns.pattern(view).shapes, expected, "{rule:?} {view:b}");
            }
        }
    }

    #[test]
    fn swapping_the_sides_twice_gives_the_same_line() {
        let swapped = swapped_features();
        assert_eq!(swapped.len(), 1_653);
        let twice = swapped.iter().map(|once| usize::from(swapped[usize::from(once.0)].0));
        assert!(twice.eq(0..swapped.len()));
    }
}
