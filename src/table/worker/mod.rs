//! Slow work, kept off the thread that has to answer keys or messages.

mod bots;
mod job;
mod pool;

pub(crate) use bots::{BotWorker, PendingMove, SharedBot, decide_or_fail};
pub(crate) use job::{Job, Waker};
pub(crate) use pool::Pool;
