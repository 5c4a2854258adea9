//! How a bot sees a position: which moves deserve a look, and who stands better.
//!
//! Each kind of position in the engine has one [`Model`]. A model plays its moves on a copy of the
//! engine's own position, so a bot can't disagree with the engine about a result.
//!
//! The models of grid games share these terms:
//!
//! - A *winning set*, or just a set, is a group of cells on which a line or a shape could be made.
//! - A set is *live* for a player who can still win with it.
//! - A set's *worth* is its share of that player's score, and grows as the set fills up.
//! - An *exact line* wins only if it has just the right length. Its *spoilers* are the cells just
//!   beyond its ends, where a player's own mark makes the line too long.

#[cfg(feature = "chess")]
mod chess;
mod grid;
mod interface;
mod set_counts;
mod tally;
mod ultimate;
mod variant;

use crate::engine::{AnyPosition, Game, Move};
pub(crate) use interface::{Model, MoveChoice, Remark, Scope, Turn};

/// How many nodes a search visits between two looks at the clock. It is fewer on a larger board,
/// where each node takes longer.
pub(crate) fn stop_check_interval(game: &Game) -> u64 {
    4096 / game.rules().size().area() as u64
}

/// The model of the game's position, and whose turn it is, unless the game is over.
pub(crate) fn model_of(game: &Game) -> Option<(Box<dyn Model>, Turn)> {
    let turn = Turn::of(game.standing())?;
    let model: Box<dyn Model> = match game.position() {
        AnyPosition::Grid(position) => Box::new(grid::GridModel::new(position)),
        AnyPosition::Variant(position) => Box::new(variant::VariantModel::new(position)),
        AnyPosition::Ultimate(position) => Box::new(ultimate::UltimateModel(position.clone())),
        #[cfg(feature = "chess")]
        AnyPosition::Chess(position) => Box::new(chess::ChessModel(position.clone())),
    };
    Some((model, turn))
}

/// Describes what the legal move `mv` does, unless the game is over.
pub(crate) fn remark_on(game: &Game, mv: Move) -> Option<Remark> {
    let (mut model, turn) = model_of(game)?;
    Some(model.remark(turn, mv))
}
