//! Slow work, kept off the thread that has to answer keys or messages.

mod bots;
mod job;

pub(crate) use bots::{BotWorker, PendingMove, SharedBot};
pub(crate) use job::{Job, Waker};
