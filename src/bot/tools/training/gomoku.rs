//! The games from which gomoku's networks learn.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Choice, Played, Sample, Subject, Turn};
use crate::bot::specialists::gomoku::board::Board;
use crate::bot::specialists::gomoku::evaluator::{Evaluator, GomokuNetwork, HIDDEN, WIDTH};
use crate::bot::specialists::gomoku::moves::{Moves, Pressure};
use crate::bot::specialists::gomoku::pattern::swapped_features;
use crate::bot::specialists::gomoku::points::Point;
use crate::bot::specialists::gomoku::root::Root;
use crate::bot::specialists::gomoku::search::{FOURS_PLIES, GomokuSearch, Replies};
use crate::bot::specialists::gomoku::tactics::{FourSearch, immediate_win};
use crate::bot::specialists::network::Feature;
use crate::bot::specialists::network::SharedTable;
use crate::bot::specialists::network::{RootSearch, Score, deepen, is_forced};
use crate::bot::{BotRng, Budget, StopCheck};
use crate::engine::{Cell, FiveRule, Size};

/// An opening is kept if a short search scores it within this.
const FAIR: Score = 250;
/// How often one of the likeliest few moves is played in place of the best. A search meets far more
/// positions after poor moves than good play does.
const EXPLORING: f64 = 0.07;
const LIKELIEST: usize = 12;
/// A game is broken off when the board holds this many stones.
const MOST_STONES: usize = 130;
const TABLE: usize = 256 << 10;

pub(super) struct Gomoku(pub(super) FiveRule);

impl Gomoku {
    fn board(&self, side: u8) -> Board {
        Board::new(Size::new(side, side).expect("the side is legal"), self.0)
    }

    /// A few random stones, close together, anywhere on the board.
    fn opening(&self, side: u8, rng: &mut BotRng) -> (Board, Vec<Point>) {
        let (mut board, mut stones) = (self.board(side), Vec::new());
        let span = rng.random_range(4..10);
        let corner: [u8; 2] = [(); 2].map(|()| rng.random_range(0..=side - span));
        for _ in 0..rng.random_range(1..9) {
            let [column, row] = corner.map(|least| least + rng.random_range(0..span));
            let point = board.point(Cell::new(column, row));
            if board.is_free(point) {
                board.place(point);
                stones.push(point);
            }
        }
        (board, stones)
    }
}

impl Subject<WIDTH, HIDDEN> for Gomoku {
    const POOL_SCALE: f32 = 0.125;

    fn swapped_features(&self) -> Vec<Feature> {
        swapped_features()
    }

    fn play(&self, network: &GomokuNetwork, nodes: u64, rng: &mut BotRng) -> Played {
        let side = if self.0 == FiveRule::Freestyle && rng.random_bool(0.2) { 20 } else { 15 };
        let (table, stop) = (SharedTable::new(TABLE), StopCheck::new(&Budget::unlimited()));
        // A network that has learnt nothing may find no opening fair, so the limit widens.
        let (mut search, opening) = (FAIR..)
            .step_by(10)
            .find_map(|fair| {
                let (board, stones) = self.opening(side, rng);
                let search = GomokuSearch::new(board, network, &table, Replies::Nearby, &stop);
                let root = think(search, nodes / 8);
                let score = root.score();
                (!is_forced(score) && score.abs() <= fair).then_some((root.search, stones))
            })
            .expect("the limit grows without end");
        let opening = opening.into_iter().map(u16::from).collect();
        let mut played = Played { setting: side, opening, turns: Vec::new() };
        while search.board.stones() < MOST_STONES {
            let root = think(search, nodes);
            let (best, score) = (root.best_move(), root.score());
            let explores = !is_forced(score) && rng.random_bool(EXPLORING);
            let likely = &root.open()[..root.open().len().min(LIKELIEST)];
            let point = likely.choose(rng).copied().filter(|_| explores).unwrap_or(best);
            played.turns.push(Turn {
                played: point.into(),
                best: best.into(),
                score: score as i16,
            });
            search = root.search;
            if is_forced(score) && score > 0 && has_plain_win(&mut search.board) {
                break;
            }
            search.board.place(point);
        }
        played
    }

    fn samples(&self, network: &GomokuNetwork, played: &Played, _: &mut BotRng) -> Vec<Sample> {
        let (mut board, mut evaluator) = (self.board(played.setting), Evaluator::new(network));
        played.opening.iter().for_each(|&point| board.place(point.into()));
        let mut samples = Vec::new();
        for (turn, chance) in played.turns.iter().zip(played.chances()) {
            samples.extend(sample(&mut board, &mut evaluator, turn, chance));
            board.place(turn.played.into());
        }
        samples
    }
}

/// Deepens until `nodes` stones have been tried, and stops short only at several times as many.
/// A single choice is searched too, for its score.
fn think(search: GomokuSearch<'_>, nodes: u64) -> Root<'_> {
    let mut root = Root::new(search);
    let enough = root.search.board.nodes() + nodes;
    root.search.allow(4 * nodes);
    deepen(&mut root, 1..30, |root| root.search.board.nodes() < enough);
    root
}

/// Whether the search would know the result without an estimate.
fn has_plain_win(board: &mut Board) -> bool {
    immediate_win(board).is_some() || FourSearch::default().win(board, FOURS_PLIES).is_some()
}

/// What the network should learn of a position, if it is one that a search asks it about.
fn sample(
    board: &mut Board,
    evaluator: &mut Evaluator,
    turn: &Turn,
    chance: f32,
) -> Option<Sample> {
    if has_plain_win(board) {
        return None;
    }
    let mut moves = Moves::default();
    if moves.list(board, &mut FourSearch::default(), evaluator, FOURS_PLIES) == Pressure::Four {
        return None;
    }
    let mut places = vec![None; board.points()];
    let mut features = Vec::new();
    for (place, point) in board.nearby().enumerate() {
        places[point.index()] = Some(place as u16);
        features.extend(board.group(point));
    }
    let choice =
        |point: Point| Some(Choice { group: places[point.index()]?, kind: board.age(point) as u8 });
    // Where every move loses, the one that was played teaches nothing.
    let is_lost = is_forced(turn.score.into()) && turn.score < 0;
    let choices = match choice(turn.best.into()).filter(|_| !is_lost) {
        Some(best) => {
            let others = moves.points().filter(|&point| point != turn.best.into());
            std::iter::once(best).chain(others.filter_map(choice)).collect()
        }
        None => Vec::new(),
    };
    Some(Sample { mover: board.mover(), features, group_length: 4, chance, choices })
}
