//! The cells on which each side would make each threat, with a log of changes for undoing.
//!
//! Few changes of shape change a threat, so this log is faster than working them out again.

use super::cross::Threat;
use super::points::{Point, PointSet};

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
