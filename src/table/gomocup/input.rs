//! Reads a Gomocup manager's lines on a thread of their own, so that `END` is noticed during a
//! search.
//!
//! A real manager that sends `END` wants us to stop at once. But a script pipes in `END` together
//! with all its other lines, and still wants their answers. The two are told apart by timing.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::bot::StopSignal;
use crate::text::lines;

/// A script's lines arrive with no gaps. If we waited this long for any line since the last request
/// for a move, the sender is a real manager.
const SCRIPT_GAP: Duration = Duration::from_millis(50);
/// A search counts as short if its time limit is at most this. When a script sends `END`, short
/// searches are allowed to finish.
const SHORT_SEARCH: Duration = Duration::from_secs(1);
/// How long a longer search may go on after a script's `END`. This is enough for a forced move.
const LONG_SEARCH_GRACE: Duration = Duration::from_millis(400);
/// How many lines may be read ahead of the one that is being answered.
const LINES_AHEAD: usize = 1 << 14;

/// The signals by which `END` stops a search: one for short searches, and one for long ones.
#[derive(Clone, Default)]
pub(crate) struct EndSignals {
    short: StopSignal,
    long: StopSignal,
}

impl EndSignals {
    pub(super) fn for_search_of(&self, time: Duration) -> StopSignal {
        if time <= SHORT_SEARCH { self.short.clone() } else { self.long.clone() }
    }
}

/// Starts the reading thread. Returns the lines before `END`, and the signals that `END` raises.
pub(crate) fn read_until_end(
    input: impl BufRead + Send + 'static,
) -> (Receiver<io::Result<String>>, EndSignals) {
    let ((sender, receiver), end) = (mpsc::sync_channel(LINES_AHEAD), EndSignals::default());
    let EndSignals { short, long } = end.clone();
    thread::spawn(move || {
        match forward_lines(input, sender, Instant::now) {
            // A manager's `END` stops every search at once. A script's stops only the long
            // searches, and only after a while.
            Some(EndSender::Manager) => short.cancel(),
            Some(EndSender::Script) => thread::sleep(LONG_SEARCH_GRACE),
            None => return,
        }
        long.cancel();
    });
    (receiver, end)
}

/// Who has sent `END`.
#[derive(Debug, PartialEq)]
enum EndSender {
    Manager,
    Script,
}

/// Passes on the lines before `END`. Returns who sent `END`, judging by the pauses between lines,
/// or `None` if the input ends without it. `now` reads the clock, and tests pass a made-up one.
fn forward_lines(
    input: impl BufRead,
    to: SyncSender<io::Result<String>>,
    mut now: impl FnMut() -> Instant,
) -> Option<EndSender> {
    let mut waiting_since = now();
    let mut has_paused = false;
    for line in lines(input) {
        has_paused |= now() - waiting_since >= SCRIPT_GAP;
        if line.as_deref().is_ok_and(asks_for_a_move) {
            has_paused = false;
        }
        if line.as_ref().is_ok_and(|line| line.eq_ignore_ascii_case("END")) {
            return Some(if has_paused { EndSender::Manager } else { EndSender::Script });
        }
        to.send(line).ok()?;
        waiting_since = now();
    }
    None
}

/// Whether `line` makes us search. `DONE` does, since it closes a `BOARD` and asks for a move
/// there.
fn asks_for_a_move(line: &str) -> bool {
    let command = line.split_whitespace().next().unwrap_or_default();
    ["BEGIN", "TURN", "DONE"].iter().any(|request| request.eq_ignore_ascii_case(command))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Who is taken to have sent `END`. Each entry is a wait in milliseconds, and the line after
    /// it.
    fn sender_of(script: &[(u64, &str)]) -> Option<EndSender> {
        let input: String = script.iter().map(|(_, line)| format!("{line}\n")).collect();
        // The clock is read before and after the wait for each line.
        let mut steps = script.iter().flat_map(|&(wait, _)| [0, wait]);
        let mut time = Instant::now();
        let clock = || {
            time += Duration::from_millis(steps.next().unwrap_or(0));
            time
        };
        let (sender, _receiver) = mpsc::sync_channel(script.len());
        forward_lines(input.as_bytes(), sender, clock)
    }

    #[test]
    fn end_comes_from_a_manager_if_there_was_a_pause_since_the_last_request_for_a_move() {
        let (manager, script) = (Some(EndSender::Manager), Some(EndSender::Script));
        assert_eq!(sender_of(&[(0, "TURN 9,9"), (50, "end")]), manager);
        assert_eq!(sender_of(&[(0, "TURN 9,9"), (120, "INFO time_left 0"), (0, "END")]), manager);
        assert_eq!(sender_of(&[(0, "TURN 9,9"), (49, "END")]), script);
        assert_eq!(sender_of(&[(0, "START 20"), (900, "TURN 9,9"), (0, "END")]), script);
        assert_eq!(sender_of(&[(0, "START 20"), (900, "TURN 9,9")]), None);
    }
}
