//! Tic-tac-toe, and its bigger relatives, on one pure engine.
//!
//! - [`Rules`] say what is played, and a [`Game`] referees it.
//! - A [`Session`] seats [`Player`]s at a game, and tells each [`Observer`] what happens.
//! - A `Strategy` chooses moves, and each [`Level`] makes one.

#![cfg_attr(not(feature = "std"), no_std)]
// The application uses crate-private parts of the library, which lie idle without it.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]
#![warn(missing_docs)]

extern crate alloc;

#[cfg(feature = "std")]
mod bot;
mod engine;
mod player;
#[cfg(feature = "std")]
mod rulebook;
mod session;

// The application. None of it is API.
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod gomocup;
#[cfg(feature = "app")]
mod home;
#[cfg(feature = "app")]
mod net;
#[cfg(feature = "app")]
mod plain;
#[cfg(feature = "app")]
mod record;
#[cfg(feature = "app")]
mod table;
#[cfg(feature = "app")]
mod text;
#[cfg(feature = "app")]
mod tui;

#[cfg(feature = "std")]
pub use bot::{Advice, Aim, Budget, NoMove, Proof, Solver, StopSignal, Strategy, Verdict, advise};
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::run_program;
pub use engine::{
    Action, Cell, Command, DrawReason, Event, Game, GridRules, ListError, Mark, Move, Piece,
    Region, RegionState, Rejected, Rules, RulesError, Seat, Size, Status, Step, WinCondition,
    WinReason,
};
pub use player::{Level, Player, PlayerKind, UnknownLevel};
#[cfg(feature = "std")]
pub use rulebook::RuleFileError;
pub use session::{Observer, Revision, Session, Snapshot, Update};

/// Runs the manual's Rust example as a test.
#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../docs/extending.md")]
struct Manual;
