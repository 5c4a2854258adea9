//! Shares the games of a match out among threads, and hands them back in order.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result};

use super::bout::{Bout, Outcome};
use super::openings::Openings;
use crate::bot::{STACK, StopSignal};
use crate::engine::Game;

/// A game's opening, and how it went.
type Played = Result<(Game, Outcome)>;

/// Each of the `bouts` plays its share of the pairs, on a thread of its own. `count` sees the games
/// in their fixed order, since counting the quick ones first would mislead a sequential test.
/// When it has seen enough, `stop` ends the searches that are still running.
pub(super) fn play(
    bouts: Vec<Bout>,
    openings: &Openings,
    games: usize,
    stop: &StopSignal,
    mut count: impl FnMut(Game, Outcome) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let jobs = bouts.len();
    // It gives up when nobody takes its results.
    let work = |job: usize, mut bout: Bout, results: Sender<Played>| {
        for first in (2 * job..games).step_by(2 * jobs) {
            let opening = match openings.of_pair(first / 2, stop) {
                Ok(opening) => opening,
                Err(error) => return results.send(Err(error)).ok(),
            };
            for number in first..games.min(first + 2) {
                results
                    .send(Ok((opening.clone(), bout.play(opening.clone(), number > first))))
                    .ok()?;
            }
        }
        Some(())
    };
    thread::scope(|scope| {
        let mut workers = Vec::new();
        let follow = || {
            let mut results = Vec::new();
            for (job, bout) in bouts.into_iter().enumerate() {
                let ((sender, receiver), work) = (mpsc::channel(), &work);
                let thread = thread::Builder::new().stack_size(STACK);
                workers.push(thread.spawn_scoped(scope, move || work(job, bout, sender))?);
                results.push(receiver);
            }
            for number in 0..games {
                let (opening, outcome) =
                    results[number / 2 % jobs].recv().context("a bot has crashed")??;
                if count(opening, outcome)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let ended = follow();
        stop.cancel();
        // A worker that panicked has been reported. Unless it is joined, the scope panics too.
        workers.into_iter().for_each(|worker| drop(worker.join()));
        ended
    })
}
