//! Fits the [`weights`](super::weights) to games of the engine against itself, by two regressions.

mod regression;

use std::io::{self, Write};

use rand::RngExt;

use super::board::Board;
use super::moves::{Moves, Pressure};
use super::points::Point;
use super::root::Root;
use super::score::{GomokuTable, MAX_ESTIMATE, Score, is_forced};
use super::search::{FOURS_PLIES, GomokuSearch, Replies};
use super::tactics::{FourSearch, immediate_win};
use super::weights::{PRIORITY, RECENCY, WORTH_SCALE};
use crate::bot::Budget;
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::stop_check::StopCheck;
use crate::engine::{Cell, FiveRule, Size};
use regression::{Decision, Estimate, sigmoid};

/// A search deepens until it has tried this many stones.
const NODES_PER_MOVE: u64 = 2_000;
/// A position's target chance of a win takes this share from the game's result, and the rest from
/// the search's score.
const RESULT_SHARE: f64 = 0.35;
/// An opening is fair if its score is within this.
const FAIR: Score = 120;
/// A game that lasts until only this many cells are free counts as a draw.
const FEWEST_FREE_CELLS: usize = 115;
/// The score at which the odds are e to 1.
const ODDS: f64 = 200.0;

const RANKS: usize = PRIORITY[0].len();
const PAIRS: usize = RANKS * (RANKS + 1) / 2;

#[derive(Default)]
struct Samples {
    estimates: Vec<Estimate>,
    decisions: Vec<Decision>,
}

/// Plays `games` games, and writes the numbers for `weights.rs` that fit them best.
pub(crate) fn fit_weights(games: u32, seed: u64, mut out: impl Write) -> io::Result<()> {
    let (mut samples, mut rng) = (Samples::default(), seeded_rng(Some(seed)));
    (0..games).for_each(|_| samples.play_a_game(&mut rng));
    let worth = regression::logistic(&samples.estimates, 2 * PAIRS + 1);
    let priority = regression::softmax(&samples.decisions, 2 * PAIRS + RECENCY.len(), &mut rng);
    for (title, weights, scale) in [
        ("WORTH, then TEMPO", worth, f64::from(WORTH_SCALE) * ODDS),
        ("PRIORITY, then RECENCY", priority, 100.0),
    ] {
        let mut numbers = weights.iter().map(|weight| (weight * scale).round() as i32);
        writeln!(out, "{title}")?;
        for length in (1..=RANKS).chain(1..=RANKS) {
            writeln!(out, "&{:?},", Vec::from_iter(numbers.by_ref().take(length)))?;
        }
        writeln!(out, "{:?}", Vec::from_iter(numbers))?;
    }
    Ok(())
}

impl Samples {
    fn play_a_game(&mut self, rng: &mut BotRng) {
        let (mut table, stop) = (GomokuTable::new(1 << 20), StopCheck::new(&Budget::unlimited()));
        let mut search = loop {
            let mut search = GomokuSearch::new(opening(rng), &mut table, Replies::Nearby, &stop);
            if think(&mut search).1.abs() <= FAIR {
                break search;
            }
        };
        let (mut positions, mut winner) = (Vec::new(), None);
        while winner.is_none() && search.board.free_cells() > FEWEST_FREE_CELLS {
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
                if score >= -MAX_ESTIMATE {
                    self.decisions.extend(decision(board, &moves.into_sorted(), best));
                }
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

fn decision(board: &Board, moves: &[Point], best: Point) -> Option<Decision> {
    let chosen = moves.iter().position(|&point| point == best).filter(|_| moves.len() > 1)?;
    let options = moves.iter().map(|&point| move_features(board, point)).collect();
    Some(Decision { options, chosen })
}

/// A few random stones, close together.
fn opening(rng: &mut BotRng) -> Board {
    let mut board = Board::new(Size::new(15, 15).expect("15 is a legal side"), FiveRule::Freestyle);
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
    let (mut root, enough) = (Root::new(search), search.board.nodes() + NODES_PER_MOVE);
    for plies in 1..20 {
        if root.choices() > 0 && search.board.nodes() < enough {
            let _ = root.deepen(search, plies);
        }
    }
    (root.best(), root.score())
}

/// The indices of the weights that apply to `point`: the mover's table, then the opponent's.
fn pairs(board: &Board, point: Point) -> impl Iterator<Item = usize> {
    [(board.mover(), 0), (board.opponent(), PAIRS)].into_iter().flat_map(move |(side, start)| {
        board.cross(side, point).pairs().map(|(row, column)| start + row * (row + 1) / 2 + column)
    })
}

/// How often each weight counts in the evaluation, beyond what it counts on an empty board. The
/// last feature is the tempo.
fn position_features(board: &Board) -> Vec<f64> {
    let empty = Board::new(board.size(), FiveRule::Freestyle);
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
    std::array::from_fn(|_| features.next().expect("there are 13 features") as u8)
}
