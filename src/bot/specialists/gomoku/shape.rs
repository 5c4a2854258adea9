//! Classifies what a stone on a free cell would make along one line: a five, a four, an open three
//! and so on. Look-up tables hold the answer for every way that the line can look.

use std::sync::OnceLock;

use crate::engine::FiveRule;

/// How far a line matters on either side of a cell: four cells for a five, and one more to tell
/// it from a six.
pub(super) const RADIUS: usize = 5;

/// What a stone would make along one line, weakest first.
///
/// Each shape is defined by the best that one more stone can make of it. A closed three can become
/// a four, and an open three an open four. Likewise a closed two can become a closed three, and an
/// open two an open three. A *wide* shape is an open one that can grow on more than one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// The stone makes nothing of use: typically, no five can pass through the cell.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    WideTwo,
    ClosedThree,
    OpenThree,
    WideThree,
    /// There would be one cell on which to make five.
    Four,
    /// There would be two or more cells on which to make five, so that one block is not enough.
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

    /// The shape of a line that one more stone can at best turn into `self`. `ways` is the number
    /// of cells on which a stone would do that.
    fn one_stone_earlier(self, ways: usize) -> Self {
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

/// One side's stones in one direction from a cell, a bit for each cell, nearest first. The highest
/// set bit is not a stone. It marks where the line ends: at a stone of the other side, at the edge,
/// or after [`RADIUS`] cells. So `0b1001` is a stone, two free cells and the end. Nothing beyond
/// the end matters, which keeps the tables small.
type Arm = u8;
/// One more than the greatest [`Arm`].
const ARMS: usize = 2 << RADIUS;

/// A line through a cell, with two bits to a cell as in [`Lines`](super::lines::Lines). From the
/// lowest bit it holds [`RADIUS`] cells behind, the centre, and `RADIUS` cells ahead. Any higher
/// bits are ignored.
pub(super) type LineView = u64;
/// The number of ways in which the `RADIUS` cells on one side of the centre can look.
const HALF_VIEWS: usize = 1 << (2 * RADIUS);

/// The shape that a stone makes, indexed by the arm behind it and the arm ahead of it.
#[derive(Clone)]
struct ShapesByArms([[Shape; ARMS]; ARMS]);

impl ShapesByArms {
    /// With `exact`, six or more in a row is not a five.
    fn new(exact: bool) -> Self {
        let mut shapes = Self([[Shape::Dead; ARMS]; ARMS]);
        // A shape depends on the shapes with one more stone. Adding a stone makes an arm a greater
        // number, so counting down classifies those first.
        for behind in (1..ARMS as Arm).rev() {
            for ahead in (1..ARMS as Arm).rev() {
                shapes.0[usize::from(behind)][usize::from(ahead)] =
                    shapes.classify([behind, ahead], exact);
            }
        }
        shapes
    }

    /// The shape for `arms`. The table must already hold the shapes with one more stone.
    fn classify(&self, arms: [Arm; 2], exact: bool) -> Shape {
        match run(arms) {
            5 => Shape::Five,
            6.. if exact => Shape::Dead,
            6.. => Shape::Five,
            _ => {
                let extended = || extensions(arms).map(|(_, arms)| self.of(arms));
                let best = extended().max().unwrap_or(Shape::Dead);
                best.one_stone_earlier(extended().filter(|&shape| shape == best).count())
            }
        }
    }

    #[inline]
    fn of(&self, [behind, ahead]: [Arm; 2]) -> Shape {
        self.0[usize::from(behind) % ARMS][usize::from(ahead) % ARMS]
    }
}

/// Looks up the [`Shape`] that either side would make on any line.
pub(super) struct ShapeTable {
    /// Indexed by the half of a view (0 is behind the centre, 1 ahead), its cells, and the side.
    arms: [[[Arm; 2]; HALF_VIEWS]; 2],
    /// Indexed by side.
    shapes: [ShapesByArms; 2],
}

impl ShapeTable {
    /// The table for `rule`, which is built on first use.
    pub(super) fn get(rule: FiveRule) -> &'static Self {
        static TABLES: [OnceLock<ShapeTable>; 3] = [const { OnceLock::new() }; 3];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: FiveRule) -> Self {
        let arms = [false, true].map(|is_ahead| {
            std::array::from_fn(|half| [0, 1].map(|side| arm(half, is_ahead, side)))
        });
        // In renju six in a row wins for white, but not for black.
        let first = ShapesByArms::new(rule != FiveRule::Freestyle);
        let second = if rule == FiveRule::Renju { ShapesByArms::new(false) } else { first.clone() };
        Self { arms, shapes: [first, second] }
    }

    #[inline]
    fn arms(&self, view: LineView, side: usize) -> [Arm; 2] {
        let (behind, ahead) = (view as usize, view as usize >> (2 * RADIUS + 2));
        [self.arms[0][behind % HALF_VIEWS][side], self.arms[1][ahead % HALF_VIEWS][side]]
    }

    /// What `side` would make at the centre of `view`.
    #[inline]
    pub(super) fn shape(&self, view: LineView, side: usize) -> Shape {
        self.shapes[side].of(self.arms(view, side))
    }

    /// The cells on which `side` could make five after playing on the centre of `view`, as steps
    /// from the centre. Negative steps go backwards.
    pub(super) fn completions(&self, view: LineView, side: usize) -> impl Iterator<Item = isize> {
        let shapes = &self.shapes[side];
        extensions(self.arms(view, side))
            .filter_map(|(steps, arms)| (shapes.of(arms) == Shape::Five).then_some(steps))
    }

    /// The cells on which `side` could make a straight four after playing on the centre of `view`,
    /// as steps from the centre. A straight four is four in a row that can become five at either
    /// end.
    pub(super) fn straight_fours(
        &self,
        view: LineView,
        side: usize,
    ) -> impl Iterator<Item = isize> {
        let (shapes, arms) = (&self.shapes[side], self.arms(view, side));
        // A line that already has four in a row is not a three.
        extensions(arms).filter(move |_| run(arms) < 4).filter_map(|(steps, arms)| {
            (shapes.of(arms) == Shape::OpenFour && run(arms) == 4).then_some(steps)
        })
    }

    /// How many stones in a row `side` would have after playing on the centre of `view`.
    pub(super) fn run(&self, view: LineView, side: usize) -> u32 {
        run(self.arms(view, side))
    }

    /// How many stones `side` has in `view`, up to the first block in each direction. It is 0 if
    /// there is no room for five between the blocks.
    pub(super) fn supporting_stones(&self, view: LineView, side: usize) -> u32 {
        let [behind, ahead] = self.arms(view, side);
        // An arm's `ilog2` is its length. Each arm has one set bit that only marks its end, so
        // those two bits are not counted as stones.
        let has_room_for_five = behind.ilog2() + ahead.ilog2() >= 4;
        if has_room_for_five { behind.count_ones() + ahead.count_ones() - 2 } else { 0 }
    }
}

