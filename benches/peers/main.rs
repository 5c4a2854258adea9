//! Plays `expert` against other programs, the *peers*, which `tictactoe match` can't talk to.
//!
//! ```sh
//! cargo bench --bench peers -- GAMES MS CONTEST PATH [ARGUMENT]...
//! ```
//!
//! MS is the time for each move, and PATH the peer's program. [`contests`] names the contests. Each
//! opening is random, and is played twice, with the sides swapped. `SEED` chooses other openings.

mod cloudict;
mod contests;
mod crossfish;
mod process;
mod uct;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use contests::Contest;
use tictactoe::{Budget, Game, Level, Move, Seat};

/// Another program, which is started afresh for each game.
trait Peer {
    /// The peer's move in `game`, which it has followed up to its own last move. `None` is a move
    /// off the board, which loses.
    fn choose(&mut self, game: &Game) -> Result<Option<Move>>;
}

/// The times that `expert` has taken for its moves, and those of the peer.
type Times = [Vec<Duration>; 2];

/// Plays `game` to its end, and returns `expert`'s points: 1, 0.5 or 0.
fn play(
    mut game: Game,
    our_seat: Seat,
    peer: &mut dyn Peer,
    budget: &Budget,
    times: &mut Times,
) -> Result<f64> {
    let mut expert = Level::Expert.strategy(None);
    while let Some(seat) = game.status().turn() {
        let started = Instant::now();
        let mv = if seat == our_seat {
            Some(expert.choose(&game, budget)?)
        } else {
            peer.choose(&game)?
        };
        times[usize::from(seat != our_seat)].push(started.elapsed());
        if mv.is_none_or(|mv| game.play(mv).is_err()) {
            println!("Seat {} has lost by an illegal move", seat.number());
            return Ok(f64::from(seat != our_seat));
        }
    }
    Ok(game.status().winner().map_or(0.5, |winner| f64::from(winner == our_seat)))
}

/// Plays one contest, prints its result, and returns the mean points of each pair of games.
fn run(contest: &Contest, games: u64, millis: u64, command: &[String]) -> Result<Vec<f64>> {
    let first_seed = std::env::var("SEED").map_or(Ok(0), |seed| seed.parse())?;
    let budget = Budget::unlimited().with_time(Duration::from_millis(millis));
    let (mut times, mut points) = (Times::default(), Vec::new());
    for seed in (first_seed..).take(games as usize / 2) {
        for our_seat in [Seat::FIRST, Seat::SECOND] {
            let mut peer = contest.start_peer(command, millis)?;
            points.push(play(contest.opening(seed)?, our_seat, &mut *peer, &budget, &mut times)?);
        }
    }
    let [won, drawn, lost] =
        [1.0, 0.5, 0.0].map(|result| points.iter().filter(|&&got| got == result).count());
    let pairs = Vec::from_iter(points.chunks(2).map(|pair| pair[0].midpoint(pair[1])));
    let mean = times.each_ref().map(|times| times.iter().sum::<Duration>() / times.len() as u32);
    let slowest = times.map(|times| times.into_iter().max().unwrap_or_default());
    println!(
        "{}: +{won} ={drawn} -{lost}, {}; mean {mean:.1?}, slowest {slowest:.0?}",
        contest.name,
        score(&pairs)
    );
    Ok(pairs)
}

/// The score, with its margin at 95% confidence.
fn score(pairs: &[f64]) -> String {
    let count = pairs.len() as f64;
    let mean = pairs.iter().sum::<f64>() / count;
    let variance = pairs.iter().map(|pair| (pair - mean).powi(2)).sum::<f64>() / (count - 1.0);
    format!("{:.1}% ± {:.1}", 100.0 * mean, 196.0 * (variance / count).sqrt())
}

fn main() -> Result<()> {
    let arguments =
        Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    let [games, millis, names, command @ ..] = &arguments[..] else {
        bail!("give GAMES MS CONTEST PATH; several contests may be joined by commas");
    };
    let mut all_pairs = Vec::new();
    for name in names.split(',') {
        let contest =
            contests::named(name).with_context(|| format!("there is no contest {name}"))?;
        all_pairs.extend(run(contest, games.parse()?, millis.parse()?, command)?);
    }
    println!("In all: {}", score(&all_pairs));
    Ok(())
}
