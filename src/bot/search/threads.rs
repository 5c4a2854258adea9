//! Runs one alpha-beta search on several threads, by *lazy SMP*: every thread searches the whole
//! position, and they help one another only through the transposition table that they share.

use std::thread;

use crate::bot::{StopCheck, StopSignal, cores};

/// The stack size, in bytes, for any thread that searches. A search is recursive, and may follow a
/// forced line until a large board is full.
pub(crate) const SEARCH_STACK_BYTES: usize = 8 << 20;

/// Runs `main_search` on this thread, and returns its result.
///
/// Meanwhile each further thread that the budget allows runs `helper_search`. Its arguments are the
/// helper's number, counted from 1, and a check that interrupts the helper once `main_search` has
/// finished.
pub(crate) fn with_helpers<T>(
    stop: &StopCheck,
    helper_search: impl Fn(usize, &StopCheck) + Sync,
    main_search: impl FnOnce() -> T,
) -> T {
    /// Stops the helpers even if `main_search` panics, as the scope would otherwise wait for ever.
    struct StopOnDrop(StopSignal);
    impl Drop for StopOnDrop {
        fn drop(&mut self) {
            self.0.raise();
        }
    }
    // A helper with no core of its own would only make the main search miss its deadline.
    let threads = match stop.budget().threads() {
        1 => 1,
        wanted => wanted.min(cores()),
    };
    thread::scope(|scope| {
        let stop_helpers = StopOnDrop(StopSignal::default());
        for number in (1..threads).take_while(|_| !stop.is_spent()) {
            let (helper_search, budget) =
                (&helper_search, stop.budget_left().with_stop(stop_helpers.0.clone()));
            let helper = thread::Builder::new().stack_size(SEARCH_STACK_BYTES);
            // If the system has no thread to spare, the search does without.
            let _ =
                helper.spawn_scoped(scope, move || helper_search(number, &StopCheck::new(&budget)));
        }
        main_search()
    })
}
