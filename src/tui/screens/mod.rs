//! One file to a screen.

mod help;
mod home;
mod menu;
mod play;
mod setup;

pub(super) use home::home;
pub(super) use play::Play;
