//! The players' clocks, as arithmetic. Whoever holds a real clock says how much time has passed.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;
use core::str::FromStr;
use core::time::Duration;

use crate::engine::{Action, Event, Game, Seat, excerpt};

/// The limits on the times in a [`TimeControl`].
const SHORTEST_TIME: Duration = Duration::from_millis(100);
const LONGEST_TIME: Duration = Duration::from_secs(24 * 60 * 60);
/// The time that a seat gets when its time-out is undone, or its starting time if that is less.
const TIME_AFTER_UNDONE_TIME_OUT: Duration = Duration::from_secs(10);
/// Undoing a move takes its increment away, but leaves the seat at least this much time, so that an
/// undo never makes a player lose on time.
const LEAST_AFTER_UNDO: Duration = Duration::from_secs(1);

/// How much time the players have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeControl {
    /// Written `3+2`: three minutes for the game, and two seconds added after each move.
    Game { base: Duration, increment: Duration },
    /// Written `10s`: ten seconds for each move, and nothing is carried over.
    Move(Duration),
}

impl TimeControl {
    fn at_start(self) -> Duration {
        match self {
            Self::Game { base, .. } => base,
            Self::Move(time) => time,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ClockError {
    #[error(
        "\"{0}\" is not a clock; write 3+2 for three minutes and two seconds a move, \
         or 10s for ten seconds a move"
    )]
    Syntax(String),
    #[error("a clock must give from a tenth of a second to 24 hours")]
    OutOfRange,
}

// The units in which a time control is written, in seconds.
const MINUTES: f64 = 60.0;
const SECONDS: f64 = 1.0;

impl FromStr for TimeControl {
    type Err = ClockError;

    fn from_str(text: &str) -> Result<Self, ClockError> {
        // Reads a number of minutes or of seconds, to the nearest millisecond.
        let parse_time = |number: &str, unit: f64| {
            // `f64` alone would also take a sign, an exponent and `inf`.
            let is_plain = number.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            let millis = match number.trim().parse::<f64>() {
                Ok(number) if is_plain => number * unit * 1000.0,
                _ => return Err(ClockError::Syntax(excerpt(text))),
            };
            // `f64::round` needs `std`, so round by adding a half before the cast cuts off the
            // fraction.
            let time = Duration::from_millis((millis + 0.5) as u64);
            if time <= LONGEST_TIME { Ok(time) } else { Err(ClockError::OutOfRange) }
        };
        let control = match (text.split_once('+'), text.trim().strip_suffix(['s', 'S'])) {
            (Some((base, increment)), _) => Self::Game {
                base: parse_time(base, MINUTES)?,
                increment: parse_time(increment, SECONDS)?,
            },
            (None, Some(seconds)) => Self::Move(parse_time(seconds, SECONDS)?),
            (None, None) => {
                Self::Game { base: parse_time(text, MINUTES)?, increment: Duration::ZERO }
            }
        };
        if control.at_start() < SHORTEST_TIME { Err(ClockError::OutOfRange) } else { Ok(control) }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Six decimals of a minute are enough to read the same milliseconds back.
        let number = |time: Duration, unit: f64| {
            let digits = format!("{:.6}", time.as_secs_f64() / unit);
            digits.trim_end_matches('0').trim_end_matches('.').to_string()
        };
        match *self {
            Self::Game { base, increment } => {
                write!(f, "{}+{}", number(base, MINUTES), number(increment, SECONDS))
            }
            Self::Move(time) => write!(f, "{}s", number(time, SECONDS)),
        }
    }
}

/// The time that each seat has left in one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clocks {
    pub(crate) control: TimeControl,
    left: Vec<Duration>,
}

impl Clocks {
    pub(crate) fn new(control: TimeControl, players: usize) -> Self {
        Self { control, left: vec![control.at_start(); players] }
    }

    /// The seat whose time is passing. Clocks start once every seat has moved.
    pub(crate) fn running(game: &Game) -> Option<Seat> {
        if all_have_moved(game, game.history().len()) { game.status().turn() } else { None }
    }

    /// The time that each seat has left.
    pub(crate) fn left(&self) -> &[Duration] {
        &self.left
    }

    /// The milliseconds that each seat has left, as files and messages hold them.
    pub(crate) fn millis(&self) -> Vec<u64> {
        self.left.iter().map(|left| left.as_millis() as u64).collect()
    }

    /// Sets the time that each seat has left. Increments can take a clock beyond [`LONGEST_TIME`],
    /// so the cap is far higher, and only keeps later sums from overflowing.
    pub(crate) fn set_millis(&mut self, millis: &[u64]) {
        for (left, &millis) in self.left.iter_mut().zip(millis) {
            *left = Duration::from_millis(millis).min(LONGEST_TIME * 1000);
        }
    }

    /// Gives each seat at least this many milliseconds. No clock is lowered, so a seat whose
    /// time-out has been undone keeps the time that it got for its move.
    pub(super) fn raise_to_millis(&mut self, millis: &[u64]) {
        let raised = self.millis().into_iter().zip(millis).map(|(left, &least)| left.max(least));
        self.set_millis(&raised.collect::<Vec<_>>());
    }

    pub(crate) fn spend(&mut self, seat: Seat, time: Duration) {
        self.left[seat.index()] = self.left[seat.index()].saturating_sub(time);
    }

