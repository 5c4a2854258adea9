//! The games from which ultimate's network learns.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::{Played, Sample, Subject, Turn};
use crate::bot::specialists::network::Feature;
use crate::bot::specialists::network::SharedTable;
use crate::bot::specialists::network::{RootSearch, deepen, is_forced};
use crate::bot::specialists::ultimate::evaluator::{
    HIDDEN, UltimateNetwork, WIDTH, features, swapped_features,
};
use crate::bot::specialists::ultimate::position::{Position, Square, Symmetry};
use crate::bot::specialists::ultimate::search::UltimateSearch;
use crate::bot::{BotRng, Budget, StopCheck};

/// How often a random move is played in place of the best. A search meets far more positions after
/// poor moves than good play does.
const EXPLORING: f64 = 0.04;
const TABLE: usize = 256 << 10;

pub(super) struct Ultimate;

/// Whether the search would know the result without an estimate.
fn is_decided(position: &Position) -> bool {
    position.winning_square().is_some() || !(position.can_win(0) || position.can_win(1))
}

impl Subject<WIDTH, HIDDEN> for Ultimate {
    const POOL_SCALE: f32 = 1.0;

    fn swapped_features(&self) -> Vec<Feature> {
        swapped_features()
    }

    fn play(&self, network: &UltimateNetwork, nodes: u64, rng: &mut BotRng) -> Played {
        let (table, stop) = (SharedTable::new(TABLE), StopCheck::new(&Budget::unlimited()));
        let (mut position, mut played) = (Position::START, Played::default());
        for _ in 0..rng.random_range(2..9) {
            let square = position.squares().choose(rng).expect("the game has hardly begun");
            played.opening.push(square.0.into());
            position = position.after(square);
        }
        while !is_decided(&position) {
            let mut search = UltimateSearch::new(position, network, &table, &stop);
            deepen(&mut search, 1..=position.free_cells.into(), |search| {
                search.stop.nodes() < nodes
            });
            let explores = !is_forced(search.score()) && rng.random_bool(EXPLORING);
            let square =
                position.squares().choose(rng).filter(|_| explores).unwrap_or(search.best_move());
            let (best, score) = (search.best_move().0.into(), search.score() as i16);
            played.turns.push(Turn { played: square.0.into(), best, score });
            position = position.after(square);
        }
        played
    }

    fn samples(&self, _: &UltimateNetwork, played: &Played, rng: &mut BotRng) -> Vec<Sample> {
        let symmetry = Symmetry(rng.random_range(0..Symmetry::COUNT));
        let after = |position: Position, &square: &u16| {
            position.after(Square(square as u8).under(symmetry))
        };
        let mut position = played.opening.iter().fold(Position::START, after);
        let sample = |(turn, chance): (&Turn, f32)| {
            let (mover, features) = (position.mover, features(&position));
            position = after(position, &turn.played);
            Sample { mover, group_length: features.len(), features, chance, choices: Vec::new() }
        };
        played.turns.iter().zip(played.chances()).map(sample).collect()
    }
}
