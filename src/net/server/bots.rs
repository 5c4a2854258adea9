//! The threads on which the bots of all rooms think, and how the bots share the time.
//!
//! As long as there are no more bots to move than threads, each bot gets the full thinking time.
//! When there are more, a bot first gets a *short try*: a brief search, on a thread that runs
//! nothing longer, so that an easy move is played promptly. If that search was cut short, the bot
//! then gets a *long try*, whose length is an equal share of all the threads' time.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::Sender;

use super::event::HubEvent;
use super::limits::Limits;
use crate::bot::{Budget, NoMove, StopSignal, Strategy, accepts_draw};
use crate::engine::{Game, Seat};
use crate::session::{Decision, Level, Revision, Snapshot, Stage};
use crate::table::worker::{Pool, decide_or_fail};

const SHORT_TRY: Duration = Duration::from_millis(25);

/// Makes the strategy that plays at a level.
pub(super) type BotFactory = fn(Level) -> Box<dyn Strategy>;

pub(super) struct Bots {
    short_tries: Pool,
    long_tries: Pool,
    time: Arc<SharedTime>,
    /// By room code, the moves that have been asked for and not yet played.
    pending: HashMap<String, PendingMove>,
    new_bot: BotFactory,
    hub: Sender<HubEvent>,
}

/// The thinking time that there is to share, and how many moves want it.
struct SharedTime {
    most_per_move: Duration,
    /// The number of threads for long tries.
    threads: u32,
    /// The length of [`Bots::pending`], for the bots' threads to read.
    moves_wanted: AtomicU32,
}

/// The hub's handle on a move that a bot has been asked for. Dropping this cancels the move.
struct PendingMove {
    revision: Revision,
    stop: StopSignal,
}

/// All that a bot's thread needs to choose one move.
struct MoveTask {
    code: String,
    revision: Revision,
    level: Level,
    game: Game,
    /// The stage of the swap2 opening, if one is under way.
    stage: Option<Stage>,
    /// The limits that the match sets, such as a share of the time on the bot's clock.
    budget: Budget,
    stop: StopSignal,
    new_bot: BotFactory,
    hub: Sender<HubEvent>,
}

/// What a bot has chosen.
pub(super) struct BotReply {
    result: Result<Vec<Decision>, NoMove>,
    revision: Revision,
    stop: StopSignal,
}

impl Bots {
    pub(super) fn start(limits: &Limits, new_bot: BotFactory, hub: Sender<HubEvent>) -> Self {
        let time = SharedTime {
            most_per_move: Duration::from_millis(limits.think.into()),
            threads: limits.bot_threads.into(),
            moves_wanted: AtomicU32::new(0),
        };
        Self {
            short_tries: Pool::start(1),
            long_tries: Pool::start(limits.bot_threads.into()),
            time: Arc::new(time),
            pending: HashMap::new(),
            new_bot,
            hub,
        }
    }

    /// Has a bot choose the move in the room with this `code`, unless it is doing so already. A move
    /// for an earlier revision is cancelled. The reply comes as [`HubEvent::BotMoved`].
    pub(super) fn ask_for_move(&mut self, code: &str, level: Level, snapshot: &Snapshot) {
        let (revision, game) = (snapshot.revision(), snapshot.game());
        if self.pending.get(code).is_some_and(|pending| pending.revision == revision) {
            return;
        }
        let stop = StopSignal::default();
        self.pending.insert(code.into(), PendingMove { revision, stop: stop.clone() });
        self.update_moves_wanted();
        let task = MoveTask {
            code: code.into(),
            revision,
            level,
            game: game.clone(),
            stage: snapshot.stage(),
            budget: Budget::unlimited().in_match(snapshot.match_state(), game),
            stop,
            new_bot: self.new_bot,
            hub: self.hub.clone(),
        };
        let (time, long_tries) = (self.time.clone(), self.long_tries.clone());
        if time.moves_wanted() <= time.threads {
            long_tries.submit(Duration::ZERO, move || task.think_and_reply(time.most_per_move));
        } else {
            let delay = queue_delay(level, game);
            self.short_tries.submit(delay, move || task.try_briefly_first(time, &long_tries));
        }
    }

    /// Stops any thinking about a move in the room with this `code`.
    pub(super) fn cancel(&mut self, code: &str) {
        self.pending.remove(code);
        self.update_moves_wanted();
    }

    fn update_moves_wanted(&self) {
        self.time.moves_wanted.store(self.pending.len() as u32, Ordering::Relaxed);
    }

