//! The rules of play, as pure data and functions: no I/O, clock, threads or randomness.
//!
//! Start at [`Game`]. It owns the turn, the [`Status`] and the history, and asks a private
//! `Position` what a move does on the board.
//!
//! Words used throughout:
//!
//! - A *seat* is a place in the turn order, whoever plays it.
//! - A *ply* is one move by one seat. A *turn* is usually one ply, but some games have several.
//! - A *step* is an entry of the history: a move, a resignation, a time-out or an agreed draw.
//! - The *standing* is the game's status, together with the seats that have not dropped out.
//! - A *run* is an unbroken line of equal marks.
//! - Under *gravity*, a mark falls to the lowest free cell of its column. Under *misère*, meeting a
//!   win condition loses.
//! - A *family* is a group of games that move alike: grid games, ultimate or chess.
//! - A grid game is *plain* (see `grid`) unless it has layers or further rules, which make it a
//!   *variant* (see `variant`).

mod board;
mod cell;
#[cfg(feature = "chess")]
pub(crate) mod chess;
mod family;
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
mod set_up;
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
#[cfg(feature = "std")]
pub(crate) use seat::SeatSet;
pub use status::{DrawReason, Status, WinReason};
pub use win::WinCondition;

pub(crate) use cell::ColumnName;
pub(crate) use family::{AnyPosition, BoardKind, Family};
pub(crate) use five::FiveRule;
pub(crate) use grid::Grid;
pub(crate) use position::{Position, Sign, mix, mix_text};
pub(crate) use rejected::excerpt;
pub(crate) use rules::UNNAMED;
pub(crate) use set_up::SetUp;
pub(crate) use status::{Outcome, Standing};
pub(crate) use win::{Kind, Length, Line};
