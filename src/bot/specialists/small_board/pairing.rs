//! Pairing strategies. Suppose that there are pairs of cells, no two overlapping, such that every
//! one of the attacker's winning sets contains a pair. Then the defender never loses, if it answers
//! each cell with its partner.
//!
//! Sets that have two cells in common can share a pair, so they are first put into groups. Giving
//! each group two cells of its own is then a bipartite matching, found by augmenting paths. Where
//! the matching gets stuck, a group is split, since its halves have more cells to choose from.

use super::layout::{Cells, Sets, each_cell, each_set};

/// Whether a pairing is found, given the cells that each set lacks. Some pairings are missed, which
/// only means that the position has to be searched.
pub(super) fn has_pairing(missing_cells: impl Iterator<Item = Cells>) -> bool {
    Matching::new(missing_cells).failures().next().is_none()
}

/// How many cells the matching is short of a pairing. This measures how far the defender is from
/// having one.
pub(super) fn pairing_shortfall(missing_cells: impl Iterator<Item = Cells>) -> usize {
    Matching::new(missing_cells).failures().count()
}

/// Sets that are to share a pair.
#[derive(Clone, Copy)]
struct Group {
    /// Bit `n` stands for `Matching::missing_cells[n]`.
    members: Sets,
    /// The cells that every member lacks, from which the pair must come.
    shared: Cells,
}

/// An assignment of cells to groups, under construction.
struct Matching {
    /// The cells that each set lacks.
    missing_cells: Vec<Cells>,
    groups: Vec<Group>,
    /// The cells that have been given to a group.
    taken: Cells,
    /// For each cell in `taken`, the index of its group.
    owners: [u8; Cells::BITS as usize],
}

impl Matching {
    fn new(missing_cells: impl Iterator<Item = Cells>) -> Self {
        let mut all = Vec::with_capacity(Sets::BITS as usize);
        all.extend(missing_cells);
        let mut groups = Vec::<Group>::with_capacity(all.len());
        for (set, &missing) in all.iter().enumerate() {
            let shares_two =
                |group: &&mut Group| each_cell(group.shared & missing).nth(1).is_some();
            match groups.iter_mut().rev().find(shares_two) {
                Some(group) => {
                    *group =
                        Group { members: group.members | 1 << set, shared: group.shared & missing }
                }
                None => groups.push(Group { members: 1 << set, shared: missing }),
            }
        }
        Self { missing_cells: all, groups, taken: 0, owners: [0; _] }
    }

    /// An iterator that does the matching as it is advanced. It gives each group its two cells, and
    /// yields an item for each cell that can't be found. A split adds a group on the way, so the
    /// number of groups is read again at each step.
    fn failures(&mut self) -> impl Iterator<Item = ()> {
        // Each group comes up twice, once for each cell of its pair.
        (0..)
            .map(|step| step / 2)
            .map_while(|group| (group < self.groups.len()).then(|| self.fill(group)))
            .filter_map(|is_filled| (!is_filled).then_some(()))
    }

    /// Gives `group` one more cell, splitting groups as needed. Returns whether that worked.
    fn fill(&mut self, group: usize) -> bool {
        loop {
            // If no cell is found, these are the cells that were tried, all of which are taken.
            let mut crowded = 0;
            if self.find_cell(group, &mut crowded) {
                return true;
            }
            if self.split_a_group_in(crowded).is_none() {
                return false;
            }
        }
    }

    /// Gives `group` one more cell by an augmenting path: an untaken cell, or one whose owner can
    /// move to another. `seen` collects the cells that were tried.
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

    /// Splits a group whose shared cells are all `crowded` (fought over by too many groups). The
    /// halves need four cells, of which at least three must be available outside `crowded`. Returns
    /// `None` if no group can be split like that.
    fn split_a_group_in(&mut self, crowded: Cells) -> Option<()> {
        let group_of = |members| Group {
            members,
            shared: each_set(members).fold(!0, |shared, set| shared & self.missing_cells[set]),
        };
        // How many of its two cells a half could find outside `crowded`.
        let room = |part: Group| (part.shared & !crowded).count_ones().min(2);
        let mut stuck =
            self.groups.iter().enumerate().filter(|(_, group)| group.shared & !crowded == 0);
        let (index, [first, second]) = stuck.find_map(|(index, &Group { members, .. })| {
            // Each way to cut the members into those below the bit `cut`, and the rest.
            let mut splits = each_set(members)
                .skip(1)
                .map(|cut| [members & !(!0 << cut), members & !0 << cut].map(group_of));
            Some((index, splits.find(|&[first, second]| room(first) + room(second) >= 3)?))
        })?;
        self.groups[index] = first;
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
            let missing_cells = Vec::from_iter((0..rng.random_range(8..24)).map(|_| {
                let (first, step) = (rng.random_range(0..32), [1, 5, 7][rng.random_range(0..3)]);
                (0..5).fold(0, |missing, at| missing | 1 << ((first + at * step) % 32)) & free
            }));
            let mut matching = Matching::new(missing_cells.iter().copied());
            let groups_before = matching.groups.len();
            if matching.failures().next().is_none() {
                for &missing in &missing_cells {
                    let mut owners = Vec::from_iter(
                        each_cell(missing & matching.taken).map(|at| matching.owners[at]),
                    );
                    owners.sort_unstable();
                    assert!(owners.windows(2).any(|pair| pair[0] == pair[1]), "{missing_cells:?}");
                }
                found += 1;
                with_splits += usize::from(matching.groups.len() > groups_before);
            }
        }
        assert!((300..2_700).contains(&found) && with_splits >= 10, "{found}, {with_splits}");
    }
}
