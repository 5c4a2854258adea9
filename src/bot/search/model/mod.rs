//! How a bot sees a position: which moves deserve a look, and who stands better.
//!
//! There is one [`Model`] to a family. Each plays its moves on the referee's own position, so a
//! bot can't disagree with the referee about a result.

#[cfg(feature = "chess")]
mod chess;
mod grid;
mod interface;
mod set_counts;
mod tally;
mod ultimate;
mod variant;

use crate::engine::{AnyPosition, Game, Move};
pub(crate) use interface::{Choice, Model, Remark, Scope, Turn};

/// The nodes between two looks at the clock. A node costs more on a larger board.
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
