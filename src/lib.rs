//! Tic-tac-toe, and its bigger relatives, on one pure engine.
//!
//! - [`Rules`] say what is played, and a [`Game`] referees it.
//! - A [`Session`] seats [`Player`]s at a game, and tells each [`Observer`] what happens.
//! - A `Strategy` chooses moves, and each [`Level`] makes one.

#![cfg_attr(not(feature = "std"), no_std)]
#![warn(missing_docs)]

extern crate alloc;

#[cfg(feature = "std")]
mod bot;
mod engine;
mod player;
mod session;

#[cfg(feature = "std")]
pub use bot::{Advice, Budget, NoMove, StopSignal, Strategy, advise};
pub use engine::{
    Action, Cell, Command, DrawReason, Event, Game, GridRules, ListError, Mark, Move, Piece,
    Rejected, Rules, RulesError, Seat, Size, Status, Step, WinCondition, WinReason,
};
pub use player::{Level, Player, PlayerKind, UnknownLevel};
pub use session::{Observer, Revision, Session, Snapshot, Update};
