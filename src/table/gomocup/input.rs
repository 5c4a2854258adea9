//! The manager's lines, read on a thread of their own, so that `END` is noticed during a search.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::bot::StopSignal;
use crate::text::lines;

/// A script sends `END` with its other lines, and still wants their answers. If any line since
/// the last request for a move took longer than this to come, `END` is a manager's, which wants no
/// more.
const SCRIPT_GAP: Duration = Duration::from_millis(50);
/// A script's `END` waits for searches that may take no more than this.
const SHORT_SEARCH: Duration = Duration::from_secs(1);
/// A longer search still has this long, which is enough for a forced move.
const LAST_CHANCE: Duration = Duration::from_millis(400);
const LINES_AHEAD: usize = 1 << 14;

/// The signals by which `END` stops searches.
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

/// The lines before `END`, and the signals that it raises.
pub(crate) fn read_until_end(
    input: impl BufRead + Send + 'static,
) -> (Receiver<io::Result<String>>, EndSignals) {
    let ((sender, receiver), end) = (mpsc::sync_channel(LINES_AHEAD), EndSignals::default());
    let EndSignals { short, long } = end.clone();
    thread::spawn(move || {
        let mut waiting_since = Instant::now();
        let mut has_paused = false;
        for line in lines(input) {
            has_paused |= waiting_since.elapsed() >= SCRIPT_GAP;
            if line.as_deref().is_ok_and(asks_for_a_move) {
                has_paused = false;
            }
            if line.as_ref().is_ok_and(|line| line.eq_ignore_ascii_case("END")) {
                drop(sender);
                match has_paused {
                    true => short.cancel(),
                    false => thread::sleep(LAST_CHANCE),
                }
                return long.cancel();
            } else if sender.send(line).is_err() {
                return;
            }
            waiting_since = Instant::now();
        }
    });
    (receiver, end)
}

/// `DONE` asks for the move on the board that it closes.
fn asks_for_a_move(line: &str) -> bool {
    let command = line.split_whitespace().next().unwrap_or_default();
    ["BEGIN", "TURN", "DONE"].iter().any(|request| request.eq_ignore_ascii_case(command))
}
