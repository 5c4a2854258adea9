//! The parts of a screen, other than the board.

pub(super) mod banner;
pub(super) mod bars;
pub(super) mod chart;
pub(super) mod field;
pub(super) mod game_layout;
pub(super) mod list;
pub(super) mod panel;
