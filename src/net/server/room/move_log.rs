//! A room's moves as text, in pages. A move changes only the last page, so storing it costs the
//! same at any ply, and a `state` message is made without formatting every move again.

use serde::{Serialize, Serializer};

use crate::engine::Step;

/// The number of steps on each page but the last. It is part of the store's schema.
pub(crate) const STEPS_PER_PAGE: usize = 128;

#[derive(Default)]
pub(crate) struct MoveLog {
    /// Each page is a list of steps, with one space between them.
    pages: Vec<String>,
    step_count: usize,
    /// How many of the first pages are unchanged since they were stored.
    pages_in_store: usize,
}

impl MoveLog {
    /// A log that was read from the store. It is `None` if `step_count` needs another number of pages.
    pub(super) fn from_store(pages: Vec<String>, step_count: usize) -> Option<Self> {
        let fits = pages.len() == step_count.div_ceil(STEPS_PER_PAGE);
        fits.then_some(Self { pages_in_store: pages.len(), pages, step_count })
    }

    /// Catches up with a history that has either grown or shrunk since the last call, but not both.
    /// The full pages before the change are kept, and the rest are written again.
    pub(super) fn update(&mut self, history: &[Step]) {
        let kept_pages = self.step_count.min(history.len()) / STEPS_PER_PAGE;
        let page = |steps: &[Step]| Vec::from_iter(steps.iter().map(Step::to_string)).join(" ");
        self.pages.truncate(kept_pages);
        self.pages.extend(history[kept_pages * STEPS_PER_PAGE..].chunks(STEPS_PER_PAGE).map(page));
        self.step_count = history.len();
        self.pages_in_store = self.pages_in_store.min(kept_pages);
    }

    pub(crate) fn pages(&self) -> &[String] {
        &self.pages
    }

    /// The index of the first page that the store lacks. The caller must store that page and all later
    /// ones, since they count as stored after this call.
    pub(crate) fn take_first_unstored(&mut self) -> usize {
        std::mem::replace(&mut self.pages_in_store, self.pages.len())
    }

    /// The length of all the pages' text.
    pub(crate) fn bytes(&self) -> usize {
        self.pages.iter().map(String::len).sum()
    }
}

/// A log is written as one list of steps, with no sign of its pages.
impl Serialize for MoveLog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.pages.iter().flat_map(|page| page.split_ascii_whitespace()))
    }
}
