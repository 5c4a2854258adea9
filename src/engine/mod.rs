//! The rules of play, as pure data and functions: no I/O, clock, threads or randomness.
//!
//! Start at [`Game`]. It owns the turn, the [`Status`] and the history, and asks a private
//! `Position` what a move does on the board.

mod board;
mod cell;
#[cfg(feature = "chess")]
pub(crate) mod chess;
mod family;
#[cfg(feature = "std")]
mod five;
mod game;
mod grid;
mod grid_rules;
mod moves;
pub(crate) mod names;
mod notation;
mod position;
mod region;
mod rejected;
mod rules;
mod rules_error;
mod seat;
mod status;
pub(crate) mod ultimate;
pub(crate) mod variant;
mod win;

pub use cell::{Cell, Size};
pub use game::{Action, Command, Event, Game, Step};
pub use grid_rules::GridRules;
pub use moves::{Mark, Move, Piece};
pub use notation::ListError;
pub use region::{Region, RegionState};
pub use rejected::Rejected;
pub use rules::Rules;
pub use rules_error::RulesError;
pub use seat::Seat;
pub use status::{DrawReason, Status, WinReason};
pub use win::WinCondition;

pub(crate) use rejected::excerpt;
pub(crate) use {cell::ColumnName, family::BoardKind, position::Sign};
#[cfg(feature = "std")]
pub(crate) use {
    family::{AnyPosition, Family},
    five::FiveRule,
    grid::Grid,
    position::{Position, mix},
    rules::UNNAMED,
    status::{Outcome, Standing},
    win::{Kind, Length, Line, Pattern},
};
