//! Self-play for ultimate: plays the games from which its network learns, and makes samples of
//! them.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::{Sample, SelfPlayGame, TrainableGame, Turn};
use crate::bot::specialists::network::{Feature, RootSearch, SharedTable, deepen, is_forced};
use crate::bot::specialists::ultimate::evaluator::{
    HIDDEN, UltimateNetwork, WIDTH, features, side_swapped_features,
};
use crate::bot::specialists::ultimate::position::{Position, Square, Symmetry};
use crate::bot::specialists::ultimate::search::UltimateSearch;
use crate::bot::{BotRng, Budget, StopCheck};

/// The share of turns on which a random move is played in place of the best. Most of the positions
/// that a search visits follow poor moves, so the network must learn such positions too.
const EXPLORATION_RATE: f64 = 0.04;
const TABLE_BYTES: usize = 256 << 10;

pub(super) struct Ultimate;

/// Whether the result is plain without the network: the mover wins at once, or nobody can win.
fn is_decided(position: &Position) -> bool {
    position.winning_square().is_some() || !(position.can_win(0) || position.can_win(1))
}

impl TrainableGame<WIDTH, HIDDEN> for Ultimate {
    const ACCUMULATOR_SCALE: f32 = 1.0;

    fn side_swapped_features(&self) -> Vec<Feature> {
        side_swapped_features()
    }

    fn play(&self, network: &UltimateNetwork, nodes: u64, rng: &mut BotRng) -> SelfPlayGame {
        let (table, stop) = (SharedTable::new(TABLE_BYTES), StopCheck::new(&Budget::unlimited()));
        let (mut position, mut played) = (Position::START, SelfPlayGame::default());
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
            let explores = !is_forced(search.score()) && rng.random_bool(EXPLORATION_RATE);
            let square = match position.squares().choose(rng) {
                Some(random_square) if explores => random_square,
                _ => search.best_move(),
            };
            let (best, score) = (search.best_move().0.into(), search.score() as i16);
            played.turns.push(Turn { played: square.0.into(), best, score });
            position = position.after(square);
        }
        played
    }

    fn samples(&self, _: &UltimateNetwork, played: &SelfPlayGame, rng: &mut BotRng) -> Vec<Sample> {
        // Each replay rotates or reflects the game at random, which gives more varied samples.
        let symmetry = Symmetry(rng.random_range(0..Symmetry::COUNT));
        let after = |position: Position, &square: &u16| {
            position.after(Square(square as u8).transformed(symmetry))
        };
        let mut position = played.opening.iter().fold(Position::START, after);
        let sample = |(turn, win_chance): (&Turn, f32)| {
            let (mover, features) = (position.mover, features(&position));
            position = after(position, &turn.played);
            // The network adds up the weights of each group of features by itself. In ultimate the
            // whole board is one group. There are no candidates, since it has no policy to train.
            Sample {
                mover,
                features_per_group: features.len(),
                features,
                win_chance,
                candidates: Vec::new(),
            }
        };
        played.turns.iter().zip(played.win_chances()).map(sample).collect()
    }
}
