//! Iterative deepening, aspiration windows and helper threads, for gomoku and ultimate alike.
//!
//! *Iterative deepening* searches the position 1 ply deep, then 2, and so on. There is always a
//! move to play when time runs out, and each iteration leaves move ordering for the next in the
//! transposition table. A game supplies the alpha-beta search of one iteration, as a
//! [`RootSearch`].

mod time_manager;

use super::short_score::{MAX_ESTIMATE, Score, is_forced};
use crate::bot::search::threads::with_helpers;
use crate::bot::{Interrupted, StopCheck};
pub(crate) use time_manager::TimeManager;

/// Shallower iterations use the full window, as they are cheap and their scores swing widely.
const MIN_ASPIRATION_DEPTH: u32 = 4;

/// One thread's alpha-beta search of one position, which keeps its result between iterations.
pub(crate) trait RootSearch {
    type Move: Copy + PartialEq;

    /// An iteration first searches in the window `score ± ASPIRATION_MARGIN`, where `score` is the
    /// result of the last iteration.
    const ASPIRATION_MARGIN: Score;
    /// The margin is multiplied by this factor whenever the score falls outside the window.
    const ASPIRATION_GROWTH: Score;

    /// Searches `depth` plies deep in the window from `alpha` to `beta`, and updates the score and
    /// the best move. An interrupted search keeps the old score, but may have found a better move.
    fn search_window(&mut self, depth: u32, alpha: Score, beta: Score) -> Result<(), Interrupted>;

    /// The best move so far. There is one even before the first iteration.
    fn best_move(&self) -> Self::Move;

    /// The mover's score from the last window that was searched to the end.
    fn score(&self) -> Score;

    /// Whether every move but one has been ruled out, so that [`think`] need not go on.
    fn has_only_move(&self) -> bool {
        false
    }

    /// Extra work for the main thread of [`think`] after each iteration. It may look up to
    /// `max_depth` plies ahead.
    fn between_iterations(&mut self, _max_depth: u32) {}
}

/// Searches to each of `depths` in turn. It ends early when the result is forced, when the search
/// is interrupted, or when `should_go_on`, which is called after each iteration, returns false.
pub(crate) fn deepen<S: RootSearch>(
    search: &mut S,
    depths: impl IntoIterator<Item = u32>,
    mut should_go_on: impl FnMut(&mut S) -> bool,
) {
    for depth in depths {
        if is_forced(search.score()) {
            break;
        }
        let is_interrupted = search_with_aspiration(search, depth).is_err();
        if is_interrupted || !should_go_on(search) {
            break;
        }
    }
}

/// Runs one iteration with an *aspiration window*: a narrow window round the last score, which
/// prunes more than a full one. If the score falls outside, that side is widened for another try.
fn search_with_aspiration<S: RootSearch>(search: &mut S, depth: u32) -> Result<(), Interrupted> {
    let full_window_margin = 2 * MAX_ESTIMATE;
    let mut margin =
        if depth < MIN_ASPIRATION_DEPTH { full_window_margin } else { S::ASPIRATION_MARGIN };
    let (mut alpha, mut beta) = (search.score() - margin, search.score() + margin);
    while !is_forced(search.score()) {
        (alpha, beta) = (alpha.max(-MAX_ESTIMATE), beta.min(MAX_ESTIMATE));
        search.search_window(depth, alpha, beta)?;
        margin *= S::ASPIRATION_GROWTH;
        match search.score() {
            score if score <= alpha => alpha = score - margin,
            score if score >= beta => beta = score + margin,
            _ => break,
        }
    }
    Ok(())
}

/// Thinks about a move to play, up to `max_depth` plies deep, and returns the main thread's search.
///
/// Each thread that the budget allows gets a search of its own from `new_search`, and all of those
/// should share one transposition table. `prepare_main` may adjust the main thread's search first.
pub(crate) fn think<S: RootSearch>(
    mut time: TimeManager<S::Move>,
    max_depth: u32,
    new_search: impl Fn(&StopCheck) -> S + Sync,
    prepare_main: impl FnOnce(&mut S),
) -> S {
    let run_helper = |helper_number: usize, stop: &StopCheck| {
        let mut search = new_search(stop);
        // Half the helpers take only every other depth, so as to be ahead of the main thread.
        let depth_step = if helper_number.is_multiple_of(2) { 1 } else { 2 };
        let depths = (1..=max_depth).step_by(depth_step);
        if !search.has_only_move() {
            deepen(&mut search, depths, |search| !search.has_only_move());
        }
    };
    let stop = time.hard_limit();
    with_helpers(&stop, run_helper, || {
        let mut search = new_search(&stop);
        prepare_main(&mut search);
        if !search.has_only_move() {
            deepen(&mut search, 1..=max_depth, |search| {
                search.between_iterations(max_depth);
                !search.has_only_move() && time.should_go_on(search.best_move(), search.score())
            });
        }
        search
    })
}
