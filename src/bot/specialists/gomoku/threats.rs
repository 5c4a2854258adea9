//! A cross is the four shapes that a stone on one cell would make, one for each direction.

use std::sync::OnceLock;

use super::points::{Point, PointSet};
use super::shape::Shape;

/// What a stone would make in all four directions together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    /// Two open threes, which only a four can answer.
    DoubleThree,
    /// A four, and nothing to follow it.
    Four,
    /// A four, with enough on another line to hope for more.
    FourAndMore,
    FourThree,
    /// Two ways to make five, on one line or on two.
    OpenFour,
    Five,
}

impl Threat {
    pub(super) const COUNT: usize = Self::Five as usize + 1;
    /// The fours that a single stone stops, most promising first.
    pub(super) const FOURS: [Self; 3] = [Self::FourThree, Self::FourAndMore, Self::Four];

    fn of(mut shapes: [Shape; 4]) -> Self {
        shapes.sort_unstable();
        match (shapes[3], shapes[2]) {
            (Shape::Five, _) => Self::Five,
            (Shape::OpenFour, _) | (Shape::Four, Shape::Four) => Self::OpenFour,
            (Shape::Four, second) if second >= Shape::OpenThree => Self::FourThree,
            (Shape::Four, second) if second >= Shape::OpenTwo => Self::FourAndMore,
            (Shape::Four, _) => Self::Four,
            (_, second) if second >= Shape::OpenThree => Self::DoubleThree,
            _ => Self::None,
        }
    }
}

/// One side's shapes at one cell, four bits to a direction. They are all dead on a taken cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cross(u16);

impl Cross {
    #[inline]
    pub(super) fn with(self, direction: usize, shape: Shape) -> Self {
        Self(self.0 & !(15 << (4 * direction)) | (shape as u16) << (4 * direction))
    }

    pub(super) fn shapes(self) -> [Shape; 4] {
        [0, 4, 8, 12].map(|shift| Shape::ALL[usize::from(self.0 >> shift & 15)])
    }
}

/// The threat that every possible cross makes.
pub(super) struct CrossTable(Box<[Threat; 1 << 16]>);

impl CrossTable {
    pub(super) fn get() -> &'static Self {
        static TABLE: OnceLock<CrossTable> = OnceLock::new();
        TABLE.get_or_init(Self::new)
    }

    fn new() -> Self {
        let mut threats = vec![Threat::None; 1 << 16];
        let kinds = Shape::ALL.len();
        for number in 0..kinds.pow(4) {
            let cross = (0..4).fold(Cross::default(), |cross, direction| {
                cross.with(direction, Shape::ALL[number / kinds.pow(direction as u32) % kinds])
            });
            threats[usize::from(cross.0)] = Threat::of(cross.shapes());
        }
        Self(threats.try_into().expect("there is a threat for every cross"))
    }

    #[inline]
    pub(super) fn threat(&self, cross: Cross) -> Threat {
        self.0[usize::from(cross.0)]
    }
}

/// A cell's change from one threat to another.
#[derive(Clone, Copy)]
struct Shift {
    point: Point,
    side: u8,
    from: Threat,
    to: Threat,
}

pub(super) struct Threats {
    /// By side and threat. The sets for no threat stay empty.
    sets: [[PointSet; Threat::COUNT]; 2],
    shifts: Vec<Shift>,
}

impl Threats {
    /// No threats, on a board with this many points.
    pub(super) fn new(points: usize) -> Self {
        let sets = [(); 2].map(|()| std::array::from_fn(|_| PointSet::new(points)));
        Self { sets, shifts: Vec::new() }
    }

    pub(super) fn cells(&self, side: usize, threat: Threat) -> &PointSet {
        &self.sets[side][threat as usize]
    }

    pub(super) fn shift(&mut self, side: usize, point: Point, from: Threat, to: Threat) {
        let shift = Shift { point, side: side as u8, from, to };
        self.shifts.push(shift);
        self.apply(shift);
    }

    /// A point to [`rewind`](Self::rewind) to.
    pub(super) fn mark(&self) -> usize {
        self.shifts.len()
    }

    pub(super) fn rewind(&mut self, mark: usize) {
        for index in (mark..self.shifts.len()).rev() {
            let shift = self.shifts[index];
            self.apply(Shift { from: shift.to, to: shift.from, ..shift });
        }
        self.shifts.truncate(mark);
    }

    #[inline]
    fn apply(&mut self, Shift { point, side, from, to }: Shift) {
        let sets = &mut self.sets[usize::from(side)];
        if from != Threat::None {
            sets[from as usize].remove(point);
        }
        if to != Threat::None {
            sets[to as usize].insert(point);
        }
    }
}
