//! Tic-tac-toe, and its bigger relatives, on one pure engine.
//!
//! - [`Rules`] say what is played, and a [`Game`] referees it.
//! - A [`Session`] seats [`Player`]s at a game, and tells each [`Observer`] what happens.
//! - A `Strategy` chooses moves. Each [`Level`] of bot provides a strategy.
//! - A `Solver` proves who wins.
//!
//! A game between a strategy of our own and the `expert` level, with an observer:
//!
//! ```
//! use std::sync::mpsc;
//! use tictactoe::{
//!     Budget, Command, Event, Game, Level, Move, NoMove, Seat, Session, Snapshot, Strategy,
//!     Update,
//! };
//!
//! struct FirstFree;
//!
//! impl Strategy for FirstFree {
//!     fn choose(&mut self, game: &Game, _: &Budget) -> Result<Move, NoMove> {
//!         game.legal_moves().first().copied().ok_or(NoMove::GameOver)
//!     }
//! }
//!
//! let (sender, steps_seen) = mpsc::channel();
//! let mut session = Session::new(Game::default(), []);
//! session.subscribe(move |update: &Update, _: &Snapshot| {
//!     if let Update::Applied(Event::Done(step)) = update {
//!         let _ = sender.send(step.to_string());
//!     }
//! });
//!
//! let seed = None;
//! let mut players = [Box::new(FirstFree), Level::Expert.strategy(seed)];
//! while let Some(seat) = session.snapshot().game().status().turn() {
//!     let mv = players[seat.index()].choose(session.snapshot().game(), &Budget::default())?;
//!     session.submit(seat, Command::Play(mv))?;
//! }
//!
//! assert_eq!(steps_seen.try_iter().collect::<Vec<_>>(), ["a1", "b2", "b1", "c1", "a2", "a3"]);
//! assert_eq!(session.snapshot().wins(Seat::SECOND), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | none | The engine and the session, without `std` |
//! | `chess` | The rules of chess |
//! | `std` | Presets and rule files, the bots and the solver |
//! | `app` | The `tictactoe` program. It and `chess` are the default |
//! | `train` | The trainer of the bots' networks, for this project's developers. It is not API |

#![cfg_attr(not(feature = "std"), no_std)]
#![warn(missing_docs)]
#![deny(unsafe_code)]
// The library's folders hold items that only the program uses, so a partial build would call them
// dead code. The full build still reports code that is truly unused.
#![cfg_attr(not(all(feature = "app", feature = "chess")), allow(dead_code, unused_imports))]

extern crate alloc;

// Each folder imports only from those listed before it.

mod engine;

mod session;

#[cfg(feature = "std")]
mod rulebook;

#[cfg(feature = "std")]
mod bot;

// The rest is the program, and no part of the library's API.

#[cfg(feature = "app")]
mod text;

#[cfg(feature = "app")]
mod files;

#[cfg(feature = "app")]
mod table;

#[cfg(feature = "app")]
mod net;

#[cfg(feature = "app")]
mod controller;

#[cfg(feature = "app")]
mod study;

#[cfg(feature = "app")]
mod tui;

#[cfg(feature = "app")]
mod cli;

#[cfg(feature = "train")]
#[doc(hidden)]
pub use bot::tools::training::run_trainer;
#[cfg(feature = "std")]
pub use bot::{Advice, Aim, Budget, NoMove, Proof, Solver, StopSignal, Strategy, Verdict, advise};
#[cfg(all(feature = "app", any(test, fuzzing)))]
pub use cli::fuzz;
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::run_program;
pub use engine::{
    Action, Cell, Command, DrawReason, Event, Game, GridRules, ListError, Mark, Move, Piece,
    Region, RegionState, Rejected, Rules, RulesError, Seat, Size, Status, Step, WinCondition,
    WinReason,
};
#[cfg(feature = "std")]
pub use rulebook::RuleFileError;
pub use session::{
    Level, Observer, Player, PlayerKind, Revision, Session, Snapshot, UnknownLevel, Update,
};

// The unit tests use the plain minimax in `tests/minimax`. That file imports from `tictactoe::`, so
// the name has to work inside this crate too.
#[cfg(all(test, feature = "std"))]
extern crate self as tictactoe;
#[cfg(all(test, feature = "std"))]
#[path = "../tests/minimax/mod.rs"]
mod minimax;

/// Runs the manual's Rust example as a test.
#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../docs/developers/extending.md")]
struct Manual;
