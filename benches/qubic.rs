//! Plays `expert`, moving first, against `hard` on the 4×4×4 cube. `expert` should win every game.
//! Run `cargo bench --bench qubic`, or add `-- 100 50` for 100 ms a move and 50 games.

use std::time::{Duration, Instant};

use tictactoe::{Budget, Game, Level, Rules, Seat};

fn main() {
    let args = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let mut numbers = args.map(|arg| arg.parse::<u64>().expect("a number"));
    let (milliseconds, games) = (numbers.next().unwrap_or(1_000), numbers.next().unwrap_or(50));
    let budget = Budget::unlimited().with_time(Duration::from_millis(milliseconds));
    let (mut wins, mut longest, mut slowest) = (0, 0, Duration::ZERO);
    for seed in 0..games {
        let mut game = Game::new(Rules::preset("qubic").unwrap());
        let mut bots = [Level::Expert, Level::Hard].map(|level| level.strategy(Some(seed)));
        while let Some(seat) = game.status().turn() {
            let started = Instant::now();
            let mv = bots[seat.index()].choose(&game, &budget).unwrap();
            if seat == Seat::FIRST {
                slowest = slowest.max(started.elapsed());
            }
            game.play(mv).unwrap();
        }
        if game.status().winner() == Some(Seat::FIRST) {
            wins += 1;
        } else {
            println!("Not won: {}", game.move_list());
        }
        longest = longest.max(game.plies());
    }
    println!("At {milliseconds} ms, expert won {wins} of {games}.");
    println!("The longest game had {longest} plies, and its slowest move took {slowest:.1?}.");
}
