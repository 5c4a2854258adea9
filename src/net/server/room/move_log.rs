//! A room's moves as text, in pages. A move changes only the last page, so storing it costs the
//! same at any ply, and a `state` is put together without writing every move out again.

use serde::{Serialize, Serializer};

use crate::engine::Step;

/// Steps on each page but the last. It is part of the store's schema.
pub(crate) const PAGE: usize = 128;

#[derive(Default)]
pub(crate) struct MoveLog {
    /// Each is a move list, with one space between its items.
    pages: Vec<String>,
    steps: usize,
    /// The store has this many of the pages as they are here.
    stored: usize,
}

impl MoveLog {
    /// The log that the store holds, unless its pages can't be those of so many steps.
    pub(super) fn stored(pages: Vec<String>, steps: usize) -> Option<Self> {
        (pages.len() == steps.div_ceil(PAGE)).then_some(Self { stored: pages.len(), pages, steps })
    }

    /// Catches up with a history that has either grown or shrunk since the last call.
    pub(super) fn follow(&mut self, history: &[Step]) {
        let kept = self.steps.min(history.len()) / PAGE;
        let page = |steps: &[Step]| Vec::from_iter(steps.iter().map(Step::to_string)).join(" ");
        self.pages.truncate(kept);
        self.pages.extend(history[kept * PAGE..].chunks(PAGE).map(page));
        (self.steps, self.stored) = (history.len(), self.stored.min(kept));
    }

    pub(crate) fn pages(&self) -> &[String] {
        &self.pages
    }

    /// The number of the first page that the store lacks. The caller stores it and those after it.
    pub(crate) fn take_first_unstored(&mut self) -> usize {
        std::mem::replace(&mut self.stored, self.pages.len())
    }

    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        self.pages.iter().map(String::len).sum()
    }
}

/// As a list of the steps.
impl Serialize for MoveLog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.pages.iter().flat_map(|page| page.split_ascii_whitespace()))
    }
}
