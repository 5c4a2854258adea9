//! One file to a screen.

pub(super) mod game;
mod help;
mod history;
mod main_menu;
mod menu;
mod online;
mod opponents;
mod replay;
mod setup;

pub(super) use game::GameScreen;
pub(super) use main_menu::main_menu;
pub(super) use online::Connecting;
pub(super) use replay::ReplayScreen;
