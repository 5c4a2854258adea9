//! Every preset: its slowest move under load, `hard` against `random`, and how fair the
//! three-player game is. Run `cargo bench --bench presets`, with `-- latency`, `-- strength` or
//! `-- fairness` for one part.

use std::thread;
use std::time::{Duration, Instant};

use tictactoe::{Budget, Game, GridRules, Level, Rules, Seat, Size, WinCondition};

/// How many games are in play at once while moves are timed.
const LIVE_GAMES: usize = 1_000;

fn presets() -> impl Iterator<Item = (&'static str, Rules)> {
    Rules::preset_names().map(|name| (name, Rules::preset(name).unwrap()))
}

/// Plays `count` random games at once, a move in each by turns, and times every move.
fn time_moves(rules: &Rules, count: usize, seed: u64) -> Vec<Duration> {
    let (mut games, mut times) = (vec![Game::new(rules.clone()); count], Vec::new());
    let (mut bot, budget) = (Level::Random.strategy(Some(seed)), Budget::default());
    while !games.is_empty() {
        for game in &mut games {
            let mv = bot.choose(game, &budget).unwrap();
            let started = Instant::now();
            game.play(mv).unwrap();
            times.push(started.elapsed());
        }
        games.retain(|game| !game.status().is_over());
    }
    times
}

/// Prints the median and the slowest move of each preset, with many games in play.
fn latency() {
    let threads = thread::available_parallelism().map_or(2, usize::from).max(2);
    println!(
        "A move and its check, with {LIVE_GAMES} games live on {threads} threads (target: under 50 ms)"
    );
    for (name, rules) in presets() {
        let mut times: Vec<Duration> = thread::scope(|scope| {
            let spawn_worker = |seed| {
                scope.spawn({
                    let rules = &rules;
                    move || time_moves(rules, LIVE_GAMES.div_ceil(threads), seed)
                })
            };
            let workers: Vec<_> = (0..threads as u64).map(spawn_worker).collect();
            workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
        });
        times.sort_unstable();
        let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
        println!(
            "  {name:<14} {:>7} moves  median {median:>8.1?}  slowest {slowest:>8.1?}",
            times.len()
        );
    }
}

/// Plays one game between bots of the given `levels`, in turn order, and returns its winner.
fn winner(rules: &Rules, levels: &[Level], seed: u64, budget: &Budget) -> Option<Seat> {
    let mut game = Game::new(rules.clone());
    // No game has eight seats, so no two bots share a seed.
    let mut bots: Vec<_> =
        levels.iter().zip(seed * 8..).map(|(level, seed)| level.strategy(Some(seed))).collect();
    while let Some(seat) = game.status().turn() {
        game.play(bots[seat.index()].choose(&game, budget).unwrap()).unwrap();
    }
    game.status().winner()
}

/// Prints the score of `hard` against `random` in each preset for two that is wider than 3 cells.
fn strength() {
    const GAMES: u64 = 100;
    println!("hard against random, {GAMES} games, colours swapped, 100 ms a move (target: 90%)");
    let budget = Budget::default().with_time(Duration::from_millis(100));
    for (name, rules) in
        presets().filter(|(_, rules)| rules.players() == 2 && rules.size().width() > 3)
    {
        let points = |seed: u64| {
            let (mut levels, hard) = ([Level::Random; 2], seed as usize % 2);
            levels[hard] = Level::Hard;
            winner(&rules, &levels, seed, &budget)
                .map_or(0.5, |seat| f64::from(seat.index() == hard))
        };
        println!(
            "  {name:<14} {:>5.1}%",
            100.0 * (0..GAMES).map(points).sum::<f64>() / GAMES as f64
        );
    }
}

/// Prints how often each of three equal bots wins, for several boards and lengths of line.
fn fairness() {
    const GAMES: u64 = 200;
    println!("Three bots of one level, {GAMES} games: the wins of X, O and Z, and the draws");
    for (side, k) in [(4, 3), (5, 4), (6, 4), (7, 4), (8, 5), (9, 5), (10, 5)] {
        let grid = GridRules::new(Size::new(side, side).unwrap(), WinCondition::line(k)).players(3);
        let rules = Rules::grid("", grid).unwrap();
        let results = [Level::Easy, Level::Medium, Level::Hard].map(|level| {
            let mut counts = [0; 4];
            for seed in 0..GAMES {
                counts[winner(&rules, &[level; 3], seed, &Budget::unlimited())
                    .map_or(3, Seat::index)] += 1;
            }
            format!("{level} {counts:>3?}")
        });
        println!("  {side:>2}x{side:<2} K={k}  {}", results.join("  "));
    }
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, part) in
        [("latency", latency as fn()), ("strength", strength), ("fairness", fairness)]
    {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part();
        }
    }
}