    /// Has the bot in `seat` judge the offer of a draw in the room with this `code`. The answer comes
    /// as [`HubEvent::BotJudgedDraw`].
    pub(super) fn ask_about_draw(&self, code: &str, seat: Seat, snapshot: &Snapshot) {
        let (code, revision, game) =
            (code.to_string(), snapshot.revision(), snapshot.game().clone());
        let hub = self.hub.clone();
        // The task is queued like a move of the strongest level, so it overtakes no move on a board
        // of the same size.
        self.short_tries.submit(queue_delay(Level::Expert, &game), move || {
            let judge = || accepts_draw(&game, seat, &Budget::unlimited().with_time(SHORT_TRY));
            // A bot that panics declines, so that the offer is not left unanswered.
            let accepts = panic::catch_unwind(AssertUnwindSafe(judge)).unwrap_or(false);
            drop(hub.blocking_send(HubEvent::BotJudgedDraw { code, revision, seat, accepts }));
        });
    }
}

/// A task is placed in its queue as if it had arrived this much later than it did. The delay grows
/// with the bot's level and with the board's area, up to 400 cells, so that cheap moves go first.
fn queue_delay(level: Level, game: &Game) -> Duration {
    let cells = game.rules().size().area().min(400) as u32;
    Duration::from_millis(10) * cells * level.rank() as u32
}

impl MoveTask {
    /// Makes the short try, and queues a long try if that would find a better move.
    fn try_briefly_first(self, time: Arc<SharedTime>, long_tries: &Pool) {
        let started = Instant::now();
        let Some(first_result) = self.think(SHORT_TRY.min(time.most_per_move)) else { return };
        // A search that is cut short uses nearly all its time, so a quicker one was complete.
        let was_complete = self.level == Level::Random || started.elapsed() < SHORT_TRY * 3 / 4;
        let share_when_queued = time.long_try();
        if was_complete || share_when_queued <= SHORT_TRY {
            return self.reply(first_result);
        }
        long_tries.submit(queue_delay(self.level, &self.game), move || {
            // The share may shrink in the queue, but not grow. Otherwise the last of many moves
            // would take all the time, because the others have had theirs.
            self.think_and_reply(time.long_try().clamp(SHORT_TRY, share_when_queued))
        });
    }

    fn think_and_reply(self, time: Duration) {
        if let Some(result) = self.think(time) {
            self.reply(result);
        }
    }

    /// Thinks for at most `time`. Returns `None` at once if the move has been cancelled.
    fn think(&self, time: Duration) -> Option<Result<Vec<Decision>, NoMove>> {
        if self.stop.is_raised() {
            return None;
        }
        let budget = self.budget.clone().with_stop(self.stop.clone()).at_most(time);
        let mut bot = (self.new_bot)(self.level);
        Some(decide_or_fail(bot.as_mut(), &self.game, self.stage, &budget))
    }

    fn reply(self, result: Result<Vec<Decision>, NoMove>) {
        let reply = BotReply { result, revision: self.revision, stop: self.stop };
        drop(self.hub.blocking_send(HubEvent::BotMoved { code: self.code, reply }));
    }
}

impl SharedTime {
    /// The number of moves that are wanted, but at least 1, so that it can be divided by.
    fn moves_wanted(&self) -> u32 {
        self.moves_wanted.load(Ordering::Relaxed).max(1)
    }

    /// The length of a long try: a move's equal share of the time, less what its short try has
    /// used.
    fn long_try(&self) -> Duration {
        let share = self.most_per_move * self.threads / self.moves_wanted();
        share.min(self.most_per_move).saturating_sub(SHORT_TRY)
    }
}

impl BotReply {
    /// What the bot has chosen, unless that was for another revision or has been cancelled. The
    /// revision alone is not enough: a room that is rolled back goes through its revisions again.
    pub(super) fn if_wanted_at(self, revision: Revision) -> Option<Result<Vec<Decision>, NoMove>> {
        (self.revision == revision && !self.stop.is_raised()).then_some(self.result)
    }
}

impl Drop for PendingMove {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_moves_together_get_the_time_that_the_threads_have() {
        let millis_per_move = |moves| {
            let (most_per_move, moves_wanted) = (Duration::from_secs(1), AtomicU32::new(moves));
            let time = SharedTime { most_per_move, threads: 2, moves_wanted };
            (SHORT_TRY + time.long_try()).as_millis()
        };
        // Two threads have 2,000 ms between them. A move gets at most 1,000, and at least a short
        // try.
        assert_eq!([1, 2, 4, 20, 1_000].map(millis_per_move), [1_000, 1_000, 500, 100, 25]);
    }
}
