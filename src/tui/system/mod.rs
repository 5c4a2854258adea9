//! What differs between Unix and Windows: how clicks and pastes are asked for, and how the program
//! is told to suspend itself or to end. `unix.rs` and `windows.rs` define the same functions.

#[cfg(any(windows, test))]
mod burst;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::*;
#[cfg(windows)]
pub(super) use windows::*;
