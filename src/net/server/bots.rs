//! How the bots of all rooms share the server's time.
//!
//! While there is a thread for each move that is wanted, each gets all its time. Beyond that, a
//! move first gets a short try, on a thread that does nothing longer, so a cheap move is prompt.
//! One that needs more is thought about again, with an equal share of the time.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::bot::{Budget, NoMove, StopSignal, accepts_draw};
use crate::engine::{Game, Seat};
use crate::session::{Decision, Level, Revision, Snapshot};
use crate::table::worker::{Pool, decide_or_fail};

const SHORT_TRY: Duration = Duration::from_millis(25);

pub(super) struct Bots {
    short_tries: Pool,
    long_tries: Pool,
    shares: Shares,
    /// Each [`Thinking`] holds a clone, so its count is the number of moves that are wanted.
    crowd: Arc<()>,
}

/// The time that there is to share, and how many want it.
#[derive(Clone)]
struct Shares {
    /// The most for one move.
    think: Duration,
    /// Those for long tries.
    threads: u32,
    crowd: Weak<()>,
}

/// A move that a bot has been asked for. Dropping this cancels it.
pub(super) struct Thinking {
    pub(super) revision: Revision,
    stop: StopSignal,
    _in_crowd: Arc<()>,
}

/// A bot's answer.
pub(super) struct Choice {
    result: Result<Vec<Decision>, NoMove>,
    stop: StopSignal,
}

impl Bots {
    pub(super) fn start(threads: u8, think: Duration) -> Self {
        let crowd = Arc::default();
        let shares = Shares { think, threads: threads.into(), crowd: Arc::downgrade(&crowd) };
        Self { short_tries: Pool::start(1), long_tries: Pool::start(threads.into()), shares, crowd }
    }

    /// Has a bot of this level choose a move. `answer` is called on another thread.
    pub(super) fn ask(
        &self,
        level: Level,
        snapshot: &Snapshot,
        answer: impl FnOnce(Choice) + Send + 'static,
    ) -> Thinking {
        let (game, stop) = (snapshot.game().clone(), StopSignal::default());
        let (revision, _in_crowd) = (snapshot.revision(), self.crowd.clone());
        let thinking = Thinking { revision, stop: stop.clone(), _in_crowd };
        let (shares, long_tries) = (self.shares.clone(), self.long_tries.clone());
        let (handicap, stage) = (handicap(level, &game), snapshot.stage());
        let allowed =
            Budget::unlimited().in_match(snapshot.match_state(), &game).with_stop(stop.clone());
        let try_for = move |time| {
            let budget = allowed.clone().at_most(time);
            let choose = || decide_or_fail(level.strategy(None).as_mut(), &game, stage, &budget);
            (!stop.is_raised()).then(|| Choice { result: choose(), stop: stop.clone() })
        };
        if shares.moves_wanted() <= shares.threads {
            long_tries.submit(Duration::ZERO, move || try_for(shares.think).map_or((), answer));
            return thinking;
        }

        self.short_tries.submit(handicap, move || {
            let started = Instant::now();
            let Some(first) = try_for(SHORT_TRY.min(shares.think)) else { return };
            // A search that is cut short uses nearly all its time.
            let is_whole = level == Level::Random || started.elapsed() < SHORT_TRY * 3 / 4;
            let first_share = shares.long_try();
            if is_whole || first_share <= SHORT_TRY {
                return answer(first);
            }
            // The last of a crowd must not take all the time because the others have had theirs.
            long_tries.submit(handicap, move || {
                try_for(shares.long_try().clamp(SHORT_TRY, first_share)).map_or((), answer)
            });
        });
        thinking
    }

    /// Has the bot in `seat` judge the offer of a draw. `answer` is called on another thread.
    pub(super) fn judge_draw(
        &self,
        game: &Game,
        seat: Seat,
        answer: impl FnOnce(bool) + Send + 'static,
    ) {
        let (game, budget) = (game.clone(), Budget::unlimited().with_time(SHORT_TRY));
        let behind_moves = handicap(Level::Expert, &game);
        self.short_tries.submit(behind_moves, move || answer(accepts_draw(&game, seat, &budget)));
    }
}

impl Shares {
    /// At least 1. [`Bots`] holds one more clone of the crowd itself.
    fn moves_wanted(&self) -> u32 {
        u32::try_from(self.crowd.strong_count()).unwrap_or(u32::MAX).max(2) - 1
    }

    /// What is left of a move's equal share after its short try.
    fn long_try(&self) -> Duration {
        let share = self.think * self.threads / self.moves_wanted();
        share.min(self.think).saturating_sub(SHORT_TRY)
    }
}

/// Lets weak bots and small boards go before the others.
fn handicap(level: Level, game: &Game) -> Duration {
    let cells = game.rules().size().area().min(400) as u32;
    Duration::from_millis(10) * cells * level.rank() as u32
}

impl Choice {
    /// The move, unless it was cancelled, in which case it may be for another position.
    pub(super) fn if_wanted(self) -> Option<Result<Vec<Decision>, NoMove>> {
        (!self.stop.is_raised()).then_some(self.result)
    }
}

impl Drop for Thinking {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_of_moves_together_gets_the_time_that_the_threads_have() {
        let bots = Bots::start(2, Duration::from_secs(1));
        let share_among = |moves| {
            let _wanted = vec![bots.crowd.clone(); moves];
            (SHORT_TRY + bots.shares.long_try()).as_millis()
        };
        assert_eq!([1, 2, 4, 20, 1_000].map(share_among), [1_000, 1_000, 500, 100, 25]);
    }
}
