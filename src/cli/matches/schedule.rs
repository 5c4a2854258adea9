//! Shares the games of a match out among threads, and hands them back in order.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result};

use super::bout::{Bout, Outcome};
use super::openings::Openings;
use crate::bot::StopSignal;
use crate::engine::Game;

/// A search is recursive, and may follow a forced line to the end of a large board.
const STACK: usize = 8 << 20;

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
    let work = |job: usize, mut bout: Bout, results: Sender<Played>| {
        for first in (2 * job..games).step_by(2 * jobs) {
            let opening = match openings.of_pair(first / 2) {
                Ok(opening) => opening,
                Err(error) => return results.send(Err(error)),
            };
            for number in first..games.min(first + 2) {
                results.send(Ok((opening.clone(), bout.play(opening.clone(), number > first))))?;
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let follow = || {
            let mut results = Vec::new();
            for (job, bout) in bouts.into_iter().enumerate() {
                let ((sender, receiver), work) = (mpsc::channel(), &work);
                let thread = thread::Builder::new().stack_size(STACK);
                thread.spawn_scoped(scope, move || work(job, bout, sender).is_ok())?;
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
        ended
    })
}
