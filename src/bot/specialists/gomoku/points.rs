//! [`Point`], the number by which gomoku's searches know a cell, and [`PointSet`], a bit set of
//! them.

/// An index into the board, including the *walls*: cells of padding round its edges.
/// [`Lines`](super::lines::Lines) explains the numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point(u16);

impl Point {
    /// A point off the board, which stands for no move. It is also the default.
    pub(super) const NONE: Self = Self(0);

    pub(super) const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn plus(self, offset: isize) -> Self {
        Self::new(self.index().wrapping_add_signed(offset))
    }
}

impl From<u16> for Point {
    fn from(number: u16) -> Self {
        Self(number)
    }
}

impl From<Point> for u16 {
    fn from(point: Point) -> Self {
        point.0
    }
}

/// A bit set of points, which keeps count of them.
#[derive(Clone)]
pub(super) struct PointSet {
    words: Box<[u64]>,
    len: usize,
}

impl PointSet {
    /// An empty set, on a board with this many points.
    pub(super) fn new(points: usize) -> Self {
        Self { words: vec![0; points.div_ceil(64)].into(), len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a point that is not in the set.
    pub(super) fn insert(&mut self, point: Point) {
        self.words[point.index() / 64] |= 1 << (point.index() % 64);
        self.len += 1;
    }

    /// Removes a point that is in the set.
    pub(super) fn remove(&mut self, point: Point) {
        self.words[point.index() / 64] &= !(1 << (point.index() % 64));
        self.len -= 1;
    }

    pub(super) fn first(&self) -> Option<Point> {
        self.after(Point::NONE)
    }

    /// The next point in the set, in order of index, after `point`. Unlike an iterator, this keeps
    /// no borrow of the set, so the caller can play moves between steps.
    pub(super) fn after(&self, point: Point) -> Option<Point> {
        if self.is_empty() {
            return None;
        }
        let mut word = point.index() / 64;
        // Keep only the bits above `point`'s own.
        let mut bits = self.words[word] & (!1 << (point.index() % 64));
        while bits == 0 {
            word += 1;
            bits = *self.words.get(word)?;
        }
        Some(Point::new(word * 64 + bits.trailing_zeros() as usize))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Point> {
        std::iter::successors(self.first(), |&point| self.after(point))
    }
}
