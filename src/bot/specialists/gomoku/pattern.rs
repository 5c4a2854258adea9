//! The neural network's [`Feature`] for a line through a free cell, and one look-up table that
//! gives both that feature and the line's [`Shape`]s.
//!
//! A line is two *halves*, one on either side of the cell. Looking outwards along a half, nothing
//! matters beyond the edge, or beyond the first stone that differs in colour from the nearest
//! stone: by then both sides are blocked. That leaves 57 distinct halves of four cells, and 1,653
//! unordered pairs of them, each of which is a feature.

use std::sync::{LazyLock, OnceLock};

use super::shape::{LineView, RADIUS, Shape, ShapeTable};
use crate::bot::specialists::network::Feature;
use crate::engine::FiveRule;

/// The [`RADIUS`] cells on one side of a cell, nearest first, two bits to each as in a
/// [`LineView`].
type HalfLine = usize;
/// The number of values that a [`HalfLine`] can take.
const HALVES: usize = 1 << (2 * RADIUS);
/// A cell with both bits set, which blocks both sides.
const WALL: HalfLine = 3;
/// How many cells of a half the network sees. The fifth matters only for six in a row.
const NETWORK_RADIUS: usize = RADIUS - 1;
/// A *class* is a set of halves with the same [`canonical`] form. The number of classes is below
/// this limit.
const CLASSES: usize = 128;

/// The canonical halves that the network can tell apart, in ascending order.
static NETWORK_HALVES: LazyLock<Vec<HalfLine>> = LazyLock::new(|| distinct_halves(NETWORK_RADIUS));

/// `half` with walls in place of every cell that doesn't matter, or is more than `length` away.
fn canonical(half: HalfLine, length: usize) -> HalfLine {
    let cell = |distance: usize| half >> (2 * distance) & 3;
    // `contents` is the OR of the cells so far. It has both bits set, like a wall, once the half
    // has reached the edge or has a stone of each side.
    let mut contents = 0;
    let open = (0..length).take_while(|&distance| {
        contents |= cell(distance);
        contents != WALL
    });
    let walls = !0 << (2 * open.count());
    (half | walls) % HALVES
}

/// Every canonical half of `length` cells, in ascending order.
fn distinct_halves(length: usize) -> Vec<HalfLine> {
    (0..HALVES).filter(|&half| canonical(half, length) == half).collect()
}

/// `half` with its cells in the opposite order, as a view holds those behind its centre.
fn reversed(half: HalfLine) -> HalfLine {
    (0..RADIUS).fold(0, |reversed, distance| reversed << 2 | half >> (2 * distance) & 3)
}

/// The index of `half`'s canonical form in `halves`, which is `distinct_halves(length)`.
fn index_among(halves: &[HalfLine], half: HalfLine, length: usize) -> usize {
    halves.binary_search(&canonical(half, length)).expect("every canonical half is listed")
}

/// The feature for two indices into [`NETWORK_HALVES`]. It numbers the unordered pairs, so a line
/// has the same feature whichever way it is read.
fn feature([a, b]: [usize; 2]) -> Feature {
    Feature((a.max(b) * (a.max(b) + 1) / 2 + a.min(b)) as u16)
}

/// For each feature, the feature of the same line with the two sides' stones exchanged.
pub(crate) fn side_swapped_features() -> Vec<Feature> {
    // The low bit of every cell: 0b0101010101. Swapping each cell's two bits exchanges the sides.
    const LOW_BITS: HalfLine = HALVES / 3;
    let swap = |&half: &HalfLine| (half & LOW_BITS) << 1 | half >> 1 & LOW_BITS;
    let swapped =
        NETWORK_HALVES.iter().map(|half| index_among(&NETWORK_HALVES, swap(half), NETWORK_RADIUS));
    let swapped = &Vec::from_iter(swapped);
    (0..swapped.len())
        .flat_map(|a| (0..=a).map(move |b| feature([swapped[a], swapped[b]])))
        .collect()
}

/// All that the board needs to know about one line through a free cell.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    /// What a stone of each side would make on the cell.
    pub(super) shapes: [Shape; 2],
    pub(super) feature: Feature,
}

/// Looks up the [`Pattern`] of any line.
pub(super) struct PatternTable {
    /// The class of each half: first for the half behind a view's centre, then for the half ahead.
    classes: [[u8; HALVES]; 2],
    /// Indexed by the class behind and the class ahead.
    patterns: Box<[[Pattern; CLASSES]; CLASSES]>,
}

impl PatternTable {
    /// The table for `rule`, which is built on first use.
    pub(super) fn get(rule: FiveRule) -> &'static Self {
        static TABLES: [OnceLock<PatternTable>; 3] = [const { OnceLock::new() }; 3];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: FiveRule) -> Self {
        // The fifth cell of a half matters only under a rule in which six in a row may not win.
        let length = if rule == FiveRule::Freestyle { NETWORK_RADIUS } else { RADIUS };
        let (halves, shapes) = (distinct_halves(length), ShapeTable::get(rule));
        let network_index = Vec::from_iter(
            halves.iter().map(|&half| index_among(&NETWORK_HALVES, half, NETWORK_RADIUS)),
        );
        let pattern = |behind: usize, ahead: usize| {
            // The table has more rows and columns than classes. The spare ones are never read.
            let [behind, ahead] = [behind, ahead].map(|class| class.min(halves.len() - 1));
            let view = (reversed(halves[behind]) | halves[ahead] << (2 * RADIUS + 2)) as LineView;
            let shapes = [0, 1].map(|side| shapes.shape(view, side));
            Pattern { shapes, feature: feature([network_index[behind], network_index[ahead]]) }
        };
        let rows = (0..CLASSES).map(|behind| std::array::from_fn(|ahead| pattern(behind, ahead)));
        let class = |half| index_among(&halves, half, length) as u8;
        Self {
            classes: [
                std::array::from_fn(|half| class(reversed(half))),
                std::array::from_fn(class),
            ],
            patterns: Vec::from_iter(rows).try_into().ok().expect("there is a row for each class"),
        }
    }

    #[inline(always)]
    pub(super) fn pattern(&self, view: LineView) -> Pattern {
        let behind = self.classes[0][view as usize % HALVES];
        let ahead = self.classes[1][(view >> (2 * RADIUS + 2)) as usize % HALVES];
        // The remainders change nothing, but spare the bounds checks.
        self.patterns[usize::from(behind) % CLASSES][usize::from(ahead) % CLASSES]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_table_gives_the_same_shapes_as_the_shape_table_for_every_line() {
        for rule in FiveRule::ALL {
            let (patterns, shapes) = (PatternTable::get(rule), ShapeTable::get(rule));
            for (behind, ahead) in (0..HALVES).flat_map(|a| (0..HALVES).map(move |b| (a, b))) {
                let view = (behind | ahead << (2 * RADIUS + 2)) as LineView;
                let expected = [0, 1].map(|side| shapes.shape(view, side));
                assert_eq!(patterns.pattern(view).shapes, expected, "{rule:?} {view:b}");
            }
        }
    }

    #[test]
    fn swapping_the_sides_twice_gives_the_same_line() {
        let swapped = side_swapped_features();
        assert_eq!(swapped.len(), 1_653);
        let twice = swapped.iter().map(|once| usize::from(swapped[usize::from(once.0)].0));
        assert!(twice.eq(0..swapped.len()));
    }
}
