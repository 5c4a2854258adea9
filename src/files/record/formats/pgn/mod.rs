//! PGN, the Portable Game Notation. It is made for chess, but people write other games' moves in
//! its style too. A file holds several games, of which we keep the tags, the moves, the variations,
//! the comments, the signs and the result.
//!
//! Reading has four stages. `tokens` cuts up the text, `game_text` finds where each game begins and
//! ends, `read` plays its main line, and `analysis` adds the rest. `playok` knows one site's
//! way of writing gomoku.

mod analysis;
mod game_text;
mod playok;
mod read;
mod tokens;

mod write;

pub(super) use read::read;
pub(super) use write::write;

/// Our own tag, for a game that was drawn by repetition, or by a run of moves without a capture or
/// a pawn move. It gives the limits on those two, as in `3 50`. A game without the tag is read with
/// higher limits, under which it would not end in that draw.
const LIMITS_TAG: &str = "DrawLimits";

/// The start of our own comment for a step in a variation that is not a move, such as `{[%step
/// resign:2]}`.
const STEP_COMMAND: &str = "[%step";

const TIME_CONTROL_TAG: &str = "TimeControl";

/// The name and value of the standard's tag for a game that was lost on time.
const TIME_FORFEIT: (&str, &str) = ("Termination", "time forfeit");
