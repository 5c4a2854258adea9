//! How our bots play the swap2 opening, in which one player places three stones and the other picks
//! a side. They offer the most balanced stones that they find, and take the side that stands
//! better.

use std::time::Instant;

use super::balance::{random_stones, score_for_mover};
use crate::bot::interface::{BotRng, Budget, NoMove, Strategy};
use crate::bot::search::score::Score;
use crate::engine::{Game, Move};

/// A score within this distance of 0 favours neither side.
const BALANCED: Score = 25;
/// The rounds in which random offers of stones are judged.
const ROUNDS: [Round; 3] = [
    Round { offers: 64, depth: 4 },
    Round { offers: 12, depth: 10 },
    Round { offers: 4, depth: u32::MAX },
];

struct Round {
    /// How many of the best offers so far the round judges.
    offers: usize,
    /// The most plies for which it searches each of them.
    depth: u32,
}

/// Implements [`Strategy::swap2`] for `bot`, with searches of at most `depth` plies. If the answer
/// is to take O, `bot` chooses O's move.
pub(super) fn answer(
    bot: &mut impl Strategy,
    mut rng: BotRng,
    depth: u32,
    game: &Game,
    budget: &Budget,
) -> Result<Vec<Move>, NoMove> {
    let (started, judging) = (Instant::now(), with_depth_at_most(budget, depth));
    match game.plies() {
        _ if game.status().is_over() => Err(NoMove::GameOver),
        0 => Ok(balanced_stones(game, 3, &judging, &mut rng)),
        stones @ (3 | 5) => match score_for_mover(game, &judging.share(0.4)) {
            // Neither side is better, so add two stones and leave the choice to the opener.
            score if stones == 3 && score.abs() <= BALANCED && game.legal_moves().len() > 2 => {
                Ok(balanced_stones(game, 2, &judging.left_since(started), &mut rng))
            }
            // O, which moves next, stands worse. Placing no stone takes X.
            ..0 => Ok(Vec::new()),
            _ => Ok(vec![bot.choose(game, &budget.left_since(started))?]),
        },
        stones => Err(NoMove::Failed(format!("swap2 asks at 0, 3 or 5 stones, not at {stones}"))),
    }
}

fn with_depth_at_most(budget: &Budget, plies: u32) -> Budget {
    budget.clone().with_depth(budget.depth().map_or(plies, |cap| cap.min(plies)))
}

/// The `count` stones that leave the most balanced position, among many random offers. Each round
/// searches deeper into the best offers of the round before.
pub(super) fn balanced_stones(
    game: &Game,
    count: usize,
    budget: &Budget,
    rng: &mut BotRng,
) -> Vec<Move> {
    let started = Instant::now();
    let mut offers = vec![random_stones(game, count, rng)];
    while offers.len() < ROUNDS[0].offers && !budget.share(0.1).is_spent(started) {
        offers.push(random_stones(game, count, rng));
    }
    for (rounds_done, round) in ROUNDS.iter().enumerate() {
        offers.truncate(round.offers);
        // The time that is left is split evenly among the remaining rounds, and then the offers.
        let share = 1.0 / ((ROUNDS.len() - rounds_done) * offers.len()) as f64;
        let for_each_offer =
            with_depth_at_most(budget, round.depth).left_since(started).share(share);
        // The sort is stable, so offers that there is no time to judge keep their order, behind the
        // others.
        offers.sort_by_cached_key(|(_, after)| match budget.is_spent(started) {
            true => Score::MAX,
            false => score_for_mover(after, &for_each_offer).abs(),
        });
    }
    let (most_balanced, _) = offers.swap_remove(0);
    most_balanced
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::bot::interface::{Aim, Verdict};
    use crate::bot::solver::Solver;
    use crate::engine::Rules;
    use crate::session::Level;

    /// The stones that a bot places in its swap2 step after `moves`, and the game after them.
    fn reply(level: Level, seed: u64, preset: &str, moves: &str) -> (Vec<Move>, Game) {
        let mut game = Game::new(Rules::preset(preset).unwrap());
        game.play_list(moves).unwrap();
        let budget = Budget::unlimited().with_depth(if preset == "classic" { 9 } else { 2 });
        let stones = level.strategy(Some(seed)).swap2(&game, &budget).unwrap();
        assert!(stones.iter().all(|&stone| game.play(stone).is_ok()));
        (stones, game)
    }

    #[test]
    fn expert_takes_the_side_that_stands_better() {
        // A bot takes X by placing no stone, and O by placing one.
        const TAKES_X: usize = 0;
        const TAKES_O: usize = 1;
        let stones_placed = |moves| reply(Level::Expert, 1, "gomoku", moves).0.len();
        assert_eq!(stones_placed("h8 a1 i8"), TAKES_X);
        assert_eq!(stones_placed("a1 h8 o15"), TAKES_O);
        assert_eq!(stones_placed("h8 a1 i8 o1 h9"), TAKES_X);
        assert_eq!(stones_placed("a1 h8 o15 i9 a15"), TAKES_O);
    }

    #[test]
    fn on_three_by_three_expert_offers_only_draws_and_they_vary() {
        let mut offers = HashSet::new();
        for (seed, moves) in (0..12).zip(["", "b2 a1 c3"].into_iter().cycle()) {
            let (stones, game) = reply(Level::Expert, seed, "classic", moves);
            assert_eq!(stones.len(), if moves.is_empty() { 3 } else { 2 });
            let proof = Solver::new().solve(&game, Aim::Verdict, &Budget::unlimited()).unwrap();
            assert_eq!(proof.verdict(), Verdict::Draw, "{}", game.move_list());
            offers.insert(game.move_list());
        }
        assert!(offers.len() > 6);
    }

    #[test]
    fn every_level_offers_three_stones_and_a_seed_repeats_them() {
        let (presets, seed) = (["qubic", "connect-four", "misere", "infinite"], 7);
        for (&level, preset) in Level::ALL.iter().zip(presets.iter().cycle()) {
            let (stones, _) = reply(level, seed, preset, "");
            let (stones_again, _) = reply(level, seed, preset, "");
            assert_eq!(stones.len(), 3);
            assert_eq!(stones, stones_again);
        }
    }
}
