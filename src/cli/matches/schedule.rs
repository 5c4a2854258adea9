//! Shares the games of a match out among threads, and hands them back in order.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result};

use super::openings::Openings;
use crate::bot::{SEARCH_STACK_BYTES, StopSignal};
use crate::engine::Game;

/// A game's opening and its outcome, or the reason why no opening could be made.
type GameResult<Outcome> = Result<(Game, Outcome)>;

/// Plays `games` games, in pairs that share an opening. Each of the `players` plays its share of
/// the pairs on a thread of its own. It is given the opening, and whether the game is a pair's second.
///
/// `on_game` gets the games in their numbered order, and not as they finish, since counting the
/// quick ones first would bias `--sprt`. If `on_game` breaks off the match, `stop` ends the
/// searches that are still running.
pub(super) fn play<Player: FnMut(Game, bool) -> Outcome + Send, Outcome: Send>(
    players: Vec<Player>,
    openings: &Openings,
    games: usize,
    stop: &StopSignal,
    mut on_game: impl FnMut(Game, Outcome) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let jobs = players.len();
    // The work of one thread. It ends early when its results are no longer received.
    let work = |job: usize, mut player: Player, results: Sender<GameResult<Outcome>>| {
        for pair in (job..games.div_ceil(2)).step_by(jobs) {
            let opening = match openings.for_pair(pair, stop) {
                Ok(opening) => opening,
                Err(error) => return results.send(Err(error)).ok(),
            };
            // If the number of games is odd, the last pair has only its first game.
            for number in 2 * pair..games.min(2 * pair + 2) {
                let outcome = player(opening.clone(), number % 2 == 1);
                results.send(Ok((opening.clone(), outcome))).ok()?;
            }
        }
        Some(())
    };
    thread::scope(|scope| {
        let mut workers = Vec::new();
        let start_and_collect = || {
            let mut results = Vec::new();
            for (job, player) in players.into_iter().enumerate() {
                let ((sender, receiver), work) = (mpsc::channel(), &work);
                let thread = thread::Builder::new().stack_size(SEARCH_STACK_BYTES);
                workers.push(thread.spawn_scoped(scope, move || work(job, player, sender))?);
                results.push(receiver);
            }
            for number in 0..games {
                let job = (number / 2) % jobs;
                let (opening, outcome) = results[job].recv().context("a bot has crashed")??;
                if on_game(opening, outcome)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let result = start_and_collect();
        stop.cancel();
        // The panic of a worker has been reported above as a crash. Joining the worker keeps the
        // scope from panicking too.
        workers.into_iter().for_each(|worker| drop(worker.join()));
        result
    })
}
