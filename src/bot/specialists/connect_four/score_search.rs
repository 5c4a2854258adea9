//! Closes in on a position's score by yes-or-no searches, and looks after their table and threads.

use std::cmp::Reverse;
use std::thread;
use std::time::Duration;

use super::bitboard::{Cells, Rack, each, lowest};
use super::move_order::MoveOrder;
use super::null_window::{BusyNodes, NullWindowSearch, STOP_CHECK_INTERVAL};
use super::position::{Position, Score};
use super::three_rows;
use super::transposition::{Bounds, SharedTable};
use crate::bot::{Aim, Interrupted, StopCheck, Verdict};

/// Quick wins and losses are looked for until this many nodes have been spent.
const QUICK_WIN_NODES: u64 = 4_000;
/// Other threads join only after this many nodes, since a shorter search is over too soon.
const SOLO_NODES: u64 = 4_000;
const FIRST_TABLE: usize = 64 << 10;
const GROWTH: usize = 4;
/// The table grows when the nodes searched exceed its bytes divided by this.
const BYTES_FOR_A_NODE: usize = 4;
/// Growing can't be interrupted, so it starts only with this much time left. It takes far less.
const TIME_FOR_A_MIB: Duration = Duration::from_millis(4);

/// What has been proven so far of one position.
pub(crate) struct Findings {
    position: Position,
    pub(super) bounds: Bounds,
    /// A move that scores at least the lower bound.
    pub(crate) best: Cells,
    /// The moves that don't lose at once, most promising first, each with the most it can score.
    pub(super) moves: Vec<(Cells, Score)>,
}

impl Findings {
    /// What is known before any search. The game is not over.
    pub(crate) fn new(rack: Rack, position: Position) -> Self {
        let (playable, safe) = (position.playable(rack), position.safe_moves(rack));
        let decided = |score, best| {
            let bounds = Bounds { lower: score, upper: score };
            Self { position, bounds, best: lowest(best), moves: Vec::new() }
        };
        if playable & position.my_threats != 0 {
            return decided(position.win_in(1), playable & position.my_threats);
        } else if safe == 0 {
            let blocks = playable & position.their_threats;
            return decided(-position.win_in(2), if blocks == 0 { playable } else { blocks });
        }
        let (order, upper) = (MoveOrder::new(rack), position.win_in(3));
        let mut moves: Vec<_> = each(safe).map(|cell| (cell, upper)).collect();
        moves.sort_by_cached_key(|&(cell, _)| {
            Reverse(order.rate(rack, &position, &position.after(rack, cell), 1))
        });
        let bounds = Bounds { lower: -position.win_in(4), upper };
        Self { position, bounds, best: moves[0].0, moves }
    }

    /// Takes in a verdict that was proven elsewhere, with a move that keeps it.
    pub(super) fn adopt(&mut self, verdict: Verdict, best: Cells) {
        let (lower, upper) = match verdict {
            Verdict::Win => (1, Score::MAX),
            Verdict::Draw => (0, 0),
            Verdict::Loss => (Score::MIN, -1),
        };
        if self.score().is_none() {
            self.bounds.lower = self.bounds.lower.max(lower);
            self.bounds.upper = self.bounds.upper.min(upper);
            // Any move keeps a loss, even one that loses at once, and so scores less than the bound.
            self.best = if verdict == Verdict::Loss { self.best } else { best };
        }
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match (self.bounds.reach(1)?, self.bounds.reach(0)?) {
            (true, _) => Some(Verdict::Win),
            (false, true) => Some(Verdict::Draw),
            (false, false) => Some(Verdict::Loss),
        }
    }

    pub(super) fn score(&self) -> Option<Score> {
        (self.bounds.lower == self.bounds.upper).then_some(self.bounds.lower)
    }

    /// The next target to test, if `aim` needs one. Targets far from 0 mean a quick win or loss and
    /// are cheap, so they come first. Then the verdict is tested, and then the range is halved.
    fn next_target(&self, aim: Aim, seeks_quick_win: bool) -> Option<Score> {
        let Bounds { lower, upper } = self.bounds;
        match self.verdict() {
            None if seeks_quick_win && upper >= -lower => Some((upper - 2).max(1)),
            None if seeks_quick_win => Some((lower + 3).min(0)),
            None => Some(upper.min(1)),
            Some(_) => (aim == Aim::Distance && lower < upper).then_some((lower + upper + 1) >> 1),
        }
    }
}

