//! Stepping through a list that goes round at its ends.

/// The place after this one, among so many.
pub(crate) fn next(place: usize, count: usize) -> usize {
    (place + 1) % count
}

pub(crate) fn previous(place: usize, count: usize) -> usize {
    (place + count - 1) % count
}
