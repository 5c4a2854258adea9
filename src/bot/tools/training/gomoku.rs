//! Self-play for gomoku and renju: plays the games from which their networks learn, and makes
//! samples of them.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{CandidateMove, Sample, SelfPlayGame, TrainableGame, Turn};
use crate::bot::specialists::gomoku::board::Board;
use crate::bot::specialists::gomoku::evaluator::{Evaluator, GomokuNetwork, HIDDEN, WIDTH};
use crate::bot::specialists::gomoku::moves::{IncomingThreat, MoveList};
use crate::bot::specialists::gomoku::pattern::side_swapped_features;
use crate::bot::specialists::gomoku::points::Point;
use crate::bot::specialists::gomoku::root::Root;
use crate::bot::specialists::gomoku::search::{GomokuSearch, MAX_VCF_PLIES, Replies};
use crate::bot::specialists::gomoku::tactics::{VcfSearch, immediate_win};
use crate::bot::specialists::network::{
    Feature, RootSearch, Score, SharedTable, deepen, is_forced,
};
use crate::bot::{BotRng, Budget, StopCheck};
use crate::engine::{Cell, FiveRule, Size};

/// A random opening is kept only if a short search scores it within `±MAX_OPENING_SCORE`.
const MAX_OPENING_SCORE: Score = 250;
/// The share of turns on which the move is picked at random among the best [`EXPLORED_MOVES`]. Most
/// of the positions that a search visits follow poor moves, so the network must learn such
/// positions too.
const EXPLORATION_RATE: f64 = 0.07;
const EXPLORED_MOVES: usize = 12;
/// A game is broken off when the board holds this many stones.
const MAX_STONES: usize = 130;
const TABLE_BYTES: usize = 256 << 10;

pub(super) struct Gomoku(pub(super) FiveRule);

impl Gomoku {
    /// An empty square board, `side` cells wide.
    fn board(&self, side: u8) -> Board {
        Board::new(Size::new(side, side).expect("the side is legal"), self.0)
    }

    /// A few random stones, close together, anywhere on the board.
    fn opening(&self, side: u8, rng: &mut BotRng) -> (Board, Vec<Point>) {
        let (mut board, mut stones) = (self.board(side), Vec::new());
        // The stones lie within a square that is `span` cells wide.
        let span = rng.random_range(4..10);
        let corner: [u8; 2] = [(); 2].map(|()| rng.random_range(0..=side - span));
        for _ in 0..rng.random_range(1..9) {
            let [column, row] = corner.map(|start| start + rng.random_range(0..span));
            let point = board.point(Cell::new(column, row));
            if board.is_free(point) {
                board.place(point);
                stones.push(point);
            }
        }
        (board, stones)
    }
}

impl TrainableGame<WIDTH, HIDDEN> for Gomoku {
    const ACCUMULATOR_SCALE: f32 = 0.125;

    fn side_swapped_features(&self) -> Vec<Feature> {
        side_swapped_features()
    }

    fn play(&self, network: &GomokuNetwork, nodes: u64, rng: &mut BotRng) -> SelfPlayGame {
        // Freestyle is also played on 20×20 boards, as at the Gomocup.
        let side = if self.0 == FiveRule::Freestyle && rng.random_bool(0.2) { 20 } else { 15 };
        let (table, stop) = (SharedTable::new(TABLE_BYTES), StopCheck::new(&Budget::unlimited()));
        // An untrained network may find no opening balanced, so each try allows a higher score.
        let (mut search, opening) = (MAX_OPENING_SCORE..)
            .step_by(10)
            .find_map(|max_score| {
                let (board, stones) = self.opening(side, rng);
                let search = GomokuSearch::new(board, network, &table, Replies::Nearby, &stop);
                let root = search_position(search, nodes / 8);
                let score = root.score();
                (!is_forced(score) && score.abs() <= max_score).then_some((root.search, stones))
            })
            .expect("the limit grows without end");
        let opening = opening.into_iter().map(u16::from).collect();
        let mut played = SelfPlayGame { board_side: side, opening, turns: Vec::new() };
        while search.board.stones() < MAX_STONES {
            let root = search_position(search, nodes);
            let (best, score) = (root.best_move(), root.score());
            let explores = !is_forced(score) && rng.random_bool(EXPLORATION_RATE);
            let likely = &root.candidates()[..root.candidates().len().min(EXPLORED_MOVES)];
            let point = match likely.choose(rng) {
                Some(&random_point) if explores => random_point,
                _ => best,
            };
            played.turns.push(Turn {
                played: point.into(),
                best: best.into(),
                score: score as i16,
            });
            search = root.search;
            // The rest of a tactical win would give no samples, so the game ends here.
            let is_won = is_forced(score) && score > 0;
            if is_won && has_tactical_win(&mut search.board) {
                break;
            }
            search.board.place(point);
        }
        played
    }

    fn samples(
        &self,
        network: &GomokuNetwork,
        played: &SelfPlayGame,
        _: &mut BotRng,
    ) -> Vec<Sample> {
        let (mut board, mut evaluator) = (self.board(played.board_side), Evaluator::new(network));
        played.opening.iter().for_each(|&point| board.place(point.into()));
        let mut samples = Vec::new();
        for (turn, win_chance) in played.turns.iter().zip(played.win_chances()) {
            samples.extend(sample(&mut board, &mut evaluator, turn, win_chance));
            board.place(turn.played.into());
        }
        samples
    }
}

/// Deepens until an iteration ends with at least `nodes` nodes searched, or is interrupted at four
/// times as many. A position with only one move is searched too, for its score.
fn search_position(search: GomokuSearch<'_>, nodes: u64) -> Root<'_> {
    let mut root = Root::new(search);
    let soft_limit = root.search.board.nodes() + nodes;
    root.search.allow(4 * nodes);
    deepen(&mut root, 1..30, |root| root.search.board.nodes() < soft_limit);
    root
}

/// Whether the mover has a win that the search finds without the network: an immediate win, or a
/// VCF (victory by continuous fours).
fn has_tactical_win(board: &mut Board) -> bool {
    immediate_win(board).is_some() || VcfSearch::default().win(board, MAX_VCF_PLIES).is_some()
}

/// The sample for a position. There is none if the mover has a tactical win or must block a four,
/// since the search never asks the network about such positions.
fn sample(
    board: &mut Board,
    evaluator: &mut Evaluator,
    turn: &Turn,
    win_chance: f32,
) -> Option<Sample> {
    if has_tactical_win(board) {
        return None;
    }
    let mut moves = MoveList::default();
    let incoming = moves.list(board, &mut VcfSearch::default(), evaluator, MAX_VCF_PLIES);
    if incoming == IncomingThreat::Four {
        return None;
    }
    // Each free cell near a stone gives one group of features, one for each line through the cell.
    let mut group_indices = vec![None; board.points()];
    let mut features = Vec::new();
    for (index, point) in board.nearby().enumerate() {
        group_indices[point.index()] = Some(index as u16);
        features.extend(board.group(point));
    }
    let candidate = |point: Point| {
        Some(CandidateMove { group: group_indices[point.index()]?, kind: board.age(point) as u8 })
    };
    // Where every move loses, the one that was played teaches nothing.
    let is_lost = is_forced(turn.score.into()) && turn.score < 0;
    let candidates = match candidate(turn.best.into()) {
        Some(best) if !is_lost => {
            let others = moves.points().filter(|&point| point != turn.best.into());
            std::iter::once(best).chain(others.filter_map(candidate)).collect()
        }
        _ => Vec::new(),
    };
    Some(Sample { mover: board.mover(), features, features_per_group: 4, win_chance, candidates })
}
