//! Whether a hint keeps to its time, setting up included, at every level and under the heaviest
//! rules. Run `cargo bench --bench hints`.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use tictactoe::{Budget, Command, Game, Level, Move, Rules, Seat, advise};

/// The budget of each hint.
const THINK: Duration = Duration::from_millis(50);
/// The most that a hint may take: a tenth more than [`THINK`], plus 20 ms.
const ALLOWED: Duration = Duration::from_millis(75);
/// Each hint is timed this many times. The quickest counts, since a busy machine can hold up any
/// one.
const ROUNDS: u64 = 5;

/// The rule files that are slowest to set up, each with a name.
fn rule_files() -> Vec<(&'static str, String)> {
    let lines = (40..48).map(|length| format!("{{line: {length}, exact: true}}"));
    let lines = lines.collect::<Vec<_>>().join(", ");
    let shapes = (1..=8).map(|gap| {
        format!("{{shape: [XXXX, {}X, X.X, {}X]}}", ".".repeat(gap - 1), ".".repeat(gap % 3))
    });
    let shapes = shapes.collect::<Vec<_>>().join(", ");
    let large = |rest: &str| format!("{{size: 99, {rest}}}");
    vec![
        ("Five in a row", large("win: {line: 5}")),
        ("Exactly five", large("win: {line: 5, exact: true}")),
        ("99 in a row", large("win: {line: 99}")),
        ("Eight lines", large(&format!("win: [{lines}]"))),
        ("Eight lines, six players", large(&format!("players: 6, win: [{lines}]"))),
        ("Eight shapes", large(&format!("win: [{shapes}]"))),
        ("Eight shapes, six players", large(&format!("players: 6, win: [{shapes}]"))),
        ("Gravity", large(&format!("gravity: true, win: [{lines}]"))),
        ("Misère", large(&format!("misere: true, players: 3, win: [{lines}]"))),
        ("Connect Four, 8×7", "{size: 8x7, gravity: true, win: {line: 4}}".into()),
        ("6×6, five in a row", "{size: 6, win: {line: 5}}".into()),
        ("Ultimate", "{family: ultimate}".into()),
        #[cfg(feature = "chess")]
        ("Chess", "{family: chess}".into()),
    ]
}

/// A game of up to `plies` random moves, none of which ends it or puts a seat out.
fn random_game(rules: &Rules, plies: usize) -> Game {
    let (mut game, mut rng) = (Game::new(rules.clone()), Xoshiro256PlusPlus::seed_from_u64(1));
    for _ in 0..plies {
        let mut moves = game.legal_moves();
        let (sample, _) = moves.partial_shuffle(&mut rng, 20);
        if !sample.iter().any(|&mv| play_if_nobody_wins_or_loses(&mut game, mv)) {
            break;
        }
    }
    game
}

/// Plays `mv`, and takes it back if it ends the game or puts its seat out. Returns whether it
/// stays.
fn play_if_nobody_wins_or_loses(game: &mut Game, mv: Move) -> bool {
    let seat = game.status().turn().unwrap();
    game.play(mv).unwrap();
    let goes_on = !game.status().is_over() && game.is_playing(seat);
    if !goes_on {
        game.apply(Seat::FIRST, Command::Undo).unwrap();
    }
    goes_on
}

fn time_of(game: &Game, level: Level) -> Duration {
    let round = |seed| {
        let started = Instant::now();
        advise(game, level, &Budget::default().with_time(THINK), Some(seed)).unwrap();
        started.elapsed()
    };
    (0..ROUNDS).map(round).min().unwrap()
}

fn main() {
    println!(
        "The slowest hint in ms, for {THINK:?} (target: {ALLOWED:?}), on boards up to 90% full"
    );
    let mut slowest = Duration::ZERO;
    for (name, file) in rule_files() {
        let rules = Rules::parse(file).unwrap();
        let cells = rules.size().cells().count();
        let games = [1, 10, 50, 90].map(|percent| random_game(&rules, cells * percent / 100));
        print!("  {name:<26}");
        for &level in Level::ALL {
            let time = games.iter().map(|game| time_of(game, level)).max().unwrap();
            print!("  {level} {:>3}", time.as_millis());
            slowest = slowest.max(time);
        }
        println!();
    }
    assert!(slowest <= ALLOWED, "a hint took {slowest:?}");
}
