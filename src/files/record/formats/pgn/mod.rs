//! PGN: several games to a file, of which the tags, the moves and the result are kept. It is
//! made for chess, and people also write other games' moves in its manner.
//!
//! Reading has three stages: text into `tokens`, those into each game's `script`, and a script into
//! a record, by playing it in `read`. Its `variations` are played after that.

mod game_text;
mod read;
mod tokens;
mod variations;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// Our own tag, for a game that ended by limits other than those that PGN is read with.
const LIMITS_TAG: &str = "DrawLimits";

/// Opens our own comment, for a step of a variation that is no move: `{[%step resign:2]}`.
const STEP_COMMAND: &str = "[%step";

/// The standard's tag for a game that was lost on time.
const TIME_FORFEIT: (&str, &str) = ("Termination", "time forfeit");
