//! What differs between systems: how keys arrive, and how the program is told to stop or to end.
//! Each system's file has the same functions.

#[cfg(any(windows, test))]
mod burst;
#[cfg(any(unix, test))]
pub(super) mod decoder;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::*;
#[cfg(windows)]
pub(super) use windows::*;

/// In bytes, or on Windows in keys. Of a longer paste, the rest is dropped.
const LONGEST_PASTE: usize = 1 << 16;
