//! A stable sort that is compiled only once. Each use of the standard library's adds some 8 KB to the
//! program, which only a search's inner loop repays.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// It works out each key once.
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b]))
        .into_iter()
        .for_each(|(a, b)| items.swap(a, b));
}

/// For an order that no key gives, as of floating-point numbers.
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    swaps.into_iter().for_each(|(a, b)| items.swap(a, b));
}

/// The pairs of places to swap, one after another, to sort so many items.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..count {
        // The item that was at `start` is carried round its cycle, and each swap settles one place.
        let mut place = start;
        while sources[place] != start {
            let source = core::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_agrees_with_the_standard_librarys_stable_sort(items: Vec<(u8, u8)>) {
            let [mut expected, mut keyed, mut compared] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0 % 8);
            super::by_key(&mut keyed, |item| item.0 % 8);
            super::by(&mut compared, |a, b| (a.0 % 8).cmp(&(b.0 % 8)));
            prop_assert_eq!([&keyed, &compared], [&expected; 2]);
        }
    }
}
