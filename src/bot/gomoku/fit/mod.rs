//! Where the weights come from: games of the engine against itself, and two regressions.
//!
//! After a change to the shapes or the search, put the numbers that this prints into `weights.rs`:
//! `cargo test --release --lib refit_the_weights -- --ignored --nocapture`. It takes minutes.
//! Keep them only if they win a match against the old ones.

mod regression;

use rand::RngExt;

use super::board::Board;
use super::moves::{Moves, Pressure};
use super::points::Point;
use super::root::Root;
use super::search::{FOURS_PLIES, GomokuSearch, Replies};
use super::table::{MAX_ESTIMATE, Score, Table, is_forced};
use super::tactics::{FourSearch, immediate_win};
use super::weights::{PRIORITY, RECENCY, WORTH_SCALE};
use crate::bot::Budget;
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::stop_check::StopCheck;
use crate::engine::{Cell, Size};
use regression::{Decision, Estimate, sigmoid};

const GAMES: usize = 3_500;
/// A search deepens until it has tried this many stones.
const EFFORT: u64 = 2_000;
/// How much of a position's chance of a win is the game's result. The rest is the search's score.
const RESULT_SHARE: f64 = 0.35;
/// An opening is fair if its score is within this.
const FAIR: Score = 120;
/// The score at which the odds are e to 1.
const ODDS: f64 = 200.0;

const RANKS: usize = PRIORITY[0].len();
const PAIRS: usize = RANKS * (RANKS + 1) / 2;

#[derive(Default)]
struct Samples {
    estimates: Vec<Estimate>,
    choices: Vec<Decision>,
}

#[test]
#[ignore = "a tool, which checks nothing"]
fn refit_the_weights() {
    let (mut samples, mut rng) = (Samples::default(), seeded_rng(Some(0)));
    (0..GAMES).for_each(|_| samples.play_a_game(&mut rng));
    let worth = regression::logistic(&samples.estimates);
    print("WORTH, then TEMPO", &worth, f64::from(WORTH_SCALE) * ODDS);
    let priority = regression::softmax(&samples.choices, 2 * PAIRS + RECENCY.len(), &mut rng);
    print("PRIORITY, then RECENCY", &priority, 100.0);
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
    fn play_a_game(&mut self, rng: &mut BotRng) {
        let (mut table, budget) = (Table::default(), Budget::unlimited());
        table.prepare(&budget, 1 << 18);
        let stop = StopCheck::new(&budget);
        let mut search = loop {
            let mut search = GomokuSearch::new(opening(rng), &mut table, Replies::Nearby, &stop);
            if think(&mut search).1.abs() <= FAIR {
                break search;
            }
        };
        let (mut positions, mut winner) = (Vec::new(), None);
        while winner.is_none() && search.board.free_cells() > 115 {
            let (best, score) = think(&mut search);
            let board = &mut search.board;
            winner =
                is_forced(score).then(|| if score > 0 { board.mover() } else { board.opponent() });
            if FourSearch::default().win(board, FOURS_PLIES).is_none()
                && immediate_win(board).is_none()
            {
                let mut moves = Moves::default();
                let pressure = moves.list(board, &mut FourSearch::default(), FOURS_PLIES);
                if matches!(pressure, Pressure::None | Pressure::Fours) {
                    positions.push((position_features(board), board.mover(), score));
                }
                self.choices.extend(
                    choice(board, &moves.into_sorted(), best).filter(|_| score >= -MAX_ESTIMATE),
                );
            }
            board.place(best);
        }
        self.estimates.extend(positions.into_iter().map(|(features, mover, score)| {
            let result = winner.map_or(0.5, |winner| f64::from(winner == mover));
            let chance =
                RESULT_SHARE * result + (1.0 - RESULT_SHARE) * sigmoid(f64::from(score) / ODDS);
            Estimate { features, chance }
        }));
    }
}

fn choice(board: &Board, moves: &[Point], best: Point) -> Option<Decision> {
    let chosen = moves.iter().position(|&point| point == best).filter(|_| moves.len() > 1)?;
    Some(Decision {
        options: moves.iter().map(|&point| move_features(board, point)).collect(),
        chosen,
    })
}

/// A few random stones, close together.
fn opening(rng: &mut BotRng) -> Board {
    let mut board = Board::new(Size::new(15, 15).unwrap(), false, std::iter::empty());
    let corner: [u8; 2] = [(); 2].map(|()| rng.random_range(1..8));
    for _ in 0..rng.random_range(3..8) {
        let [column, row] = corner.map(|least| least + rng.random_range(0..7));
        let point = board.point(Cell::new(column, row));
        if board.is_free(point) {
            board.place(point);
        }
    }
    board
}

fn think(search: &mut GomokuSearch) -> (Point, Score) {
    let (mut root, enough) = (Root::new(search), search.board.nodes() + EFFORT);
    for plies in 1..20 {
        if root.choices() > 0 && search.board.nodes() < enough {
            let _ = root.deepen(search, plies);
        }
    }
    (root.best(), root.score())
}

/// The weights that apply to `point`, as places in a pair of tables laid end to end.
fn pairs(board: &Board, point: Point) -> impl Iterator<Item = usize> {
    [(board.mover(), 0), (board.opponent(), PAIRS)].into_iter().flat_map(move |(side, start)| {
        board.cross(side, point).pairs().map(|(row, column)| start + row * (row + 1) / 2 + column)
    })
}

/// How often each weight counts in the evaluation, which is 0 on an empty board but for the tempo.
fn position_features(board: &Board) -> Vec<f64> {
    let empty = Board::new(board.size(), false, std::iter::empty());
    let mut features = vec![0.0; 2 * PAIRS];
    for (board, count) in [(board, 1.0), (&empty, -1.0)] {
        let points = board.size().cells().map(|cell| board.point(cell));
        for pair in points.flat_map(|point| pairs(board, point)).filter(|pair| pair % PAIRS != 0) {
            features[pair] += if pair < PAIRS { count } else { -count };
        }
    }
    features.push(1.0);
    features
}

fn move_features(board: &Board, point: Point) -> [u8; 13] {
    let mut features = pairs(board, point).chain([2 * PAIRS + board.age(point)]);
    std::array::from_fn(|_| features.next().unwrap() as u8)
}
