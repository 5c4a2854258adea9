//! The rules of play, as pure data and functions: no I/O, clock, threads or randomness.
//!
//! Start at [`Game`]. It owns the turn, the [`Status`] and the history, and asks a private
//! `Position` what a move does on the board.

mod board;
mod cell;
mod family;
mod game;
mod grid;
mod moves;
mod notation;
mod position;
mod rejected;
mod rules;
mod seat;
mod status;
mod win;

pub use cell::{Cell, Size};
pub use game::{Action, Command, Event, Game, Step};
pub use moves::{Mark, Move, Piece};
pub use notation::ListError;
pub use rejected::Rejected;
pub use rules::{GridRules, Rules, RulesError};
pub use seat::Seat;
pub use status::{DrawReason, Status, WinReason};
pub use win::WinCondition;

pub(crate) use {
    cell::ColumnName,
    family::AnyPosition,
    grid::Grid,
    position::{Position, mix},
    rules::Family,
    status::{Outcome, Standing},
    win::Pattern,
};
