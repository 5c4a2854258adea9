//! How a bot sees a position: which moves deserve a look, and who stands better.
//!
//! Each kind of game has one [`Model`]. A model plays its moves on a copy of the
//! engine's own position, so a bot can't disagree with the engine about a result.

#[cfg(feature = "chess")]
mod chess;
mod grid;
mod interface;
mod ultimate;

use crate::engine::variant::Variant;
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
        AnyPosition::Grid(position) => Box::new(grid::GridModel::new(Variant::of_plain(position))),
        AnyPosition::Variant(position) => Box::new(grid::GridModel::new(Variant::clone(position))),
        AnyPosition::Ultimate(position) => Box::new(ultimate::UltimateModel(position.clone())),
        #[cfg(feature = "chess")]
        AnyPosition::Chess(position) => Box::new(chess::ChessModel(position.clone())),
    };
    Some((model, turn))
}

/// The moves that deserve a search, most promising first.
pub(crate) fn shortlist(game: &Game) -> Vec<Move> {
    let mut moves = Vec::new();
    if let Some((mut model, turn)) = model_of(game) {
        model.list_moves(turn, Scope::Root, &mut moves);
    }
    moves
}

/// Describes what the legal move `mv` does, unless the game is over.
pub(crate) fn remark_on(game: &Game, mv: Move) -> Option<Remark> {
    let (mut model, turn) = model_of(game)?;
    Some(model.remark(turn, mv))
}
