//! Time controls as PGN and SGF write them. Both count in seconds.

use std::time::Duration;

use crate::session::TimeControl;

/// The value of PGN's `TimeControl` tag: `180+2`, `300`, or `1/10` for one move in ten seconds.
#[cfg(feature = "chess")]
pub(super) fn to_pgn(control: TimeControl) -> String {
    match control {
        TimeControl::Game { base, increment: Duration::ZERO } => seconds(base),
        TimeControl::Game { base, increment } => {
            format!("{}+{}", seconds(base), seconds(increment))
        }
        TimeControl::Move(time) => format!("1/{}", seconds(time)),
    }
}

/// Reads what [`to_pgn`] writes. Our clocks can't express the other controls, such as `40/7200`.
#[cfg(feature = "chess")]
pub(super) fn from_pgn(tag: &str) -> Option<TimeControl> {
    if let Some(time) = tag.strip_prefix("1/") {
        return for_each_move(time);
    }
    let (base, increment) = tag.split_once('+').unwrap_or((tag, "0"));
    for_the_game(base, increment)
}

/// The values of SGF's `TM`, the time for the game, and `OT`, the overtime. The standard leaves the
/// words of `OT` open, and these are the ones that Go servers use.
pub(super) fn to_sgf(control: TimeControl) -> (String, Option<String>) {
    match control {
        TimeControl::Game { base, increment: Duration::ZERO } => (seconds(base), None),
        TimeControl::Game { base, increment } => {
            (seconds(base), Some(format!("{} fischer", seconds(increment))))
        }
        TimeControl::Move(time) => ("0".into(), Some(format!("{} simple", seconds(time)))),
    }
}

/// Reads what [`to_sgf`] writes. Any other kind of overtime is left out.
pub(super) fn from_sgf(base: &str, overtime: &str) -> Option<TimeControl> {
    match overtime.to_lowercase().split_once(' ') {
        Some((time, "simple")) => for_each_move(time),
        Some((increment, "fischer")) => for_the_game(base, increment),
        _ => for_the_game(base, "0"),
    }
}

fn seconds(time: Duration) -> String {
    // Dividing whole milliseconds gives the number with the fewest decimals.
    (time.as_millis() as f64 / 1000.0).to_string()
}

// These two go through our own notation, so that a file's clock has the limits of any other.

fn for_each_move(seconds: &str) -> Option<TimeControl> {
    format!("{seconds}s").parse().ok()
}

fn for_the_game(base_seconds: &str, increment_seconds: &str) -> Option<TimeControl> {
    let minutes = base_seconds.trim().parse::<f64>().ok()? / 60.0;
    format!("{minutes}+{increment_seconds}").parse().ok()
}
