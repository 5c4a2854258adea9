//! The parts of a screen, other than the board.

pub(super) mod banner;
pub(super) mod bars;
pub(super) mod chart;
pub(super) mod field;
pub(super) mod overlay;
pub(super) mod panel;
pub(super) mod stage;
