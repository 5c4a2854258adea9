//! How our bots open by swap2: they offer the most level stones that they find, and take the side
//! that stands better.

use std::time::Instant;

use super::balance::{sample, score_for_mover};
use crate::bot::interface::{BotRng, Budget, NoMove, Strategy};
use crate::bot::search::score::Score;
use crate::engine::{Game, Move};

/// A score this near 0 favours neither side.
const LEVEL: Score = 25;
/// For each round of judging: how many placings it takes, and how many plies deep at most.
const ROUNDS: [(usize, u32); 3] = [(64, 4), (12, 10), (4, u32::MAX)];

/// The answer to [`Strategy::swap2`], judged at most `depth` plies deep. If it takes O, `bot` makes
/// the move.
pub(crate) fn answer(
    bot: &mut (impl Strategy + ?Sized),
    mut rng: BotRng,
    depth: u32,
    game: &Game,
    budget: &Budget,
) -> Result<Vec<Move>, NoMove> {
    let (started, judging) = (Instant::now(), no_deeper(budget, depth));
    match game.plies() {
        _ if game.status().is_over() => Err(NoMove::GameOver),
        0 => Ok(level_stones(game, 3, &judging, &mut rng)),
        stones @ (3 | 5) => match score_for_mover(game, &judging.share(0.4)) {
            score if stones == 3 && score.abs() <= LEVEL && game.legal_moves().len() > 2 => {
                Ok(level_stones(game, 2, &judging.left_since(started), &mut rng))
            }
            // O, which moves next, stands worse. Placing no stone takes X.
            ..0 => Ok(Vec::new()),
            _ => Ok(vec![bot.choose(game, &budget.left_since(started))?]),
        },
        stones => Err(NoMove::Failed(format!("swap2 asks at 0, 3 or 5 stones, not at {stones}"))),
    }
}

fn no_deeper(budget: &Budget, plies: u32) -> Budget {
    budget.clone().with_depth(budget.depth().map_or(plies, |cap| cap.min(plies)))
}

/// Samples placings of so many stones. Each round looks deeper into the most level of them.
pub(crate) fn level_stones(
    game: &Game,
    count: usize,
    budget: &Budget,
    rng: &mut BotRng,
) -> Vec<Move> {
    let started = Instant::now();
    let mut placings = vec![sample(game, count, rng)];
    while placings.len() < ROUNDS[0].0 && !budget.share(0.1).is_spent(started) {
        placings.push(sample(game, count, rng));
    }
    for (round, (kept, depth)) in ROUNDS.into_iter().enumerate() {
        placings.truncate(kept);
        let share = 1.0 / ((ROUNDS.len() - round) * placings.len()) as f64;
        let each = no_deeper(budget, depth).left_since(started).share(share);
        // The sort is stable, so those that time leaves unjudged stay in order, behind the others.
        placings.sort_by_cached_key(|(_, after)| match budget.is_spent(started) {
            true => Score::MAX,
            false => score_for_mover(after, &each).abs(),
        });
    }
    placings.swap_remove(0).0
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::bot::interface::{Aim, Verdict};
    use crate::bot::solver::Solver;
    use crate::engine::Rules;
    use crate::session::Level;

    fn reply(level: Level, seed: u64, name: &str, moves: &str) -> (Vec<Move>, Game) {
        let mut game = Game::new(Rules::preset(name).unwrap());
        game.play_list(moves).unwrap();
        let budget = Budget::unlimited().with_depth(if name == "classic" { 9 } else { 2 });
        let stones = level.strategy(Some(seed)).swap2(&game, &budget).unwrap();
        assert!(stones.iter().all(|&stone| game.play(stone).is_ok()));
        (stones, game)
    }

    #[test]
    fn expert_takes_the_side_that_stands_better() {
        let stones = |moves| reply(Level::Expert, 1, "gomoku", moves).0.len();
        assert_eq!(stones("h8 a1 i8"), 0);
        assert_eq!(stones("a1 h8 o15"), 1);
        assert_eq!(stones("h8 a1 i8 o1 h9"), 0);
        assert_eq!(stones("a1 h8 o15 i9 a15"), 1);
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
        for (&level, name) in
            Level::ALL.iter().zip(["qubic", "connect-four", "misere", "infinite"].iter().cycle())
        {
            let (stones, _) = reply(level, 7, name, "");
            assert_eq!((stones.len(), &stones), (3, &reply(level, 7, name, "").0));
        }
    }
}
