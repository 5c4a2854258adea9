//! What a stone on a free cell would make along one line, for every way that the line can look.

use std::sync::OnceLock;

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

/// The shape of every line, under one rule on six in a row.
pub(super) struct ShapeTable {
    /// Each side's arm, for the half of a view that is behind the cell and the half ahead.
    arms: [[[Arm; 2]; HALF_VIEWS]; 2],
    shapes: [[Shape; ARMS]; ARMS],
}

impl ShapeTable {
    pub(super) fn get(exact: bool) -> &'static Self {
        static TABLES: [OnceLock<ShapeTable>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(exact)].get_or_init(|| Self::new(exact))
    }

    fn new(exact: bool) -> Self {
        let arms = [false, true].map(|is_ahead| {
            std::array::from_fn(|half| [0, 1].map(|side| arm(half, is_ahead, side)))
        });
        let mut table = Self { arms, shapes: [[Shape::Dead; ARMS]; ARMS] };
        // Adding a stone makes an arm a greater number, so counting down classifies it first.
        for behind in (1..ARMS as Arm).rev() {
            for ahead in (1..ARMS as Arm).rev() {
                table.shapes[usize::from(behind)][usize::from(ahead)] =
                    table.classify([behind, ahead], exact);
            }
        }
        table
    }

    fn classify(&self, arms: [Arm; 2], exact: bool) -> Shape {
        let run = 1 + arms.map(|arm| arm.trailing_ones().min(arm.ilog2())).iter().sum::<u32>();
        match run {
            5 => Shape::Five,
            6.. if exact => Shape::Dead,
            6.. => Shape::Five,
            _ => {
                let grown = || self.growths(arms).map(|(_, shape)| shape);
                let best = grown().max().unwrap_or(Shape::Dead);
                best.less_a_stone(grown().filter(|&shape| shape == best).count())
            }
        }
    }

    /// Each free cell that could share a five with the centre, as steps from it, and the shape
    /// that one more stone there would give.
    fn growths(&self, [behind, ahead]: [Arm; 2]) -> impl Iterator<Item = (isize, Shape)> {
        let free = |arm: Arm| (0..arm.ilog2().min(4)).filter(move |bit| arm >> bit & 1 == 0);
        let back =
            free(behind).map(move |bit| (-1 - bit as isize, self.of([behind | 1 << bit, ahead])));
        let on =
            free(ahead).map(move |bit| (1 + bit as isize, self.of([behind, ahead | 1 << bit])));
        back.chain(on)
    }

    #[inline]
    fn of(&self, [behind, ahead]: [Arm; 2]) -> Shape {
        self.shapes[usize::from(behind) % ARMS][usize::from(ahead) % ARMS]
    }

    #[inline]
    fn arms(&self, view: View, side: usize) -> [Arm; 2] {
        let (behind, ahead) = (view as usize, view as usize >> (2 * RADIUS + 2));
        [self.arms[0][behind % HALF_VIEWS][side], self.arms[1][ahead % HALF_VIEWS][side]]
    }

    /// What `side` would make at the centre of `view`.
    #[inline]
    pub(super) fn shape(&self, view: View, side: usize) -> Shape {
        self.of(self.arms(view, side))
    }

    /// The steps from the centre to the cells on which `side` could then make five.
    pub(super) fn completions(&self, view: View, side: usize) -> impl Iterator<Item = isize> {
        let growths = self.growths(self.arms(view, side));
        growths.filter_map(|(steps, shape)| (shape == Shape::Five).then_some(steps))
    }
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
