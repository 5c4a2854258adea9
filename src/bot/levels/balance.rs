//! Makes random openings, and judges how balanced they are.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::bot::interface::{BotRng, Budget, StopSignal, seeded_rng};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::score::{DECISIVE, Score};
use crate::bot::specialists;
use crate::engine::{Cell, Game, Move};
use crate::session::Swap2;

/// The most plies for which the general search judges a position. After three stones on 3×3, that
/// reaches the end of the game.
const GENERAL_DEPTH: u32 = 6;
/// An opening counts as balanced if its score is between `-margin` and `margin`. This is the margin
/// for the first opening that is tried.
const FIRST_MARGIN: Score = 50;
/// The plies of the quick search that screens an opening, and of the one that then judges it.
const SCREENING_DEPTH: u32 = 2;
const JUDGING_DEPTH: u32 = 8;

/// Plays `plies` random moves from `start`, such that a search finds the result balanced, or as
/// balanced as the game allows. `None` if that many moves always end the game.
pub(crate) fn balanced_opening(
    start: &Game,
    plies: usize,
    seed: u64,
    stop: &StopSignal,
) -> Option<Game> {
    let mut rng = seeded_rng(Some(seed));
    // A network's search soon reaches its depth, so the seed alone decides. The general search may
    // not, on a large board, and has a limit on its time.
    let has_network = specialists::has_network(start.rules());
    let budget = if has_network { Budget::unlimited() } else { Budget::default() };
    let imbalance = |game: &Game, depth| {
        score_for_mover(game, &budget.clone().with_stop(stop.clone()).with_depth(depth)).abs()
    };
    // The margin widens by about 3% with each try, until it admits even a position that is won.
    let mut margins =
        std::iter::successors(Some(FIRST_MARGIN), |margin| margin.checked_add(margin / 32));
    margins.find_map(|margin| {
        let (_, game) = random_stones(start, plies, &mut rng);
        // A shallow search with twice the margin rejects most openings cheaply.
        let is_balanced = !game.status().is_over()
            && imbalance(&game, SCREENING_DEPTH) / 2 <= margin
            && imbalance(&game, JUDGING_DEPTH) <= margin;
        is_balanced.then_some(game)
    })
}

/// Plays `count` random stones that lie near each other. Returns them, and the game after them.
pub(super) fn random_stones(game: &Game, count: usize, rng: &mut BotRng) -> (Vec<Move>, Game) {
    let (mut stones, mut game) = (Vec::new(), game.clone());
    let reach = rng.random_range(2..=4);
    for _ in 0..count {
        if let Some(stone) = random_stone(&game, reach, rng)
            && game.play(stone).is_ok()
        {
            stones.push(stone);
        }
    }
    (stones, game)
}

/// A random move, if possible within `reach` cells of the last one. It ends the game only if every
/// move does.
fn random_stone(game: &Game, reach: u8, rng: &mut BotRng) -> Option<Move> {
    let (mut moves, last) = (game.legal_moves(), game.last_move().map(Move::cell));
    let is_near = |mv: &Move| last.is_none_or(|last| distance(mv.cell(), last) <= reach);
    loop {
        let near: Vec<Move> = moves.iter().copied().filter(is_near).collect();
        let stone = *near.choose(rng).or_else(|| moves.choose(rng))?;
        if !Swap2::ends_needlessly(stone, game) {
            return Some(stone);
        }
        moves.retain(|&other| other != stone);
    }
}

/// The number of steps between two cells, where a step may be diagonal.
fn distance(from: Cell, to: Cell) -> u8 {
    from.column().abs_diff(to.column()).max(from.row().abs_diff(to.row()))
}

/// How well the mover stands. A game that is over counts as lost, and so as wholly unbalanced.
pub(super) fn score_for_mover(game: &Game, budget: &Budget) -> Score {
    if game.status().is_over() {
        return -DECISIVE;
    }
    if let Some(assessment) = specialists::assess(game, budget) {
        return assessment.score;
    }
    // A search favours the seat that moves last in it, so take the mean of two depths.
    let deepest = budget.depth().unwrap_or(GENERAL_DEPTH).clamp(2, GENERAL_DEPTH);
    let [shallow, deep] = [deepest - 1, deepest].map(|plies| {
        analyse(game, SearchSettings::JUDGING, &budget.share(0.5).with_depth(plies))
            .map_or(0, |result| result.score)
    });
    if deep.abs() >= DECISIVE { deep } else { shallow.midpoint(deep) }
}