    /// Adjusts the clocks for an event that has just happened to `game`.
    ///
    /// A move earns its increment. Undoing the move takes the increment away, and gives no time
    /// back. With a fixed time for each move, every clock is full again after a move or an undo.
    pub(crate) fn update(&mut self, event: Event, game: &Game) {
        let (Event::Done(step) | Event::Undone(step) | Event::Redone(step)) = event;
        let is_undone = matches!(event, Event::Undone(_));
        // The history ends with the step, unless that has just been undone.
        let steps_before = if is_undone { game.history().len() } else { game.history().len() - 1 };
        let was_running = all_have_moved(game, steps_before);
        let left = &mut self.left[step.seat().index()];
        match (step.action(), self.control) {
            (Action::TimeOut, _) if !is_undone => *left = Duration::ZERO,
            (Action::Play(_) | Action::TimeOut, TimeControl::Move(time)) => self.left.fill(time),
            // A time-out that has just been made is handled above, so this one has been undone.
            (Action::TimeOut, TimeControl::Game { base, .. }) => {
                *left = TIME_AFTER_UNDONE_TIME_OUT.min(base).max(*left)
            }
            (Action::Play(_), TimeControl::Game { increment, .. }) if was_running => {
                *left = if is_undone {
                    // A clock that is below the least time already is not raised to it.
                    let floor = LEAST_AFTER_UNDO.min(*left);
                    left.saturating_sub(increment).max(floor)
                } else {
                    *left + increment
                }
            }
            _ => {}
        }
    }
}

/// What the clocks showed when each position of a game was reached, so that a take-back can put
/// them back. A position is known by the number of steps that lead to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct ClockHistory(BTreeMap<usize, Vec<u64>>);

impl ClockHistory {
    /// Notes the clocks for a position, unless they have been noted already.
    pub(super) fn note(&mut self, steps: usize, clocks: &Clocks) {
        self.0.entry(steps).or_insert_with(|| clocks.millis());
    }

    /// The milliseconds that each seat had in a position. One in which no clock ran has no note, and
    /// the next note holds the same times. The list is empty if no clock has run since.
    pub(super) fn at(&self, steps: usize) -> Vec<u64> {
        self.0.range(steps..).next().map(|(_, millis)| millis.clone()).unwrap_or_default()
    }

    /// Forgets the positions that come after this one, since they have been undone.
    pub(super) fn forget_after(&mut self, steps: usize) {
        self.0.split_off(&(steps + 1));
    }

    /// A copy that has only these positions.
    pub(super) fn only(&self, positions: impl Iterator<Item = usize>) -> Self {
        Self(positions.filter_map(|steps| Some((steps, self.0.get(&steps)?.clone()))).collect())
    }
}

/// Whether every seat has made a step among the first `steps` of the game's history.
pub(super) fn all_have_moved(game: &Game, steps: usize) -> bool {
    game.rules().seats().all(|seat| game.history()[..steps].iter().any(|step| step.seat() == seat))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Command;

    #[test]
    fn a_time_control_is_written_as_it_was_read() {
        for text in ["3+2", "0.5+0", "10s", "0.25s", "0.002+0.05", "1440+0"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        assert_eq!(" 5 ".parse(), "5 + 0".parse::<TimeControl>());
    }

    #[test]
    fn a_malformed_or_extreme_time_control_is_refused() {
        for text in ["", "s", "3+", "+2", "-1+2", "1e3+0", "inf+0", "3+2s", "3m", "1..2s"] {
            assert!(matches!(text.parse::<TimeControl>(), Err(ClockError::Syntax(_))), "{text}");
        }
        for text in ["0+2", "0s", "1441+0", "1+99999999999999999999999"] {
            assert_eq!(text.parse::<TimeControl>(), Err(ClockError::OutOfRange), "{text}");
        }
    }

    /// The whole seconds that X and O have left after these commands in tic-tac-toe. A command is a
    /// cell, `undo` or `timeout`, and takes one second if a clock is running.
    fn left_after(control: &str, commands: &str) -> Vec<u64> {
        let (mut game, mut clocks) = (Game::default(), Clocks::new(control.parse().unwrap(), 2));
        for word in commands.split(' ') {
            if let Some(seat) = Clocks::running(&game) {
                clocks.spend(seat, Duration::from_secs(1));
            }
            let command = match word {
                "undo" => Command::Undo,
                "timeout" => Command::TimeOut,
                _ => Command::Play(game.parse_move(word).unwrap()),
            };
            let event = game.apply(game.status().turn().unwrap_or(Seat::FIRST), command).unwrap();
            clocks.update(event, &game);
        }
        clocks.left().iter().map(Duration::as_secs).collect()
    }

    #[test]
    fn clocks_start_once_all_have_moved_and_undo_earns_no_time() {
        assert_eq!(left_after("1+5", "a1 b1"), [60, 60]);
        assert_eq!(left_after("1+5", "a1 b1 c1"), [64, 60]);
        assert_eq!(left_after("1+5", "a1 b1 c1 undo"), [59, 59]);
        // 0.2 minutes are 12 seconds, and each player uses 4 of them.
        assert_eq!(left_after("0.2+5", "a1 b1 c1 undo c1 undo c1 undo c1 undo"), [8, 8]);
        // X has 1.5 seconds and uses 1. Taking the whole increment away would leave less than a
        // second.
        assert_eq!(left_after("0.025+5", "a1 b1 c1 undo")[0], 1);
    }

    #[test]
    fn a_clock_by_the_move_is_full_again_after_each_move() {
        assert_eq!(left_after("7s", "a1 b1 c1 a2"), [7, 7]);
    }

    #[test]
    fn a_time_out_that_is_undone_leaves_time_to_move() {
        assert_eq!(left_after("1+0", "a1 b1 timeout"), [0, 60]);
        assert_eq!(left_after("1+0", "a1 b1 timeout undo"), [10, 60]);
        assert_eq!(left_after("3s", "a1 b1 timeout undo"), [3, 3]);
    }
}