/// The searches of one rack, with the table that they share.
pub(crate) struct Bisection {
    rack: Rack,
    order: MoveOrder,
    table: SharedTable,
    memory: usize,
    /// All the nodes that it has searched.
    nodes: u64,
}

impl Bisection {
    /// Starts with a small table, unless even that is more than `memory`.
    pub(crate) fn new(rack: Rack, memory: usize) -> Option<Self> {
        let key_bits = if three_rows::applies_to(rack) {
            three_rows::key_bits(rack)
        } else {
            rack.width * rack.stride()
        };
        let least = SharedTable::least_bytes(key_bits);
        let bytes = FIRST_TABLE.min(1 << memory.checked_ilog2()?).max(least);
        let table = (bytes <= memory).then(|| SharedTable::new(bytes))??;
        Some(Self { rack, order: MoveOrder::new(rack), table, memory, nodes: 0 })
    }

    /// Adds to `findings` until they meet `aim`, or the time is up.
    pub(crate) fn narrow(&mut self, findings: &mut Findings, aim: Aim, stop: &StopCheck) {
        let quick_wins_end = self.nodes + QUICK_WIN_NODES;
        while let Some(target) = findings.next_target(aim, self.nodes < quick_wins_end)
            && self.test(findings, target, stop).is_ok()
        {}
    }

    /// Finds out whether the score is at least `target`, which lies within the bounds, unless the
    /// time is up first.
    pub(super) fn test(
        &mut self,
        findings: &mut Findings,
        target: Score,
        stop: &StopCheck,
    ) -> Result<(), Interrupted> {
        let Findings { position, bounds, best, moves } = findings;
        for index in 0..moves.len() {
            let (cell, most) = moves[index];
            if most >= target && self.succeeds(position, cell, target, stop)? {
                (bounds.lower, *best) = (target, cell);
                moves[..=index].rotate_right(1);
                return Ok(());
            }
            moves[index].1 = most.min(target - 1);
        }
        bounds.upper = target - 1;
        Ok(())
    }

    /// Whether the move to `cell` scores at least `target`. The search pauses to add threads or to
    /// grow the table, and restarts cheaply because the table holds its results.
    pub(super) fn succeeds(
        &mut self,
        position: &Position,
        cell: Cells,
        target: Score,
        stop: &StopCheck,
    ) -> Result<bool, Interrupted> {
        let solo_end = self.nodes + SOLO_NODES;
        while !stop.is_spent() {
            let (mut pause, mut threads) = (self.grow_when_due(stop), stop.budget().threads());
            if threads > 1 && self.nodes < solo_end {
                (threads, pause) = (1, pause.min(solo_end));
            }
            let (rack, order, table, before) = (self.rack, &self.order, &self.table, stop.total());
            let limit = before.saturating_add(pause - self.nodes);
            let answer = on_threads(threads, |busy| {
                let stop = stop.fork(STOP_CHECK_INTERVAL).until_total(limit);
                match rack {
                    Rack::STANDARD => NullWindowSearch::<true>::new(rack, order, table, busy, stop)
                        .run(position, cell, target),
                    _ => NullWindowSearch::<false>::new(rack, order, table, busy, stop)
                        .run(position, cell, target),
                }
            });
            self.nodes += stop.total() - before;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
        Err(Interrupted)
    }

    /// Grows the table if it is crowded, and returns the count of nodes at which to ask again.
    fn grow_when_due(&mut self, stop: &StopCheck) -> u64 {
        loop {
            let bytes = self.table.bytes();
            let due = (bytes / BYTES_FOR_A_NODE) as u64;
            if self.nodes < due {
                return due;
            }
            // The old table and the new are both alive for a moment.
            let room = (self.memory - bytes).checked_ilog2().map_or(0, |power| 1 << power);
            let larger = bytes.saturating_mul(GROWTH).min(room);
            let time_left = stop.budget_left().time();
            let has_time =
                time_left.is_none_or(|left| left > TIME_FOR_A_MIB * (larger >> 20) as u32);
            match (larger > bytes && has_time).then(|| self.table.grown_to(larger)).flatten() {
                Some(table) => self.table = table,
                None => return u64::MAX,
            }
        }
    }
}

/// Runs the same search on each thread. When one has the answer, the others find it in the table.
fn on_threads(
    threads: usize,
    search: impl Fn(Option<&BusyNodes>) -> Option<bool> + Sync,
) -> Option<bool> {
    if threads == 1 {
        return search(None);
    }
    let busy = BusyNodes::new();
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its work.
            let _ = thread::Builder::new().spawn_scoped(scope, || search(Some(&busy)));
        }
        search(Some(&busy))
    })
}
