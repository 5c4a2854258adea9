//! Steps through a list whose last item is followed by its first, as a menu's rows are.

/// The index after `index`, in a list of `len` items.
pub(crate) fn next(index: usize, len: usize) -> usize {
    (index + 1) % len
}

/// The index before `index`, in a list of `len` items.
pub(crate) fn previous(index: usize, len: usize) -> usize {
    (index + len - 1) % len
}
