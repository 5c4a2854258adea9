//! Where the weights come from: games of the engine against itself, and two regressions.
//!
//! After a change to the shapes or the search, put the numbers that this prints into `weights.rs`:
//! `cargo test --release --lib refit_the_weights -- --ignored --nocapture`. It takes minutes.
//! Keep them only if they win a match against the old ones.

mod regression;

use std::time::Instant;

use rand::RngExt;

use super::board::Board;
use super::moves::{Moves, Pressure};
use super::root::Root;
use super::search::{FOURS_PLIES, Rigour, Search};
use super::spots::Spot;
use super::table::{OPEN, Score, Table, is_forced};
use super::tactics::{FourFinder, plain_win};
use super::weights::{APPEAL, RECENCY, WORTH_PER_POINT};
use crate::bot::Budget;
use crate::bot::levels::{Dice, dice};
use crate::engine::{Cell, Size};
use regression::{Choice, Estimate, sigmoid};

const GAMES: usize = 3_500;
/// A search deepens until it has tried this many stones.
const EFFORT: u64 = 2_000;
/// How much of a position's chance of a win is the game's result. The rest is the search's score.
const HINDSIGHT: f64 = 0.35;
/// An opening is fair if its score is within this.
const FAIR: Score = 120;
/// The score at which the odds are e to 1.
const ODDS: f64 = 200.0;

const RANKS: usize = APPEAL[0].len();
const PAIRS: usize = RANKS * (RANKS + 1) / 2;

#[derive(Default)]
struct Samples {
    estimates: Vec<Estimate>,
    choices: Vec<Choice>,
}

#[test]
#[ignore = "a tool, which checks nothing"]
fn refit_the_weights() {
    let (mut samples, mut dice) = (Samples::default(), dice(Some(0)));
    (0..GAMES).for_each(|_| samples.play_a_game(&mut dice));
    let worth = regression::logistic(&samples.estimates);
    print("WORTH, then TEMPO", &worth, f64::from(WORTH_PER_POINT) * ODDS);
    let appeal = regression::softmax(&samples.choices, 2 * PAIRS + RECENCY.len(), &mut dice);
    print("APPEAL, then RECENCY", &appeal, 100.0);
}

fn print(title: &str, weights: &[f64], scale: f64) {
    let mut numbers = weights.iter().map(|weight| (weight * scale).round() as i32);
    println!("{title}");
    for length in (1..=RANKS).chain(1..=RANKS) {
        println!("&{:?},", numbers.by_ref().take(length).collect::<Vec<_>>());
    }
    println!("{:?}", numbers.collect::<Vec<_>>());
}

impl Samples {
    fn play_a_game(&mut self, dice: &mut Dice) {
        let (mut table, budget) = (Table::default(), Budget::unlimited());
        table.prepare(&budget, 1 << 18);
        let mut search =
            Search::new(opening(dice), &mut table, Rigour::Nearby, &budget, Instant::now());
        while think(&mut search).1.abs() > FAIR {
            search.board = opening(dice);
        }
        let (mut positions, mut winner) = (Vec::new(), None);
        while winner.is_none() && search.board.room() > 115 {
            let (best, score) = think(&mut search);
            let board = &mut search.board;
            winner =
                is_forced(score).then(|| if score > 0 { board.mover() } else { board.waiter() });
            if FourFinder::default().win(board, FOURS_PLIES).is_none() && plain_win(board).is_none()
            {
                let mut moves = Moves::default();
                let pressure = moves.list(board, &mut FourFinder::default(), FOURS_PLIES);
                if matches!(pressure, Pressure::None | Pressure::Fours) {
                    positions.push((position_features(board), board.mover(), score));
                }
                self.choices
                    .extend(choice(board, &moves.into_sorted(), best).filter(|_| score >= -OPEN));
            }
            board.place(best);
        }
        self.estimates.extend(positions.into_iter().map(|(features, mover, score)| {
            let result = winner.map_or(0.5, |winner| f64::from(winner == mover));
            let chance = HINDSIGHT * result + (1.0 - HINDSIGHT) * sigmoid(f64::from(score) / ODDS);
            Estimate { features, chance }
        }));
    }
}

fn choice(board: &Board, moves: &[Spot], best: Spot) -> Option<Choice> {
    let chosen = moves.iter().position(|&spot| spot == best).filter(|_| moves.len() > 1)?;
    Some(Choice { options: moves.iter().map(|&spot| move_features(board, spot)).collect(), chosen })
}

/// A few random stones, close together.
fn opening(dice: &mut Dice) -> Board {
    let mut board = Board::new(Size::new(15, 15).unwrap(), false, std::iter::empty());
    let corner: [u8; 2] = [(); 2].map(|()| dice.random_range(1..8));
    for _ in 0..dice.random_range(3..8) {
        let [column, row] = corner.map(|least| least + dice.random_range(0..7));
        let spot = board.spot(Cell::new(column, row));
        if board.is_free(spot) {
            board.place(spot);
        }
    }
    board
}

fn think(search: &mut Search) -> (Spot, Score) {
    let (mut root, enough) = (Root::new(search), search.board.nodes() + EFFORT);
    for plies in 1..20 {
        if root.choices() > 0 && search.board.nodes() < enough {
            let _ = root.deepen(search, plies);
        }
    }
    (root.best(), root.score())
}

/// The weights that apply to `spot`, as places in a pair of tables laid end to end.
fn pairs(board: &Board, spot: Spot) -> impl Iterator<Item = usize> {
    [(board.mover(), 0), (board.waiter(), PAIRS)].into_iter().flat_map(move |(side, start)| {
        board.cross(side, spot).pairs().map(|(row, column)| start + row * (row + 1) / 2 + column)
    })
}

/// How often each weight counts in the evaluation, which is 0 on an empty board but for the tempo.
fn position_features(board: &Board) -> Vec<f64> {
    let empty = Board::new(board.size(), false, std::iter::empty());
    let mut features = vec![0.0; 2 * PAIRS];
    for (board, count) in [(board, 1.0), (&empty, -1.0)] {
        let spots = board.size().cells().map(|cell| board.spot(cell));
        for pair in spots.flat_map(|spot| pairs(board, spot)).filter(|pair| pair % PAIRS != 0) {
            features[pair] += if pair < PAIRS { count } else { -count };
        }
    }
    features.push(1.0);
    features
}

fn move_features(board: &Board, spot: Spot) -> [u8; 13] {
    let mut features = pairs(board, spot).chain([2 * PAIRS + board.age(spot)]);
    std::array::from_fn(|_| features.next().unwrap() as u8)
}
