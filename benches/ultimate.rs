//! Plays `expert` against another program for ultimate, the *peer*, which `tictactoe match` can't
//! do.
//!
//! Run `cargo bench --bench ultimate -- GAMES MS PEER [ARGUMENT]...`, where MS is the time for each
//! move. Each opening is four random moves, and is played twice, with the sides swapped.
//!
//! The peer reads these lines. Small boards, and places within them, count row by row from 0 to 8.
//!
//! | Line | What the peer does |
//! |---|---|
//! | `NEW` | Starts a game |
//! | `APPLY BOARD PLACE` | Plays that move |
//! | `GO MS` | Thinks for MS milliseconds, plays a move, and prints it as `BOARD PLACE` |

use std::error::Error;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use tictactoe::{Budget, Cell, Game, Level, Move, Rules, Seat};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Peer {
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    fn send_move(&mut self, mv: Move) -> Result<()> {
        let (column, row) = (mv.cell().column(), mv.cell().row());
        let [board, place] = [row / 3 * 3 + column / 3, row % 3 * 3 + column % 3];
        self.send(&format!("APPLY {board} {place}"))
    }

    fn send(&mut self, line: &str) -> Result<()> {
        Ok(self.input.write_all(format!("{line}\n").as_bytes())?)
    }

    fn request_move(&mut self, millis: u64) -> Result<Move> {
        self.send(&format!("GO {millis}"))?;
        let line = self.output.next().ok_or("the peer has ended")??;
        let (board, place) = line.split_once(' ').ok_or("the peer gave no move")?;
        let (board, place): (u8, u8) = (board.parse()?, place.parse()?);
        Ok(Move::at(Cell::new(board % 3 * 3 + place % 3, board / 3 * 3 + place / 3)))
    }
}

/// Plays one game from the opening that `pair` seeds, and returns `expert`'s points: 1, 0.5 or 0.
/// The time of each of `expert`'s moves is added to `times[0]`, and the peer's to `times[1]`.
fn play(
    peer: &mut Peer,
    pair: u64,
    our_seat: Seat,
    millis: u64,
    times: &mut [Vec<Duration>; 2],
) -> Result<f64> {
    let mut game = Game::new(Rules::preset("ultimate").ok_or("no such preset")?);
    let [mut random, mut expert] =
        [Level::Random, Level::Expert].map(|level| level.strategy(Some(pair)));
    let budget = Budget::unlimited().with_time(Duration::from_millis(millis));
    // The peer plays one throwaway move, so that it has finished starting up before any is timed.
    peer.send("NEW")?;
    peer.request_move(1)?;
    peer.send("NEW")?;
    while let Some(seat) = game.status().turn() {
        let (started, is_opening) = (Instant::now(), game.plies() < 4);
        let mv = match seat {
            _ if is_opening => random.choose(&game, &budget)?,
            _ if seat == our_seat => expert.choose(&game, &budget)?,
            _ => peer.request_move(millis)?,
        };
        times[usize::from(seat != our_seat)].extend((!is_opening).then(|| started.elapsed()));
        if is_opening || seat == our_seat {
            peer.send_move(mv)?;
        }
        game.play(mv)?;
    }
    Ok(game.status().winner().map_or(0.5, |winner| f64::from(winner == our_seat)))
}

fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1).filter(|arg| arg != "--bench"));
    let [games, millis, program, arguments @ ..] = &args[..] else {
        println!("usage: cargo bench --bench ultimate -- GAMES MS PEER [ARGUMENT]...");
        return Ok(());
    };
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
    let mut peer = Peer { input, output: BufReader::new(output).lines() };
    let (mut points, mut times) = (Vec::new(), Default::default());
    for pair in 0..games.parse::<u64>()?.div_ceil(2) {
        for our_seat in [Seat::FIRST, Seat::SECOND] {
            points.push(play(&mut peer, 1_000_000 + pair, our_seat, millis.parse()?, &mut times)?);
        }
    }
    drop(peer);
    child.wait()?;

    let [won, drawn, lost] =
        [1.0, 0.5, 0.0].map(|result| points.iter().filter(|&&got| got == result).count());
    let pairs = Vec::from_iter(points.chunks(2).map(|pair| 100.0 * pair[0].midpoint(pair[1])));
    let mean = pairs.iter().sum::<f64>() / pairs.len() as f64;
    // The two games of a pair share an opening, so the pairs are the independent samples.
    let standard_error =
        pairs.iter().map(|pair| (pair - mean).powi(2)).sum::<f64>().sqrt() / pairs.len() as f64;
    // 1.96 standard errors give a 95% confidence interval.
    println!("{won} won, {drawn} drawn, {lost} lost: {mean:.1}% ± {:.1}", 1.96 * standard_error);
    for (name, times) in ["expert", "the peer"].into_iter().zip(times) {
        let mean = times.iter().sum::<Duration>() / times.len().max(1) as u32;
        println!(
            "{name}: {mean:.1?} a move, and at most {:.1?}",
            times.iter().max().ok_or("no game")?
        );
    }
    Ok(())
}