/// The length of the unbroken row that a stone between `arms` makes.
fn run(arms: [Arm; 2]) -> u32 {
    // The `min` keeps the bit that marks an arm's end from being counted as a stone.
    1 + arms.map(|arm| arm.trailing_ones().min(arm.ilog2())).iter().sum::<u32>()
}

/// Every way to add a stone that could share a five with the centre: its steps from the centre, and
/// the arms with that stone added.
fn extensions([behind, ahead]: [Arm; 2]) -> impl Iterator<Item = (isize, [Arm; 2])> {
    let free = |arm: Arm| (0..arm.ilog2().min(4)).filter(move |bit| arm >> bit & 1 == 0);
    let back = free(behind).map(move |bit| (-1 - bit as isize, [behind | 1 << bit, ahead]));
    let forward = free(ahead).map(move |bit| (1 + bit as isize, [behind, ahead | 1 << bit]));
    back.chain(forward)
}

/// `side`'s arm in one half of a view: the half ahead of the centre, or the half behind it.
fn arm(half_view: usize, is_ahead: bool, side: usize) -> Arm {
    let mut stones = 0;
    for distance in 0..RADIUS {
        let place = if is_ahead { distance } else { RADIUS - 1 - distance };
        // The cell is free, or holds a stone of `side`'s, or else ends the line.
        match half_view >> (2 * place) & 3 {
            0 => {}
            content if content == 1 << side => stones |= 1 << distance,
            _ => return stones | 1 << distance,
        }
    }
    stones | 1 << RADIUS
}
