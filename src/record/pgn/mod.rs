//! Chess PGN: several games to a file, of which the tags and the main line are kept.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// Our own tag, for a game that ended by limits other than those that PGN is read with.
const LIMITS_TAG: &str = "DrawLimits";
