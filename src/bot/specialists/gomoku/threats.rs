//! Threats: what a stone makes on its four lines together, and where each side can make them.
//!
//! A *four* is one stone short of five. An *open three* is one stone short of an *open four*, which
//! can become five on two cells and so can't be blocked.

use std::sync::OnceLock;

use super::points::{Point, PointSet};
use super::shape::Shape;

/// What a stone on a free cell would make in all four directions together, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    /// Two open threes. One stone can't block both, so only a four can answer them.
    DoubleThree,
    /// A four, and nothing to follow it.
    Four,
    /// A four, with at least an open two on another line, which may lead to further fours.
    FourAndMore,
    /// A four and an open three.
    FourThree,
    /// Two ways to make five: an open four, or fours on two lines.
    OpenFour,
    Five,
}

impl Threat {
    pub(super) const COUNT: usize = Self::Five as usize + 1;
    /// The threats that are a four which one stone can block, most promising first.
    pub(super) const FOURS: [Self; 3] = [Self::FourThree, Self::FourAndMore, Self::Four];

    fn of(mut shapes: [Shape; 4]) -> Self {
        shapes.sort_unstable();
        // Only the best two lines count.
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

/// The four [`Shape`]s that one side's stone would make on one cell, packed with four bits to a
/// direction. On a cell that is taken they are all [`Shape::Dead`], which is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CellShapes(u16);

impl CellShapes {
    /// These shapes, with the one in `direction` replaced by `shape`.
    #[inline]
    pub(super) fn with(self, direction: usize, shape: Shape) -> Self {
        Self(self.0 & !(15 << (4 * direction)) | (shape as u16) << (4 * direction))
    }

    pub(super) fn by_direction(self) -> [Shape; 4] {
        [0, 4, 8, 12].map(|offset| Shape::ALL[usize::from(self.0 >> offset & 15)])
    }
}

/// A look-up table of the [`Threat`] for every possible [`CellShapes`].
pub(super) struct ThreatTable(Box<[Threat; 1 << 16]>);

impl ThreatTable {
    /// The table, which is built on first use.
    pub(super) fn get() -> &'static Self {
        static TABLE: OnceLock<ThreatTable> = OnceLock::new();
        TABLE.get_or_init(Self::new)
    }

    fn new() -> Self {
        let mut threats = vec![Threat::None; 1 << 16];
        let kinds = Shape::ALL.len();
        // Each digit of `number`, in base `kinds`, is the shape in one direction.
        for number in 0..kinds.pow(4) {
            let cell_shapes = (0..4).fold(CellShapes::default(), |cell_shapes, direction| {
                cell_shapes
                    .with(direction, Shape::ALL[number / kinds.pow(direction as u32) % kinds])
            });
            threats[usize::from(cell_shapes.0)] = Threat::of(cell_shapes.by_direction());
        }
        Self(threats.try_into().expect("there is a threat for every index"))
    }

    #[inline]
    pub(super) fn threat(&self, cell_shapes: CellShapes) -> Threat {
        self.0[usize::from(cell_shapes.0)]
    }
}

/// An entry of the undo log: the threat that `side` would make on `point` has changed.
#[derive(Clone, Copy)]
struct ThreatChange {
    point: Point,
    side: u8,
    from: Threat,
    to: Threat,
}

/// The cells on which each side would make each threat.
///
/// Most changes to a cell's shapes leave its threat as it was. So the log of changed threats is
/// short, and undoing from that log is faster than working the threats out again.
pub(super) struct ThreatCells {
    /// Indexed by side and then by threat. The sets for [`Threat::None`] stay empty.
    sets: [[PointSet; Threat::COUNT]; 2],
    log: Vec<ThreatChange>,
}

impl ThreatCells {
    /// Empty sets, for a board with this many points.
    pub(super) fn new(points: usize) -> Self {
        let sets = [(); 2].map(|()| std::array::from_fn(|_| PointSet::new(points)));
        Self { sets, log: Vec::new() }
    }

    pub(super) fn cells(&self, side: usize, threat: Threat) -> &PointSet {
        &self.sets[side][threat as usize]
    }

    /// Records that `side`'s threat on `point` was `from` and has become `to`.
    pub(super) fn change(&mut self, side: usize, point: Point, from: Threat, to: Threat) {
        let change = ThreatChange { point, side: side as u8, from, to };
        self.log.push(change);
        self.apply(change);
    }

    /// A place in the log, to which [`rewind`](Self::rewind) can go back.
    pub(super) fn checkpoint(&self) -> usize {
        self.log.len()
    }

    /// Undoes every change since `checkpoint`.
    pub(super) fn rewind(&mut self, checkpoint: usize) {
        for index in (checkpoint..self.log.len()).rev() {
            let change = self.log[index];
            self.apply(ThreatChange { from: change.to, to: change.from, ..change });
        }
        self.log.truncate(checkpoint);
    }

    #[inline]
    fn apply(&mut self, ThreatChange { point, side, from, to }: ThreatChange) {
        let sets = &mut self.sets[usize::from(side)];
        if from != Threat::None {
            sets[from as usize].remove(point);
        }
        if to != Threat::None {
            sets[to as usize].insert(point);
        }
    }
}
