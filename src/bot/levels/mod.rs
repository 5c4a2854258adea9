//! The levels, and the factory that makes a [`Strategy`] of each.

mod balance;
mod decide;
mod expert;
mod offers;
mod on_the_clock;
mod swap2;

use std::collections::HashMap;
use std::time::Instant;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::bot::interface::{BotRng, Budget, NoMove, Strategy, seeded_rng};
use crate::bot::search::alpha_beta::{SearchSettings, analyse, score_move};
use crate::bot::search::score::{DECISIVE, Score};
use crate::engine::{Game, Move};
use crate::session::Level;
pub(crate) use balance::balanced_opening;
pub(crate) use decide::decide;
use expert::Expert;
pub(crate) use offers::accepts_draw;

/// The share of its moves on which `medium` checks whether it is walking into a fork. Without that,
/// one trap would beat it every time.
const WARY_SHARE: f64 = 0.4;
/// A limited bot's tolerance is this much wider in the opening, so that its games begin in many ways.
const OPENING_TOLERANCE: Score = 20;

/// Whether the game has only just begun. On 3×3 that is for one move, since the reply may already lose.
fn is_in_the_opening(game: &Game) -> bool {
    let rules = game.rules();
    // A game of chess may begin from any position, even an ending.
    !rules.starts_from_a_position() && game.plies() < (rules.size().area() / 7).min(6)
}

impl Level {
    /// Makes a bot of this level. It varies among equally good moves; a `seed` makes it repeat
    /// its choices.
    ///
    /// ```
    /// use tictactoe::{Budget, Game, Level};
    ///
    /// let mut game = Game::default();
    /// game.play_list("a1 b2 a2")?;
    /// let reply = Level::Medium.strategy(None).choose(&game, &Budget::default())?;
    /// assert_eq!(reply.to_string(), "a3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn strategy(self, seed: Option<u64>) -> Box<dyn Strategy> {
        let rng = seeded_rng(seed);
        // The bot looks `depth` plies ahead, and further along threats if it `follows_threats`. It
        // can't tell apart moves whose scores are within `tolerance`, and it overlooks the others'
        // threats on `careless_share` of its moves.
        let (depth, follows_threats, tolerance, careless_share) = match self {
            Self::Random => return Box::new(Random(rng)),
            Self::Beginner => (1, false, 600, 0.85),
            Self::Easy => (1, false, 80, 0.5),
            Self::Medium => (1, false, 40, 0.0),
            Self::Hard => (4, true, 8, 0.0),
            Self::Expert => return Box::new(Expert::new(rng)),
            Self::Adaptive => return Box::new(Adaptive { rng, bots: HashMap::new() }),
        };
        // Only a level that is never careless takes the trouble to finish a won ending.
        let finishes = careless_share == 0.0;
        let settings =
            SearchSettings { depth, follows_threats, tolerance, finishes, ..SearchSettings::FULL };
        let wary_share = if self == Self::Medium { WARY_SHARE } else { 0.0 };
        Box::new(LimitedSearch { settings, careless_share, wary_share, rng })
    }
}

/// The `random` level.
struct Random(BotRng);

impl Strategy for Random {
    fn choose(&mut self, game: &Game, _: &Budget) -> Result<Move, NoMove> {
        game.legal_moves().choose(&mut self.0).copied().ok_or(NoMove::GameOver)
    }

    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        let rng = seeded_rng(Some(self.0.random()));
        let depth = 1;
        swap2::answer(self, rng, depth, game, budget)
    }
}

/// The levels from `beginner` to `hard`. Such a bot never picks a move that it knows to be bad. It
/// errs as a person does: it sees only a few moves ahead, can't tell close moves apart, and at
/// times overlooks a threat.
struct LimitedSearch {
    settings: SearchSettings,
    /// The share of its moves, from 0 to 1, on which it overlooks the others' threats.
    careless_share: f64,
    /// The share of its moves on which it looks for the fork that its choice may allow.
    wary_share: f64,
    rng: BotRng,
}

impl Strategy for LimitedSearch {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let started = Instant::now();
        let mut settings =
            SearchSettings { careless: self.rng.random_bool(self.careless_share), ..self.settings };
        if is_in_the_opening(game) {
            settings.tolerance += OPENING_TOLERANCE;
        }
        let choice = analyse(game, settings, budget).ok_or(NoMove::GameOver)?.pick(&mut self.rng);

        let wary = SearchSettings { depth: 2, follows_threats: true, ..settings };
        let is_lost = |score| score <= -DECISIVE;
        if self.rng.random_bool(self.wary_share)
            && score_move(
                game,
                choice,
                SearchSettings { skips_only_move: false, ..wary },
                &budget.left_since(started),
            )
            .is_some_and(is_lost)
            && let Some(second_thought) = analyse(game, wary, &budget.left_since(started))
            && !is_lost(second_thought.score)
            && !budget.is_spent(started)
        {
            return Ok(second_thought.pick(&mut self.rng));
        }
        Ok(choice)
    }

    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        let rng = seeded_rng(Some(self.rng.random()));
        let depth = u32::from(self.settings.depth) + 1;
        swap2::answer(self, rng, depth, game, budget)
    }
}

/// The `adaptive` level. The budget gives its strength as a *rung* on a ladder of the other levels.
/// A rung is either one level or lies between two, and then each move is made by one of the two,
/// picked at random.
struct Adaptive {
    rng: BotRng,
    /// A bot for each level that has been needed so far.
    bots: HashMap<Level, Box<dyn Strategy>>,
}

impl Adaptive {
    fn bot_for_this_move(&mut self, budget: &Budget) -> &mut Box<dyn Strategy> {
        let level = budget.rung().levels()[self.rng.random_range(..2usize)];
        self.bots.entry(level).or_insert_with(|| level.strategy(Some(self.rng.random())))
    }
}

impl Strategy for Adaptive {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        self.bot_for_this_move(budget).choose(game, budget)
    }

    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        self.bot_for_this_move(budget).swap2(game, budget)
    }
}
