//! What a stone on a free cell would make along one line, for every way that the line can look.

use std::sync::OnceLock;

use crate::engine::FiveRule;

/// How far a line matters on either side of a cell: four cells for a five, and one more to tell
/// it from a six.
pub(super) const RADIUS: usize = 5;

/// What a stone would make along one line. One more stone makes an open shape the next open shape,
/// and a closed shape only the next closed shape. A wide shape is an open one with more ways to
/// grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// No five can pass through the cell.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    WideTwo,
    ClosedThree,
    OpenThree,
    WideThree,
    /// One cell would then make five.
    Four,
    /// Two cells would.
    OpenFour,
    Five,
}

impl Shape {
    pub(super) const ALL: [Self; 12] = [
        Self::Dead,
        Self::ClosedOne,
        Self::OpenOne,
        Self::ClosedTwo,
        Self::OpenTwo,
        Self::WideTwo,
        Self::ClosedThree,
        Self::OpenThree,
        Self::WideThree,
        Self::Four,
        Self::OpenFour,
        Self::Five,
    ];

    /// The shape that one more stone turns into `self`, on any of `ways` cells.
    fn less_a_stone(self, ways: usize) -> Self {
        match self {
            Self::Five if ways > 1 => Self::OpenFour,
            Self::Five => Self::Four,
            Self::OpenFour if ways > 1 => Self::WideThree,
            Self::OpenFour => Self::OpenThree,
            Self::Four => Self::ClosedThree,
            Self::WideThree if ways > 1 => Self::WideTwo,
            Self::WideThree | Self::OpenThree => Self::OpenTwo,
            Self::ClosedThree => Self::ClosedTwo,
            Self::WideTwo | Self::OpenTwo => Self::OpenOne,
            Self::ClosedTwo => Self::ClosedOne,
            Self::OpenOne | Self::ClosedOne | Self::Dead => Self::Dead,
        }
    }
}

/// One side's stones in one direction from a cell: a bit for each, nearest first. The top bit marks
/// where the other side, the edge or [`RADIUS`] ends the line. Nothing beyond that matters, which
/// keeps the tables small.
type Arm = u8;
const ARMS: usize = 2 << RADIUS;

/// A line through a cell, as [`Lines`](super::lines::Lines) packs it, from `RADIUS` cells behind.
pub(super) type View = u64;
const HALF_VIEWS: usize = 1 << (2 * RADIUS);

/// The shape that every pair of arms makes, under one rule on six in a row.
#[derive(Clone)]
struct Shapes([[Shape; ARMS]; ARMS]);

impl Shapes {
    fn new(exact: bool) -> Self {
        let mut shapes = Self([[Shape::Dead; ARMS]; ARMS]);
        // Adding a stone makes an arm a greater number, so counting down classifies it first.
        for behind in (1..ARMS as Arm).rev() {
            for ahead in (1..ARMS as Arm).rev() {
                shapes.0[usize::from(behind)][usize::from(ahead)] =
                    shapes.classify([behind, ahead], exact);
            }
        }
        shapes
    }

    fn classify(&self, arms: [Arm; 2], exact: bool) -> Shape {
        match run(arms) {
            5 => Shape::Five,
            6.. if exact => Shape::Dead,
            6.. => Shape::Five,
            _ => {
                let grown = || growths(arms).map(|(_, arms)| self.of(arms));
                let best = grown().max().unwrap_or(Shape::Dead);
                best.less_a_stone(grown().filter(|&shape| shape == best).count())
            }
        }
    }

    #[inline]
    fn of(&self, [behind, ahead]: [Arm; 2]) -> Shape {
        self.0[usize::from(behind) % ARMS][usize::from(ahead) % ARMS]
    }
}

/// The shape of every line, for each side.
pub(super) struct ShapeTable {
    /// Each side's arm, for the half of a view that is behind the cell and the half ahead.
    arms: [[[Arm; 2]; HALF_VIEWS]; 2],
    shapes: [Shapes; 2],
}

