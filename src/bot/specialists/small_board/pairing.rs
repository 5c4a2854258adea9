//! Pairing strategies. If there are pairs of cells, no two overlapping, such that every one of the
//! attacker's sets holds a pair, the defender answers each cell with its partner and never loses.
//!
//! Sets that share two cells can share a pair, so they are first put into groups. Giving each group
//! two cells of its own is then a bipartite matching. Where that is stuck, a group is split.

use super::layout::{Cells, Sets, each_cell, each_set};

/// Whether such pairs are found, given the cells that each set lacks. Some pairings are missed,
/// which only costs a search.
pub(super) fn has_pairing(needs: impl Iterator<Item = Cells>) -> bool {
    Matching::new(needs).failures().next().is_none()
}

/// How many cells the pairs lack: how far the defender is from a pairing.
pub(super) fn shortfall(needs: impl Iterator<Item = Cells>) -> usize {
    Matching::new(needs).failures().count()
}

/// Sets that are to share a pair.
#[derive(Clone, Copy)]
struct Group {
    members: Sets,
    /// The cells that all of them lack.
    shared: Cells,
}

struct Matching {
    needs: Vec<Cells>,
    groups: Vec<Group>,
    taken: Cells,
    /// The group of each cell that is taken.
    owners: [u8; Cells::BITS as usize],
}

impl Matching {
    fn new(needs: impl Iterator<Item = Cells>) -> Self {
        let mut all = Vec::with_capacity(Sets::BITS as usize);
        all.extend(needs);
        let mut groups = Vec::<Group>::with_capacity(all.len());
        for (set, &need) in all.iter().enumerate() {
            let shares_two = |group: &&mut Group| each_cell(group.shared & need).nth(1).is_some();
            match groups.iter_mut().rev().find(shares_two) {
                Some(group) => {
                    *group =
                        Group { members: group.members | 1 << set, shared: group.shared & need }
                }
                None => groups.push(Group { members: 1 << set, shared: need }),
            }
        }
        Self { needs: all, groups, taken: 0, owners: [0; _] }
    }

    /// Gives each group its two cells, and yields once for each cell that can't be found.
    fn failures(&mut self) -> impl Iterator<Item = ()> {
        (0..)
            .map_while(|slot| (slot / 2 < self.groups.len()).then(|| self.fill(slot / 2)))
            .filter_map(|is_filled| (!is_filled).then_some(()))
    }

    fn fill(&mut self, group: usize) -> bool {
        loop {
            let mut crowded = 0;
            if self.find_cell(group, &mut crowded) {
                return true;
            } else if self.split_a_group_in(crowded).is_none() {
                return false;
            }
        }
    }

    /// Gives `group` one more cell: a free one, or one whose owner can move to another.
    fn find_cell(&mut self, group: usize, seen: &mut Cells) -> bool {
        let shared = self.groups[group].shared;
        let unseen = shared & !*seen;
        *seen |= shared;
        let found = each_cell(shared & !self.taken).next().or_else(|| {
            each_cell(unseen).find(|&cell| {
                let owner = usize::from(self.owners[cell]);
                owner != group && self.find_cell(owner, seen)
            })
        });
        let Some(cell) = found else { return false };
        (self.taken, self.owners[cell]) = (self.taken | 1 << cell, group as u8);
        true
    }

    /// Splits a group in two, if that leaves at most one of their four cells among the `crowded`.
    fn split_a_group_in(&mut self, crowded: Cells) -> Option<()> {
        let group_of = |members| Group {
            members,
            shared: each_set(members).fold(!0, |shared, set| shared & self.needs[set]),
        };
        let room = |part: Group| (part.shared & !crowded).count_ones().min(2);
        let mut stuck = self.groups.iter().enumerate().filter(|(_, it)| it.shared & !crowded == 0);
        let (place, [first, second]) = stuck.find_map(|(place, &Group { members, .. })| {
            let mut splits = each_set(members)
                .skip(1)
                .map(|cut| [members & !(!0 << cut), members & !0 << cut].map(group_of));
            Some((place, splits.find(|&[first, second]| room(first) + room(second) >= 3)?))
        })?;
        self.groups[place] = first;
        self.groups.push(second);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::bot::seeded_rng;

    #[test]
    fn a_pairing_that_is_found_has_a_pair_in_every_set() {
        let (mut rng, mut found, mut with_splits) = (seeded_rng(Some(1)), 0, 0);
        for _ in 0..3_000 {
            // Runs of five on a ring of 32 cells, by three different steps, with some cells gone.
            let free = rng.random::<Cells>() | rng.random::<Cells>() | rng.random::<Cells>();
            let needs = Vec::from_iter((0..rng.random_range(8..24)).map(|_| {
                let (first, step) = (rng.random_range(0..32), [1, 5, 7][rng.random_range(0..3)]);
                (0..5).fold(0, |need, at| need | 1 << ((first + at * step) % 32)) & free
            }));
            let mut matching = Matching::new(needs.iter().copied());
            let groups = matching.groups.len();
            if matching.failures().next().is_none() {
                for &need in &needs {
                    let mut owners = Vec::from_iter(
                        each_cell(need & matching.taken).map(|at| matching.owners[at]),
                    );
                    owners.sort_unstable();
                    assert!(owners.windows(2).any(|pair| pair[0] == pair[1]), "{needs:?}");
                }
                found += 1;
                with_splits += usize::from(matching.groups.len() > groups);
            }
        }
        assert!((300..2_700).contains(&found) && with_splits >= 10, "{found}, {with_splits}");
    }
}
