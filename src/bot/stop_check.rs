//! Counts the positions that a proof visits, and ends it when its time is up.

use std::sync::atomic::Ordering;

use crate::bot::solver::Question;

/// The budget ran out.
pub(super) struct Interrupted;

pub(super) struct StopCheck<'a> {
    question: &'a Question<'a>,
    nodes_between_reads: u64,
    unreported: u64,
}

impl<'a> StopCheck<'a> {
    pub(super) fn new(question: &'a Question<'a>) -> Self {
        // A position costs more on a larger board, so there the clock is read more often.
        let nodes_between_reads = (4096 / question.game.rules().size().area() as u64).max(1);
        Self { question, nodes_between_reads, unreported: 0 }
    }

    pub(super) fn count_node(&mut self) -> Result<(), Interrupted> {
        self.unreported += 1;
        if self.unreported < self.nodes_between_reads {
            return Ok(());
        }
        self.report();
        if self.question.is_out_of_time() { Err(Interrupted) } else { Ok(()) }
    }

    fn report(&mut self) {
        self.question.nodes.fetch_add(std::mem::take(&mut self.unreported), Ordering::Relaxed);
    }
}

impl Drop for StopCheck<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