impl ShapeTable {
    pub(super) fn get(rule: FiveRule) -> &'static Self {
        static TABLES: [OnceLock<ShapeTable>; 3] = [const { OnceLock::new() }; 3];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: FiveRule) -> Self {
        let arms = [false, true].map(|is_ahead| {
            std::array::from_fn(|half| [0, 1].map(|side| arm(half, is_ahead, side)))
        });
        let first = Shapes::new(rule != FiveRule::Freestyle);
        let second = if rule == FiveRule::Renju { Shapes::new(false) } else { first.clone() };
        Self { arms, shapes: [first, second] }
    }

    #[inline]
    fn arms(&self, view: View, side: usize) -> [Arm; 2] {
        let (behind, ahead) = (view as usize, view as usize >> (2 * RADIUS + 2));
        [self.arms[0][behind % HALF_VIEWS][side], self.arms[1][ahead % HALF_VIEWS][side]]
    }

    /// What `side` would make at the centre of `view`.
    #[inline]
    pub(super) fn shape(&self, view: View, side: usize) -> Shape {
        self.shapes[side].of(self.arms(view, side))
    }

    /// The steps from the centre to the cells on which `side` could then make five.
    pub(super) fn completions(&self, view: View, side: usize) -> impl Iterator<Item = isize> {
        let shapes = &self.shapes[side];
        growths(self.arms(view, side))
            .filter_map(|(steps, arms)| (shapes.of(arms) == Shape::Five).then_some(steps))
    }

    /// The steps to those on which it could then make four in a row, with a five at either end.
    pub(super) fn straight_fours(&self, view: View, side: usize) -> impl Iterator<Item = isize> {
        let (shapes, arms) = (&self.shapes[side], self.arms(view, side));
        // A line that is such a four already is no three.
        growths(arms).filter(move |_| run(arms) < 4).filter_map(|(steps, arms)| {
            (shapes.of(arms) == Shape::OpenFour && run(arms) == 4).then_some(steps)
        })
    }

    /// How many stones in a row `side` would have.
    pub(super) fn run(&self, view: View, side: usize) -> u32 {
        run(self.arms(view, side))
    }

    /// How many stones `side` has on the line, as far as it is open. None count if five don't fit.
    pub(super) fn helpers(&self, view: View, side: usize) -> u32 {
        let [behind, ahead] = self.arms(view, side);
        let fits = behind.ilog2() + ahead.ilog2() >= 4;
        if fits { behind.count_ones() + ahead.count_ones() - 2 } else { 0 }
    }
}

/// The length of the unbroken row through the centre.
fn run(arms: [Arm; 2]) -> u32 {
    1 + arms.map(|arm| arm.trailing_ones().min(arm.ilog2())).iter().sum::<u32>()
}

/// Each free cell that could share a five with the centre, as steps from it, and the arms with one
/// more stone there.
fn growths([behind, ahead]: [Arm; 2]) -> impl Iterator<Item = (isize, [Arm; 2])> {
    let free = |arm: Arm| (0..arm.ilog2().min(4)).filter(move |bit| arm >> bit & 1 == 0);
    let back = free(behind).map(move |bit| (-1 - bit as isize, [behind | 1 << bit, ahead]));
    let on = free(ahead).map(move |bit| (1 + bit as isize, [behind, ahead | 1 << bit]));
    back.chain(on)
}

fn arm(half_view: usize, is_ahead: bool, side: usize) -> Arm {
    let mut stones = 0;
    for distance in 0..RADIUS {
        let place = if is_ahead { distance } else { RADIUS - 1 - distance };
        match half_view >> (2 * place) & 3 {
            0 => {}
            content if content == 1 << side => stones |= 1 << distance,
            _ => return stones | 1 << distance,
        }
    }
    stones | 1 << RADIUS
}
