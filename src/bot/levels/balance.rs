//! Random openings, and how level they are.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::bot::interface::{BotRng, Budget, StopSignal, seeded_rng};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::score::{DECISIVE, Score};
use crate::bot::specialists;
use crate::engine::{Game, Move};
use crate::session::Swap2;

/// The general search goes no deeper. That is to the end on 3×3.
const GENERAL_DEPTH: u32 = 6;

/// `start` after `plies` random moves that a search finds level, or as level as the game allows.
/// There is none if so many moves always end the game.
pub(crate) fn balanced_opening(
    start: &Game,
    plies: usize,
    seed: u64,
    stop: &StopSignal,
) -> Option<Game> {
    let mut rng = seeded_rng(Some(seed));
    // The margin widens with each try, until it takes even a position that is won.
    let mut margins = std::iter::successors(Some::<Score>(50), |it| it.checked_add(it / 32));
    margins.find_map(|margin| {
        let (_, game) = sample(start, plies, &mut rng);
        let is_level = |(depth, slack): (u32, Score)| {
            score_for_mover(&game, &Budget::default().with_stop(stop.clone()).with_depth(depth))
                .abs()
                / slack
                <= margin
        };
        (!game.status().is_over() && [(2, 2), (8, 1)].into_iter().all(is_level)).then_some(game)
    })
}

/// Random stones that lie near each other, and the game after them.
pub(crate) fn sample(game: &Game, count: usize, rng: &mut BotRng) -> (Vec<Move>, Game) {
    let (mut stones, mut game, reach) = (Vec::new(), game.clone(), rng.random_range(2..=4));
    for _ in 0..count {
        let (mut moves, last) = (game.legal_moves(), game.last_move().map(Move::cell));
        let is_near = |mv: &Move| {
            last.is_none_or(|last| {
                let (across, up) = (mv.cell().column(), mv.cell().row());
                across.abs_diff(last.column()).max(up.abs_diff(last.row())) <= reach
            })
        };
        let stone = loop {
            let near: Vec<Move> = moves.iter().copied().filter(is_near).collect();
            match near.choose(rng).or_else(|| moves.choose(rng)).copied() {
                Some(stone) if Swap2::ends_needlessly(stone, &game) => {
                    moves.retain(|&other| other != stone)
                }
                stone => break stone,
            }
        };
        stones.extend(stone.filter(|&stone| game.play(stone).is_ok()));
    }
    (stones, game)
}

/// A search favours whoever moves last in it, so this is the mean of two depths.
pub(crate) fn score_for_mover(game: &Game, budget: &Budget) -> Score {
    if game.status().is_over() {
        return -DECISIVE;
    }
    specialists::assess(game, budget).map(|found| found.score).unwrap_or_else(|| {
        let deepest = budget.depth().unwrap_or(GENERAL_DEPTH).clamp(2, GENERAL_DEPTH);
        let [shallow, deep] = [deepest - 1, deepest].map(|plies| {
            analyse(game, SearchSettings::JUDGING, &budget.share(0.5).with_depth(plies))
                .map_or(0, |analysis| analysis.score)
        });
        if deep.abs() >= DECISIVE { deep } else { shallow.midpoint(deep) }
    })
}
