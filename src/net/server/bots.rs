//! A few threads on which every room's bots take turns to think.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::Limits;
use super::hub::Event;
use crate::bot::{Budget, StopSignal};
use crate::engine::{Game, Move};
use crate::player::Level;

struct Order {
    room: String,
    revision: u64,
    game: Game,
    level: Level,
    stop: StopSignal,
}

pub(super) struct Bots(Sender<Order>);

/// A move that has been asked for. Dropping this cancels it.
pub(super) struct Thinking {
    pub(super) revision: u64,
    stop: StopSignal,
}

impl Drop for Thinking {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

impl Bots {
    pub(super) fn start(limits: &Limits, hub: &tokio::sync::mpsc::Sender<Event>) -> Self {
        let (sender, orders) = mpsc::channel::<Order>();
        let (orders, time) =
            (Arc::new(Mutex::new(orders)), Duration::from_millis(limits.think.into()));
        for _ in 0..limits.bot_threads {
            let (orders, hub) = (orders.clone(), hub.clone());
            let queue = std::iter::from_fn(move || orders.lock().ok()?.recv().ok());
            thread::spawn(move || {
                for Order { room, revision, game, level, stop } in
                    queue.filter(|order| !order.stop.is_raised())
                {
                    let budget = Budget::unlimited().with_time(time).with_stop(stop.clone());
                    if let Some(mv) = think(level, &game, &budget).filter(|_| !stop.is_raised()) {
                        let _ = hub.blocking_send(Event::BotMoved { room, revision, mv });
                    }
                }
            });
        }
        Self(sender)
    }

    pub(super) fn ask(&self, room: &str, revision: u64, game: &Game, level: Level) -> Thinking {
        let stop = StopSignal::default();
        // This fails only if every bot's thread has died, and the room then waits.
        let _ = self.0.send(Order {
            room: room.into(),
            revision,
            game: game.clone(),
            level,
            stop: stop.clone(),
        });
        Thinking { revision, stop }
    }
}

/// A bot that breaks down must hang neither its room nor the others, so any legal move will do then.
fn think(level: Level, game: &Game, budget: &Budget) -> Option<Move> {
    let choice = std::panic::catch_unwind(|| level.strategy(None).choose(game, budget));
    let (choice, legal) = (choice.ok().and_then(Result::ok), game.legal_moves());
    choice.filter(|mv| legal.contains(mv)).or_else(|| {
        tracing::error!(%level, "a bot broke down");
        legal.first().copied()
    })
}
