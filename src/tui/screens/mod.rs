//! The screens, each in a file or folder of its own. Each implements `Screen`, from `app.rs`.

mod analysis;
pub(super) mod game;
mod help;
mod history;
pub(super) mod learn;
mod main_menu;
mod menu;
mod online;
mod opponents;
mod people;
mod person;
mod puzzle;
mod setup;

pub(super) use analysis::AnalysisScreen;
pub(super) use game::GameScreen;
pub(super) use main_menu::main_menu;
pub(super) use online::Connecting;
pub(super) use puzzle::PuzzleScreen;
