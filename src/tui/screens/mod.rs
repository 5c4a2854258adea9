//! One file to a screen.

mod help;
mod history;
mod home;
mod menu;
mod online;
mod play;
mod replay;
mod setup;

pub(super) use home::home;
pub(super) use online::Connecting;
pub(super) use play::Play;
pub(super) use replay::Replay;
