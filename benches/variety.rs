//! Measures how far a remembered line gets against each level. A *line* is the moves with which
//! `expert` has once beaten the level. It is played again without a look at the bot's replies, and
//! fails when one of its cells is taken or its moves run out.
//!
//! Run `cargo bench --bench variety`, or add `-- GAME…` to choose the games.

use std::collections::HashSet;
use std::time::Duration;

use tictactoe::{Budget, Game, Level, Move, Rules, Seat};

const GAMES: [&str; 4] = ["classic", "connect-four", "gomoku", "ultimate"];
const LEVELS: [Level; 5] =
    [Level::Beginner, Level::Easy, Level::Medium, Level::Hard, Level::Expert];
/// How many games are played to find lines, in each seat.
const LINES: u64 = 8;
/// How often each line is played again.
const TRIES: u64 = 25;

fn main() {
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let games = if chosen.is_empty() { GAMES.map(String::from).into() } else { chosen };
    println!("Wins of the best line in {TRIES} tries, moving first / second");
    for name in games {
        let rules = Rules::preset(&name).expect("the game is a preset");
        print!("{name:14}");
        for level in LEVELS {
            let [first, second] =
                [Seat::FIRST, Seat::SECOND].map(|seat| most_wins(&rules, level, seat));
            print!("  {level} {first:2} / {second:2}");
        }
        println!();
    }
}

/// The wins of the line that does best against `level`, for a player in `seat`.
fn most_wins(rules: &Rules, level: Level, seat: Seat) -> usize {
    let line_of_a_win = |seed: u64| {
        let mut expert = Level::Expert.strategy(Some(!seed));
        play(rules, level, seed, seat, |game| expert.choose(game, &budget()).ok())
    };
    let lines: HashSet<Vec<Move>> = (0..LINES).filter_map(line_of_a_win).collect();
    let wins = |line: &Vec<Move>| {
        let wins_again = |&seed: &u64| {
            let mut moves = line.iter().copied();
            play(rules, level, seed, seat, |_| moves.next()).is_some()
        };
        (LINES..LINES + TRIES).filter(wins_again).count()
    };
    lines.iter().map(wins).max().unwrap_or(0)
}

/// Plays `next_move` in `seat` against a new bot. Returns its moves if they win.
fn play(
    rules: &Rules,
    level: Level,
    seed: u64,
    seat: Seat,
    mut next_move: impl FnMut(&Game) -> Option<Move>,
) -> Option<Vec<Move>> {
    let (mut game, mut bot, mut line) =
        (Game::new(rules.clone()), level.strategy(Some(seed)), Vec::new());
    while let Some(turn) = game.status().turn() {
        let mv =
            if turn == seat { next_move(&game)? } else { bot.choose(&game, &budget()).ok()? };
        game.play(mv).ok()?;
        line.extend((turn == seat).then_some(mv));
    }
    (game.status().winner() == Some(seat)).then_some(line)
}

fn budget() -> Budget {
    Budget::default().with_time(Duration::from_millis(20))
}
