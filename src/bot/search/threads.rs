//! Several threads on one alpha-beta search, by "lazy SMP": each searches the whole position, and
//! they help one another only through the [table](super::shared_table) that they share.

use std::thread;

use crate::bot::{StopCheck, StopSignal, cores};

/// A search is recursive, and may follow a forced line to the end of a large board.
pub(crate) const STACK: usize = 8 << 20;

/// Runs `lead`. Meanwhile each further thread that the budget allows runs `help`, with its number
/// from 1, and a check that ends it when `lead` has finished.
pub(crate) fn with_helpers<T>(
    stop: &StopCheck,
    help: impl Fn(usize, &StopCheck) + Sync,
    lead: impl FnOnce() -> T,
) -> T {
    /// Raises the signal even if `lead` panics, as the scope would otherwise wait for ever.
    struct Dismissal(StopSignal);
    impl Drop for Dismissal {
        fn drop(&mut self) {
            self.0.raise();
        }
    }
    // A helper with no core of its own would only keep the lead from its deadline.
    let threads = match stop.budget().threads() {
        1 => 1,
        wanted => wanted.min(cores()),
    };
    thread::scope(|scope| {
        let dismissal = Dismissal(StopSignal::default());
        for number in (1..threads).take_while(|_| !stop.is_spent()) {
            let (help, budget) = (&help, stop.budget_left().with_stop(dismissal.0.clone()));
            let helper = thread::Builder::new().stack_size(STACK);
            // If the system has no thread to spare, the search does without.
            let _ = helper.spawn_scoped(scope, move || help(number, &StopCheck::new(&budget)));
        }
        lead()
    })
}
