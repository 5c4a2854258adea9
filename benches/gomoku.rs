//! Gomoku: how well the bot keeps time, and whether known wins are proven and played out.
//!
//! Run `cargo bench --bench gomoku -- [TACTICS]`. TACTICS is a file with one freestyle 15×15
//! position on each line, which the side to move wins: `MOVES | MOST PLIES THAT THE WIN TAKES`.
//! To measure strength against another engine, use `tictactoe match`.

use std::error::Error;
use std::time::{Duration, Instant};

use tictactoe::{Aim, Budget, Game, GridRules, Level, Rules, Size, Solver, Verdict, WinCondition};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn time_limit(millis: u64) -> Budget {
    Budget::unlimited().with_time(Duration::from_millis(millis))
}

/// Lets `expert` play both sides for up to `plies`, and gives the time of each move.
fn play_both_sides(game: &mut Game, plies: usize, budget: &Budget) -> Result<Vec<Duration>> {
    let mut bots = [0, 1].map(|seed| Level::Expert.strategy(Some(seed)));
    let mut times = Vec::new();
    while let Some(seat) = game.status().turn().filter(|_| times.len() < plies) {
        let started = Instant::now();
        let mv = bots[seat.index()].choose(game, budget)?;
        times.push(started.elapsed());
        game.play(mv)?;
    }
    Ok(times)
}

/// Prints how long `expert`'s moves take under a short time limit, on large and ordinary boards.
fn timekeeping() -> Result<()> {
    println!("expert at 50 ms a move, after some random stones (target: at most 75 ms)");
    for (side, stones, win) in [
        (99, 1, WinCondition::line(5)),
        (99, 150, WinCondition::exact_line(5)),
        (15, 4, WinCondition::line(5)),
    ] {
        let mut game = Game::new(Rules::grid("", GridRules::new(Size::new(side, side)?, win))?);
        let mut random = Level::Random.strategy(Some(0));
        for _ in 0..stones {
            game.play(random.choose(&game, &time_limit(0))?)?;
        }
        let times = play_both_sides(&mut game, 40, &time_limit(50))?;
        let slowest = times.iter().max().ok_or("the random stones ended the game")?;
        println!(
            "  {side}x{side}, {stones:>3} stones  first move {:>5.1?}  slowest of {} {slowest:>5.1?}",
            times[0],
            times.len()
        );
    }
    Ok(())
}

/// Prints how many of the wins in the file at `path` the solver proves, and `expert` plays out.
fn tactics(path: &str) -> Result<()> {
    let (mut times, mut nodes) = (Vec::new(), 0);
    let (mut proven, mut won, mut won_in_time) = (0, 0, 0);
    for line in std::fs::read_to_string(path)?.lines() {
        let mut fields = line.split('|').map(str::trim);
        let mut game = Game::new(Rules::preset("gomoku").ok_or("no such preset")?);
        game.play_list(fields.next().unwrap_or_default())?;
        let plies: usize = fields.next().ok_or("a line has no plies")?.parse()?;

        let (mut solver, started) = (Solver::new(), Instant::now());
        let proof = solver.solve(&game, Aim::Verdict, &time_limit(1_000));
        times.push(started.elapsed());
        nodes += solver.nodes();
        proven += usize::from(proof.is_some_and(|proof| proof.verdict() == Verdict::Win));

        let attacker = game.status().turn();
        let length = play_both_sides(&mut game, usize::MAX, &time_limit(1_000))?.len();
        let is_won = game.status().winner() == attacker;
        won += usize::from(is_won);
        won_in_time += usize::from(is_won && length <= plies);
    }
    let total: Duration = times.iter().sum();
    let slowest = times.iter().max().ok_or("the file is empty")?;
    println!("{} wins, with a second for each proof or move (target: all)", times.len());
    println!("  proven      {proven}, in {total:.0?} and {nodes} positions; slowest {slowest:.0?}");
    println!("  played out  {won} against expert, {won_in_time} of them within the given plies");
    Ok(())
}

fn main() -> Result<()> {
    // This runs first, so that the time of its first move includes building the look-up tables.
    timekeeping()?;
    std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .try_for_each(|path| tactics(&path))
}
